"""Files of every released format open whole. The fixtures are never written again."""

import csv
import shutil

import pytest
from harness import ROOT, entrosim, realizations_done, rows

FORMAT_1 = ROOT / "tests/data/format_1"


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
