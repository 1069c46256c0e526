"""A sample with its graph, the normalized length, and the error beside the theory's slopes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .accuracy import estimator_curves
from .data import Study, View


def _graph(axes: Axes, view: View) -> list[Line2D]:
    drawn = view.figure_data("graph")
    starts = np.column_stack([drawn["x0"], drawn["y0"]])
    ends = np.column_stack([drawn["x1"], drawn["y1"]])
    # An edge that wraps around the torus is drawn out of both faces.
    wraps = np.round(ends - starts) * view.number("on_torus")
    segments = np.concatenate(
        [np.stack([starts, ends - wraps], 1), np.stack([starts + wraps, ends], 1)]
    )
    axes.add_collection(
        LineCollection(list(segments), color=style.PALETTE[0], linewidth=0.8), autolim=False
    )
    axes.plot(*starts.T, ".", color="black", markersize=2.5)
    axes.set(xlabel="$x_1$", ylabel="$x_2$" if view.number("dimensions") > 1 else "")
    return []


def _length(axes: Axes, view: View) -> list[Line2D]:
    sizes, powers = view.numbers("n"), view.labels("gamma")
    for index, power in enumerate(powers):
        look = style.look(index, len(powers))
        lengths = view.curve("normalized_length", "n", gamma=index)
        style.band(axes, sizes, lengths, label=rf"$\gamma$ = {power:g}", **look)
        limit = view.number("normalized_length_limit", gamma=index)
        axes.axhline(limit, color=look["color"], linestyle=":")
    axes.set_ylabel(r"$L/n^\alpha$")
    style.size_axis(axes, sizes)
    style.legend(axes)
    return [style.key(r"the limit $\beta \int f^\alpha$", linestyle=":")]


def _error(axes: Axes, view: View) -> list[Line2D]:
    sizes = view.numbers("n")
    keys = estimator_curves(axes, view, "rmse", gamma=0)
    start = view.number("rmse", estimator=0, gamma=0, n=0)
    for name, label, dashes in (
        ("r1", "-r_1", "--"),
        ("r2", "-r_2", "-."),
        ("r_plugin", "-1/(d+2)", (0, (1, 3))),
    ):
        if np.isfinite(rate := view.number(name, gamma=0)):
            axes.plot(
                sizes, start * (sizes / sizes[0]) ** -rate, color=style.GREY, linestyle=dashes
            )
            keys.append(style.key(f"slope ${label}$", linestyle=dashes))
    return keys


def draw(study: Study) -> Figure:
    columns = {
        "150 points and their graph": _graph,
        "length": _length,
        r"error, for the first $\gamma$": _error,
    }
    return style.rows_of_panels(study.views(most=4), columns)
