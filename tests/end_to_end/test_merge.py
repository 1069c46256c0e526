import shutil
from pathlib import Path

import pytest
from harness import SMALL, contents, entrosim, realizations_done, refusal, write


@pytest.fixture
def shards():
    write(SMALL)
    for index in range(3):
        entrosim("run", "study.yaml", "--shard", f"{index}/3")
    return [f"results/study.shard-{index}-of-3.h5" for index in range(3)]


def test_one_cell_is_shared_evenly_and_exact_values_are_done_once():
    write(SMALL)
    lines = [
        entrosim(
            "run",
            "study.yaml",
            "--set",
            "n=50",
            "--set",
            "realizations=61440",
            "--shard",
            f"{index}/3",
        ).stderr
        for index in range(3)
    ]
    assert all("20,480 realizations and 1 exact computation" in line for line in lines)


def test_more_shards_than_blocks():
    entrosim("run", write(SMALL), "--set", "realizations=10")
    for index in range(12):
        entrosim("run", "study.yaml", "--set", "realizations=10", "--shard", f"{index}/12")
    entrosim("merge", *Path("results").glob("*shard*.h5"), "-o", "merged.h5")
    assert contents("merged.h5") == contents("results/study.h5")


def test_duplicates_overlaps_and_strangers_are_refused(shards):
    shutil.copy(shards[0], "copy.h5")
    assert "shard 0/3 is given twice" in refusal("merge", *shards, "copy.h5", "-o", "all.h5")
    entrosim("run", "study.yaml", "--shard", "0/2", "-o", "half.h5")
    assert "overlap" in refusal("merge", *shards, "half.h5", "-o", "all.h5", "--partial")
    entrosim("run", "study.yaml", "-o", "whole.h5")
    assert "counted twice" in refusal("merge", "whole.h5", "whole.h5", "-o", "all.h5")
    entrosim("run", "study.yaml", "--shard", "2/3", "--set", "seed=1", "-o", "other.h5")
    assert "not of the same study" in refusal("merge", *shards[:2], "other.h5", "-o", "all.h5")
    assert not Path("all.h5").exists()
    assert "other work than shard 1/3" in refusal(
        "run", "study.yaml", "--shard", "1/3", "-o", "copy.h5"
    )


def test_missing_and_damaged_shards_are_named_and_partial_merges_go_on(shards):
    sound = Path(shards[1]).read_bytes()
    Path(shards[1]).write_bytes(sound[:3000])
    message = refusal("merge", *shards[:2], "-o", "part.h5")
    assert f"{shards[1]}: the file is damaged" in message
    assert "missing: shards 1-2 of 3" in message
    entrosim("merge", *shards, "-o", "part.h5", "--partial")
    assert 0 < realizations_done("part.h5") < 6000
    assert "Unfinished study" in entrosim("show", "part.h5").stdout

    Path(shards[1]).write_bytes(sound)
    entrosim("merge", "part.h5", shards[1], "-o", "all.h5")
    entrosim("run", "study.yaml", "-o", "part.h5")
    assert contents("part.h5") == contents("all.h5")


def test_merge_keeps_an_output_that_holds_more(shards):
    entrosim("merge", *shards, "-o", "all.h5")
    entrosim("merge", *shards, "-o", "all.h5")
    assert "work that these shards lack" in refusal("merge", shards[0], "-o", "all.h5", "--partial")


def test_a_dry_run_prints_the_jobs_and_writes_nothing():
    text = entrosim(
        "submit", write(SMALL), "--shards", 1500, "--dry-run", "--", "--time=5", "-p", "a b"
    ).stdout
    for expected in (
        "--array=0-999",
        "--array=0-499",
        "--time=5 -p 'a b'",
        "--dependency=afterany:",
    ):
        assert expected in text
    assert not Path("results").exists()


def test_a_folder_stands_for_its_shards():
    entrosim("run", write(SMALL), "-o", "plain.h5")
    for index in range(3):
        entrosim("run", "study.yaml", "--shard", f"{index}/3", "-o", f"cut/shard-{index}-of-3.h5")
    write("", "cut/notes.h5")
    assert "from 3 files" in entrosim("merge", "cut", "-o", "merged.h5").stderr
    assert contents("merged.h5") == contents("plain.h5")
