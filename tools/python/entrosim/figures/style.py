"""The look that all figures share."""

import string
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from .data import Curve, Floats, View

# Draws one panel, and returns entries for the figure's legend.
Panel = Callable[[Axes, View], list[Line2D]]

STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.4,
    "lines.markeredgewidth": 0.7,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "legend.labelspacing": 0.25,
    "legend.handlelength": 1.8,
    "text.usetex": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.hashsalt": "entrosim",
}

# Okabe and Ito's palette for colour-blind readers, without its yellow. Markers differ too.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^PX*"
GREY = "#555555"
WITHHELD = "no 95% limits"


def look(index: int, count: int) -> dict[str, Any]:
    """The colour and marker of one of `count` curves."""
    few = count <= len(PALETTE)
    colour = PALETTE[index] if few else mpl.colormaps["viridis"](0.9 * index / (count - 1))
    return {"color": colour, "marker": MARKERS[index % len(MARKERS)]}


def plain(text: object) -> str:
    """A user's text, safe from mathtext and from the legend's rule about a leading underscore."""
    return "\u200b" * str(text).startswith("_") + str(text).replace("$", r"\$")


def panels(rows: int, columns: int) -> tuple[Figure, list[list[Axes]]]:
    figure = Figure(figsize=(3.3 * columns, 2.75 * rows + 0.3), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False).tolist()


def entitle(axes: Axes, index: int, setting: str, subject: str) -> None:
    letter = string.ascii_lowercase[index % 26] * (1 + index // 26)
    joint = "" if not (setting and subject) else ": " if len(setting + subject) < 42 else ":\n"
    axes.set_title(f"({letter}) {plain(textwrap.fill(setting, 44))}{joint}{subject}")


def marked_log_axis(axes: Axes, values: Floats) -> None:
    """A logarithmic x axis, with a tick at each value if they are few and well apart."""
    axes.set_xscale("log")
    gaps = np.diff(np.log(values))
    if len(values) <= 6 and values.max() < 1e6 and (gaps >= 0.1 * gaps.sum()).all():
        axes.set_xticks(values, [f"{value:g}" for value in values])
        axes.xaxis.set_minor_locator(NullLocator())


def size_axis(axes: Axes, sizes: Floats) -> None:
    marked_log_axis(axes, sizes)
    axes.set_xlabel("sample size $n$")


def log_axis(axes: Axes) -> None:
    """A logarithmic y axis, if anything drawn is positive. A short one gets plain numbers."""
    if not axes.dataLim.y1 > 0:
        return
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    if high < 300 * low:
        axes.yaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5)) if high > 8 * low else MaxNLocator(5)
        )
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())


def decade_axis(axes: Axes) -> None:
    """For plotted logarithms, which reach far below the range of doubles."""
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: f"$10^{{{power + 0:g}}}$"))


def mark_withheld(axes: Axes, x: Floats, curve: Curve, colour: Any) -> None:
    """A question mark on each value that has no limits, which would otherwise look exact."""
    withheld = np.isfinite(curve.value) & np.isposinf(curve.high)
    for point in zip(x[withheld], curve.value[withheld], strict=True):
        axes.annotate(
            "?", point, (0, 3), textcoords="offset points", ha="center", color=colour, gid=WITHHELD
        )


def error_bars(axes: Axes, x: Floats, curve: Curve, **style: Any) -> None:
    shown = np.isfinite(curve.value)
    reach = np.abs(np.array([curve.low, curve.high])[:, shown] - curve.value[shown])
    options: dict[str, Any] = {"linestyle": "none", "elinewidth": 0.8} | style
    reach[:, np.isposinf(curve.high[shown])] = 0
    axes.errorbar(x[shown], curve.value[shown], np.nan_to_num(reach, posinf=0), **options)
    mark_withheld(axes, x, curve, style.get("color", GREY))


def band(axes: Axes, x: Floats, curve: Curve, **style: Any) -> None:
    """A line through the values, with their 95% limits shaded."""
    shown = np.isfinite(curve.value)
    if not shown.any():
        return
    axes.plot(x[shown], curve.value[shown], **style)
    axes.fill_between(
        x[shown], curve.low[shown], curve.high[shown], color=style["color"], alpha=0.22, linewidth=0
    )
    mark_withheld(axes, x, curve, style["color"])
    # A band needs limits at two neighbours.
    limited = np.pad(np.isfinite(curve.high[shown]), 1)
    alone = np.flatnonzero(shown)[limited[1:-1] & ~limited[:-2] & ~limited[2:]]
    if alone.size:
        lone = Curve(curve.value[alone], curve.low[alone], curve.high[alone])
        error_bars(axes, x[alone], lone, color=style["color"])


def key(label: str, **style: Any) -> Line2D:
    """A legend entry that stands for a kind of curve."""
    options: dict[str, Any] = {"color": GREY, "linestyle": "none" if "marker" in style else "-"}
    return Line2D([], [], label=label, **(options | style))


def curves_by_size(axes: Axes, view: View, quantity: str, along: str) -> list[Line2D]:
    """Error bars for each n. Returns their legend entries."""
    sizes, keys = view.labels("n"), []
    for index, size in enumerate(sizes):
        own = look(index, len(sizes))
        error_bars(axes, view.numbers(along), view.curve(quantity, along, n=index), **own)
        keys.append(key(f"$n$ = {size}", **own))
    return keys


def legend(axes: Axes, handles: list[Any] | None = None, **options: Any) -> None:
    if handles := handles or axes.get_legend_handles_labels()[0]:
        axes.legend(handles=handles, ncol=1 + len(handles) // 9, **options)


def footer(figure: Figure, keys: list[Line2D]) -> None:
    """A legend below all panels."""
    if any(text.get_gid() == WITHHELD for axes in figure.axes for text in axes.texts):
        keys = [*keys, key(WITHHELD, marker="$?$", markersize=6, markeredgewidth=0)]
    unique = list({handle.get_label(): handle for handle in keys}.values())
    width, height = figure.get_size_inches()
    columns = int(width / 1.9)
    lines = -(-len(unique) // columns)
    share = (0.1 + 0.16 * lines) / height
    engine: Any = figure.get_layout_engine()
    engine.set(rect=(0, share, 1, 1 - share))
    if unique:
        figure.legend(handles=unique, loc="lower center", ncol=-(-len(unique) // lines))


def rows_of_panels(views: list[View], columns: Mapping[str, Panel]) -> Figure:
    """A row for each view, a column for each title. A panel that draws nothing is left blank."""
    figure, grid = panels(len(views), len(columns))
    keys = []
    for row, view in enumerate(views):
        for column, (subject, panel) in enumerate(columns.items()):
            axes = grid[row][column]
            keys += panel(axes, view)
            if axes.has_data():
                entitle(axes, row * len(columns) + column, view.title, subject)
            else:
                axes.set_axis_off()
    footer(figure, keys)
    return figure
