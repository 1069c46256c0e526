"""Files of every released format open whole. The fixtures are never written again."""

import csv
import itertools
import shutil
from pathlib import Path

import pytest
from harness import ROOT, entrosim, realizations_done, refusal, rows, write

FORMAT_1 = ROOT / "tests/data/format_1"
FORMAT_2 = ROOT / "tests/data/format_2"
SHARDS = ROOT / "tests/data/shards_of_0.1.0"  # fano, with cases that differ only in realizations
WRONG = ROOT / "tests/data/wrong_in_0.1.0"  # written by that release, in format 1


def test_a_result_of_format_1_shows_what_it_showed():
    with (FORMAT_1 / "finished.csv").open(newline="") as shown:
        assert rows(FORMAT_1 / "finished.h5") == list(csv.DictReader(shown))
    entrosim("plot", FORMAT_1 / "finished.h5", "-o", "figure.png")


def test_a_checkpoint_of_format_1_keeps_its_work_and_resumes():
    shutil.copy(FORMAT_1 / "unfinished.h5", "study.h5")
    assert "Unfinished study" in entrosim("show", "study.h5").stdout
    assert realizations_done("study.h5") > 0
    entrosim("run", FORMAT_1 / "study.yaml", "-o", "study.h5")
    resumed, finished = (
        [float(row["value"]) for row in rows(file, "--quantity", "bias")]
        for file in ("study.h5", FORMAT_1 / "finished.h5")
    )
    assert resumed == pytest.approx(finished, rel=1e-9)


def test_a_finished_file_of_format_1_is_left_as_it_is():
    shutil.copy(FORMAT_1 / "finished.h5", "study.h5")
    assert "0.1.0" in entrosim("run", FORMAT_1 / "study.yaml", "-o", "study.h5").stderr
    assert Path("study.h5").read_bytes() == (FORMAT_1 / "finished.h5").read_bytes()
    entrosim("merge", "study.h5", "-o", "new.h5")
    old, new = (
        {row["n"]: row["value"] for row in rows(file, "--quantity", "sampling_bias")}
        for file in ("study.h5", "new.h5")
    )
    assert old == new


def values(file):
    return [float(row["value"]) for row in rows(file)]


def test_shards_of_format_1_merge_and_the_result_extends():
    assert "shard 0/2, which is finished" in entrosim("show", SHARDS / "shard-0-of-2.h5").stdout
    entrosim("merge", SHARDS, "-o", "merged.h5")
    for change in ([], ["--set", "cases.few.realizations=9000"]):
        entrosim("run", SHARDS / "study.yaml", *change, "-o", "plain.h5", "--overwrite")
        added = entrosim("run", SHARDS / "study.yaml", *change, "-o", "merged.h5").stderr
        assert (": 6,184 realizations" if change else "already holds") in added
        assert values("merged.h5") == pytest.approx(values("plain.h5"), rel=1e-9)


def test_a_shard_that_format_1_dealt_out_differently_is_finished_by_its_advice():
    shutil.copy(SHARDS / "shard-0-of-2.h5", "shard.h5")
    more = [SHARDS / "study.yaml", "--set", "n=[5, 9]"]
    assert "merge --partial" in refusal("run", *more, "--shard", "0/2", "-o", "shard.h5")
    entrosim("merge", "shard.h5", "--partial", "-o", "whole.h5")
    entrosim("run", *more, "-o", "whole.h5")
    entrosim("run", *more, "-o", "plain.h5")
    assert values("whole.h5") == pytest.approx(values("plain.h5"), rel=1e-9)


def test_files_of_format_2_show_what_they_showed_and_keep_each_target():
    with (FORMAT_2 / "finished.csv").open(newline="") as shown:
        assert rows(FORMAT_2 / "finished.h5") == list(csv.DictReader(shown))
    shutil.copy(
        FORMAT_2 / "extended.h5", "study.h5"
    )  # the same, then interrupted on its way to 1e12
    assert "Unfinished study" in entrosim("show", "study.h5").stdout
    assert "already holds" in entrosim("run", FORMAT_2 / "study.yaml", "-o", "study.h5").stderr
    assert values("study.h5") == pytest.approx(values(FORMAT_2 / "finished.h5"), rel=1e-9)


def test_work_on_studies_that_are_now_refused_still_opens():
    """An infinite truth, draws that tie and a covariance of one number, all cut short."""
    shown = rows(WRONG / "refused_shard.h5", "--quantity", "variance,bias")
    assert {(row["case"], row["quantity"]) for row in shown} == {
        ("infinite", "variance"),
        *itertools.product(("tied", "number"), ("variance", "bias")),
    }
    assert "infinite" in entrosim("show", WRONG / "refused_shard.h5").stdout


def test_work_by_a_method_that_was_wrong_is_never_passed_off_as_new():
    assert "0.1.0" in entrosim("show", WRONG / "stein.h5").stderr
    assert "afresh" in refusal("merge", WRONG / "stein.h5", "-o", "new.h5")
    assert "wrong truth" in entrosim("show", WRONG / "refused_shard.h5").stderr


def test_errors_from_a_wrong_truth_are_never_extended():
    shutil.copy(WRONG / "wrong_truth.h5", "study.h5")
    config = write(entrosim("show", "study.h5", "--config").stdout)
    assert "wrong truth" in refusal("run", config, "-o", "study.h5", "--set", "realizations=200")
    assert "wrong truth" in refusal("merge", "study.h5", "-o", "new.h5")


@pytest.mark.parametrize(
    ("law", "last"),
    [
        ("normal", 0.7891175240542383),
        ("exponential", 0.42599693485912926),
        ("{type: beta, a: 2, b: 3}", 0.7242959078544706),
    ],
)
def test_draws_change_only_with_the_version_of_stored_work(law, last):
    """If this fails, raise `shared_version`: old and new samples must never share a tally."""
    config = (
        f"{{experiment: accuracy, distribution: {law}, n: 100, estimators: knn, realizations: 8}}"
    )
    entrosim("run", write(config), "-o", "study.h5")
    sample = entrosim("replay", "study.h5", "--realization", 7).stdout
    assert float(sample.split()[-1]) == pytest.approx(last, rel=1e-12)
