"""`entrosim estimate` for mutual informations."""

import json
import math
import os

import h5py
import numpy as np
import pytest
from comparing import (
    AS_DEFINED,
    PENGUINS,
    REFERENCE,
    XY,
    answer,
    holds,
    normal_pair,
    printed,
    table,
    value,
)
from harness import refusal
from scipy import special, stats


@pytest.mark.parametrize("case", REFERENCE["mutual_information"])
def test_reference_informations(case):
    file = table(**REFERENCE["data"][case["data"]])
    options = [f"--{own}={','.join(case[own])}" for own in ("x", "y", "given") if own in case]
    if case["x"][0] in ("label", "rare"):
        options.append("--discrete=" + case["x"][0])
    for estimator, expected in case["values"]:
        counted = case["data"] == "letters" and estimator["type"] != "mixed_ksg"
        found = value(
            file, *options, *["--discrete"] * counted, *AS_DEFINED, "-e", json.dumps(estimator)
        )
        assert found == pytest.approx(expected, abs=1e-10), estimator


def test_the_default_follows_the_kinds_of_the_columns():
    x, y = normal_pair(0.6)
    sign, word = (y > 0).astype(int), np.where(x > 0, "up", "down")
    file = table(
        x=x,
        y=y,
        sign=sign,
        word=word,
        score=np.floor(y),
        code=np.floor(9 * y),
        zeros=np.maximum(y, 0),
    )
    for blocks, expected in {
        "--x x --y y": "ksg",
        "--x x --y score": "ross",
        "--x x --y code": "ksg",
        "--x x --y code --discrete=code": "ross",
        "--x word --y y": "ross",
        "--x x --y sign": "ross",
        "--x word --y sign": "chao_wang_jost",
        "--x x --y zeros": "mixed_ksg",
        "--x x --y y --given word": "ksg",
        "--x word --y y --given x": "mixed_ksg",
    }.items():
        assert answer(file, *blocks.split(), "--no-errors")["estimator"] == expected, blocks


def test_discrete_alone_or_with_columns():
    file = table(x=["01", "1", "01", "1"], y=[0.5, 0.6, 0.5, 0.6], z=[1, 2, 4, 9])
    plugin = ["-e", "plugin", "--no-errors"]
    assert value("--discrete", file, *XY, *plugin) == pytest.approx(math.log(2))
    assert value("--discrete=x,2", file, *XY, *plugin) == pytest.approx(math.log(2))
    assert value("--discrete", file, "--columns", "z", *plugin) == pytest.approx(math.log(4))
    assert value(file, "--discrete=z", "--columns", "z", *plugin) == pytest.approx(math.log(4))
    with h5py.File("data.h5", "w") as opened:
        opened["data"] = [[1, 5], [2, 6], [1, 5], [2, 6]]
    numbered = ["data.h5", "--x", 1, "--y", 2, "--discrete=1,2"]
    assert value(*numbered, *plugin) == pytest.approx(math.log(2))


def test_by_default_atoms_are_kept_and_rounding_is_spread():
    x, y = normal_pair(0, 2000)
    named = ["-e", "mixed_ksg"]
    exact = table(x=np.maximum(x, 0), y=y)
    assert value(exact, *XY) == value(exact, *XY, *named)
    rounded = table(x=np.maximum(x, 0).round(1), y=y)
    row = answer(rounded, *XY)
    assert abs(float(row["value"])) < min(0.05, value(rounded, *XY, *named))
    assert "'x' (steps of 0.1)" in row["reading"] and "atoms" in row["caution"]


def test_a_few_tied_distances_get_no_caution():
    x, y = normal_pair(0)
    x[:2], y[:2] = x[0], y[0]
    assert "tied" not in answer(table(x=x, y=y), *XY, "-e", "mixed_ksg")["caution"]


def test_codes_that_are_given_stay_strata():
    random = np.random.default_rng(1)
    z = random.integers(50, size=1000)
    x, y = normal_pair(0) + random.normal(0, 2, (2, 50))[:, z]
    options = [table(x=x, y=y, z=z), *XY, "--given", "z"]
    assert value(*options, "--permutations", 9) == value(*options, "--discrete=z")
    assert "--discrete=z" in refusal("estimate", *options, "-e", "ksg")
    assert "--discrete=z" in refusal("estimate", *options, "-e", "ksg", "--permutations", 9)
    assert answer(*options, "--resolution", "0,0,1")["ci_low"]


@pytest.mark.parametrize("codes", [20, 100, 300])
def test_many_codes_are_labels_if_their_order_means_nothing(codes):
    random = np.random.default_rng(1)
    x = random.integers(codes, size=1000)
    means = np.linspace(-3, 3, codes)
    noise = random.normal(size=1000)
    file = table(x=x, y=random.permutation(means)[x] + noise)
    assert value(file, *XY) == value(file, *XY, "--discrete=x")
    assert "act as codes" in refusal("estimate", file, *XY, "-e", "ksg")
    smooth = answer(table(x=x, y=means[x] + noise), *XY)
    assert (smooth["estimator"], smooth["caution"]) == ("ksg", "")


def test_the_limits_allow_for_codes_too_many_to_show():
    random = np.random.default_rng(1)
    x = random.integers(800, size=2000)
    y = random.normal(0, 0.4, 800)[x] + random.normal(size=2000)
    assert holds(answer(table(x=x, y=y), *XY), math.log(1.16) / 2)


def test_the_default_is_not_biased_by_heavy_tails():
    """Its standard deviation is 0.02, and ksg on the values themselves gives under 0.3."""
    x, y = stats.cauchy.ppf(stats.norm.cdf(normal_pair(0.8, 2000))) ** 3
    assert value(table(x=x, y=y), *XY) == pytest.approx(-math.log(0.36) / 2, abs=0.08)


def test_scores_are_labels():
    random = np.random.default_rng(1)
    x, other = random.integers(1, 6, size=(2, 1000))
    file = table(x=x, y=np.where(random.random(1000) < 0.9, x, other))
    row = answer(file, *XY)
    assert float(row["value"]) == value(file, *XY, "--discrete") and "as labels" in row["reading"]
    assert holds(row, math.log(5) - stats.entropy([0.92, 0.02, 0.02, 0.02, 0.02]))
    assert "--discrete=x,y" in refusal("estimate", file, *XY, "-e", "ksg")


def test_the_names_of_labels_do_not_matter():
    x, y = normal_pair(0.6, 500)
    z = np.random.default_rng(2).integers(30, size=500)
    found = [
        value(table(x=x + z, y=y + z, z=names), *XY, "--given", "z", "--discrete=z", "--no-errors")
        for names in (z, 7 * z % 31, [f"class {own}" for own in z])
    ]
    assert found == pytest.approx([found[0]] * 3, abs=1e-12)


def test_a_row_that_misses_a_value_is_skipped_in_all_blocks():
    x, y = normal_pair(0.6, 100)
    z = x + np.random.default_rng(2).normal(size=100)
    options = [*XY, "--given", "z"]
    expected = value(table(x=x[3:], y=y[3:], z=z[3:]), *options)
    x[0] = y[1] = z[2] = np.nan
    assert value(table(x=x, y=y, z=z), *options) == expected
    assert value("data.csv", *options, quantity="rows_skipped") == 3


def test_each_column_as_if_alone_on_any_threads():
    options = [PENGUINS, "--y", "species", "--permutations", 99]
    found = printed(*options, "--each")
    assert [row["group"] for row in found] == PENGUINS.read_text().split()[0].split(",")[1:]
    for row in found:
        alone = answer(*options, "--x", row["group"])
        assert all(alone[key] == row[key] for key in alone if key != "reading")
    one_core = {min(os.sched_getaffinity(0))}
    assert (
        printed(*options, "--each", preexec_fn=lambda: os.sched_setaffinity(0, one_core)) == found
    )
    chosen = printed(*options, "--each", "--columns", "sex,species,island", "--no-errors")
    assert [row["group"] for row in chosen] == ["sex", "island"]


def test_each_goes_on_past_a_column_that_is_refused():
    x, y = normal_pair(0.6, 100)
    found = printed(table(id=range(1, 101), same=[2] * 100, x=x, y=y), "--y", "y", "--each")
    assert [row["group"] for row in found] == ["same", "x"]
    assert "constant" in found[0]["caution"] and not found[0]["value"] and found[1]["value"]


def test_traps_get_cautions():
    x, y = normal_pair(0.6)
    same = answer(table(x=x, y=x), *XY)
    assert float(same["value"]) == pytest.approx(special.digamma(1000) - special.digamma(4))
    assert "infinite" in same["caution"] and not same["ci_low"]
    assert "infinite" in answer(table(x=x, y=x**2), *XY)["caution"]
    assert "asinh" in answer(table(x=np.exp(4 * x), y=y), *XY, "-e", "ksg")["caution"]
    unscaled = answer(table(x=1000 * x, y=y), *XY, "-e", "{type: ksg, rescale: none}")
    assert "scales differ" in unscaled["caution"] and holds(unscaled, -math.log(0.64) / 2)
    walks = table(x=x.cumsum(), y=y[::-1].cumsum())
    assert "p-value is too small" in answer(walks, *XY, "--permutations", 9)["caution"]
    assert answer(table(x=x, y=y), *XY)["caution"] == ""


def test_a_negative_estimate_stays_negative():
    file = table(x=list("ab" * 50), y=list("aabb" * 25))
    row = answer(file, *XY, "--header", "-e", "miller_madow")
    assert float(row["value"]) == pytest.approx(-1 / 200)
    assert "no evidence of dependence" in row["caution"] and holds(row, 0)


def test_advice_on_strata_names_only_what_is_given():
    x, y = normal_pair(0, 300)
    options = [table(x=np.round(10 * x), y=y, z=np.arange(300) % 15), *XY, "--given", "z"]
    options += ["-e", "ksg", "--permutations", 9]
    assert "--discrete=z " in refusal("estimate", *options)
    assert 0 < value(*options, "--discrete=z", quantity="p_value") <= 1


def test_a_fitted_normal_law_takes_repeated_values_as_they_are():
    x, y = normal_pair(0.6).round(1)
    x[:8] = -999
    data = [table(x=x, y=y), "--no-errors", "-e", "{type: gaussian, corrected: false}"]
    assert value(*data) == pytest.approx(stats.multivariate_normal(cov=np.cov(x, y)).entropy())
    information = -math.log1p(-(np.corrcoef(x, y)[0, 1] ** 2)) / 2
    assert value(*data, "--x", "x", "--y", "y") == pytest.approx(information)
