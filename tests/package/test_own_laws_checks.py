"""A user's own law is checked, and its true value is found or refused.

Statistical checks allow five standard errors, so each fails a correct program once in 1.7 million.
"""

import re

import entrosim
import numpy as np
import pytest
from law_studies import NORMAL, NORMAL_ENTROPY, STUDY, log_normal_density, normal, run
from scipy import special, stats


@pytest.mark.parametrize("d", [2, 20])
@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_wrong_constant_is_refused_in_several_dimensions(d, factor):
    def log_density(points):
        return log_normal_density(points) + np.log(factor)

    with pytest.raises(entrosim.InputError, match="times what its draws show") as refusal:
        run(entrosim.Law(normal, log_density=log_density, dimension=d))
    told = float(re.search(r"about (\S+) times", str(refusal.value))[1])
    assert told == pytest.approx(factor, rel=0.2)


def walk(rng, shape):
    return rng.exponential(size=shape).cumsum(axis=2)


def log_walk_density(points):
    return stats.expon.logpdf(np.diff(points, prepend=0)).sum(axis=1)


def two_peaks(rng, shape):
    return normal(rng, shape) + rng.choice([-4, 4], (*shape[:2], 1))


def log_two_peaks_density(points):
    return np.logaddexp(log_normal_density(points - 4), log_normal_density(points + 4)) - np.log(2)


@pytest.mark.parametrize("factor", [0.6, 1.5])
@pytest.mark.parametrize(
    ("sample", "log_density"), [(walk, log_walk_density), (two_peaks, log_two_peaks_density)]
)
def test_a_wrong_constant_is_refused_of_a_skewed_or_peaked_law(sample, log_density, factor):
    law = entrosim.Law(sample, log_density=lambda x: log_density(x) + np.log(factor), dimension=12)
    with pytest.raises(entrosim.InputError, match="times what its draws show"):
        run(law)


@pytest.mark.filterwarnings("ignore:.*check its constant yourself")
@pytest.mark.parametrize("d", [2, 10])
def test_a_density_need_not_vanish_beyond_its_support(d):
    def in_simplex(rng, shape):
        return rng.dirichlet(np.ones(d + 1), shape[:2])[..., :d]

    def flat(points):
        return np.full(len(points), special.gammaln(d + 1))

    found = run(entrosim.Law(in_simplex, log_density=flat, dimension=d), {"n": 20})
    np.testing.assert_allclose(found.truth, -special.gammaln(d + 1))


@pytest.mark.parametrize(("own", "copies"), [(1, 1), (5, 1), (2, 3)])
def test_a_simulated_truth_has_its_error_carried(own, copies):
    law = entrosim.Law(normal, log_density=log_normal_density, dimension=own)
    estimators = ["knn", {"type": "knn_renyi", "order": 2}]
    settings = {"distribution": {"type": "mine", "dimension": copies}, "estimators": estimators}
    found = run(law, settings | {"n": 20}).squeeze()
    exact = own * copies * np.array([NORMAL_ENTROPY, np.log(4 * np.pi) / 2])
    assert (found.truth_se <= 0.002).all()
    assert (abs(found.truth - exact) < 5 * found.truth_se).all()
    np.testing.assert_allclose(found.bias_se**2, found.variance / 500 + found.truth_se**2, 0.01)


def test_a_wrong_entropy_of_scipys_is_replaced(capsys):
    class Wrong(stats.rv_continuous):
        _logpdf = staticmethod(stats.norm.logpdf)

        def _rvs(self, size=None, random_state=None):
            return random_state.normal(size=size)

        def _entropy(self):
            return 1.5

    found = run(Wrong(shapes="")())
    assert (abs(found.truth - NORMAL_ENTROPY) < 5 * found.truth_se).all()
    assert "so the truth is simulated" in capsys.readouterr().err


def test_a_precision_does_not_wait_for_a_simulated_truth():
    law = entrosim.Law(normal, log_density=log_normal_density)
    study = STUDY | {"precision": {"quantity": "bias", "absolute": 0.001}, "realizations": 1e6}
    results = entrosim.run(study | {"n": 600, "epsilon": 0.05}, distributions={"mine": law})
    found = results["default"].squeeze()
    assert found.realizations < 1e4
    assert found.variance / found.realizations <= 0.001**2 < found.bias_se**2
    assert "more realizations would not shrink" in " ".join(repr(results).split())
    assert found.p_error_se**2 > found.p_error * (1 - found.p_error) / found.realizations


def law(sample=normal, **more):
    return entrosim.Law(sample, **(more or {"entropy": 1}))


UNFIT = {
    "shaped (batch, n, d)": law(lambda rng, shape: rng.normal(size=(*shape[:2], 2))),
    "real numbers": law(lambda rng, shape: None),
    "drew NaN": law(
        lambda rng, shape: np.where(rng.random(shape) < 1e-5, np.nan, rng.random(shape))
    ),
    "two different samples": law(lambda rng, shape: np.random.default_rng().normal(size=shape)),
    "same sample": law(lambda rng, shape: np.random.default_rng(1).normal(size=shape)),
    "give it 'entropy' or 'log_density'": law(version=1),
    "one number for each point": law(log_density=stats.norm.logpdf, dimension=2),
    "normalised density": law(log_density=lambda x: -(x**2) / 2),
    "sampler and its density agree": law(log_density=lambda x: stats.norm.logpdf(x) / (x < 3)),
    "in nats": law(entropy=NORMAL_ENTROPY / np.log(2), log_density=log_normal_density),
    "several laws": stats.norm([0, 1]),
    "does not allow": stats.norm(0, -1),
    "plane or a sphere": stats.dirichlet([1, 2, 3]),
    "these points are discrete": stats.poisson(3),
    "needs 'a'": stats.gamma,
}


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("message", UNFIT)
def test_an_unfit_law_is_refused(message):
    with pytest.raises(entrosim.InputError, match=re.escape(message)):
        run(UNFIT[message], {"realizations": 5000})


def test_other_orders_need_a_log_density_and_a_finite_value():
    renyi = {"estimators": {"type": "knn_renyi", "order": 0.4}}
    with pytest.raises(entrosim.InputError, match="give it 'log_density'"):
        run(NORMAL, renyi)
    with pytest.raises(entrosim.InputError, match="is infinite"):
        run(stats.cauchy(), renyi)
