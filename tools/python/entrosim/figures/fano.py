"""The family's densities, and each rule's error against n beside Fano's bounds."""

import numpy as np
from matplotlib.figure import Figure

from .data import View
from .page import Page
from .panel import Panel
from .rows import draw_rows, first_views
from .style import MOST_LISTED_NUMBERS, Look, Palette

REACHED: Look = {"marker": "*", "color": "black", "markersize": 8}
ALLOWED: Look = {"marker": "X", "markersize": 6}


def _family(panel: Panel, view: View) -> None:
    members = view.labels("member")
    means, variances = (view.values(f"member_{name}", "member") for name in ("mean", "variance"))
    palette, z = Palette(list(members)), np.linspace(-4, 4, 200)
    for member, mean, variance in zip(members, means, variances, strict=True):
        colour, spread = palette[member]["color"], np.sqrt(variance)
        density = np.exp(-(z**2) / 2) / (spread * np.sqrt(2 * np.pi))
        panel.line(mean + spread * z, density, color=colour, linewidth=0.8)
        panel.add_to_inset(f"N({mean:.4g}, {variance:.4g})".replace("-", "−"), color=colour)
    panel.remarks.append("members are named N(mean, variance)")
    if len(members) > MOST_LISTED_NUMBERS:
        del panel.inset[1:-1]
        panel.remarks.append("the members are shaded in order, and the first and last are named")
    panel.axes.set(xlabel="$x$", ylabel="density", ylim=(0, None))


def _risk(panel: Panel, view: View, quantity: str) -> None:
    sizes = view.numbers("n")
    for index, (rule, own) in enumerate(view.each("estimator")):
        filling = "none" if index else "full"
        look = panel.keys.colour("estimator", rule, rule.replace("_", " "), fillstyle=filling)
        panel.points(sizes, own.curve(quantity, "n"), **look)
        if exact := own.curve(f"{quantity}_exact", "n"):
            panel.line(sizes, exact.value, f"{rule.replace('_', ' ')}, exact", color=look["color"])
    panel.line(sizes, view.values(f"{quantity}_lower_bound", "n"), "Fano's bound", linestyle="--")
    panel.axes.set(ylabel="probability of error", ylim=(-0.02, 1.02))


def _mark_size(panel: Panel, view: View, name: str, label: str, look: Look) -> None:
    """The n at which something reaches the target error."""
    sizes, size = view.numbers("n"), view.number(name)
    if 0 < size < np.inf:
        panel.line(
            np.array([size]), view.values("target_error", "case"), label, linestyle="none", **look
        )
        sizes = sizes if sizes.min() <= size <= sizes.max() else np.append(sizes, size)
    panel.size_axis(sizes)


def _average(panel: Panel, view: View) -> None:
    _risk(panel, view, "error")
    _mark_size(panel, view, "n_bayes", r"the Bayes error reaches $\delta$", REACHED)


def _worst(panel: Panel, view: View) -> None:
    _risk(panel, view, "worst_error")
    _mark_size(panel, view, "n_recovery", r"the bound allows $\delta$", ALLOWED)


def draw(page: Page) -> Figure:
    columns = {"the family": _family, "average error": _average, "worst error": _worst}
    return draw_rows(page, first_views(page), columns)
