"""Box plots of the kept estimates, about the truth."""

import numpy as np
from matplotlib.colors import to_rgba

from .curves import look_of, offsets
from .gaps import mark_failures, note_empty
from .panel import LARGEST, Panel
from .traces import Trace

# The least estimate, a whisker's end, the quartiles, a whisker's end and the greatest.
SHARES = (0, 0.025, 0.25, 0.5, 0.75, 0.975, 1)
REMARK = (
    "boxes show the quartiles and the median, whiskers the 2.5% and 97.5% points, and marks the "
    "least and greatest estimate"
)
# The share of a category's width that its boxes take, and the least room for one in inches.
SPREAD, LEAST_PITCH = 0.8, 0.07


def draw_boxes(panel: Panel, traces: list[Trace], quantity: str) -> None:
    empty = []
    half = 0.4 * min(SPREAD / len(traces), 0.6)
    for trace, shift in zip(traces, offsets(len(traces), SPREAD), strict=True):
        samples = [row[np.abs(row) < LARGEST] for row in trace.samples(quantity)]
        filled = np.array([len(row) > 0 for row in samples], dtype=bool)
        medians = [np.median(row) if len(row) else np.nan for row in samples]
        centres = medians - trace.curve("truth").value
        mark_failures(panel, trace, quantity, trace.x + shift, centres)
        if trace.is_level:
            whose, axis = trace.name(panel.names), panel.names.axis(trace.roles.x)
            panel.remarks.append(f"the estimator {whose} does not depend on {axis}")
        if not filled.any():
            empty.append(trace)
            continue
        points = np.array([np.quantile(row, SHARES) for row in samples if len(row)]).T
        least, low, first, median, third, high, most = points - trace.curve("truth").value[filled]
        x, look = trace.x[filled] + shift, look_of(panel, trace)
        colour, gaps = look["color"], np.full(filled.sum(), np.nan)
        shade = {"facecolor": to_rgba(colour, 0.3), "edgecolor": colour, "linewidth": 0.6}
        panel.axes.bar(x, third - first, 2 * half, first, **shade)
        whiskers = np.column_stack([low, first, gaps, third, high, gaps])
        panel.axes.plot(np.repeat(x, 6), whiskers.ravel(), color=colour, linewidth=0.7)
        across = np.add.outer(x, [-half, half, np.nan]).ravel()
        panel.axes.plot(across, np.repeat(median, 3), color=colour, solid_capstyle="butt")
        look |= {"linestyle": "none", "markersize": 2}
        panel.axes.plot([*x, *x], [*least, *most], **look)
    panel.axes.use_sticky_edges = False
    note_empty(panel, empty)
    panel.remarks.append(REMARK)
    panel.zero_line()
