"""The family's densities, and each rule's error against n beside Fano's bounds."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Study, View


def _family(axes: Axes, view: View) -> list[Line2D]:
    means = view.curve("member_mean", "member").value
    spreads = np.sqrt(view.curve("member_variance", "member").value)
    z = np.linspace(-4, 4, 200)
    for index, (mean, spread) in enumerate(zip(means, spreads, strict=True)):
        density = np.exp(-(z**2) / 2) / (spread * np.sqrt(2 * np.pi))
        axes.plot(
            mean + spread * z, density, color=style.look(index, len(means))["color"], linewidth=0.8
        )
    axes.set(xlabel="$x$", ylabel="density", ylim=(0, None))
    return []


def _risk(axes: Axes, view: View, quantity: str) -> list[Line2D]:
    sizes = view.numbers("n")
    keys = [
        style.key("maximum likelihood, exact", color="black"),
        style.key("Fano's bound", linestyle="--"),
    ]
    for index, rule in enumerate(view.labels("estimator")):
        look = style.look(view.estimators.index(rule), len(view.estimators))
        look["fillstyle"] = "none" if index else "full"
        style.error_bars(axes, sizes, view.curve(quantity, "n", estimator=index), **look)
        keys.append(style.key(rule.replace("_", " "), **look))
    axes.plot(sizes, view.curve(f"{quantity}_exact", "n", estimator=0).value, color="black")
    axes.plot(sizes, view.curve(f"{quantity}_lower_bound", "n").value, "--", color=style.GREY)
    axes.set(ylabel=quantity.replace("_", " "), ylim=(-0.02, 1.02))
    style.size_axis(axes, sizes)
    return keys


def _average(axes: Axes, view: View) -> list[Line2D]:
    keys = _risk(axes, view, "error")
    axes.plot(view.number("n_bayes"), view.number("target_error"), "*", color="black", markersize=8)
    return [
        *keys,
        style.key(r"the Bayes error reaches $\delta$", marker="*", color="black", markersize=8),
    ]


def _worst(axes: Axes, view: View) -> list[Line2D]:
    keys = _risk(axes, view, "worst_error")
    axes.plot(
        view.number("n_recovery"), view.number("target_error"), "X", color=style.GREY, markersize=6
    )
    return [*keys, style.key(r"the bound allows $\delta$", marker="X", markersize=6)]


def draw(study: Study) -> Figure:
    columns = {"the family": _family, "average error": _average, "worst error": _worst}
    return style.rows_of_panels(study.views(), columns)
