"""The look that all figures share."""

from __future__ import annotations

import string
import textwrap
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from .data import Curve, Floats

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


def entitle(axes: Axes, index: int, text: str) -> None:
    letter = string.ascii_lowercase[index % 26] * (1 + index // 26)
    axes.set_title(plain(textwrap.fill(f"({letter}) {text}", 44)))


def size_axis(axes: Axes, sizes: Floats) -> None:
    axes.set_xscale("log")
    axes.set_xlabel("sample size $n$")
    if len(sizes) <= 6 and sizes.max() < 1e6:
        axes.set_xticks(sizes, [f"{size:.0f}" for size in sizes])
        axes.xaxis.set_minor_locator(NullLocator())


def decade_axis(axes: Axes) -> None:
    """For plotted logarithms, which reach far below the range of doubles."""
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: f"$10^{{{power + 0:g}}}$"))


def error_bars(axes: Axes, x: Floats, curve: Curve, **style: Any) -> None:
    shown = np.isfinite(curve.value)
    reach = np.abs(np.array([curve.low, curve.high])[:, shown] - curve.value[shown])
    options: dict[str, Any] = {"linestyle": "none", "elinewidth": 0.8} | style
    axes.errorbar(x[shown], curve.value[shown], np.nan_to_num(reach, posinf=0), **options)


def band(axes: Axes, x: Floats, curve: Curve, **style: Any) -> None:
    """A line through the values, with their 95% limits shaded."""
    shown = np.isfinite(curve.value)
    if not shown.any():
        return
    axes.plot(x[shown], curve.value[shown], **style)
    axes.fill_between(x[shown], curve.low[shown], curve.high[shown], color=style["color"], alpha=0.22, linewidth=0)
    if shown.sum() == 1:
        error_bars(axes, x, curve, color=style["color"])


def key(label: str, **style: Any) -> Line2D:
    """A legend entry that stands for a kind of curve."""
    options: dict[str, Any] = {"color": GREY, "linestyle": "none" if "marker" in style else "-"}
    return Line2D([], [], label=label, **(options | style))


def legend(axes: Axes, **options: Any) -> None:
    handles = options.pop("handles", None) or axes.get_legend_handles_labels()[0]
    if handles:
        axes.legend(handles=handles, ncol=options.pop("ncol", 1 + len(handles) // 9), **options)


def footer(figure: Figure, keys: list[Line2D]) -> None:
    """A legend below all panels."""
    unique = list({handle.get_label(): handle for handle in keys}.values())
    width, height = figure.get_size_inches()
    columns = int(width / 1.9)
    lines = -(-len(unique) // columns)
    share = (0.1 + 0.16 * lines) / height
    engine: Any = figure.get_layout_engine()
    engine.set(rect=(0, share, 1, 1 - share))
    if unique:
        figure.legend(handles=unique, loc="lower center", ncol=-(-len(unique) // lines))
