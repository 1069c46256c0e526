"""The look that all figures share, and the colour of each label."""

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl

Look = dict[str, Any]

# In points. Journals ask for no less than 7 in print.
TYPE_SIZE, SMALL_TYPE_SIZE = 8.5, 7.5

# What matplotlib reads only when a figure is saved. Type 42 is TrueType; publishers refuse Type 3.
SAVING: dict[Any, Any] = {
    "agg.path.chunksize": 10_000,  # a longer zigzag overflows the rasterizer
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "savefig.bbox": "standard",
    "svg.hashsalt": "entrosim",
    "text.hinting": "no_hinting",  # text then takes the same room at any resolution
}

STYLE: dict[Any, Any] = SAVING | {
    "font.size": TYPE_SIZE,
    "axes.labelsize": TYPE_SIZE,
    "axes.titlesize": TYPE_SIZE,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "xtick.labelsize": SMALL_TYPE_SIZE,
    "ytick.labelsize": SMALL_TYPE_SIZE,
    "patch.linewidth": 0.7,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.4,
    "lines.markeredgewidth": 0.7,
    "legend.fontsize": SMALL_TYPE_SIZE,
    "legend.title_fontsize": SMALL_TYPE_SIZE,
    "legend.frameon": False,
    "legend.borderaxespad": 0.3,
    "legend.borderpad": 0.2,
    "legend.columnspacing": 1.2,
    "legend.labelspacing": 0.25,
    "legend.handlelength": 2.4,
    "legend.handletextpad": 0.5,
    "text.usetex": False,
    "text.parse_math": True,
}

GREY = "#555555"
ALARM = "#C00020"
# Okabe and Ito's palette for colour-blind readers without its yellow, then three of Paul Tol's,
# a grey and a brown.
COLOURS = [
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),
    *("#882255", "#999933", "#332288", "#999999", "#8C510A"),
]
# Their number is prime to that of the colours, so every pair occurs before any recurs.
MARKERS = "osD^PX*<>pd"
DISTINCT_LOOKS = len(COLOURS) * len(MARKERS)
# Numbers are shaded in order. Each axis of numbers has a colour map, and the part of it to use.
RAMPS = [("viridis", 0.0, 0.8), ("gist_heat", 0.3, 0.8), ("cool", 0.1, 1.0)]
# A colour bar takes the place of a legend of more numbers than this.
MOST_LISTED_NUMBERS = 12

# For the labels of a second axis.
DASHES: list[Look] = [
    {"linestyle": "-", "fillstyle": "full"},
    {"linestyle": (0, (3, 1.5)), "fillstyle": "none"},
    {"linestyle": (0, (3, 1, 1, 1)), "fillstyle": "left"},
    {"linestyle": (0, (1.5, 1.5)), "fillstyle": "bottom"},
    {"linestyle": (0, (3, 1, 1, 1, 1, 1)), "fillstyle": "right"},
]


# Lengths of dashes and gaps, in points.
BOUND_DASHES = [(6, 1.5), (6, 1.5, 1, 1.5), (1, 1.5), (3.5, 3.5), (1, 4)]
USERS_DASHES = [(2.5, 2), (12, 3), (7, 1.5, 1.5, 1.5, 1.5, 1.5), (1.6, 5), (9, 1.5, 4, 1.5)]


def bound_look(rank: int, users: bool) -> Look:
    """A user's own bounds are bolder than an experiment's, and have other dashes."""
    width, patterns = (1.6, USERS_DASHES) if users else (0.8, BOUND_DASHES)
    dashes = patterns[rank % len(patterns)]
    return {"linewidth": width, "linestyle": (0, tuple(length / width for length in dashes))}


def are_numbers(labels: Iterable[Any]) -> bool:
    return not any(isinstance(label, str) for label in labels)


class Palette:
    """A look for each label of an axis, which is the same in every panel."""

    def __init__(self, labels: list[Any], earlier: "Iterable[Palette]" = ()) -> None:
        self.ordered = are_numbers(labels) and len(labels) > 1
        self.needs_bar = self.ordered and len(labels) > MOST_LISTED_NUMBERS
        self.labels = labels
        self._ranks = {label: rank for rank, label in enumerate(labels)}
        alike = [other for other in earlier if other.ordered == self.ordered]
        self._ramp = RAMPS[len(alike) % len(RAMPS)]
        self._first = sum(len(other.labels) for other in alike)

    def __getitem__(self, label: Any) -> Look:
        rank = self._ranks[label]
        if not self.ordered:
            rank += self._first
            return {"color": COLOURS[rank % len(COLOURS)], "marker": MARKERS[rank % len(MARKERS)]}
        name, low, high = self._ramp
        colour = mpl.colormaps[name](low + (high - low) * rank / (len(self.labels) - 1))
        return {"color": colour, "marker": "." if self.needs_bar else MARKERS[rank % len(MARKERS)]}
