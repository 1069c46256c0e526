"""Figure 1 of the histogram paper: a row of panels for each case."""

import math
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from . import scales
from .companions import METHODS, Bound, bounded_by_users, bounds_on, read_curve
from .data import Floats, View
from .keys import labels_in
from .page import Page
from .panel import Panel
from .rows import NO_FIGURE_DATA, Column, draw_rows, first_views
from .style import COLOURS, Look

# Those at which the paper draws Proposition 3.1.
PAPER_ETAS = (0.65, 0.70, 0.75)
MOST_LINEAR_BINS = 50


def _which_bins(view: View, count: int) -> str:
    """The file draws the bins of the study's first n."""
    bins = view.values("bins", "n")
    return "" if (bins == count).all() else f" on {count} bins"


def _bin_chances(panel: Panel, view: View) -> None:
    drawn = view.figure_data("bins")
    if not drawn:
        panel.omissions.append(NO_FIGURE_DATA)
        return
    many = len(drawn["bin"]) > MOST_LINEAR_BINS
    panel.scale = "log" if many else "linear"
    panel.line(drawn["bin"], drawn["probability"], color=COLOURS[0], marker=".", linestyle="none")
    panel.axes.set(xlabel="bin", ylabel="probability")
    scales.x_scale(panel.axes, drawn["bin"], many)
    if not many:
        panel.axes.set_ylim(bottom=0)


def _density(
    panel: Panel, view: View, density: dict[str, Floats], edges: dict[str, Floats]
) -> None:
    axes, values = panel.axes, density["density"]
    finite = values[np.isfinite(values)]
    top = min(finite.max(), 3 * np.quantile(finite, 0.9))  # a pole must not flatten the rest
    top = 1.3 * max(top, np.nanmax(edges.get("height", finite)))
    if finite.max() > top:
        panel.omissions.append("the density's peak is cut off")
    axes.plot(density["x"], np.where(values <= top, values, np.nan), color="black")
    panel.add_to_inset("density $s$", color="black")
    if edges:
        heights = edges["height"][:-1]
        axes.stairs(heights, edges["edge"], fill=True, color=COLOURS[0], alpha=0.15)
        axes.stairs(heights, edges["edge"], color=COLOURS[0])
        panel.add_to_inset(f"projection $s_M${_which_bins(view, len(heights))}", color=COLOURS[0])
    axes.set(xlabel="$x$", ylabel="density", ylim=(0, top))


def _law(panel: Panel, view: View) -> None:
    axes, density, edges = panel.axes, view.figure_data("density"), view.figure_data("x_edges")
    if not density:
        _bin_chances(panel, view)
    elif "y" in density:
        side = math.isqrt(len(density["x"]))
        grid = [density[column].reshape(side, side) for column in ("x", "y", "density")]
        image = axes.pcolormesh(*grid, cmap="cividis", shading="nearest", rasterized=True)
        axes.figure.colorbar(image, ax=axes, label="density")
        for edge in edges.get("edge", [])[1:-1]:
            axes.axvline(edge, color="white", linewidth=0.5)
        for edge in view.figure_data("y_edges").get("edge", [])[1:-1]:
            axes.axhline(edge, color="white", linewidth=0.5)
        axes.set(xlabel="$x_1$", ylabel="$x_2$")
    else:
        _density(panel, view, density, edges)


def _probability(panel: Panel, view: View) -> None:
    etas = view.numbers("eta")
    if not len(etas):
        return
    panel.scale = "decades"
    bounds = [Bound("p_omega_c_bound", "Bernstein bound, Eq. (7)", users=False)]
    bounds += [own for own in bounds_on(view, "p_omega_c") if own.users]
    # The axis spans the values, and the top of each bound, which may then run out at the bottom.
    spanned = [np.array([-1.0, 0.0])]
    for size, cell in view.each("n"):
        read, look = partial(read_curve, cell, "eta"), panel.keys.colour("n", size)
        colour = look["color"]
        simulated, exact, weighted = (read(f"p_omega_c{way}", True) for way in METHODS)
        if simulated:
            panel.keys.add("simulated", marker="o")
            panel.points(etas, simulated, **look)
        if weighted:
            panel.keys.add("importance sampling", marker="x")
            panel.points(etas, weighted, color=colour, marker="x", markersize=4.5)
        if exact:
            panel.keys.add("exact")
            panel.line(etas, exact.value, color=colour)
        spanned += [simulated.high, simulated.value, weighted.value, exact.value]
        for bound in bounds:
            (logs,) = bound.lines(read, decades=True)
            if not np.isnan(logs).all():
                panel.line(etas, logs, color=colour, **panel.keys.bound(bound))
                spanned.append(np.nanmax(logs, keepdims=True))
    values = np.concatenate(spanned)
    low, high = np.quantile(values[np.isfinite(values)], [0, 1])
    margin = 0.04 * (high - low)
    panel.axes.set(
        xlabel=r"$\eta$", ylabel=r"$P[\Omega_\eta^c]$", ylim=(low - margin, high + margin)
    )


def _sampling_bias(panel: Panel, view: View) -> None:
    bias = view.curve("sampling_bias_controlled", "n")
    if plugin := dict(view.each("estimator")).get("plugin"):
        bias = plugin.curve("sampling_bias", "n") or plugin.curve("sampling_bias_exact", "n")
    look: Look = {"color": "black", "marker": ".", "linestyle": "-", "linewidth": 0.8}
    panel.points(view.numbers("n"), bias, "sampling bias", **look)


def _nearest_etas(view: View) -> list[float]:
    nearest = sorted(view.labels("eta"), key=lambda eta: abs(eta - np.mean(PAPER_ETAS)))
    return sorted(nearest[: len(PAPER_ETAS)])


def _bias_bounds(panel: Panel, view: View) -> None:
    axes, etas, sizes = panel.axes, view.labels("eta"), view.numbers("n")
    if not etas:
        return
    if len(etas) > len(PAPER_ETAS):
        panel.remarks.append(r"only the three $\eta$ nearest to the paper's 0.7 are drawn")
    bounded = False
    square: Look = {"marker": "s", "fillstyle": "none"}
    for rank, eta in enumerate(_nearest_etas(view)):
        at = view.at(eta=etas.index(eta))
        colour = panel.keys.colour("eta", eta, marker="none", linestyle="-")["color"]
        for side in ("upper", "lower"):
            bound = Bound(f"restricted_bias_{side}_bound", f"{side} bound, Prop. 3.1", users=False)
            if np.isfinite(values := at.values(bound.array, "n")).any():
                panel.line(sizes, values, color=colour, **panel.keys.bound(bound))
                bounded = True
        restricted = at.curve("restricted_bias", "n") or at.curve("restricted_bias_exact", "n")
        panel.points(sizes, restricted, color=colour, markersize=7 - 1.7 * rank, **square)
    panel.keys.add(r"bias restricted to $\Omega_\eta$", **square)
    if not bounded:
        panel.remarks.append("Prop. 3.1 gives no finite bounds here")
    _sampling_bias(panel, view)

    # Linear within the least bias, and logarithmic beyond it on either side.
    least = np.nan_to_num(np.abs(view.values("sampling_bias_miller", "n")), nan=1).min() or 1
    panel.zero_line()
    axes.margins(y=0.06)
    decades = np.log10(max(np.abs(axes.get_ylim())) / least)
    linear = 10 ** np.floor(np.log10(least))
    axes.set_yscale("symlog", linthresh=linear, linscale=max(0.8, decades / 4))
    axes.autoscale(axis="y")
    axes.yaxis.set_major_locator(FixedLocator(list(axes.get_yticks()), nbins=9))
    units = view.case.attributes["entropy"]["units"]
    axes.set_ylabel(rf"bias of $\hat H$ against $H_M$ ({units})")
    panel.size_axis(sizes)


def draw(page: Page) -> Figure:
    views = first_views(page)
    columns: dict[str, Column] = {"law and bins": _law}
    if etas := sorted({eta for view in views for eta in _nearest_etas(view)}):
        columns["chance of a large deviation"] = _probability
        columns["bias and its bounds"] = _bias_bounds
        page.keys.palette("n")
        # Three shades differ more than nineteen, but the panel of a user's bound may need all.
        bounded = {name for view in views for name in bounded_by_users(view)}
        page.keys.palette("eta", etas if bounded <= {"p_omega_c"} else None)
    if not etas or labels_in(page.cases, "estimator") != ["plugin"]:
        columns |= {"bias against $H$": "bias", "root mean square error": "rmse"}
    return draw_rows(page, views, columns, bounded=("p_omega_c",))
