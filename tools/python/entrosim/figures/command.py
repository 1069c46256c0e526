"""What `entrosim plot` runs: RESULTS FIGURE."""

import sys
import warnings
from pathlib import Path

import matplotlib as mpl

from . import draw
from .data import read_study
from .style import STYLE

# By this mark the command knows that it may replace a figure.
MARK = "entrosim figure"
METADATA: dict[str, dict[str, str | None]] = {
    ".pdf": {"Creator": MARK, "CreationDate": None},
    ".svg": {"Creator": MARK, "Date": None},
    ".png": {"Software": MARK},
}


def main() -> None:
    source, target = map(Path, sys.argv[1:])
    study = read_study(source)
    warnings.formatwarning = lambda message, *_, **__: f"{message}\n"
    try:
        figure = draw(study)
    except ValueError as error:
        sys.exit(str(error))
    with mpl.rc_context(STYLE):
        figure.savefig(target, metadata=METADATA[target.suffix])
