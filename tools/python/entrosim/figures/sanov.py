"""The projection beside the conditional law, the probability, and the rate beside its limit."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Study, View

SIMULATED = {"color": style.PALETTE[0], "marker": "o", "markersize": 5, "fillstyle": "none"}
WEIGHTED = {"color": style.PALETTE[1], "marker": "x", "markersize": 4.5}


def _laws(axes: Axes, view: View) -> list[Line2D]:
    letters = view.numbers("x")
    width = 0.4 * np.diff(letters).min(initial=np.ptp(letters) or 1)
    law, projection = view.curve("law", "x").value, view.curve("projection", "x").value
    left, right = letters - width / 2, letters + width / 2
    axes.bar(left, law, width, color="#BBBBBB", label="sampled law")
    axes.bar(right, projection, width, color=style.PALETTE[5], label="I-projection")
    last = len(view.labels("n")) - 1
    for method in ("_exact", "_importance", ""):
        if given := view.curve(f"conditional{method}", "x", n=last):
            label = f"given the event, $n$ = {view.labels('n')[last]}"
            style.error_bars(axes, right, given, color="black", marker="o", label=label)
            break
    axes.set(xlabel="letter $x$", ylabel="probability", ylim=(0, 1.45 * axes.get_ylim()[1]))
    style.legend(axes, loc="upper left")
    return []


def by_method(axes: Axes, view: View, name: str) -> list[Line2D]:
    """One number against n, by each method that gave it."""
    sizes = view.numbers("n")
    keys = []
    if exact := view.curve(f"{name}_exact", "n"):
        axes.plot(sizes, exact.value, color="black", marker="_" if len(sizes) == 1 else None)
        keys.append(style.key("exact", color="black"))
    for method, label, look in (
        ("", "simulated, with 95% limits", SIMULATED),
        ("_importance", "importance sampling", WEIGHTED),
    ):
        if curve := view.curve(name + method, "n"):
            style.error_bars(axes, sizes, curve, **look)
            keys.append(style.key(label, **look))
    style.size_axis(axes, sizes)
    return keys


def probability(axes: Axes, view: View, name: str, label: str) -> list[Line2D]:
    keys = by_method(axes, view, f"log10_{name}")
    simulated = view.curve(f"log10_{name}", "n")
    if (unseen := np.isneginf(simulated.value)).any():
        look: dict[str, Any] = {"marker": "v", "color": style.PALETTE[0], "fillstyle": "none"}
        axes.plot(view.numbers("n")[unseen], simulated.high[unseen], linestyle="none", **look)
        keys.append(style.key("no hits: upper 95% limit", **look))
    axes.set_ylabel(label)
    style.decade_axis(axes)
    return keys


def rate(axes: Axes, view: View) -> list[Line2D]:
    keys = by_method(axes, view, "rate")
    if np.isfinite(limit := view.number("rate_limit")):
        axes.axhline(limit, color=style.GREY, linestyle=":")
    axes.set_ylabel(f"rate ({view.units})")
    return [*keys, style.key("the rate's limit", linestyle=":")]


def _probability(axes: Axes, view: View) -> list[Line2D]:
    bound = view.curve("log10_probability_bound", "n")
    axes.plot(view.numbers("n"), bound.value, "--", color=style.GREY)
    keys = probability(axes, view, "probability", "probability")
    return [*keys, style.key("Chernoff's bound", linestyle="--")]


def draw(study: Study) -> Figure:
    columns = {"laws": _laws, "chance of the event": _probability, "rate": rate}
    return style.rows_of_panels(study.views(), columns)
