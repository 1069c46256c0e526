"""Runs the real program, as a user would."""

import csv
import io
import os
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("ENTROSIM_UNDER_TEST", str(ROOT / "build/entrosim"))
PAPER = ROOT / "configs/paper/histogram.yaml"

SMALL = """\
distribution: {type: normal, mean: 1/2, sd: 1/4, truncate: [0, 1]}
partition: {bins: 4}
n: [50, 200]
eta: [0.3, 0.6]
realizations: 3000
"""

# Some seconds of work, in blocks of about a millisecond.
SLOW = """\
distribution: uniform
partition: {bins: 200}
n: [1e6, 2e6]
eta: 0.05
realizations: 9e5
"""

ROUNDS = """\
experiment: accuracy
distribution: exponential
n: [10, 40]
estimators: [knn, vasicek]
realizations: 1e5
quantiles: 0.9
keep: estimates
precision: {quantity: rmse, relative: 0.02}
n_for: {rmse: 0.1}
"""

SPACINGS = r"""
experiment: accuracy
n: [6, 10, 1000]
estimators:
  - {type: vasicek, m: [1, 2, 3], latex: '$H_V$'}
  - {type: ebrahimi, m: [1, 2, 3], name: ours}
  - knn
  - {type: correa, m: 2}
realizations: 300
keep: estimates
cases:
  normal: {distribution: normal, latex: '$N(0, 1)$'}
  skewed: {distribution: {type: gamma, shape: 2}, sweep: {distribution.scale: [1/3, 2]}}
"""


def entrosim(*arguments, status=0, **options):
    command = [PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode in np.atleast_1d(status), done.stderr
    return done


def refusal(*arguments, **options):
    return entrosim(*arguments, status=2, **options).stderr


def start(*arguments):
    return subprocess.Popen(
        [PROGRAM, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def write(text, name="study.yaml"):
    Path(name).write_text(text)
    return name


def rows(file, *options):
    return list(
        csv.DictReader(io.StringIO(entrosim("show", file, "--format", "csv", *options).stdout))
    )


def contents(file):
    """Every array and the stored work, bit for bit."""
    found = {}

    def visit(name, item):
        if isinstance(item, h5py.Dataset):
            values = np.asarray(item[()])
            found[name] = values.tolist() if values.dtype == object else values.tobytes()

    with h5py.File(file, "r") as opened:
        opened.visititems(visit)
    return found


def without_history(file):
    """`contents` less the stored work, which also keeps the targets of earlier runs."""
    return {name: values for name, values in contents(file).items() if name != "entrosim/work"}


def result_arrays(file):
    """`contents` less all that is internal, where a search also leaves the sizes that it tried."""
    return {name: own for name, own in contents(file).items() if not name.startswith("entrosim/")}


def realizations_done(file):
    """0 while there is no file yet."""
    if not Path(file).exists():
        return 0
    return sum(float(row["value"]) for row in rows(file, "--quantity", "realizations_done"))


def wait_until(condition, patience=120):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
