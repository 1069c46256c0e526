"""Draws a quantity's traces with their error bars, bounds and fitted slopes."""

from typing import Any

import numpy as np

from .companions import Bound, bounds_on
from .data import Floats, View
from .gaps import mark_failures, with_values
from .panel import Panel
from .style import COLOURS, GREY, Look
from .traces import Trace

# These are never negative, and fall or grow like a power of n.
LOGARITHMIC = {
    *("rmse", "mse", "mae", "sd", "posterior_sd", "variance", "interval_width", "n_needed"),
    *("p_error", "p_omega_c", "probability", "theta_rmse", "length_variance"),
}
# A probability whose logarithm is below this is drawn from its `log10_` twin.
LEAST_DECADE = -100
# The share of a category's width over which its points are spread.
SPREAD = 0.6
# Among more curves than this, fitted powers would hide the values.
MOST_FITTED_CURVES = 8
# The limits of an exponent must be nearer than this, so that they tell -1/3 from -1/2.
WIDEST_SLOPE_ERROR = 1 / 6
GUIDE: Look = {"linestyle": "--", "linewidth": 0.7}


def look_of(panel: Panel, trace: Trace) -> Look:
    roles = trace.roles
    look: Look = {"linestyle": "none" if panel.categories else "-"}
    if trace.is_level and not panel.categories:
        look["marker"] = "none"
    if roles.colour and trace.colour is not None:
        look = panel.keys.colour(roles.colour, trace.colour, **look)
    else:
        # Other panels may have a colour for each estimator, of which this must be none.
        neutral = roles.colour or roles.x == "estimator"
        look |= {"color": GREY if neutral else COLOURS[0], "marker": "o"}
    if roles.dashes and trace.dashes is not None:
        look |= panel.keys.dashes(roles.dashes, trace.dashes, joined=not panel.categories)
    return look


def offsets(count: int, spread: float) -> Floats:
    """Of traces that stand side by side in a category."""
    return spread * (np.arange(count) - (count - 1) / 2) / count


def _draw_methods(
    panel: Panel, trace: Trace, x: Floats, name: str, decades: bool, look: Look
) -> None:
    """Where there are exact values the line joins those, and the simulated ones stand alone."""
    simulated, exact, weighted = trace.methods(name, decades)
    colour = look["color"]
    if trace.is_level and not panel.categories:
        panel.band(x, exact or simulated or weighted, **look)
        return
    if exact and not (simulated or weighted):
        simulated = exact
    elif exact:
        dashes = "-" if panel.categories else look["linestyle"]
        if panel.categories:
            panel.points(x, exact, color=colour, marker="_", markersize=9)
        else:
            panel.line(x, exact.value, color=colour, linestyle=dashes)
        panel.keys.add("exact")
        panel.keys.add("simulated", marker="o")
        look = look | {"linestyle": "none"}
    panel.points(x, simulated, **look)
    if weighted:
        panel.points(x, weighted, color=colour, marker="x", markersize=4.5)
        panel.keys.add("importance sampling", marker="x")


def draw_slope(
    panel: Panel, view: View, sizes: Floats, values: Floats, quantity: str, look: Look
) -> None:
    """The fit is by least squares in the logarithms, so it passes through their means."""
    name = f"{quantity}_rate"
    fitted = np.isfinite(values) & (values != 0)
    if not view.has(name) or fitted.sum() < 2 or np.isnan(slope := view.number(name)):
        return
    x, values = sizes[fitted], values[fitted]
    error = view.number(f"{name}_ci_high") - slope
    if len(set(np.sign(values))) > 1 or not error < WIDEST_SLOPE_ERROR:
        return
    centre = np.log(np.abs(values)).mean() + slope * (np.log(x) - np.log(x).mean())
    dots: Look = {"color": look["color"], "linestyle": (0, (1, 1.5)), "linewidth": 0.9}
    panel.line(x, np.sign(values) * np.exp(centre), **dots)
    panel.keys.add("fitted power of $n$", **(dots | {"color": "0.3"}))
    digits = 3 if 0 < error < 0.01 else 2
    text = f"{slope:.{digits}f} ± {error:.{digits}f}"
    panel.add_to_inset(text.replace("-", "−"), **(look | {"linestyle": "none"}))
    panel.inset_title = "fitted exponent"


def _references(trace: Trace, quantity: str) -> list[Bound]:
    """Bounds, and what is drawn like them."""
    found = list(dict.fromkeys(own for view in trace.views for own in bounds_on(view, quantity)))
    found.append(Bound(f"{quantity}_limit", "limit as $n$ grows", users=False))
    return found + [Bound("truth", "truth", users=False)] * (quantity == "quantile")


def _draw_references(
    panel: Panel, looks: list[tuple[Trace, Look]], name: str, decades: bool
) -> None:
    """One that several colours share is drawn once, in black."""
    lines: dict[tuple[Bound, bytes], tuple[Floats, Floats, set[Any]]] = {}
    for trace, look in looks:
        for bound in _references(trace, name):
            for values in bound.lines(trace.curve, decades):
                if not np.isnan(values).all():
                    same = bound, trace.x.tobytes() + values.tobytes()
                    lines.setdefault(same, (trace.x, values, set()))[2].add(look["color"])
    several = len({look["color"] for _, look in looks}) > 1
    for (bound, _), (x, values, colours) in lines.items():
        colour = colours.pop() if several and len(colours) == 1 else "black"
        panel.line(x, values, color=colour, **panel.keys.bound(bound))


def _draw_guides(panel: Panel, traces: list[Trace], quantity: str) -> None:
    if quantity == "coverage":
        panel.level(0.95, "nominal 95%", **GUIDE)
        if (most := max(np.nan_to_num(own.curve("no_limits").value).max() for own in traces)) > 0:
            panel.omissions.append(f"up to {100 * most:.3g}% of the samples got no limits")
    elif quantity in ("power", "size") and traces[0].roles.x != "level":
        views = [view for trace in traces for view in trace.views if "level" in view.fixed]
        for level in {view.fixed_labels()["level"] for view in views}:
            panel.level(level, "level of the test", **GUIDE)
    elif quantity.endswith(("bias", "_difference")):
        panel.zero_line()
    if quantity == "power":
        panel.axes.set_ylim(-0.02, 1.02)


def draw_curves(panel: Panel, traces: list[Trace], quantity: str) -> None:
    logs = np.concatenate(
        [own.value for trace in traces for own in trace.methods(f"log10_{quantity}")]
    )
    decades = bool((logs[np.isfinite(logs)] < LEAST_DECADE).any())
    if not (traces := with_values(panel, traces, quantity)):
        return
    logarithmic = quantity.removesuffix("_exact").removesuffix("_importance") in LOGARITHMIC
    curves = (own for trace in traces for own in trace.methods(quantity))
    if decades:
        panel.scale = "decades"
    elif logarithmic and any((own.value > 0).any() for own in curves):
        panel.scale = "log"

    looks = [(trace, look_of(panel, trace)) for trace in traces]
    shifts = offsets(len(traces), SPREAD if panel.categories else 0)
    along_n = traces[0].roles.x == "n" and not panel.categories
    fits = along_n and not decades and len(traces) <= MOST_FITTED_CURVES
    for (trace, look), shift in zip(looks, shifts, strict=True):
        x = trace.x + shift
        _draw_methods(panel, trace, x, quantity, decades, look)
        mark_failures(panel, trace, quantity, x, trace.curve(quantity, decades).value)
        if fits:
            draw_slope(panel, trace.views[0], trace.x, trace.curve(quantity).value, quantity, look)
    _draw_references(panel, looks, quantity, decades)
    _draw_guides(panel, traces, quantity)
