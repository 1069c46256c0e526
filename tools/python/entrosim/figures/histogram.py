"""Figure 1 of the histogram paper: a row of panels for each case."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Study, View

PAPER_ETAS = (0.65, 0.70, 0.75)


def _law(axes: Axes, view: View, _: str) -> list[Line2D]:
    density, edges = view.sketch("density"), view.sketch("x_edges")
    bins = view.curve("bins", "n").value
    when = "" if np.nanmin(bins) == np.nanmax(bins) else f" at $n$ = {view.labels('n')[0]}"
    if not density:
        sketch = view.sketch("bins")
        axes.step(sketch["bin"], sketch["probability"], where="mid", color=style.PALETTE[0])
        axes.set(xlabel=f"bin{when}", ylabel="probability", ylim=(0, None))
    elif "y" in density:
        side = math.isqrt(len(density["x"]))
        grid = [density[column].reshape(side, side) for column in ("x", "y", "density")]
        image = axes.pcolormesh(*grid, cmap="cividis", shading="nearest", rasterized=True)
        axes.figure.colorbar(image, ax=axes, label="density")
        for edge in edges.get("edge", [])[1:-1]:
            axes.axvline(edge, color="white", linewidth=0.5)
        for edge in view.sketch("y_edges").get("edge", [])[1:-1]:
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


def _probability(axes: Axes, view: View, _: str) -> list[Line2D]:
    etas, sizes = view.numbers("eta"), view.labels("n")
    keys, curves = [], []
    lowest = -1.0
    for index, size in enumerate(sizes):
        look = style.look(index, len(sizes))
        colour = look["color"]
        simulated, weighted, exact, bound = (
            view.curve(f"log10_p_omega_c{route}", "eta", n=index)
            for route in ("", "_importance", "_exact", "_bound")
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


def _bias_bounds(axes: Axes, view: View, units: str) -> list[Line2D]:
    etas, sizes = view.numbers("eta"), view.numbers("n")
    chosen = sorted(np.argsort(np.abs(etas - np.mean(PAPER_ETAS)))[: len(PAPER_ETAS)])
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
        style.error_bars(axes, sizes, restricted, color=colour, marker="s", fillstyle="none", markersize=7 - 1.7 * rank)
        curves.append(style.key(rf"$\eta$ = {etas[index]:g}", color=colour))
    keys.append(style.key(r"bias restricted to $\Omega_\eta$", marker="s", fillstyle="none"))

    names = view.labels("estimator")
    plugin = names.index("plugin") if "plugin" in names else None
    bias = view.curve("sampling_bias_controlled", "n")
    if plugin is not None:
        bias = view.curve("sampling_bias", "n", estimator=plugin)
        bias = bias or view.curve("sampling_bias_exact", "n", estimator=plugin)
    style.error_bars(axes, sizes, bias, color="black", marker=".", linestyle="-", linewidth=0.8)
    keys.append(style.key("sampling bias", color="black", marker=".", linestyle="-"))

    least = np.nanmin(np.abs(view.curve("sampling_bias_miller", "n").value))
    axes.axhline(0, color=style.GREY, linewidth=0.4)
    axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(least or 1)), linscale=0.8)
    axes.set_ylabel(rf"bias of $\hat H$ against $H_M$ ({units})")
    style.size_axis(axes, sizes)
    style.legend(axes, handles=curves, loc="center left", bbox_to_anchor=(0, 0.63))
    return keys


def _estimators(axes: Axes, view: View, quantity: str, label: str) -> None:
    sizes, names = view.numbers("n"), view.labels("estimator")
    for index, name in enumerate(names):
        curve = view.curve(quantity, "n", estimator=index)
        curve = curve or view.curve(f"{quantity}_exact", "n", estimator=index)
        style.band(axes, sizes, curve, label=style.plain(name), **style.look(index, len(names)))
    axes.set_ylabel(label)
    style.size_axis(axes, sizes)


def _bias(axes: Axes, view: View, units: str) -> list[Line2D]:
    axes.axhline(0, color=style.GREY, linewidth=0.4)
    _estimators(axes, view, "bias", f"bias against $H$ ({units})")
    style.legend(axes)
    return []


def _rmse(axes: Axes, view: View, units: str) -> list[Line2D]:
    _estimators(axes, view, "rmse", f"RMSE ({units})")
    if axes.dataLim.y1 > 0:
        axes.set_yscale("log")
    return []


def draw(study: Study) -> Figure:
    views = study.views()
    columns = [(_law, "law and bins")]
    if any(view.labels("eta") for view in views):
        columns += [(_probability, "chance of a large deviation"), (_bias_bounds, "bias and its bounds")]
    if len(columns) == 1 or any(view.labels("estimator") != ["plugin"] for view in views):
        columns += [(_bias, "bias"), (_rmse, "root mean square error")]

    figure, grid = style.panels(len(views), len(columns))
    keys = []
    for row, view in enumerate(views):
        for column, (panel, title) in enumerate(columns):
            axes = grid[row][column]
            if panel in (_probability, _bias_bounds) and not view.labels("eta"):
                axes.set_axis_off()
                continue
            keys += panel(axes, view, study.units)
            style.entitle(axes, row * len(columns) + column, f"{view.title}: {title}" if view.title else title)
    style.footer(figure, keys)
    return figure
