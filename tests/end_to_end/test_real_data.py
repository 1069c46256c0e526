"""What `estimate` makes of data as researchers have them, with few options or none."""

import csv
import io
import json
import math
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import PROGRAM, ROOT, entrosim, refusal, write
from scipy import stats

PENGUINS = ROOT / "examples/penguins.csv"
NORMAL = stats.norm.entropy()
COUNTS = "species,count\n" + "".join(
    f"sp{i},{k}\n" for i, k in enumerate([50, 20, 10, 8, 5, 3, 2, 1, 1, 0])
)
SITES = "plot,oak,ash,elm,fir\nA,10,10,10,10\nB,37,1,1,1\nC,20,20,0,0\n"


def estimates(*arguments):
    printed = entrosim("estimate", *arguments, "--format", "csv").stdout
    found = [row for row in csv.DictReader(io.StringIO(printed)) if row["quantity"] == "estimate"]
    numbers = ("value", "se", "ci_low", "ci_high")
    return [row | {key: float(row[key] or "nan") for key in numbers} for row in found]


def one(*arguments):
    (found,) = estimates(*arguments)
    return found


def saved(fmt="%.17g", **columns):
    table = np.column_stack(list(columns.values()))
    np.savetxt("data.csv", table, fmt=fmt, delimiter=",", header=",".join(columns), comments="")
    return "data.csv"


def normals(*shape):
    return np.random.default_rng(1).normal(size=shape)


def holds(found, truth):
    return found["ci_low"] <= truth <= found["ci_high"]


def test_a_table_of_counts_is_offered_its_option_and_read():
    assert re.search("^[^-]*--counts", refusal("estimate", write(COUNTS, "counts.csv")))
    assert re.search(
        "^[^-]*-e[^-]*--counts", refusal("estimate", "counts.csv", "--columns", 2, "-e", "plugin")
    )
    found = one("counts.csv", "--counts", "-e", "plugin")
    assert found["value"] == pytest.approx(stats.entropy([50, 20, 10, 8, 5, 3, 2, 1, 1]))
    assert (found["group"], found["n"], found["kind"]) == ("count", "100", "discrete")
    assert one("counts.csv", "--counts")["estimator"] == "chao_wang_jost"
    assert "--counts" in one("counts.csv", "--columns", "count")["reading"]


def test_rows_that_are_all_distinct_get_no_limits_and_a_caution():
    found = one(write(COUNTS, "counts.csv"), "--discrete", "-e", "plugin")
    assert found["value"] == pytest.approx(math.log(10))
    assert math.isnan(found["ci_low"])
    assert re.search("--counts.*bins", found["caution"])


def test_sites_in_rows_or_in_long_form_give_an_estimate_each():
    expected = {"A": math.log(4), "B": stats.entropy([37, 1, 1, 1]), "C": math.log(2)}
    wide = estimates(write(SITES, "wide.csv"), "--counts", "--transpose", "-e", "plugin")
    assert {row["group"]: row["value"] for row in wide} == pytest.approx(expected)
    visits = "site,species,n A,oak,4 A,ash,10 B,oak,37 A,elm,10 A,fir,10 A,oak,6 B,ash,1 B,elm,1"
    visits = "\n".join([*visits.split(), "B,fir,1", "C,oak,20", "C,ash,20"])
    long = estimates(write(visits, "long.csv"), "--counts", "--by", "site", "-e", "plugin")
    assert {row["group"]: row["value"] for row in long} == pytest.approx(expected)


def test_a_year_above_counts_is_doubtful():
    assert "--header" in refusal(
        "estimate", write("species,2019\noak,5\nash,7\n", "a.csv"), "--counts"
    )


def test_json_is_named():
    assert "this is JSON" in refusal("estimate", write('[\n{"x": 1.5},\n{"x": 2}\n]', "a.json"))


def test_shares_suit_only_the_plugin():
    shares = write("0.5\n0.25\n0.125\n0.125\n", "shares.txt")
    found = one(shares, "--counts", "-e", "plugin")
    assert found["value"] == pytest.approx(1.75 * math.log(2), rel=1e-13)
    assert math.isnan(found["ci_low"]) and found["n"] == ""
    assert "plugin" in refusal("estimate", shares, "--counts")
    assert "no count" in refusal("estimate", write("3\n-1\n", "bad.txt"), "--counts")


def test_the_alphabet_is_the_tables_rows_or_as_given():
    counts = np.array([50, 20, 10, 8, 5, 3, 2, 1, 1, 0])
    dirichlet = [write(COUNTS, "counts.csv"), "--counts", "-e", "dirichlet"]
    assert one(*dirichlet)["value"] == pytest.approx(stats.entropy(counts + 0.5))
    expected = pytest.approx(stats.entropy(np.pad(counts, (0, 90)) + 0.5))
    assert one(*dirichlet, "--alphabet", 100)["value"] == expected
    labels = [saved("%d", x=np.repeat(np.arange(10), counts)), "--discrete", "-e", "dirichlet"]
    assert one(*labels, "--alphabet", 100)["value"] == expected
    assert "assumed to be the 9 symbols seen" in one(*labels)["caution"]
    assert "raise --alphabet" in refusal("estimate", *labels, "--alphabet", 8)


def test_groups_and_columns_give_what_each_gives_alone():
    lines = PENGUINS.read_text().splitlines()
    found = estimates(PENGUINS, "--columns", "bill_length_mm,bill_depth_mm", "--by", "species")
    assert [row["group"] for row in found] == ["Adelie", "Gentoo", "Chinstrap"]
    for row in found:
        own = write(
            "\n".join(lines[:1] + [line for line in lines if row["group"] in line]), "own.csv"
        )
        assert one(own, "--columns", "bill_length_mm,bill_depth_mm") | {"reading": ""} == {
            key: value for key, value in (row | {"reading": ""}).items() if key != "group"
        }
    each = {row["group"]: row for row in estimates(PENGUINS, "--each")}
    assert (each["species"]["kind"], each["species"]["n"]) == ("discrete", "344")
    assert each["body_mass_g"]["value"] == one(PENGUINS, "--columns", "body_mass_g")["value"]
    assert math.isnan(each["year"]["value"]) and "is a label" in each["year"]["caution"]


ROUNDINGS = {
    "tenths": lambda x: x.round(1),
    "halves": lambda x: (2 * x).round() / 2,
    "two digits": lambda x: np.array([float(f"{value:.2g}") for value in x]),
    "inches as centimetres": lambda x: ((x * 10).round() * 2.54).round(1) / 25.4,
    "differences": lambda x: (
        (x + 7.3).round(1) - 7.3 + (np.arange(len(x)) % 3) * 0.1 - (np.arange(len(x)) % 3) * 0.1
    ),
    "single precision": lambda x: x.round(2).astype(np.float32).astype(float),
}


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("estimator", ["knn", "vasicek", "{type: plugin, partition: {bins: sqrt}}"])
def test_rounded_data_give_nearly_what_unrounded_ones_do(rounding, estimator):
    # The two differ by noise with a standard deviation under 0.008, and a bias under 0.012.
    x = np.exp(normals(10_000) / 2) * 3
    exact = one(saved(x=x), "-e", estimator, "--no-errors")
    found = one(saved(x=ROUNDINGS[rounding](x)), "-e", estimator, "--no-errors")
    assert found["value"] == pytest.approx(exact["value"], abs=0.04)
    assert "spread" in found["reading"] and "spread" not in exact["reading"]


UNEVEN = {
    "heaps on fives": lambda x, coin: np.where(coin, (x / 5).round() * 5, x.round()),
    "whole numbers among exact values": lambda x, coin: np.where(coin, x.round(), x),
    "centimetres or inches": lambda x, coin: np.where(coin, (x / 2.54).round() * 2.54, x.round()),
    "Fahrenheit as Celsius": lambda x, _: ((x * 1.8).round() / 1.8).round(1),
    "five stray halves": lambda x, _: x.round() + 0.5 * (np.arange(len(x)) < 5),
}


@pytest.mark.parametrize("rounding", UNEVEN)
def test_uneven_rounding_leaves_limits_that_hold(rounding):
    x, coin = normals(2, 2000)
    found = one(saved(x=UNEVEN[rounding](170 + 10 * x, coin > 0)))
    assert holds(found, NORMAL + math.log(10)) and found["ci_high"] - found["ci_low"] < 0.4


def test_a_small_atom_is_named_and_gets_no_limits():
    found = one(saved(x=np.minimum(normals(5000), 1.75)))
    assert "--missing 1.75" in found["caution"] and math.isnan(found["ci_low"])


def test_identifiers_and_times_are_no_coordinates():
    x = normals(500)
    expected = one(saved(x=x))["value"]
    shuffled = np.random.default_rng(1).permutation(500)
    for other in ({"id": 3 * shuffled}, {"n": shuffled}, {"time": 1990 + np.arange(500) / 12}):
        assert one(saved(**other, x=x))["value"] == expected
    assert "left out" not in one(saved(y=np.sort(Y[:500]), x=x))["reading"]


def test_counts_and_shares_taken_as_measurements_get_a_caution():
    weights = np.exp(X[:100])
    for columns in (
        {"kids": Y[:100], "count": (50 * weights).round()},
        {"p": weights / weights.sum()},
    ):
        assert "--counts" in one(saved(**columns))["caution"]


def test_a_column_computed_from_others_gets_no_limits():
    a, b, c = np.exp(0.3 * normals(3, 1000))
    assert "computed from others" in one(saved(a=a, b=b, c=c, ratio=a / b**2))["caution"]


def test_one_tie_by_chance_does_not_blur_a_close_dependence():
    x, y = normals(2, 500)
    x[1] = x[0]
    assert holds(one(saved(x=x, y=x + 1e-6 * y)), 2 * NORMAL + math.log(1e-6))


def test_fixed_edges_count_the_values_as_given():
    found = one(
        saved(x=[0.5] * 30 + [0.2] * 10), "-e", "{type: plugin, partition: {edges: [0, 0.5, 1]}}"
    )
    assert found["value"] == pytest.approx(stats.entropy([3, 1]) + math.log(0.5))
    assert found["kind"] == "differential" and "no entropy of a density" in found["caution"]
    ranged = "{type: plugin, partition: {bins: sturges, range: [0, 9]}}"
    assert one(saved(x=np.arange(1000) % 10), "-e", ranged)["value"] == pytest.approx(2.2, abs=0.1)


X, Y = normals(2, 1000)
SHARES = np.random.default_rng(1).dirichlet([2, 2, 2], 300).round(4).T
NO_DENSITY = {
    "800 of 1,000 values in the column 'x' are 0": {"x": np.where(np.arange(1000) < 800, 0, X)},
    "'flag' has only 2": {"x": X, "flag": Y > 0},
    "repeated rows": {"x": X.repeat(3), "y": Y.repeat(3)},
    "100 repeated rows": {"x": np.r_[X, X[:100]].round(3), "y": np.r_[Y, Y[:100]].round(3)},
    "jitter": {"x": X.round(1) + 1e-10 * Y},
    "only 40 distinct values": {"x": X[:40].repeat(10)},
    "no even rounding explains": {"x": X[:300].round(2).repeat(3)},
    "--discrete if they are scores": {"x": np.repeat([1, 2, 3, 4, 5], [20, 20, 20, 30, 410])},
    "'c' is a linear function of 'a', 'b'": dict(zip("abc", SHARES, strict=True)),
    "--transpose": dict(zip(map("x{}".format, range(200)), normals(200, 6), strict=True)),
}


@pytest.mark.parametrize("cause", NO_DENSITY)
def test_data_without_a_density_are_refused_by_name(cause):
    for estimator in ("knn", "kde", "{type: plugin, partition: {bins: scott}}"):
        assert cause in refusal("estimate", saved(**NO_DENSITY[cause]), "-e", estimator)


def test_the_advice_of_a_refusal_leads_to_the_right_answer():
    for cause in ("jitter", "800 of 1,000 values in the column 'x' are 0"):
        advice = re.search(
            r"give (--\w+) ([\d.]+)", refusal("estimate", saved(**NO_DENSITY[cause]))
        )
        assert holds(one("data.csv", *advice.groups()), NORMAL)


def test_a_resolution_of_zero_gives_the_estimator_as_defined_and_no_limits():
    found = one(saved(**NO_DENSITY["'flag' has only 2"]), "--resolution", 0)
    assert found["value"] < 0 and math.isnan(found["ci_low"]) and "'flag'" in found["caution"]


@pytest.mark.parametrize("estimator", ["knn", "{type: knn_renyi, order: 2}", "mst", "knn_graph"])
def test_units_and_correlations_do_not_bias_neighbours(estimator):
    order = 1 if estimator == "knn" else 2 if "2" in estimator else 0.5
    plain = math.log(2 * math.pi) + (1 if order == 1 else math.log(order) / (order - 1))
    for y, stretch in ((1e3 * Y, 1e3), (X + 1e-6 * Y, 1e-6)):
        found = one(saved(x=X, y=y), "-e", estimator)
        assert found["value"] == pytest.approx(plain + math.log(stretch), abs=0.25)
        assert holds(found, plain + math.log(stretch)) and "rescale: auto" in found["reading"]


def test_an_estimate_above_the_gaussian_bound_is_called_too_high():
    found = one(saved(x=X, y=1e3 * Y), "-e", "{type: knn, rescale: none}")
    assert "certainly too high" in found["caution"] and holds(found, 2 * NORMAL + math.log(1e3))
    np.savetxt("wide.txt", normals(1000, 32))
    found = one("wide.txt")
    assert math.isnan(found["ci_low"]) and re.search(
        "too high.*use fewer columns", found["caution"]
    )


@pytest.mark.parametrize("estimator", ["kde", "{type: plugin, partition: {bins: sturges}}"])
def test_limits_hold_the_entropy_where_the_estimator_is_far_off(estimator):
    found = one(saved(x=X / Y), "-e", estimator)
    assert holds(found, stats.cauchy.entropy()) and "knn" in found["caution"]
    found = one(saved(x=np.r_[X[:200], -999, -999]), "-e", estimator)
    assert holds(found, NORMAL) and "--missing -999" in found["caution"]


def test_points_on_a_curve_and_small_samples_get_no_limits_and_a_reason():
    assert "curved surface" in one(saved(x=np.cos(9 * X), y=np.sin(9 * X)))["caution"]
    assert "need 40 rows" in one(saved(x=X[:39]))["caution"]


def test_a_time_series_gets_a_caution_and_sorted_data_do_not():
    series = np.convolve(X, np.ones(9), "valid")
    assert "serially correlated" in one(saved(x=series))["caution"]
    assert "serially correlated" in one(saved("%d", x=series > 0), "--discrete")["caution"]
    assert one(saved(x=np.sort(series)))["caution"] == one(saved(x=X))["caution"] == ""


def test_every_format_says_what_was_estimated_and_how():
    data = write("x,site\n" + "".join(f"{x:.1f},=a_b & 5%\n" for x in [*X[:99], 999]), "data.csv")
    for name in ("text", "csv", "json", "latex"):
        printed = entrosim(
            "estimate", data, "--by", "site", "--units", "bits", "--format", name
        ).stdout
        for expected in ("bits", "differential", "a header", "spread", "far value"):
            assert expected in printed, name
        Path(f"out.{name}").write_text(printed)
    assert json.loads(Path("out.json").read_text())[0]["group"] == "=a_b & 5%"
    assert "-{}-missing" in Path("out.latex").read_text()
    assert ",'=a_b" in Path("out.csv").read_text()
    write(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{out.latex}\end{document}",
        "paper.tex",
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], check=True, capture_output=True)


def test_no_errors_leaves_the_value_as_it_is():
    full, bare = one(saved(x=X.round(1), y=Y)), one("data.csv", "--no-errors")
    assert bare["value"] == full["value"] and math.isnan(bare["se"]) and math.isnan(bare["ci_low"])


def test_the_order_of_the_columns_does_not_matter():
    x, y = X.round(1), (X + Y + 5).round(1)
    assert one(saved(x=x, y=y))["value"] == pytest.approx(one(saved(y=y, x=x))["value"], abs=1e-12)


def test_an_estimate_that_takes_long_shows_its_stage():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([PROGRAM, "estimate", "-"], text=True, **pipes) as waiting:
        assert re.match(r"after .* s: reading", waiting.stderr.readline())
        assert "knn: " in waiting.communicate("\n".join(map(str, X)))[0]
