"""The type II error of the most powerful test, and its rate beside Stein's limit."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Study, View
from .sanov import probability, rate


def _error(axes: Axes, view: View) -> list[Line2D]:
    return probability(axes, view, "beta", r"$\beta_n$")


def _rate(axes: Axes, view: View) -> list[Line2D]:
    axes.plot(view.numbers("n"), view.curve("rate_second_order", "n").value, "--", color=style.GREY)
    return [*rate(axes, view), style.key("second-order form", linestyle="--")]


def draw(study: Study) -> Figure:
    return style.rows_of_panels(study.views(), {"type II error": _error, "rate": _rate})
