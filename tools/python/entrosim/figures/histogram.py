"""Figure 1 of the histogram paper: a row of panels for each case."""

import math
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator

from . import style
from .accuracy import estimator_curves
from .data import Study, View

PAPER_ETAS = (0.65, 0.70, 0.75)


def _law(axes: Axes, view: View) -> list[Line2D]:
    density, edges = view.figure_data("density"), view.figure_data("x_edges")
    bins = view.curve("bins", "n").value
    when = "" if np.nanmin(bins) == np.nanmax(bins) else f" at $n$ = {view.labels('n')[0]}"
    if not density:
        drawn = view.figure_data("bins")
        axes.plot(drawn["bin"], drawn["probability"], ".", color=style.PALETTE[0])
        axes.set(xlabel=f"bin{when}", ylabel="probability")
        if len(drawn["bin"]) > 50:
            axes.set(xscale="log", yscale="log")
        else:
            axes.set_ylim(bottom=0)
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
        colour = style.PALETTE[0]
        if edges:
            heights = edges["height"][:-1]
            axes.stairs(heights, edges["edge"], fill=True, color=colour, alpha=0.15)
            axes.stairs(heights, edges["edge"], color=colour, label=f"projection $s_M${when}")
        axes.plot(density["x"], density["density"], color="black", label="density $s$")
        finite = density["density"][np.isfinite(density["density"])]
        top = min(finite.max(), 3 * np.quantile(finite, 0.9))  # a pole must not flatten the rest
        top = max(top, np.nanmax(edges.get("height", finite)))
        axes.set(xlabel="$x$", ylabel="density", ylim=(0, 1.3 * top))
        style.legend(axes, loc="upper right")
    return []


def _probability(axes: Axes, view: View) -> list[Line2D]:
    etas, sizes = view.numbers("eta"), view.labels("n")
    if not len(etas):
        return []
    keys, curves = [], []
    lowest = -1.0
    for index, size in enumerate(sizes):
        look = style.look(index, len(sizes))
        colour = look["color"]
        simulated, weighted, exact, bound = (
            view.curve(f"log10_p_omega_c{method}", "eta", n=index)
            for method in ("", "_importance", "_exact", "_bound")
        )
        unseen = np.isneginf(simulated.value)
        lone = "_" if len(etas) == 1 else None
        if simulated:
            style.error_bars(axes, etas, simulated, **look)
            keys.append(style.key("simulated, with 95% limits", marker="o"))
        if unseen.any():
            axes.plot(etas[unseen], simulated.high[unseen], "v", color=colour, fillstyle="none")
            keys.append(style.key("no hits: upper 95% limit", marker="v", fillstyle="none"))
        if weighted:
            style.error_bars(axes, etas, weighted, color=colour, marker="x", markersize=4.5)
            keys.append(style.key("importance sampling", marker="x"))
        if exact:
            axes.plot(etas, exact.value, color=colour, marker=lone, markersize=12)
            keys.append(style.key("exact"))
        if bound:
            axes.plot(etas, bound.value, "--", color=colour, linewidth=0.8, marker=lone)
            keys.append(style.key("Bernstein bound, Eq. (7)", linestyle="--"))
        drawn = np.concatenate([simulated.high, weighted.value, exact.value])
        lowest = drawn[np.isfinite(drawn)].min(initial=lowest)
        if simulated or weighted or exact:
            curves.append(style.key(f"$n$ = {size}", linestyle="-", **look))
    axes.set(xlabel=r"$\eta$", ylabel=r"$P[\Omega_\eta^c]$", ylim=(1.05 * lowest, -0.14 * lowest))
    style.decade_axis(axes)
    style.legend(axes, handles=curves, loc="lower left")
    return keys


def _bias_bounds(axes: Axes, view: View) -> list[Line2D]:
    etas, sizes = view.numbers("eta"), view.numbers("n")
    if not len(etas):
        return []
    chosen = sorted(np.argsort(np.abs(etas - np.mean(PAPER_ETAS)))[: len(PAPER_ETAS)])
    square = {"marker": "s", "fillstyle": "none"}
    keys, curves = [], []
    for rank, index in enumerate(chosen):
        colour = style.PALETTE[rank]
        for side, dashes in (("upper", "-."), ("lower", ":")):
            if bound := view.curve(f"restricted_bias_{side}_bound", "n", eta=index):
                lone = "_" if len(sizes) == 1 else None
                axes.plot(sizes, bound.value, linestyle=dashes, color=colour, marker=lone)
                keys.append(style.key(f"{side} bound, Prop. 3.1", linestyle=dashes))
        restricted = view.curve("restricted_bias", "n", eta=index)
        restricted = restricted or view.curve("restricted_bias_exact", "n", eta=index)
        style.error_bars(axes, sizes, restricted, color=colour, markersize=7 - 1.7 * rank, **square)
        curves.append(style.key(rf"bounds at $\eta$ = {etas[index]:g}", color=colour))
    keys.append(style.key(r"bias restricted to $\Omega_\eta$", **square))

    names = view.labels("estimator")
    bias = view.curve("sampling_bias_controlled", "n")
    if "plugin" in names:
        plugin = names.index("plugin")
        bias = view.curve("sampling_bias", "n", estimator=plugin)
        bias = bias or view.curve("sampling_bias_exact", "n", estimator=plugin)
    style.error_bars(axes, sizes, bias, color="black", marker=".", linestyle="-", linewidth=0.8)
    keys.append(style.key("sampling bias", color="black", marker=".", linestyle="-"))

    least = np.nanmin(np.abs(view.curve("sampling_bias_miller", "n").value))
    axes.axhline(0, color=style.GREY, linewidth=0.4)
    decades = np.log10(max(np.abs(axes.get_ylim())) / (least or 1))
    axes.set_yscale(
        "symlog", linthresh=10 ** np.floor(np.log10(least or 1)), linscale=max(0.8, decades / 4)
    )
    axes.yaxis.set_major_locator(FixedLocator(list(axes.get_yticks()), nbins=9))
    axes.set_ylabel(rf"bias of $\hat H$ against $H_M$ ({view.units})")
    style.size_axis(axes, sizes)
    return keys + curves


def draw(study: Study) -> Figure:
    views = study.views()
    columns: dict[str, style.Panel] = {"law and bins": _law}
    if any(view.labels("eta") for view in views):
        columns |= {
            "chance of a large deviation": _probability,
            "bias and its bounds": _bias_bounds,
        }
    if len(columns) == 1 or any(view.labels("estimator") != ["plugin"] for view in views):
        columns["bias against $H$"] = partial(estimator_curves, quantity="bias")
        columns["root mean square error"] = partial(estimator_curves, quantity="rmse")
    return style.rows_of_panels(views, columns)
