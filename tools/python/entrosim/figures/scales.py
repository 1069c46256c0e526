"""Scales and ticks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from .data import Floats

MOST_MARKED_VALUES = 8
# Values are well apart if no gap is a smaller share than this of their range.
LEAST_GAP = 0.08


def _least_gap(values: Floats) -> float:
    return float(np.diff(values).min() / np.ptp(values)) if len(values) > 1 else 1.0


def _plain_log_ticks(axis: Axis) -> None:
    """A short logarithmic axis gets plain numbers, since it has too few powers of ten."""
    low, high = axis.get_view_interval()
    if high < 300 * low:
        digits = (1, 2, 5) if high > 10 * low else (1, 1.5, 2, 3, 4, 5, 7)
        even = MaxNLocator(5, steps=[1, 2, 5, 10])
        axis.set_major_locator(LogLocator(subs=digits) if high > 3 * low else even)
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_locator(NullLocator())
    axis.set_minor_formatter(NullFormatter())


def x_scale(axes: Axes, values: Floats, log: bool | None = None) -> None:
    """By default logarithmic if that spaces the values more evenly. A few get a tick each."""
    values = np.unique(values)
    if log is None:
        log = values[0] > 0 and _least_gap(np.log(values)) > 1.5 * _least_gap(values)
        log = log and values[-1] >= 4 * values[0]
    if log:
        axes.set_xscale("log")
        _plain_log_ticks(axes.xaxis)
    else:
        whole = bool((values == np.round(values)).all())
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
    apart = _least_gap(np.log(values) if log else values) >= LEAST_GAP
    short = all(float(f"{value:.6g}") == value and abs(value) < 1e6 for value in values[:10])
    if len(values) <= MOST_MARKED_VALUES and apart and short:
        axes.set_xticks(values, [f"{value:g}".replace("-", "−") for value in values])
        axes.xaxis.set_minor_locator(NullLocator())


def y_scale(axes: Axes, scale: str) -> None:
    """The scale "decades" is for plotted logarithms, which reach far below the range of doubles."""
    if scale == "log" and axes.dataLim.y1 > 0:
        axes.set_yscale("log")
        _plain_log_ticks(axes.yaxis)
    elif scale == "decades":
        low, high = axes.get_ylim()
        if high - low < 2:
            axes.set_ylim(np.floor(low), np.ceil(high))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 3, 5, 10]))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: f"$10^{{{power + 0:.0f}}}$"))


def thin_ticks(axis: Axis) -> None:
    """Leaves ticks unlabelled where their numbers would run into each other."""
    low, high = sorted(axis.get_view_interval())
    places = axis.get_majorticklocs()
    crowded, previous = set(), None
    for place, label in zip(places, axis.get_majorticklabels(), strict=True):
        if low <= place <= high:
            box = label.get_window_extent().padded(axis.figure.dpi / 72)
            if previous and box.overlaps(previous):
                crowded.add(place)
            else:
                previous = box
    if crowded:
        texts = axis.get_major_formatter().format_ticks(list(places))
        kept = dict(zip(places, texts, strict=True))
        axis.set_major_formatter(
            FuncFormatter(
                lambda place, _: "" if place in crowded else kept.get(place, f"{place:g}")
            )
        )
