"""Tells where a panel's traces have no values, or values from only some of their samples."""

import itertools

import numpy as np

from .cautions import unreached_goals
from .data import Floats
from .names import listing
from .panel import Panel
from .traces import Trace


def mark_failures(panel: Panel, trace: Trace, quantity: str, x: Floats, y: Floats) -> None:
    shares = trace.failed(quantity)
    if trace.roles.x != "estimator":
        panel.mark_failures(x, y, shares, trace.name(panel.names))
        return
    for label, own in zip(trace.labels, np.arange(len(x))[:, None], strict=True):
        panel.mark_failures(x[own], y[own], shares[own], trace.name(panel.names, label))


def _note_unreached(panel: Panel, traces: list[Trace]) -> bool:
    """Names the estimators that were tried and have no `n_needed`, if the file says why."""
    reasons = unreached_goals(view.case for trace in traces for view in trace.views)
    missing = []
    for trace in traces:
        empty = np.isnan(trace.curve("n_needed").value) & trace.tried
        if len(empty) > 1 and empty.all() and trace.name(panel.names):
            missing.append(trace.name(panel.names))
        else:
            places = itertools.compress(trace.labels, empty)
            missing += [trace.name(panel.names, label) for label in places]
    if reasons and missing:
        panel.omissions.append(f"the goal is not reached by {listing(missing)}, as {reasons}")
    return bool(reasons and missing)


def note_empty(panel: Panel, empty: list[Trace]) -> None:
    if empty:
        which = listing([trace.name(panel.names) for trace in empty])
        panel.omissions.append(
            f"there are no values for {which}" if which else "there are no values"
        )


def _note_empty_places(panel: Panel, traces: list[Trace], quantity: str) -> None:
    """Those along x at which no trace has a value."""
    filled = {
        place
        for trace in traces
        for curve in trace.methods(quantity)
        for place in trace.x[~np.isnan(curve.value)]
    }
    along, places = traces[0].roles.x, traces[0].places
    if empty := [panel.names.entry(along, own) for own in places if places[own] not in filled]:
        panel.omissions.append(f"there are no values at {listing(empty)}")


def with_values(panel: Panel, traces: list[Trace], quantity: str) -> list[Trace]:
    """The traces that can be drawn. The panel names the others."""
    filled = [any(own.methods(quantity)) for own in traces]
    empty = [own for own, full in zip(traces, filled, strict=True) if not full]
    drawn = list(itertools.compress(traces, filled))
    for trace in empty:
        mark_failures(panel, trace, quantity, trace.x, trace.curve(quantity).value)
    if quantity == "n_needed" and _note_unreached(panel, traces):
        return drawn
    note_empty(panel, empty)
    if drawn:
        _note_empty_places(panel, drawn, quantity)
    return drawn
