"""S₂ against v, the tangent construction of v₀, and V against k."""

import numpy as np
from matplotlib.figure import Figure

from . import scales
from .cautions import failed_shares
from .data import View
from .names import quantity_name
from .page import Page
from .panel import Panel
from .rows import Column, draw_rows, first_views
from .style import COLOURS, GREY

MOST_ROWS = 3


def _by_size(panel: Panel, view: View, quantity: str, along: str) -> None:
    x = view.numbers(along)
    panel.line(x, view.values(f"{quantity}_exact", along), "exact", color="black")
    for size, cell in view.each("n"):
        if curve := cell.curve(quantity, along):
            panel.points(x, curve, **panel.keys.colour("n", size))
        shares = failed_shares(cell, quantity, along)
        panel.mark_failures(x, curve.value, shares, panel.names.entry("n", size))
    scales.x_scale(panel.axes, x, log=bool(x.min() > 0))
    panel.axes.set_ylabel(quantity_name(view, quantity))


def _entropy(panel: Panel, view: View) -> None:
    if view.labels("v"):
        _by_size(panel, view, "s2", "v")
        panel.axes.set_xlabel(panel.names.axis("v"))


def _tangent(panel: Panel, view: View) -> None:
    drawn = view.figure_data("tangent")
    if not drawn:
        return
    noise, entropy = drawn["v"], drawn["s2"]
    middle = len(noise) // 2 - 1
    root = noise[middle]
    # The file draws the study's first k, which a selection may have dropped.
    ratios = view.numbers("k")[np.isclose(view.values("v0_exact", "k"), root)]
    if not len(ratios):
        return
    pure = 1 / (4 * np.sqrt(np.pi) * root**1.5)
    axes = panel.axes
    axes.plot(noise, entropy, color="black")
    low, high = axes.get_ylim()
    top = high + 0.2 * (high - low)
    for slope, colour, dashes, label in (
        (pure, GREY, "--", "slope of pure noise at $v_0$"),
        (pure / ratios[0], COLOURS[1], "-", "tangent: $1/k$ of that slope"),
    ):
        heights = entropy[middle] + slope * (noise - root)
        panel.line(
            noise, np.where(heights < top, heights, np.nan), label, color=colour, linestyle=dashes
        )
    axes.plot(root, entropy[middle], "o", color="black")
    panel.add_to_inset(f"$v_0$ = {root:.3g} for $k$ = {ratios[0]:g}", color="black", marker="o")
    axes.set(xlabel=panel.names.axis("v"), ylabel="$S_2$", ylim=(low, top))


def _measure(panel: Panel, view: View) -> None:
    ratios = view.numbers("k")
    if not len(ratios):
        return
    panel.scale = "log"
    for root, own in view.each("root"):
        if root > 1:
            further = own.curve("measure_v_roots_exact", "k")
            panel.points(ratios, further, "further exact roots", color="black", marker="x")
    _by_size(panel, view, "measure_v", "k")
    panel.level(view.number("beta"), r"cluster variance $\beta$")
    panel.axes.set_xlabel("slope ratio $k$")


def draw(page: Page) -> Figure:
    views = first_views(page, MOST_ROWS)
    columns: dict[str, Column] = {}
    if any(view.labels("v") for view in views):
        columns["entropy with noise"] = _entropy
    if any(view.labels("k") for view in views):
        columns |= {"the root $v_0$": _tangent, "the measure $V$": _measure}
    return draw_rows(page, views, columns)
