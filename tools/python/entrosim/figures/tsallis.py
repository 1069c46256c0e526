"""S₂ against v, the tangent construction of v₀, and V against k."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .data import Study, View


def _entropy(axes: Axes, view: View) -> list[Line2D]:
    noise = view.numbers("v")
    axes.plot(noise, view.curve("s2_exact", "v").value, color="black")
    curves = style.curves_by_size(axes, view, "s2", "v")
    axes.set(xscale="log", xlabel="noise variance $v$", ylabel=r"$S_2(X + \sqrt{v}\,N)$")
    style.legend(axes, handles=curves, loc="lower right")
    return [style.key("exact", color="black"), style.key("simulated, with 95% limits", marker="o")]


def _tangent(axes: Axes, view: View) -> list[Line2D]:
    drawn = view.figure_data("tangent")
    if not drawn:
        return []
    noise, entropy = drawn["v"], drawn["s2"]
    middle = len(noise) // 2 - 1
    root, k = noise[middle], view.labels("k")[0]
    pure = 1 / (4 * np.sqrt(np.pi) * root**1.5)
    axes.plot(noise, entropy, color="black")
    low, high = axes.get_ylim()
    for slope, color, line, label in (
        (pure, style.GREY, "--", "slope of pure noise at $v_0$"),
        (pure / k, style.PALETTE[1], "-", f"tangent: 1/{k:g} of that slope"),
    ):
        heights = entropy[middle] + slope * (noise - root)
        axes.plot(noise, heights, color=color, linestyle=line, label=label)
    axes.plot(root, entropy[middle], "o", color="black")
    axes.axvline(root, color=style.GREY, linewidth=0.4)
    axes.set(xlabel=f"noise variance $v$; $v_0$ = {root:.3g}", ylabel="$S_2$")
    axes.set_ylim(low, high + 0.2 * (high - low))
    style.legend(axes, loc="lower right")
    return []


def _measure(axes: Axes, view: View) -> list[Line2D]:
    ratios = view.numbers("k")
    if not len(ratios):
        return []
    keys = [style.key("exact", color="black")]
    axes.plot(ratios, view.curve("measure_v_exact", "k").value, color="black", marker="_")
    for root in range(1, len(view.labels("root"))):
        if further := view.curve("measure_v_roots_exact", "k", root=root):
            axes.plot(ratios, further.value, "x", color="black")
            keys.append(style.key("further exact roots", marker="x", color="black"))
    curves = style.curves_by_size(axes, view, "measure_v", "k")
    if np.isfinite(beta := view.number("beta")):
        axes.axhline(beta, color=style.GREY, linestyle=":")
        keys.append(style.key(r"cluster variance $\beta$", linestyle=":"))
    axes.set(xlabel="slope ratio $k$", ylabel="$V$")
    style.marked_log_axis(axes, ratios)
    style.log_axis(axes)
    if not view.labels("v"):
        style.legend(axes, handles=curves)
    return keys


def draw(study: Study) -> Figure:
    views = study.views(most=3)
    columns: dict[str, style.Panel] = {}
    if any(view.labels("v") for view in views):
        columns["entropy after adding noise"] = _entropy
    if any(view.labels("k") for view in views):
        columns |= {"the root $v_0$": _tangent, "the measure $V$": _measure}
    return style.rows_of_panels(views, columns)
