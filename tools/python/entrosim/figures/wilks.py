"""The test statistic's law and mean beside χ², and the consistency of the estimate."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Curve, Study, View
from .sanov import routes


def _sizes(axes: Axes, view: View, _: str) -> list[Line2D]:
    levels, sizes = view.numbers("level"), view.labels("n")
    for index, size in enumerate(sizes):
        look = style.look(index, len(sizes))
        found = view.curve("size", "level", n=index)
        style.error_bars(
            axes,
            levels,
            Curve(found.value / levels, found.low / levels, found.high / levels),
            label=f"$n$ = {size}",
            **look,
        )
        axes.plot(
            levels, view.curve("size_exact", "level", n=index).value / levels, color=look["color"]
        )
    axes.axhline(1, color=style.GREY, linestyle=":")
    axes.set(xscale="log", xlabel="nominal level", ylabel="size / level")
    style.legend(axes)
    return [style.key(r"the limit, from $\chi^2$", linestyle=":")]


def _mean(axes: Axes, view: View, _: str) -> list[Line2D]:
    axes.axhline(view.number("degrees_of_freedom"), color=style.GREY, linestyle=":")
    axes.set_ylabel("mean of the statistic")
    return routes(axes, view, "mean_statistic")


def _estimate(axes: Axes, view: View, _: str) -> list[Line2D]:
    sizes, errors = view.numbers("n"), view.curve("theta_rmse", "n")
    if not errors:
        return []
    routes(axes, view, "theta_rmse")
    axes.plot(sizes, errors.value[-1] * (sizes / sizes[-1]) ** -0.5, "--", color=style.GREY)
    axes.set_ylabel(r"RMSE of $\hat\theta$")
    style.log_axis(axes)
    return [style.key("slope $-1/2$", linestyle="--")]


def draw(study: Study) -> Figure:
    columns: list[style.Column] = [
        (_sizes, "size of the test"),
        (_mean, "mean"),
        (_estimate, "consistency"),
    ]
    return style.rows_of_panels(study, study.views(), columns)
