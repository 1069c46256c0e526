"""The test statistic's law and mean beside χ², and the consistency of the estimate."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Curve, Study, View
from .sanov import by_method


def _sizes(axes: Axes, view: View) -> list[Line2D]:
    levels, sizes = view.numbers("level"), view.labels("n")
    for index, size in enumerate(sizes):
        look = style.look(index, len(sizes))
        found, exact = (view.curve(name, "level", n=index) for name in ("size", "size_exact"))
        ratio = Curve(found.value / levels, found.low / levels, found.high / levels)
        style.error_bars(axes, levels, ratio, label=f"$n$ = {size}", **look)
        axes.plot(levels, exact.value / levels, color=look["color"])
    axes.axhline(1, color=style.GREY, linestyle=":")
    axes.set(xscale="log", xlabel="nominal level", ylabel="size / level")
    style.legend(axes)
    return [style.key(r"the limit, from $\chi^2$", linestyle=":")]


def _mean(axes: Axes, view: View) -> list[Line2D]:
    axes.axhline(view.number("degrees_of_freedom"), color=style.GREY, linestyle=":")
    axes.set_ylabel("mean of the statistic")
    return by_method(axes, view, "mean_statistic")


def _estimate(axes: Axes, view: View) -> list[Line2D]:
    sizes, errors = view.numbers("n"), view.curve("theta_rmse", "n")
    if not errors:
        return []
    by_method(axes, view, "theta_rmse")
    axes.plot(sizes, errors.value[-1] * (sizes / sizes[-1]) ** -0.5, "--", color=style.GREY)
    axes.set_ylabel(r"RMSE of $\hat\theta$")
    style.log_axis(axes)
    return [style.key("slope $-1/2$", linestyle="--")]


def draw(study: Study) -> Figure:
    columns = {"size of the test": _sizes, "mean": _mean, "consistency": _estimate}
    return style.rows_of_panels(study.views(), columns)
