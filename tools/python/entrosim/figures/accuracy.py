"""Bias and RMSE against n, with a pair of panels for each case and point of a sweep."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Study, View


def estimator_curves(axes: Axes, view: View, quantity: str, **indices: int) -> list[Line2D]:
    """`bias` or `rmse`, a curve for each estimator. Returns their legend entries."""
    sizes, names = view.numbers("n"), view.labels("estimator")
    keys = []
    for index, name in enumerate(names):
        curve = view.curve(quantity, "n", estimator=index, **indices)
        curve = curve or view.curve(f"{quantity}_exact", "n", estimator=index, **indices)
        look = style.look(view.estimators.index(name), len(view.estimators))
        style.band(axes, sizes, curve, **look)
        if curve:
            keys.append(style.key(style.plain(name), linestyle="-", **look))
    if quantity == "bias":
        axes.axhline(0, color=style.GREY, linewidth=0.4)
    else:
        style.log_axis(axes)
    axes.set_ylabel(f"{'RMSE' if quantity == 'rmse' else quantity} ({view.units})")
    style.size_axis(axes, sizes)
    return keys


def draw(study: Study) -> Figure:
    views = study.views()
    across = min(len(views), 3 if len(views) % 4 else 4)
    figure, grid = (
        style.panels(2 * -(-len(views) // across), across) if len(views) > 1 else style.panels(1, 2)
    )
    keys = []
    for index, view in enumerate(views):
        row, column = divmod(index, across)
        pair = grid[0] if len(views) == 1 else [grid[2 * row][column], grid[2 * row + 1][column]]
        for place, (axes, quantity) in enumerate(zip(pair, ("bias", "rmse"), strict=True)):
            keys += estimator_curves(axes, view, quantity)
            style.entitle(axes, 2 * index + place, view.title, "")
    for axes in figure.axes:
        if not axes.has_data():
            axes.set_axis_off()
    style.footer(figure, keys)
    return figure
