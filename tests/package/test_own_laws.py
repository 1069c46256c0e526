"""A study draws from the user's own law.

Statistical checks allow five standard errors, so each fails a correct program once in 1.7 million.
"""

import re
import runpy
from pathlib import Path

import entrosim
import harness
import numpy as np
import pytest
from law_studies import NORMAL, NORMAL_ENTROPY, STUDY, normal, run
from scipy import special, stats


def agree(first, second, quantity):
    errors = np.hypot(first[f"{quantity}_se"], second[f"{quantity}_se"])
    return (abs(first[quantity] - second[quantity]) <= 5 * errors).all()


TWINS = {
    "continuous": (stats.weibull_min(2), {"type": "weibull", "shape": 2}, ["knn", "vasicek"]),
    "not frozen": (stats.laplace, "laplace", ["knn"]),
    "multivariate": (
        stats.multivariate_normal(cov=(np.eye(3) + 1) / 2),
        {"type": "multivariate_normal", "size": 3, "correlation": 0.5},
        ["knn"],
    ),
    "finite": (stats.binom(2, 0.5), [0.25, 0.5, 0.25], ["plugin", "dirichlet"]),
    "listed": (stats.rv_discrete(values=([0.5, 7], [0.3, 0.7])), [0.3, 0.7], ["shrinkage"]),
    "infinite": (stats.geom(0.5), [0.5**k for k in range(1, 60)], ["plugin", "chao_shen"]),
    "NumPy": (NORMAL, "normal", ["knn", {"type": "plugin", "partition": {"bins": "scott"}}]),
    "NumPy, discrete": (
        entrosim.Law(lambda rng, shape: rng.integers(9, size=shape), entropy=np.log(9)),
        [1] * 9,
        ["miller_madow"],
    ),
}
if hasattr(stats, "Normal"):
    TWINS["new kind"] = (stats.Normal(sigma=3), {"type": "normal", "sd": 3}, ["knn"])


@pytest.mark.parametrize(("law", "twin", "estimators"), TWINS.values(), ids=TWINS)
def test_a_law_gives_the_results_of_its_built_in_twin(law, twin, estimators):
    own = run(law, {"estimators": estimators})
    built_in = run(law, {"estimators": estimators, "distribution": twin})
    np.testing.assert_allclose(own.truth, built_in.truth, rtol=1e-8)
    assert agree(own, built_in, "bias")
    assert agree(own, built_in, "rmse")


@pytest.mark.parametrize(
    ("partition", "advice", "advised"),
    [
        ({"bins": 5}, "add 'range: [a, b]'", {"bins": 5, "range": [0, 1]}),
        ({"quantiles": 5}, "as 'edges'", {"edges": stats.beta(2, 3).ppf(np.linspace(0, 1, 6))}),
    ],
)
def test_bins_never_follow_the_sample_in_place_of_the_law(partition, advice, advised):
    beta, study = stats.beta(2, 3), {"n": 50, "estimators": "plugin", "partition": partition}
    if "bins" in partition:  # SciPy would tell its support
        beta = entrosim.Law(lambda rng, shape: rng.beta(2, 3, shape), entropy=beta.entropy())
    on_one_axis = {"type": "plugin", "partition": [{"bins": "scott"}, partition]}
    for settings in (study, {"estimators": on_one_axis, "distribution": {"type": "mine", "d": 2}}):
        with pytest.raises(entrosim.InputError, match=re.escape(advice)):
            run(beta, settings)
    power = {"experiment": "power", "hypothesis": "mine", "alternatives": ["uniform"]}
    with pytest.raises(entrosim.InputError, match=re.escape(advice)):
        entrosim.run(power | study | {"realizations": 100}, distributions={"mine": beta})
    built_in = run(beta, study | {"distribution": {"type": "beta", "a": 2, "b": 3}})
    assert agree(run(beta, study | {"partition": advised}), built_in, "bias")
    run(beta, study | {"partition": {"bins": 5, "range": "sample"}, "coverage": True})


@pytest.mark.parametrize("d", [1, 2])
def test_equal_bins_cover_the_support_of_a_scipy_law(d):
    study = {"n": 50, "estimators": "plugin", "partition": {"bins": 5}}
    own = run(stats.beta(2, 3), study | {"distribution": {"type": "mine", "d": d}})
    built_in = run(NORMAL, study | {"distribution": {"type": "beta", "a": 2, "b": 3, "d": d}})
    assert agree(own, built_in, "bias")


@pytest.mark.parametrize("d", [1, 2])
def test_a_scipy_law_is_a_known_reference(d, tmp_path):
    def study(reference, **options):
        estimand = {"type": "divergence", "reference": {"type": reference, "d": d}, "m": "known"}
        config = {"experiment": "accuracy", "distribution": {"type": "normal", "sd": 3, "d": d}}
        config |= {"estimand": estimand, "estimators": "knn", "n": 500, "realizations": 50}
        return entrosim.run(config, distributions={"mine": stats.norm()}, **options)["default"]

    own = study("mine", output=tmp_path / "own.h5")
    np.testing.assert_allclose(own.bias, study("normal").bias, atol=1e-6)
    np.testing.assert_array_equal(entrosim.load(tmp_path / "own.h5")["default"].bias, own.bias)


def test_a_python_estimator_sees_the_points_as_they_were_drawn():
    def rising(rng, shape):
        return np.cumsum(rng.random(shape), axis=1)

    def is_rising(samples):
        return (np.diff(samples, axis=1) > 0).all(axis=(1, 2))

    found = run(entrosim.Law(rising, entropy=0), estimators={"rising": is_rising})
    assert (found.bias.sel(estimator="rising") == 1).all()


def test_names_parameters_and_dimensions_can_be_swept():
    def student(dimension):
        return stats.multivariate_t(np.zeros(dimension), df=5)

    sweep = {"distribution": ["normal", "student", "laplace"], "distribution.dimension": [2, 5]}
    laws = {"normal": entrosim.Law(normal, entropy=1), "student": student}
    truth = entrosim.run(STUDY | {"sweep": sweep, "n": 20}, distributions=laws)["default"].truth
    d = np.array([2, 5])
    t = d / 2 * np.log(5 * np.pi) + special.gammaln(2.5) - special.gammaln(2.5 + d / 2)
    t += (2.5 + d / 2) * (special.digamma(2.5 + d / 2) - special.digamma(2.5))
    assert list(truth.distribution.values) == sweep["distribution"]
    np.testing.assert_allclose(truth.squeeze(), [d, t, d * (1 + np.log(2))])
    gamma = run(stats.gamma, {"sweep": {"distribution.a": [1, 2]}, "n": 20}).truth
    np.testing.assert_allclose(gamma.squeeze(), [1, 1 + np.euler_gamma])


def test_d_is_one_axis_for_every_kind_of_law():
    laws = {
        "copies": stats.norm(),
        "by_d": lambda d: stats.multivariate_normal(np.zeros(d)),
        "by_dimension": lambda dimension: stats.multivariate_normal(np.zeros(dimension)),
    }
    mixture = {"type": "mixture", "components": ["normal", "multivariate_normal"]}
    sweep = {"distribution": [*laws, "normal", "multivariate_normal", mixture]}
    study = STUDY | {"sweep": sweep | {"distribution.d": [2, 3]}, "n": 20}
    truth = entrosim.run(study, distributions=laws)["default"].truth.squeeze()
    np.testing.assert_allclose(truth, np.tile([2, 3], (6, 1)) * NORMAL_ENTROPY, rtol=1e-7)
    apart = {"type": "mixture", "components": ["normal", {"type": "normal", "mean": 3}]}
    by_d, by_size = (run(NORMAL, {"distribution": apart | {key: 2}}) for key in ("d", "size"))
    assert by_d.bias.equals(by_size.bias)
    with pytest.raises(entrosim.InputError, match="would have 6 and not 3"):
        run(stats.multivariate_normal([0, 0]), {"distribution": {"type": "mine", "d": 3}})
    with pytest.raises(entrosim.InputError, match="keep one"):
        run(NORMAL, {"distribution": {"type": "mine", "d": 3, "dimension": 3}})


def test_a_scipy_law_that_has_only_a_density_is_drawn_from_a_table():
    class Triangle(stats.rv_continuous):
        def _pdf(self, x):
            return 2 * x

    own, built_in = (
        run(Triangle(a=0, b=1), {"distribution": law})
        for law in ("mine", {"type": "beta", "a": 2, "b": 1})
    )
    np.testing.assert_allclose(own.truth, built_in.truth, rtol=1e-7)
    assert agree(own, built_in, "rmse")


def test_power_needs_no_entropy():
    study = {
        "experiment": "power",
        "hypothesis": "gaussian",
        "alternatives": {"own": "skewed", "built_in": "exponential"},
        "estimators": [{"type": "vasicek", "m": 3}],
        "statistic": "exp(estimate)/sd",
        "reject": "below",
        "level": 0.05,
        "n": 20,
        "realizations": 2e4,
    }
    laws = {"gaussian": entrosim.Law(normal), "skewed": stats.expon()}
    found = entrosim.run(study, distributions=laws, output="power.h5")["default"].squeeze()
    assert abs(found.critical_value - 2.776) < 5 * found.critical_value_se + 0.001
    assert (abs(found.power - 0.845) < 5 * found.power_se + 0.002).all()
    assert "own" in harness.entrosim("show", "power.h5").stdout


def test_the_shipped_benchmark_reaches_its_precision():
    script = entrosim.SHIPPED / "examples/benchmark.py"
    results = runpy.run_path(str(script))["results"]
    for case in ("Student", "random walk", "mixture"):
        found = results[case]
        assert (found.rmse_se <= 0.01 * found.rmse).all()
        assert (found.estimates.count("realization") == found.realizations).all()
    assert len(list(Path("results").glob("benchmark_*.pdf"))) == 2
    harness.entrosim("plot", "results/benchmark.h5")
