"""Studies of a mutual information or a divergence have all that `accuracy` offers."""

import csv
import io

import numpy as np
import pytest
from harness import ROOT, contents, entrosim, rows, without_history, write

COMMON = """\
experiment: accuracy
n: [30, 90]
realizations: 1300
keep: estimates
quantiles: 0.9
epsilon: 0.1
permutations: 19
bounds: [{quantity: variance, at_most: 50/n}, {quantity: rejection_rate, at_least: 0.01}]
"""
STUDIES = {
    "pair": """\
distribution: {type: multivariate_normal, size: 2, correlation: 0.5}
estimand: {type: mutual_information, x: 1, y: 2}
estimators: [ksg, {type: plugin, partition: {quantiles: 3}}]
baseline: ksg
""",
    "table": """\
distribution: {type: table, weights: [[4, 1, 2], [1, 3, 2]]}
estimand: {type: mutual_information, x: 1, y: 2}
estimators: [plugin, mixed_ksg]
baseline: plugin
""",
    "shift": """\
distribution: normal
estimand: {type: divergence, reference: {type: normal, mean: 1}, m: n/2}
estimators: [knn, {type: dirichlet, partition: {quantiles: 4}}]
baseline: knn
""",
    "dice": """\
distribution: [1, 2, 3]
estimand: {type: divergence, reference: [3, 2, 1], m: 50}
estimators: [dirichlet, jensen_shannon]
baseline: dirichlet
""",
}


def run(config, output, *options):
    entrosim("run", write(config), "-o", output, "-q", *options)


@pytest.mark.parametrize("name", STUDIES)
def test_threads_shards_and_extension_give_the_same_bits(name):
    config = COMMON + STUDIES[name]
    run(config, "whole.h5", "--threads", 1)
    for shard in range(3):
        run(config, f"part{shard}.h5", "--shard", f"{shard}/3")
    entrosim("merge", "part0.h5", "part1.h5", "part2.h5", "-o", "merged.h5")
    assert contents("merged.h5") == contents("whole.h5")
    run(config.replace("1300", "700"), "grown.h5")
    run(config, "grown.h5")
    assert without_history("grown.h5") == without_history("whole.h5")
    for quantity in ("mse_difference", "quantile", "p_error", "rejection_rate"):
        assert np.isfinite(
            [float(row["value"]) for row in rows("whole.h5", "--quantity", quantity)]
        ).any()


def replayed(realization):
    done = entrosim("replay", "r.h5", "--n", 30, "--realization", realization)
    table = list(csv.DictReader(io.StringIO(done.stdout)))
    return {name: np.array([float(row[name]) for row in table]) for name in table[0]}


def kept(estimator, realization):
    (row,) = (
        row
        for row in rows("r.h5", "--quantity", "estimates")
        if (row["estimator"], row["n"], row["realization"]) == (estimator, "30", str(realization))
    )
    return float(row["value"])


def test_replay_gives_the_table_that_was_scored():
    run(COMMON + STUDIES["table"], "r.h5")
    sample = replayed(777)
    joint = (
        np.histogram2d(sample["x1"], sample["x2"], [[0.5, 1.5, 2.5], [0.5, 1.5, 2.5, 3.5]])[0] / 30
    )
    product = np.outer(joint.sum(1), joint.sum(0))
    seen = joint > 0
    assert kept("plugin", 777) == pytest.approx(joint[seen] @ np.log(joint[seen] / product[seen]))


def test_replay_gives_both_samples_of_a_divergence():
    run(COMMON + STUDIES["shift"], "r.h5")
    sample = replayed(777)
    p, q = (sample["x1"][sample["sample"] == which] for which in (1, 2))
    assert (len(p), len(q)) == (30, 15)
    rho = np.sort(abs(p[:, None] - p))[:, 4]
    nu = np.sort(abs(p[:, None] - q))[:, 3]
    assert kept("knn", 777) == pytest.approx(np.log(15 * nu / (29 * rho)).mean())


# At P = Q the plug-in is near χ²₂/n, whose root mean square is √8/n.
def test_n_for_finds_the_size_of_both_samples():
    run(
        """\
experiment: accuracy
distribution: [1, 1, 1]
estimand: {type: divergence, reference: [1, 1, 1]}
estimators: plugin
n: 100
realizations: 2e4
n_for: {rmse: 1e-4}
""",
        "r.h5",
    )
    (needed,) = rows("r.h5", "--quantity", "n_needed")
    assert float(needed["value"]) == pytest.approx(8**0.5 / 1e-4, rel=0.06)  # five standard errors


# From an independent simulation, with its standard errors. Each of the eight comparisons fails a
# correct program with a chance of 1e-6.
BIASES = {
    ("normal_pairs", "0"): (0, 0),
    ("normal_pairs", "0.6"): (0.0035, 0.0003),
    ("normal_pairs", "0.9"): (0.0121, 0.0003),
    ("uniform_noise", ""): (-0.0625, 0.0005),
    ("two_axes_each", ""): (0.002, 0.001),
    ("five_axes_each", ""): (-0.062, 0.001),
    ("shifted_normal", ""): (-0.220, 0.004),
    ("two_classes", ""): (0.0004, 0.0003),
}


def test_the_shipped_study_has_the_known_biases():
    entrosim(
        "run", ROOT / "configs/studies/information.yaml", "--set", "n=1000", "-o", "r.h5", "-q"
    )
    found = {
        (row["case"], row["distribution.correlation"]): row
        for row in rows("r.h5", "--quantity", "bias")
    }
    assert found.keys() == BIASES.keys()
    for cell, (bias, error) in BIASES.items():
        own_error = float(found[cell]["se"])
        assert own_error < 0.002
        assert abs(float(found[cell]["value"]) - bias) < 4.892 * np.hypot(error, own_error), cell


def test_coverage_in_a_study():
    """At a true 95%, fewer than 80 of 100 hold once in 10⁷ seeds."""
    config = write("""
experiment: accuracy
n: 200
realizations: 100
coverage: true
cases:
  pair:
    distribution: {type: multivariate_normal, size: 2, correlation: 0.6}
    estimand: {type: mutual_information, x: 2, y: 1}
    estimators: [ksg, miller_madow]
    partition: {quantiles: 4, range: sample}
  table:
    distribution: {type: table, weights: [[4, 1], [2, 3]]}
    estimand: {type: mutual_information, x: 1, y: 2}
    estimators: plugin
  samples:
    distribution: normal
    estimand: {type: divergence, reference: {type: normal, sd: 2}, m: 2*n}
    estimators: [knn, henze_penrose]
  known:
    distribution: normal
    estimand: {type: divergence, reference: {type: normal, sd: 2}, m: known}
    estimators: vasicek
""")
    entrosim("run", config, "-o", "study.h5", "-q")
    shares = [float(row["value"]) for row in rows("study.h5", "--quantity", "coverage")]
    assert len(shares) == 6 and min(shares) >= 0.8
