"""The experiment `power`. A statistical check fails a correct program with probability 1e-6."""

import math

import h5py
import numpy as np
import pytest
import yaml
from harness import entrosim, refusal, rows, write
from scipy import stats

RESULT = "results/study.h5"
Z = 4.9
VASICEK = {
    "hypothesis": "normal",
    "alternatives": {"exponential": "exponential"},
    "estimators": [{"type": "vasicek", "m": 3}],
    "statistic": "exp(estimate)/sd",
    "n": 20,
    "realizations": 2000,
}
SEEDS = 1500


def config(base=VASICEK, **changes):
    return write(yaml.safe_dump({"experiment": "power"} | base | changes, sort_keys=False))


def run(base=VASICEK, **changes):
    return entrosim("run", config(base, **changes), "--overwrite")


def found(quantity):
    """The value, the standard error and the two limits, each as a flat array."""
    with h5py.File(RESULT) as file:
        return [
            file["default"][quantity + end][()].ravel()
            for end in ("", "_se", "_ci_low", "_ci_high")
        ]


def assert_published(quantity, expected, their_error):
    value, se, _, _ = found(quantity)
    assert np.all(np.abs(value - expected) < Z * np.hypot(se, their_error)), value


@pytest.mark.parametrize(("n", "m", "point"), [(10, 2, 2.146), (20, 3, 2.776), (50, 4, 3.346)])
def test_vasiceks_five_percent_points_are_those_of_numpy(n, m, point):
    run(estimators={"type": "vasicek", "m": m}, n=n, realizations=1e6)
    assert_published("critical_value", point, 0.002)


def test_vasiceks_powers_are_those_of_numpy():
    laws = [
        "exponential",
        {"type": "gamma", "shape": 2},
        "uniform",
        {"type": "beta", "a": 2, "b": 1},
        {"type": "student_t", "df": 1},
    ]
    run(alternatives=laws, realizations=1e6)
    assert_published("power", [0.845, 0.457, 0.425, 0.434, 0.738], 0.002)


def under_seeds(**settings):
    run(settings | {"sweep": {"seed": {"from": 1, "to": SEEDS, "step": 1}}})


def assert_covers(quantity, truth, least_missed=0.0):
    _, _, low, high = found(quantity)
    missed = np.sum((truth < low - 1e-12) | (truth > high + 1e-12))
    assert (
        stats.binom.ppf(1e-6, SEEDS, least_missed) <= missed <= stats.binom.isf(1e-6, SEEDS, 0.05)
    )


@pytest.mark.parametrize(
    ("reject", "shift", "realizations"),
    [("below", -0.5, 4000), ("above", 1, 1000), ("above", 0, 4000)],
)
def test_limits_cover_for_the_mean_of_a_normal_sample(reject, shift, realizations):
    under_seeds(
        hypothesis="normal",
        alternatives={"type": "normal", "mean": shift},
        estimators="vasicek",
        statistic="sqrt(n)*mean",
        reject=reject,
        n=9,
        realizations=realizations,
    )
    point = stats.norm.isf(0.05)
    power = stats.norm.sf(point - 3 * abs(shift))
    assert_covers("critical_value", point if reject == "above" else -point, 0.03)
    assert_covers("power", power, 0.025)
    value, se, _, _ = found("power")
    assert np.std(value) == pytest.approx(np.sqrt(np.mean(se**2)), rel=0.12)


def test_stopping_at_a_precision_does_not_spoil_the_limits():
    under_seeds(
        hypothesis="normal",
        alternatives={"type": "normal", "mean": -0.5},
        estimators="vasicek",
        statistic="mean",
        n=9,
        precision={"quantity": "power", "absolute": 0.025},
        realizations=1e6,
    )
    assert_covers("critical_value", stats.norm.ppf(0.05) / 3)
    assert_covers("power", stats.norm.cdf(stats.norm.ppf(0.05) + 1.5))


def plugin_on_two_symbols(n, p):
    """The atoms of the estimate in ascending order, and their probabilities."""
    fewer = np.arange(n // 2 + 1)
    chances = stats.binom.pmf(fewer, n, p) + stats.binom.pmf(n - fewer, n, p) * (2 * fewer < n)
    return stats.bernoulli.entropy(fewer / n), chances


# P[T <= the sixth atom] is 0.0414, so the first levels leave the critical value in doubt.
@pytest.mark.parametrize("level", [0.039, 0.042, 0.045, 0.08])
def test_with_atoms_the_limits_cover_and_the_size_stays_within_the_level(level):
    under_seeds(
        hypothesis=[1, 1],
        alternatives=[1, 3],
        estimators="plugin",
        n=20,
        level=level,
        realizations=4000,
    )
    atoms, null = plugin_on_two_symbols(20, 0.5)
    critical = np.searchsorted(np.cumsum(null), level, side="right")
    assert_covers("critical_value", atoms[critical])
    assert_covers("power", plugin_on_two_symbols(20, 0.25)[1][:critical].sum())
    sizes = np.array([null[atoms < point - 1e-12].sum() for point in found("critical_value")[0]])
    assert_covers("size", sizes)
    assert found("size")[0].max() < level
    assert sizes.mean() < level


def test_an_atom_is_not_split_by_the_rounding_of_its_sums():
    n, symbols = 12, 5
    said = run({"hypothesis": [1] * symbols, "estimators": "plugin", "n": n, "realizations": 1e6})
    assert "only those strictly below it reject" in " ".join(said.stdout.split())
    counts = np.array(
        [[*c, n - sum(c)] for c in np.ndindex((n + 1,) * (symbols - 1)) if sum(c) <= n]
    )
    values = stats.entropy(counts, axis=1)
    chances = stats.multinomial.pmf(counts, n, [1 / symbols] * symbols)
    point = found("critical_value")[0][0]
    size = chances[values < point - 1e-9].sum()
    assert size <= 0.05 < chances[values < point + 1e-9].sum()
    assert_published("size", size, 0)


@pytest.mark.parametrize("n", [7, 100, 5003])
@pytest.mark.parametrize("law", [{"type": "normal", "mean": 1e6}, [1, 2, 0, 4]])
@pytest.mark.parametrize("summary", ["mean", "sd", "min", "max"])
def test_summaries_are_those_of_the_replayed_sample(n, law, summary):
    estimator = "plugin" if isinstance(law, list) else "vasicek"
    run(
        {
            "hypothesis": law,
            "estimators": estimator,
            "statistic": summary,
            "n": n,
            "realizations": 1,
        }
    )
    replayed = entrosim("replay", RESULT, "--realization", 0)
    sample = np.array(replayed.stdout.split()[1:], dtype=float)
    expected = getattr(sample, summary.replace("sd", "std"))()
    assert found("critical_value")[0][0] == pytest.approx(expected, rel=1e-12)
    assert float(replayed.stderr.split()[-1]) == pytest.approx(expected, rel=1e-12)


def test_bins_that_follow_from_a_law_are_those_of_the_hypothesis():
    laws = {"hypothesis": "uniform", "alternatives": {"type": "uniform", "low": 0, "high": 0.5}}
    run(laws, estimators="plugin", partition={"bins": 4}, n=40, realizations=1000)
    assert found("power")[0][0] == 1
    assert found("critical_value")[0][0] > math.log(0.5)


def test_failures_are_counted_and_shown():
    said = run(
        statistic="exp(estimate)/sd + 0*log(mean)",
        alternatives={"wide": {"type": "normal", "sd": 2}},
    )
    assert said.stdout.count("realizations failed") == 2
    for quantity in ("failures", "alternative_failures"):
        assert abs(float(rows(RESULT, "--quantity", quantity)[0]["value"]) - 1000) < Z * 500**0.5


def test_bits_change_the_unit_of_the_estimate_alone():
    run()
    in_nats = found("critical_value")[0]
    assert "in bits" in run(statistic="2^estimate/sd", units="bits").stdout
    assert found("critical_value")[0] == pytest.approx(in_nats, rel=1e-12)
    run(statistic="estimate")
    in_nats = found("critical_value")[0]
    assert "already holds" in entrosim("run", config(statistic="estimate", units="bits")).stderr
    assert found("critical_value")[0] == pytest.approx(in_nats / math.log(2), rel=1e-12)


def test_a_file_is_extended_by_what_is_new_alone():
    run()
    assert "already holds" in entrosim("run", config(level=[0.01, 0.1], reject="above")).stderr
    more = config(alternatives={"renamed": "exponential", "flat": "uniform"})
    assert ": 2,000 realizations" in entrosim("run", more).stderr


def test_a_cell_stops_at_a_precision_of_the_power():
    run(precision={"quantity": "power", "absolute": 0.002}, level=[0.001, 0.05], realizations=1e8)
    assert 0.001 < found("power")[1].max() <= 0.002


def test_alternatives_without_names_are_called_by_their_types():
    shapes = [{"type": "gamma", "shape": shape} for shape in (2, 3)]
    run(alternatives=["uniform", *shapes, {"type": "student_t", "df": 1}])
    names = [row["alternative"] for row in rows(RESULT, "--quantity", "power")]
    assert names == ["uniform", "gamma(shape=2)", "gamma(shape=3)", "student_t"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"statistic": "estimate/sigma"}, "'sigma' is unknown here"),
        ({"statistic": "log(n)"}, "the same for every sample"),
        ({"reject": "both"}, "below"),
        ({"level": 5}, "level"),
        ({"alternatives": ["uniform", "uniform"]}, "listed twice"),
        ({"alternatives": {"die": [1, 1, 1]}}, "all discrete, or all densities"),
        ({"alternatives": {"type": "normal", "dimension": 2}}, "has 2 dimensions"),
        ({"hypothesis": {"type": "normal", "dimension": 2}}, "are for one dimension"),
        (
            {"hypothesis": [1, 1], "alternatives": [1, 1, 1], "estimators": "shrinkage"},
            "another alphabet",
        ),
    ],
)
def test_a_senseless_test_is_refused_where_it_was_typed(changes, message):
    said = refusal("run", config(**changes))
    assert "study.yaml:" in said
    assert message in said


def test_a_bound_on_the_power_gets_a_verdict():
    """Vasicek's table gives this test a power of 0.85, some ten standard errors from each bound."""
    bounds = [
        {"name": "true", "quantity": "power", "at_least": "level + 0.6"},
        {"name": "false", "quantity": "power", "at_least": 0.97},
    ]
    said = run(bounds=bounds).stdout
    assert "true, power >= level + 0.6: 1 holds" in said
    assert "false, power >= 0.97: 1 violated" in said
    assert "'power'" in refusal("run", config(bounds=[{"quantity": "powr", "at_least": 0}]))


def test_the_summary_gives_critical_values_once_for_a_sweep_of_an_alternative():
    cauchy = {"cauchy": {"type": "student_t", "df": 1}}
    sweep = {"alternatives.cauchy.df": [1, 2, 4]}
    critical, size, power = run(alternatives=cauchy, sweep=sweep).stdout.split("\n\n")[:3]
    assert [table.count("vasicek") for table in (critical, size, power)] == [1, 1, 3]
    assert "alternatives.cauchy.df" not in critical
    assert len(rows(RESULT, "--quantity=critical_value")) == 3
