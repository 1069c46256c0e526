import csv
import io
import math
import re
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import ROOT, entrosim, refusal, rows, write
from scipy import sparse, spatial, special, stats

PENGUINS = ROOT / "examples/penguins.csv"
CLEAN = "name,x,y\na,0.5,1\nb,1.25,2\nc,3,4\nd,7.5,3\ne,1015.5,9\n"
KNN = ["-e", "{type: knn, k: 1}"]


def estimate(*arguments, quantity="estimate", **options):
    printed = entrosim("estimate", *arguments, "--format", "csv", **options).stdout
    return next(
        float(row["value"])
        for row in csv.DictReader(io.StringIO(printed))
        if row["quantity"] == quantity
    )


@pytest.fixture
def points():
    drawn = np.random.default_rng(1).gamma(2, size=(300, 2)) @ [[1, 0.5], [0, 2]]
    np.savetxt("points.txt", drawn)
    return drawn


def test_penguins():
    bills = [PENGUINS, "--columns", "bill_length_mm,bill_depth_mm"]
    assert estimate(*bills, "-e", "{type: knn, k: 5}") == pytest.approx(4.758364882262, abs=1e-11)
    assert estimate(*bills, "-e", "mst", quantity="length") == pytest.approx(
        142.0441962723, abs=1e-9
    )
    assert estimate(PENGUINS, "--columns", 1, "-e", "plugin") == pytest.approx(
        1.049155386281, abs=1e-11
    )
    text = entrosim("estimate", *bills, "-e", "knn").stdout
    for expected in (
        "342 rows used, 2 skipped",
        "nats, standard error",
        "leaves out the estimator's bias",
    ):
        assert expected in text
    assert re.search(r"\d+ points are each tied.*--resolution", refusal("estimate", *bills, *KNN))
    dithered = [estimate(*bills, *KNN, "--resolution", 0.1, "--seed", seed) for seed in (1, 1, 2)]
    assert dithered[0] == dithered[1] != dithered[2]


@pytest.mark.parametrize("method", ["vasicek", "van es", "ebrahimi", "correa"])
@pytest.mark.parametrize("window", [None, 1, 149])
def test_spacing_estimators_match_scipy(points, method, window):
    settings = f"{{type: {method.replace(' ', '_')}{f', m: {window}' if window else ''}}}"
    expected = stats.differential_entropy(points[:, 0], window_length=window, method=method)
    assert estimate("points.txt", "--columns", 1, "-e", settings) == pytest.approx(
        expected, rel=1e-11
    )


def test_neighbour_kernel_and_tree_estimators_match_scipy(points):
    n = len(points)
    radii = spatial.cKDTree(points).query(points, 5)[0][:, 4]
    expected = (
        special.digamma(n) - special.digamma(4) + math.log(math.pi) + 2 * np.log(radii).mean()
    )
    assert estimate("points.txt", "-e", "knn") == pytest.approx(expected, rel=1e-12)
    integral = special.gamma(4) / special.gamma(4.5) * np.sqrt((n - 1) * math.pi * radii**2).mean()
    assert estimate("points.txt", "-e", "{type: knn_renyi, order: 0.5}") == pytest.approx(
        2 * math.log(integral), rel=1e-12
    )
    kernel = stats.multivariate_normal(cov=stats.gaussian_kde(points.T).covariance).logpdf(
        points[:, None] - points
    )
    np.fill_diagonal(kernel, -np.inf)
    assert estimate("points.txt", "-e", "kde") == pytest.approx(
        math.log(n - 1) - special.logsumexp(kernel, axis=1).mean(), rel=1e-11
    )
    tree = sparse.csgraph.minimum_spanning_tree(spatial.distance_matrix(points, points))
    assert estimate("points.txt", "-e", "mst", quantity="length") == pytest.approx(
        tree.sum(), rel=1e-12
    )


@pytest.mark.parametrize("rule", ["sturges", "scott", "fd", "sqrt"])
def test_bin_rules_match_numpy(points, rule):
    counts, edges = np.histogram(points[:, 1], rule)
    settings = f"{{type: plugin, partition: {{bins: {rule.replace('fd', 'freedman_diaconis')}}}}}"
    assert estimate("points.txt", "--columns", 2, "-e", settings) == pytest.approx(
        stats.entropy(counts) + math.log(edges[1] - edges[0]), rel=1e-12
    )


def test_standard_input_and_hdf5_give_the_files_result(points):
    expected = estimate("points.txt", "-e", "knn")
    assert estimate("-", "-e", "knn", input=Path("points.txt").read_text()) == expected
    with h5py.File("points.h5", "w") as file:
        file["run/points"] = np.vstack([points, [np.nan, 1]])
        file["other"] = [1, 2]
    assert estimate("points.h5", "--dataset", "/run/points", "-e", "knn") == expected
    assert "--dataset: other, run/points" in refusal("estimate", "points.h5", "-e", "knn")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1015", "1.015"),
        CLEAN.replace("1015.5", '"1,015.5"'),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n") + ",,\n",
        CLEAN.replace("\n", ",\n"),
        "Field notes, 2024\n\n" + CLEAN,
        "Field notes,,\n,,\n" + CLEAN,
        "# made by hand\n" + CLEAN + "f,NA,1\ng,,2\n",
        CLEAN.replace("a,0.5,1", '"a,\n""b""",0.5,NA'),
        CLEAN.rstrip(),
    ],
)
def test_files_as_people_save_them_give_the_clean_result(saved):
    Path("saved.csv").write_bytes(saved.encode())
    assert estimate("saved.csv", "--columns", "x", *KNN) == estimate(
        write(CLEAN, "clean.csv"), "--columns", "x", *KNN
    )


def test_one_column_with_decimal_commas_is_not_taken_for_two():
    expected = estimate(write("0.5\n1.25\n3\n7.5\n9.05\n11.5\n", "point.txt"), *KNN)
    assert estimate(write("length\n0,5\n1,25\n3\n7,5\n9,05\n11,5\n", "comma.txt"), *KNN) == expected


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("0,5\n1,25\n3,5\n7,5\n9,5\n11,5\n", "--decimal comma"),
        ("x;y\n1.500;1\n2.250;2\n3.125;4\n", "--decimal point"),
        ("x\n1\n2\n3 mm\n4\n5\n", "data.csv:4:1: '3 mm'"),
        ("x\n1\n2\ninf\n", "not a finite number"),
        ("x,y\n1,2.5\n3\n5,6.5\n7,8.5\n", "data.csv:3:1: this row has 1 field"),
        ("x,y\n0,1\n1,1\n3,1\n", "the column 'y' is constant"),
        (",x\n0,1.5\n1,2.5\n2,4.5\n", "has no name"),
        (CLEAN, "the column 'name' is text"),
        (CLEAN + "Total,1027.75,19\n", "summary"),
        ('x,y\n1,2.5\n2,1.5\n"3,4\n', "never closed"),
        ("x\0\n", "UTF-8"),
        ("", "no data"),
        ("0.5,1.25,4.5\n", "one row of 3 columns"),
        ("x,y\n", "a header but no data"),
    ],
)
def test_an_ambiguous_or_broken_file_names_the_cause(saved, cause):
    assert cause in refusal("estimate", write(saved, "data.csv"), *KNN)


def test_a_failed_realization_is_counted_and_its_command_replays_it():
    coarse = "distribution: {type: uniform, low: 2^45, high: 2^45 + 1}\n"
    coarse += "n: [5, 9]\nestimators: {type: knn, k: 1}\n"
    summary = entrosim(
        "run", write(f"experiment: accuracy\n{coarse}realizations: 200\nsweep: {{seed: [1, 2]}}\n")
    ).stdout
    assert all(
        0 < float(row["value"]) < 200 for row in rows("results/study.h5", "--quantity", "failures")
    )
    replayed = entrosim(*re.search(r"entrosim (replay .*)", summary)[1].split())
    sample = replayed.stdout.split()[1:]
    assert len(set(sample)) < len(sample) == int(re.search(r"--n=(\d+)", summary)[1])
    assert "knn gives no estimate: 2 points are each tied" in replayed.stderr


def test_a_replayed_sample_gives_the_studys_estimate():
    entrosim(
        "run",
        write(
            "{experiment: accuracy, distribution: normal, n: 50, estimators: knn, realizations: 1}"
        ),
    )
    truth, bias = (
        float(rows("results/study.h5", "--quantity", name)[0]["value"])
        for name in ("truth", "bias")
    )
    assert estimate(
        "-", "-e", "knn", input=entrosim("replay", "results/study.h5").stdout
    ) == pytest.approx(truth + bias, abs=1e-14)
