"""The projection beside the conditional law, the probability, and the rate beside its limit."""

import numpy as np
from matplotlib.figure import Figure

from . import scales
from .data import View
from .names import quantity_name
from .page import Page
from .panel import Panel
from .rows import draw_rows, first_views
from .style import COLOURS, Look

SIMULATED: Look = {"color": COLOURS[0], "marker": "o", "markersize": 5, "fillstyle": "none"}
WEIGHTED: Look = {"color": COLOURS[1], "marker": "x", "markersize": 4.5}


def _conditional_limit(view: View) -> str:
    """The file notes where the I-projection is not unique, which it is for a convex event."""
    if "several laws in the event are equally near" not in view.case.notes:
        return "given the event, the law tends to the I-projection"
    subject = "at some points of the sweep the event" if view.case.swept else "this event"
    return (
        f"{subject} is not convex, and has several I-projections. One is drawn, and given the "
        "event the law tends to their mixture"
    )


def _laws(panel: Panel, view: View) -> None:
    symbols = view.numbers("x")
    width = 0.4 * np.diff(np.sort(symbols)).min(initial=np.ptp(symbols) or 1)
    for side, name, label, colour in (
        (-1, "law", "sampled law", "#BBBBBB"),
        (1, "projection", "I-projection", COLOURS[5]),
    ):
        panel.axes.bar(symbols + side * width / 2, view.values(name, "x"), width, color=colour)
        panel.keys.add(label, color=colour, marker="s", markersize=7)
    last = view.at(n=int(view.numbers("n").argmax()))
    for method in ("_exact", "_importance", ""):
        if given := last.curve(f"conditional{method}", "x"):
            panel.points(symbols + width / 2, given, color="black", marker="o")
            label = f"given the event, $n$ = {max(view.labels('n'))}"
            panel.add_to_inset(label, color="black", marker="o")
            panel.remarks.append(_conditional_limit(view))
            break
    scales.x_scale(panel.axes, symbols, log=False)
    panel.axes.set(xlabel=panel.names.axis("x"), ylabel="probability")


def by_method(panel: Panel, view: View, name: str, label: str = "", log_n: bool = True) -> None:
    """One number against n, by each method that gave it."""
    sizes = view.numbers("n")
    panel.line(sizes, view.values(f"{name}_exact", "n"), "exact", color="black")
    panel.points(sizes, view.curve(name, "n"), "simulated", **SIMULATED)
    panel.points(sizes, view.curve(f"{name}_importance", "n"), "importance sampling", **WEIGHTED)
    panel.size_axis(sizes, log_n)
    panel.axes.set_ylabel(label or quantity_name(view, name))


def probability(panel: Panel, view: View, name: str, label: str) -> None:
    """Against a linear n, where the theorems' exp(-nD) is a straight line."""
    panel.scale = "decades"
    by_method(panel, view, f"log10_{name}", label, log_n=False)


def rate(panel: Panel, view: View) -> None:
    by_method(panel, view, "rate")
    panel.level(view.number("rate_limit"), "the rate's limit $D$")


def _probability(panel: Panel, view: View) -> None:
    bound = view.values("log10_probability_bound", "n")
    panel.line(view.numbers("n"), bound, "Chernoff's bound, of slope $-D$", linestyle="--")
    probability(panel, view, "probability", "probability")


def draw(page: Page) -> Figure:
    columns = {"laws": _laws, "chance of the event": _probability, "rate": rate}
    return draw_rows(page, first_views(page), columns)
