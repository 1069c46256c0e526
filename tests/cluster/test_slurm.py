import re
import subprocess
from pathlib import Path

import pytest
from harness import SLOW, SMALL, contents, entrosim, realizations_done, refusal, wait_until, write

pytestmark = pytest.mark.usefixtures("slurm")


def queue(*options):
    return subprocess.run(
        ["squeue", "--noheader", *options], capture_output=True, text=True, check=True
    ).stdout


def submit(*arguments):
    text = entrosim("submit", "study.yaml", *arguments).stdout
    return text, re.search(r"[Jj]ob (\d+)", text)[1]


def drain():
    wait_until(lambda: not queue(), patience=400)


def test_a_frozen_config_runs_and_extends_under_any_name():
    result = "it's $HOME 100%j é.h5"
    entrosim("run", write(SMALL), "-o", "plain.h5", "--set", "realizations=9000")
    _, array = submit("--shards", 3, "-o", result, "--", "--comment=passed on", "--begin=now+2")
    write("not a config")
    assert "passed on" in queue("-j", array, "-o", "%k")
    drain()
    assert realizations_done(result) == 6000
    assert len(list(Path(result + ".shards").glob("*.log"))) == 4

    write(SMALL)
    assert "another --shards" in refusal("submit", "study.yaml", "--shards", 4, "-o", result)
    assert "seed=1" in refusal(
        "submit", "study.yaml", "--shards", 3, "-o", result, "--set", "seed=1"
    )
    submit("--shards", 3, "-o", result, "--set", "realizations=9000")
    drain()
    assert contents(result) == contents("plain.h5")


def test_requeued_and_cancelled_tasks_lose_nothing():
    write(SLOW.replace("2e5", "1e6"))
    folder = Path("results/study.h5.shards")
    _, array = submit("--shards", 3)
    assert "still in the queue" in refusal("submit", "study.yaml", "--shards", 3)
    wait_until(
        lambda: all(realizations_done(folder / f"shard-{index}-of-3.h5") for index in range(3))
    )
    subprocess.run(["scontrol", "requeue", f"{array}_0"], check=True)
    subprocess.run(["scancel", f"{array}_1"], check=True)
    drain()
    requeued = (folder / "shard-0.log").read_text()
    assert "Stopped. Finished work is in" in requeued
    assert "Added to" in requeued
    report = (folder / "merge.log").read_text()
    assert "shard-1-of-3.h5: its run has not finished" in report
    assert "entrosim submit" in report
    assert not Path("results/study.h5").exists()

    text, _ = submit("--shards", 3)
    assert "Submitted shards 1 of 3" in text
    drain()
    entrosim("run", "study.yaml", "-o", "plain.h5")
    assert contents("results/study.h5") == contents("plain.h5")


def test_a_time_limit_saves_the_work():
    write(SLOW.replace("2e5", "1e10"))
    folder = Path("results/study.h5.shards")
    submit("--shards", 2, "--", "--time=1")
    drain()
    log = (folder / "shard-0.log").read_text()
    assert "TIME LIMIT" in log
    assert "Stopped. Finished work is in" in log
    assert realizations_done(folder / "shard-0-of-2.h5") > 0
    assert "The study is not merged" in (folder / "merge.log").read_text()
