"""Selecting results with --where."""

import random
import re
from pathlib import Path

import h5py
import pytest
from harness import SMALL, entrosim, refusal, rows, write


@pytest.mark.parametrize("checks", [[], ["--checks"]])
def test_any_selection_is_the_filtered_tidy_table(checks):
    sweep = (
        "sweep: {distribution.sd: [0.2, 0.3, 0.4], seed: [1, 2]}\nestimators: [plugin, jackknife]"
    )
    entrosim("run", write(SMALL + sweep), "-o", "all.h5")
    whole = rows("all.h5", *checks)
    axes = ["distribution.sd", "seed", "estimator", "n", "eta"]
    labels = {axis: sorted({row[axis] for row in rows("all.h5")} - {""}) for axis in axes}
    rng = random.Random(1)
    for _ in range(12):
        wanted = {
            axis: rng.sample(labels[axis], rng.randint(1, 2))
            for axis in rng.sample(axes, rng.randint(1, 3))
        }
        words = [f"--where={axis}={value}" for axis in wanted for value in wanted[axis]]
        assert rows("all.h5", *checks, *words) == [
            row for row in whole if all(row[axis] in ["", *wanted[axis]] for axis in wanted)
        ]


@pytest.mark.parametrize(
    ("typed", "column", "expected"),
    [
        ("n=1e3", "n", {"1000"}),
        ("n=6,10", "n", {"6", "10"}),
        ("case=skewed", "case", {"skewed"}),
        ("scale=1/3", "distribution.scale", {"", "0.3333333333333333"}),
        ("distribution.scale=0.333333", "distribution.scale", {"", "0.3333333333333333"}),
        ("estimator=ours(m=2),knn", "estimator", {"ours(m=2)", "knn"}),
        ("estimator=ours", "estimator", {"ours(m=1)", "ours(m=2)", "ours(m=3)"}),
        ("m=3", "estimator", {"vasicek(m=3)", "ours(m=3)", "knn"}),
    ],
)
def test_values_mean_what_a_user_would_expect(study, typed, column, expected):
    assert {row[column] for row in rows(study, "--quantity=rmse", "--where", typed)} == expected


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--where=n=7"], "use one of 6, 10, 1000"),
        (["--where=size=7"], "case, estimator, m, n"),
        (["--where=case=norml"], "did you mean 'normal'"),
        (["--where=n"], "AXIS=VALUE"),
        (["--where=m=1", "--where=estimator=correa"], "no case has all"),
        (["--rows=n,q"], "no axis 'q'"),
        (["--rows=n", "--columns=n"], "twice"),
        (["--rows=n", "--cell=rmse_rate"], "does not vary with n"),
        (["--cell=rmse (std)"], "did you mean 'sd'"),
        (["--cell=se"], "follows no quantity"),
        (["--cell=rmse 'nats"], "unclosed"),
        (["--cell=()"], "no quantity"),
        (["--cell=rmse", "--quantity=sd"], "keep one"),
        (["--digits=-1"], "from 0 to 17"),
        (["--bold=best"], "min, max, abs"),
        (["--rows=n", "--checks"], "for quantities"),
    ],
)
def test_bad_requests_name_what_there_is(study, options, advice):
    assert advice in refusal("show", study, *options)


def test_a_figure_takes_the_same_selection(study):
    options = ["--x=n", "--quantity=rmse", "--where=case=normal", "--width=84mm"]
    entrosim("plot", study, *options, "--where=estimator=knn,ours", "-o", "part.svg")
    drawn = Path("part.svg").read_text()
    assert "knn" in drawn and "correa" not in drawn
    assert "use one of 6" in refusal("plot", study, "--where=n=7", "-o", "part.svg")
    assert "84mm" in refusal("plot", study, "--width=wide", "-o", "part.svg")


def test_kept_estimates_are_printed_only_when_asked_for(study):
    for format in ("text", "csv", "json", "latex"):
        shown = entrosim("show", study, "--format", format).stdout
        assert not re.search(r"\b(estimates|realization)\b", shown)
    where = ["--case=normal", "--where=estimator=knn", "--where=n=10"]
    kept = rows(study, "--quantity=estimates", *where, "--where=realization=0,299")
    with h5py.File(study) as file:
        knn = list(file["normal/estimator"].asstr()).index("knn")
        assert [float(row["value"]) for row in kept] == list(
            file["normal/estimates"][knn, 1, ::299]
        )
