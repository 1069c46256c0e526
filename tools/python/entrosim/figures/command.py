"""What `entrosim plot` runs: RESULTS FIGURE [--x=AXIS] [--quantity=NAME]... [--width=LENGTH].

Bad options end it with a message and the status 2.
"""

import argparse
import sys
import warnings
from pathlib import Path

from . import draw
from .data import Study

BAD_INPUT = 2
SCREEN_DPI, PRINT_DPI = 200, 600
# By this mark the command knows that it may replace a figure.
MARK = "entrosim figure"
METADATA: dict[str, dict[str, str | None]] = {
    ".pdf": {"Creator": MARK, "CreationDate": None},
    ".svg": {"Creator": MARK, "Date": None},
    ".png": {"Software": MARK},
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--x")
    parser.add_argument("--quantity", action="append")
    parser.add_argument("--width")
    parser.add_argument("--unfinished", default="")
    options = parser.parse_args()
    study, target = Study(options.source), options.target
    warnings.formatwarning = lambda message, *_, **__: f"{message}\n"
    try:
        figure = draw(study, options.x, options.quantity, options.width, options.unfinished)
    except ValueError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
    dpi = PRINT_DPI if options.width else SCREEN_DPI
    figure.savefig(target, metadata=METADATA[target.suffix], dpi=dpi)
