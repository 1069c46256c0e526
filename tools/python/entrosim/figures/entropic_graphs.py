"""A sample with its graph, the normalized length, and the error beside the theory's slopes."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from .cautions import failed_shares
from .curves import draw_slope
from .data import View
from .names import quantity_name
from .page import Page
from .panel import Panel
from .rows import NO_FIGURE_DATA, draw_rows, first_views
from .style import COLOURS, Look

MOST_ROWS = 4
SLOPES = {"r1": ("-r_1", "--"), "r2": ("-r_2", "-."), "r_plugin": ("-1/(d+2)", (0, (1, 3)))}


def _graph(panel: Panel, view: View) -> None:
    drawn = view.figure_data("graph")
    if not drawn:
        panel.omissions.append(NO_FIGURE_DATA)
        return
    starts = np.column_stack([drawn["x0"], drawn["y0"]])
    ends = np.column_stack([drawn["x1"], drawn["y1"]])
    # An edge that wraps around the torus is drawn out of both faces.
    wraps = np.round(ends - starts) * view.number("on_torus")
    segments = np.concatenate(
        [np.stack([starts, ends - wraps], 1), np.stack([starts + wraps, ends], 1)]
    )
    edges = LineCollection(list(segments), color=COLOURS[0], linewidth=0.8)
    panel.axes.add_collection(edges, autolim=False)
    panel.axes.plot(*starts.T, ".", color="black", markersize=2.5)
    dimensions = view.number("dimensions")
    panel.axes.set(xlabel="$x_1$", ylabel="$x_2$" if dimensions > 1 else "")
    if dimensions > 2:
        panel.remarks.append(f"the first 2 of {dimensions:.0f} coordinates, so edges seem to cross")


def _explain_cells(panel: Panel, view: View) -> None:
    """The cells' faces add a bias of the order (points in a cell)^(-1/d)."""
    cells = view.values("cells_per_axis", "n")
    if (cells > 1).any():
        low, high = np.nanmin(cells), np.nanmax(cells)
        panel.remarks.append(
            f"the graph is built in $m^d$ separate cells, with $m$ = {low:.0f}"
            + f" to {high:.0f}" * int(high > low)
            + r". Their faces add a bias of the order $m/n^{1/d}$, which fades slowly and jumps "
            "with $m$"
        )


def _length(panel: Panel, view: View) -> None:
    sizes, powers = view.numbers("n"), view.labels("gamma")
    for power, own in view.each("gamma"):
        look: Look = {"color": "black", "marker": "o"}
        look = panel.keys.colour("gamma", power) if len(powers) > 1 else look
        panel.points(sizes, own.curve("normalized_length", "n"), linestyle="-", **look)
        panel.level(own.number("normalized_length_limit"), color=look["color"])
    panel.keys.add(r"the limit $\beta \int f^\alpha$", linestyle=":")
    label = quantity_name(view, "normalized_length")
    panel.axes.set_ylabel(label + rf", $\gamma$ = {powers[0]:g}" * (len(powers) == 1))
    panel.size_axis(sizes)
    _explain_cells(panel, view)


def _error(panel: Panel, view: View) -> None:
    sizes, first = view.numbers("n"), view.at(gamma=0)
    if len(view.labels("gamma")) > 1:
        panel.omissions.append(rf"only $\gamma$ = {view.labels('gamma')[0]:g} is drawn")
    panel.scale = "log"
    for name, own in first.each("estimator"):
        look = panel.keys.colour("estimator", name, linestyle="-")
        panel.points(sizes, own.curve("rmse", "n"), **look)
        shares, whose = failed_shares(own, "rmse", "n"), panel.names.label("estimator", name)
        panel.mark_failures(sizes, own.values("rmse", "n"), shares, whose)
        draw_slope(panel, own, sizes, own.values("rmse", "n"), "rmse", look)
    if "plugin" in view.labels("estimator") and len(sizes) > 1:
        panel.remarks.append("the plug-in's error can jump where its number of bins does")
    start = first.at(estimator=0, n=0).number("rmse")
    for name, (label, dashes) in SLOPES.items():
        if len(sizes) > 1 and np.isfinite(rate := first.number(name)):
            guide = start * (sizes / sizes[0]) ** -rate
            panel.line(sizes, guide, f"slope ${label}$", linestyle=dashes)
    panel.axes.set_ylabel(quantity_name(view, "rmse"))
    panel.size_axis(sizes)
    _explain_cells(panel, view)


def draw(page: Page) -> Figure:
    columns = {"150 points": _graph, "length": _length, "error": _error}
    views = first_views(page, MOST_ROWS)
    for axis in ("estimator", "gamma"):
        page.keys.palette(axis)  # for all its labels, however many
    return draw_rows(page, views, columns)
