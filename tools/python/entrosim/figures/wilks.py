"""The test statistic's law and mean beside χ², and the consistency of the estimate."""

import numpy as np
from matplotlib.figure import Figure

from . import scales
from .curves import offsets
from .data import Curve, View
from .page import Page
from .panel import Panel
from .rows import draw_rows, first_views
from .sanov import by_method

LIMIT = r"the limit, from $\chi^2$"


def _sizes(panel: Panel, view: View) -> None:
    levels = view.numbers("level")
    # The sizes stand side by side at a level, so that their limits do not hide each other.
    logs = np.log(np.sort(levels))
    spread = np.diff(logs).min(initial=0.1 * np.ptp(logs))
    places = np.outer(np.exp(offsets(len(view.labels("n")), spread)), levels)
    for (size, cell), x in zip(view.each("n"), places, strict=True):
        look = panel.keys.colour("n", size)
        found = cell.curve("size", "level")
        ratio = Curve(found.value / levels, found.low / levels, found.high / levels)
        panel.points(x, ratio, **look)
        panel.line(x, cell.values("size_exact", "level") / levels, color=look["color"])
    if spread and len(places) > 1:
        panel.remarks.append("the points of one level are set side by side, in the order of $n$")
    panel.level(1, LIMIT)
    scales.x_scale(panel.axes, levels, log=True)
    panel.axes.set(xlabel="nominal level", ylabel="size / level")


def _mean(panel: Panel, view: View) -> None:
    by_method(panel, view, "mean_statistic")
    panel.level(view.number("degrees_of_freedom"), LIMIT)


def _estimate(panel: Panel, view: View) -> None:
    sizes, errors = view.numbers("n"), view.curve("theta_rmse", "n")
    if not errors:
        return
    panel.scale = "log"
    if len(sizes) > 1:
        guide = errors.value[-1] * (sizes / sizes[-1]) ** -0.5
        panel.line(sizes, guide, "slope $-1/2$", linestyle="--")
    by_method(panel, view, "theta_rmse")


def draw(page: Page) -> Figure:
    columns = {"size of the test": _sizes, "mean": _mean, "consistency": _estimate}
    return draw_rows(page, first_views(page), columns)
