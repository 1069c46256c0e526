"""Inputs at the edges, where a careless method gives a confident wrong number."""

import csv
import io
import math

import numpy as np
import pytest
from harness import entrosim, refusal, rows, write
from scipy import special, stats


def study(config):
    """Each quantity's rows."""
    entrosim("run", write(config), "-o", "study.h5", "--overwrite")
    found = {}
    for row in rows("study.h5"):
        found.setdefault(row["quantity"], []).append(row)
    return found


def value(found, quantity, field="value"):
    return float(found[quantity][0][field])


@pytest.mark.parametrize("partition", ["{bins: sturges}", "{bins: scott}"])
def test_the_error_allows_for_bins_that_follow_the_data(partition):
    # With a true coverage of 85%, fewer than 42 of 60 has probability 0.001. Fixed edges give 40%.
    random = np.random.default_rng(1)
    found = []
    for _ in range(60):
        np.savetxt("x.txt", random.standard_t(3, 1000))
        estimator = f"{{type: plugin, partition: {partition}}}"
        printed = entrosim("estimate", "x.txt", "-e", estimator, "--format", "csv").stdout
        row = next(csv.DictReader(io.StringIO(printed)))
        found.append([float(row["value"]), float(row["se"])])
    values, errors = np.transpose(found)
    assert np.sum(abs(values - values.mean()) < 1.96 * errors) >= 42
    assert np.median(errors) < 2 * values.std()


def test_a_huge_letter_does_not_blur_an_event():
    found = study(
        "{experiment: sanov, n: 10, methods: exact, event: {mean: {at_least: 0.8}}, distribution: "
        "{type: categorical, values: [0, 1, 1e18], probabilities: [0.5, 0.5, 0]}}"
    )
    assert value(found, "probability_exact") == pytest.approx(56 / 1024, rel=1e-12)
    found = study(
        "{experiment: sanov, n: 10, methods: exact, distribution: {type: categorical, "
        "values: [1, 2, 3, 4, 5, 6]}, event: {statistic: {values: exp(8*x), at_most: 1e6}}}"
    )
    assert value(found, "probability_exact") == pytest.approx(11 / 6**10, rel=1e-12)
    share = (1e6 - math.exp(8)) / (math.exp(16) - math.exp(8))
    divergence = math.log(6) - stats.bernoulli(share).entropy()
    assert value(found, "rate_limit") == pytest.approx(divergence, rel=1e-8)


def test_stein_holds_its_level_with_a_rare_and_decisive_letter():
    config = (
        "{experiment: stein, n: 1000, p0: [0.2, 0.2, 0.2, 0.2, 0.1999, 0.0001], "
        "p1: [0.19, 0.195, 0.2, 0.205, 0.21, 1e-12], realizations: 4e5}"
    )
    entrosim("run", write(config))
    found = {row["quantity"]: float(row["value"]) for row in rows("results/study.h5")}
    for simulated, exact in (("size", 0.05), ("beta", found["beta_exact"])):
        assert abs(found[simulated] - exact) < 4.9 * math.sqrt(exact * (1 - exact) / 4e5)


def test_wilks_is_the_same_on_shifted_letters():
    def mean(first):
        letters = list(range(first, first + 6))
        found = study(
            f"{{experiment: wilks, distribution: {{type: categorical, values: {letters}}}, "
            "model: {statistics: [x, x^2]}, n: 5, methods: exact}"
        )
        return value(found, "mean_statistic_exact")

    assert mean(2001) == pytest.approx(mean(1), rel=1e-8)


def test_wilks_claims_no_precision_from_samples_that_are_all_alike():
    found = study(
        "{experiment: wilks, distribution: [0.999999999, 1e-9], n: 10, realizations: 1e3}"
    )
    assert value(found, "mean_statistic", "ci_high") == math.inf


def test_wilks_limits_cover_the_mean_when_a_letter_shows_a_few_times_in_all():
    """With 95% coverage, 37 misses or more in 400 have a chance of 2e-4."""
    config = (
        "{experiment: wilks, distribution: [1e-5, 0.99999], n: 50, realizations: 1e4,"
        " sweep: {seed: {from: 1, to: 400, step: 1}}}"
    )
    entrosim("run", write(config), "-o", "rare.h5")
    k = np.arange(51)
    statistic = 2 * (special.xlogy(k, k / 50e-5) + special.xlogy(50 - k, (50 - k) / 50 / 0.99999))
    truth = stats.binom.pmf(k, 50, 1e-5) @ statistic
    means = [row for row in rows("rare.h5") if row["quantity"] == "mean_statistic"]
    assert len(means) == 400
    assert (
        sum(not 0 <= float(row["ci_low"]) <= truth <= float(row["ci_high"]) for row in means) < 37
    )


def test_a_graph_of_length_zero_counts_toward_the_mean_length():
    # Two points share one of 4 cells with chance 1/4, and are then 0.5214…/2 apart on average.
    found = study(
        "{experiment: entropic_graphs, distribution: {type: uniform, dimension: 2}, cells: 2, "
        "n: 2, realizations: 2e4}"
    )
    exact = (2 + math.sqrt(2) + 5 * math.asinh(1)) / 15 / 8 / math.sqrt(2)
    error = value(found, "normalized_length", "se")
    assert value(found, "normalized_length") == pytest.approx(exact, abs=4 * error)  # 6e-5


def test_the_rmse_scales_with_the_law():
    def rmse(sd):
        law = f"{{type: normal, sd: {sd}}}"
        settings = "n: 100, estimators: measure_v, realizations: 1000"
        found = study(f"{{experiment: accuracy, distribution: {law}, {settings}}}")
        return value(found, "rmse") / sd**2

    # Each is known to about 2.5%, so this fails by chance less than once in 10,000.
    assert rmse(1e-100) == pytest.approx(rmse(1), rel=0.15)


def save_points(points):
    np.savetxt("points.txt", points, fmt="%.17g")
    return "points.txt"


@pytest.mark.parametrize("estimator", ["knn", "kde", "mst"])
def test_points_in_a_lower_dimension_are_refused(estimator):
    x, y = np.random.default_rng(1).normal(size=(2, 200))
    seconds = np.sort(1.7e9 + 3600 * x)
    shares = np.random.default_rng(1).dirichlet([1, 1, 1], 200).astype(np.float32).T
    for flat in (
        [x, 2 * x + 1],
        [1e-30 * x, y, 1e3 + 0.1 * x - y],
        [seconds, seconds / 60],
        shares,
    ):
        assert "lower dimension" in refusal(
            "estimate", save_points(np.transpose(flat)), "-e", estimator
        )


@pytest.mark.parametrize("place", [0, 100])
def test_an_outlier_or_a_thin_spread_is_not_taken_for_a_lower_dimension(place):
    x, y = np.random.default_rng(1).normal(size=(2, 200))
    entrosim("estimate", save_points(np.transpose([1e-30 * x, x + 1e-4 * y])), "-e", "knn")
    idle = np.transpose([x, y])
    idle[place : place + 60] = np.outer(0.3 + 5.6e-17 * (np.arange(60) % 2), [1, 0])
    entrosim("estimate", save_points(idle), "-e", "kde", "--resolution", 0)
    assert "60 of 200 values" in refusal("estimate", "points.txt")
    x[place] = y[place] = 1e12
    entrosim("estimate", save_points(np.transpose([x, y])), "-e", "knn")
    assert "outliers" in refusal("estimate", "points.txt", "-e", "kde")


def test_a_list_of_probabilities_is_a_law_in_any_experiment():
    found = study(
        "{experiment: accuracy, distribution: [1, 3], n: 9, estimators: plugin, realizations: 9}"
    )
    assert value(found, "truth") == pytest.approx(np.log(4) - 0.75 * np.log(3))
    assert "with 'cases'" in refusal(
        "check", "study.yaml", "--set", "distribution=[normal, uniform]"
    )


def test_the_approximations_rate_is_judged_only_if_its_cells_grow():
    def verdict(cells):
        config = f"""{{experiment: entropic_graphs, n: [100, 1000], cells: "{cells}",
            distribution: {{type: beta, a: 2, b: 2, dimension: 3}}, realizations: 40}}"""
        entrosim("run", write(config), "--overwrite")
        return rows("results/study.h5", "--checks", "--quantity", "rate_r2")[0]["verdict"]

    assert verdict("2") == "assumption_not_met"
    assert verdict("ceil(n^(1/7))") in ("holds", "inconclusive")


def test_a_replay_refuses_a_setting_that_is_not_swept():
    study("{experiment: accuracy, distribution: normal, n: 9, estimators: knn, realizations: 2}")
    assert "'distribution.sd' is not swept" in refusal(
        "replay", "study.h5", "--at", "distribution.sd=2"
    )


def test_a_replay_of_steins_test_gives_the_samples_that_it_judged():
    found = study(
        "{experiment: stein, p0: [1, 1], p1: [1, 3], n: 21, level: 0.3, realizations: 30}"
    )
    threshold = value(found, "threshold")
    accepted = on_boundary = 0
    for realization in range(30):
        printed = entrosim("replay", "study.h5", "--realization", realization).stdout
        p0, p1, null, alternative = np.loadtxt(printed.splitlines()[1:], delimiter=",").T
        assert null.sum() == alternative.sum() == 21
        excess = alternative @ np.log(p1 / p0) - threshold
        accepted += excess < -1e-9
        on_boundary += abs(excess) < 1e-9
    assert accepted <= round(30 * value(found, "beta")) <= accepted + on_boundary


# A bin of probability 1e-7 is never hit in 100 realizations, yet it gives all of the variance.
@pytest.mark.parametrize("quantity", ["variance", "rmse", "chi4"])
def test_limits_allow_for_a_bin_that_was_never_hit(quantity):
    found = study("{distribution: [1, 1e-7], n: 50, realizations: 100}")
    exact = value(found, f"{quantity}_exact")
    assert value(found, quantity, "ci_low") <= exact <= value(found, quantity, "ci_high")


def test_a_chained_comparison_is_refused():
    config = """{distribution: {type: formula, pdf: "0.2 < x < 0.4", support: [0, 1]},
        partition: {bins: 5}, n: 9, realizations: 9}"""
    assert "chains two comparisons" in refusal("check", write(config))


@pytest.mark.parametrize(
    ("law", "known"),
    [
        ("{type: normal, mean: 5, sd: 3}", stats.norm(5, 3)),
        ("{type: uniform, low: -2, high: 7}", stats.uniform(-2, 9)),
        ("{type: exponential, mean: 4}", stats.expon(0, 4)),
        ("{type: gamma, shape: 3}", stats.gamma(3)),
    ],
)
def test_early_and_late_samples_of_a_cell_have_one_law(law, known):
    """Early ones come from a standard law's table or the general sampler. False alarms: 1e-5."""
    settings = f"distribution: {law}, n: 500, estimators: vasicek, realizations: 100"
    entrosim("run", write(f"{{experiment: accuracy, {settings}}}"), "-o", "study.h5")
    for realization in (3, 40, 99):
        sample = entrosim("replay", "study.h5", "--realization", realization).stdout
        points = [float(line.split(",")[-1]) for line in sample.split()[-500:]]
        assert stats.kstest(points, known.cdf).pvalue > 1e-5 / 12
