"""Writes data files, and reads what `entrosim estimate` makes of their columns."""

import csv
import io
from pathlib import Path

import numpy as np
import yaml
from harness import ROOT, entrosim

PENGUINS = ROOT / "examples/penguins.csv"
REFERENCE = yaml.safe_load((ROOT / "tests/data/comparisons_of_data.yaml").read_text())
XY = ["--x", "x", "--y", "y"]
AS_DEFINED = ["--resolution", 0, "--no-errors"]


def table(name="data.csv", **columns):
    with Path(name).open("w", newline="") as file:
        lists = [np.asarray(values).tolist() for values in columns.values()]
        csv.writer(file).writerows([list(columns), *zip(*lists, strict=True)])
    return name


def printed(*arguments, quantity="estimate", **options):
    text = entrosim("estimate", *arguments, "--format", "csv", **options).stdout
    return [row for row in csv.DictReader(io.StringIO(text)) if row["quantity"] == quantity]


def answer(*arguments, **options):
    (row,) = printed(*arguments, **options)
    return row


def value(*arguments, **options):
    return float(answer(*arguments, **options)["value"])


def holds(row, truth):
    return float(row["ci_low"]) <= truth <= float(row["ci_high"])


def normal_pair(rho, n=1000):
    return np.random.default_rng(1).multivariate_normal([0, 0], [[1, rho], [rho, 1]], n).T
