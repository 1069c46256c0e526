"""Runs a study, and draws it in this process, so that a test can look into the figure."""

import sys
from pathlib import Path

import numpy as np
import yaml
from harness import ROOT, entrosim, rows, write

# The drawing code needs no compiled module, and `plot` also imports it by this name.
sys.path.append(str(ROOT / "tools/python/entrosim"))
import figures
from figures.data import Study

RESULT = "study.h5"


def run(config, *options):
    if isinstance(config, dict):
        config = write(yaml.safe_dump(config, allow_unicode=True, sort_keys=False))
    entrosim("run", config, "-o", RESULT, *options)


def draw(**options):
    return figures.draw(Study(Path(RESULT)), **options)


def column(quantity, field="value", **labels):
    found = rows(RESULT, "--quantity", quantity)
    return [float(row[field]) for row in found if labels.items() <= row.items()]


def has_line(axes, values):
    """Whether some line goes through just these values, gaps aside."""
    drawn = [np.array(line.get_ydata(), dtype=float) for line in axes.lines]
    drawn = [own[~np.isnan(own)] for own in drawn]
    return any(len(own) == len(values) and np.allclose(own, values, rtol=1e-9) for own in drawn)
