"""What mutual informations and divergences share: rounding, atoms, permutations and refusals."""

import math

import numpy as np
import pytest
from comparing import PENGUINS, XY, answer, holds, normal_pair, table, value
from harness import entrosim, refusal
from scipy import stats


def test_rounded_columns_are_spread():
    """The estimate's standard deviation is 0.02, so each bound fails once in 10⁴ seeds."""
    x, y = normal_pair(0).round(1)
    file = table(x=x, y=y, z=np.arange(1000) % 2)
    for blocks in (XY, [*XY, "--given", "z"], ["--x", "x", "--y", "y,z"]):
        row = answer(file, *blocks)
        assert abs(float(row["value"])) < 0.08 and holds(row, 0)
        assert "spread in 'x' (steps of 0.1), 'y' (steps of 0.1)" in row["reading"]
    assert "--resolution" in refusal("estimate", file, *XY, "--resolution", 0)
    row = answer(file, *XY, "-e", "mixed_ksg")
    assert float(row["value"]) > 0.2 and "rounded" in row["caution"] and holds(row, 0)
    halves = [table(f"{i}.csv", x=own) for i, own in enumerate((x, y))]
    assert abs(value(halves[0], "--against", halves[1], "--no-errors")) < 0.12


def test_atoms_stop_only_estimators_that_need_a_density():
    x, y = normal_pair(0)
    file = table(x=np.maximum(x, 0), y=y, side=["p", "q"] * 500)
    scores = [stats.norm.ppf(stats.rankdata(own) / 1001) for own in (np.maximum(x, 0), y)]
    assert value(file, *XY, "-e", "{type: gaussian_copula, corrected: false}") == pytest.approx(
        -math.log(1 - np.corrcoef(scores)[0, 1] ** 2) / 2
    )
    assert abs(value(file, *XY, "-e", "{type: miller_madow, partition: {bins: 4}}")) < 0.02
    assert "name no estimator" in refusal("estimate", file, *XY, "-e", "ksg")
    between = [file, "--columns", "x", "--between", "side=p,q"]
    binned = "{type: jensen_shannon, partition: {bins: 8}}"
    assert binned in refusal("estimate", *between)
    assert value(*between, "-e", binned) < 0.02


def test_permutations():
    x, y = normal_pair(0.6, 200)
    file = table(x=x, y=y, z=np.random.default_rng(2).normal(size=200), side=["a", "b"] * 100)
    test = {"quantity": "p_value"}
    assert value(file, *XY, "--permutations", 99, **test) == 0.01
    assert value(file, *XY, "--given", "side", "--permutations", 99, **test) == 0.01
    idle = [file, "--x", "x", "--y", "z", "--permutations", 999, "--no-errors", "--seed"]
    first, again, other = (value(*idle, seed, **test) for seed in (1, 1, 2))
    assert first == again != other
    species = [PENGUINS, "--columns", "bill_length_mm", "--between", "species=Adelie,Gentoo"]
    assert value(*species, "-e", "henze_penrose", "--permutations", 199, **test) == 0.005
    assert "labels" in refusal("estimate", file, *XY, "--given", "z", "--permutations", 99)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--x x", "give --x and --y"),
        ("--y y", "--each"),
        ("--x x --y x,y", "'x' is named in both --x and --y"),
        ("--x x --y y --given 1", "twice"),
        ("--x x --y yy", "did you mean 'y'"),
        ("--x x --y y --discrete=none", "no column 'none'"),
        ("--x x --y same", "'same' is constant"),
        ("--x x --y same -e mixed_ksg", "'same' is constant"),
        ("--x x --y flag -e ksg", "--discrete=flag"),
        ("--x x --y flag -e ross", "--discrete="),
        ("--x x --y flag --discrete flag", "--discrete=A,B"),
        ("--x x --y y -e plugin", "bins"),
        ("--x x --y y --columns x", "leave out --columns"),
        ("--x x --y y --counts", "a row for each observation"),
        ("--x x --y y --against narrow.csv", "--x and --against"),
        ("--columns x --permutations 9", "no entropy"),
        ("--against narrow.csv", "differ in dimension"),
        ("--columns x,y --against data.csv", "the same rows"),
        ("--columns x --between side=a", "two of its labels"),
        ("--columns x --between side=a,c", "no label 'c'"),
        ("--columns x --reference uniform", "outside the reference"),
        ("--columns x,y --reference normal", "dimension 1"),
        ("--columns side --reference normal", "labels"),
        ("--columns x --reference normal --permutations 9", "second sample"),
    ],
)
def test_refusals(options, expected):
    x, y = normal_pair(0.6, 100)
    table("narrow.csv", x=y)
    file = table(x=x, y=y, same=[2] * 100, flag=[0, 1] * 50, side=["a", "b"] * 50)
    assert expected in refusal("estimate", file, *options.split())


def test_scores_taken_as_measurements_get_a_caution():
    x, _ = normal_pair(0, 400)
    file = table(score=np.round(1.5 * x), fine=np.round(20 * x), side=["a", "b"] * 200)
    for question in ([], ["--between", "side=a,b"]):
        caution = {
            column: answer(file, "--columns", column, *question)["caution"]
            for column in ("score", "fine")
        }
        assert "give --discrete" in caution["score"]
        assert "--discrete" not in caution["fine"]


def test_latex_has_a_column_of_p_values():
    x, y = normal_pair(0.9, 200)
    options = [table(x=x, y=y), *XY, "--permutations", 19, "--format", "latex"]
    text = entrosim("estimate", *options).stdout
    assert "& p-value &" in text and "& 0.05 &" in text
