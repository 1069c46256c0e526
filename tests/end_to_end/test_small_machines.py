"""Login nodes and containers."""

import os
import re
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PROGRAM, SMALL, entrosim, refusal, write

pytestmark = pytest.mark.skipif(
    "ENTROSIM_TEST_FLAGS" in os.environ, reason="the sanitizers need memory and threads"
)

LARGE = "{experiment: accuracy, distribution: uniform, n: 2e7, estimators: knn, realizations: 2}"


def test_only_what_draws_samples_asks_for_their_memory():
    small = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (int(2e8), int(2e8)))}
    assert "memory" in refusal("run", write(LARGE), **small)
    assert "sbatch" in entrosim("submit", "study.yaml", "--shards", 2, "--dry-run", **small).stdout
    for index in range(2):
        entrosim("run", "study.yaml", "--shard", f"{index}/2", "-o", f"{index}.h5")
    assert "Unfinished" in entrosim("show", "0.h5", **small).stdout
    entrosim("merge", "0.h5", "1.h5", "-o", "merged.h5", **small)


@pytest.mark.parametrize(
    ("dimension", "n", "settings"),
    [
        (1, "6e6", "experiment: accuracy, estimators: [vasicek, knn]"),
        (1, "6e6", "experiment: accuracy, estimators: {type: plugin, partition: {bins: scott}}"),
        (1, "1e7", "experiment: tsallis, v: 1"),
        (2, "1e6", "experiment: accuracy, estimators: {type: knn, k: 10}"),
        (3, "5e5", "experiment: entropic_graphs"),
    ],
)
def test_the_memory_that_check_names_is_within_half_of_what_a_run_takes(dimension, n, settings):
    law = f"{{type: normal, dimension: {dimension}}}"
    config = write(f"{{distribution: {law}, n: {n}, {settings}, realizations: 1}}")
    named = int(re.search(r"(\d+) MB of memory", entrosim("check", config).stdout)[1])
    # A child of this process would inherit its peak memory, so GNU time stands between.
    subprocess.run(["time", "-f%M", "-opeak", PROGRAM, "run", config, "-q"], check=True)
    assert 1 / 1.5 < named * 1e6 / (int(Path("peak").read_text()) * 1024) < 1.5


def test_too_few_threads_are_a_clear_error_and_do_not_stop_reading():
    entrosim("run", write(SMALL), "--shard", "0/2", "-o", "shard.h5")
    with tempfile.TemporaryDirectory() as name:  # root has no such limit, so another user runs it
        Path(name).chmod(0o777)
        for file in (PROGRAM, "study.yaml", "shard.h5"):
            shutil.copy(file, name)

        def limited(*arguments):
            return subprocess.run(
                ["./entrosim", *arguments],
                cwd=name,
                user=54321 if os.geteuid() == 0 else None,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NPROC, (1, 1)),
                capture_output=True,
                text=True,
            )

        failed = limited("run", "study.yaml", "--threads", "32")
        assert (failed.returncode, "ulimit -u" in failed.stderr) == (1, True)
        assert limited("show", "shard.h5").returncode == 0
