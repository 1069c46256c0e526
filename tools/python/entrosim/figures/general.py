"""Any quantities against any axis, with the other axes as colours, line styles and panels."""

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from . import boxes, scales
from .companions import has_values
from .curves import draw_curves
from .data import View
from .fitting import category_pitch
from .keys import labels_in
from .lettering import plain
from .names import NAMING_AXES, listing, quantity_name
from .page import MARGIN, Page, Sketch
from .panel import Panel
from .roles import Roles, Setting, assign, default_x, free_axes, settings
from .style import DISTINCT_LOOKS, are_numbers
from .traces import Trace

MOST_PANELS, MOST_PANELS_OF_ONE_QUANTITY = 36, 24
# Numbers are shaded in order, so more of them than of names can be told apart.
MOST_SHADES = 200
# In inches, for each point that stands in a category.
LEAST_POINT_PITCH = 0.03
# No more names than this fit on the panels.
MOST_MEASURED_NAMES = 100 * MOST_PANELS
NARROWING = "Choose them with --where, or another x axis with --x."


def _traces(
    page: Page, views: list[View], quantity: str, roles: Roles
) -> dict[Setting, list[View]]:
    """The views of each colour and line style."""
    colours: list[Any] = labels_in(page.cases, roles.colour) if roles.colour else []
    most = MOST_SHADES if are_numbers(colours) else DISTINCT_LOOKS
    if roles.colour and len(colours) > most:
        first = page.names.entry(roles.colour, colours[most])
        count = f"{len(colours) - most:,} of {len(colours):,}"
        page.omit(f"left out for want of colours: {count} curves, from {first} on", NARROWING)
    if roles.colour:
        page.keys.palette(roles.colour, colours[:most])
    shown = {None, *colours[:most]}
    traces: dict[Setting, list[View]] = {}
    for view in views:
        for setting, fixed in settings(view, quantity, [roles.colour, roles.dashes]):
            if setting[0] in shown:
                traces.setdefault(setting, []).append(fixed)
    return traces


def _draw(
    panel: Panel,
    groups: dict[Setting, list[View]],
    quantity: str,
    roles: Roles,
    labels: list[Any],
    categorical: bool,
) -> None:
    places = {label: rank if categorical else label for rank, label in enumerate(labels)}
    traces = [
        Trace(colour, dashes, views, roles, places) for (colour, dashes), views in groups.items()
    ]
    traces = [trace for trace in traces if len(trace.x)]
    if not traces:
        return
    if categorical:
        panel.categories = [panel.names.label(roles.x, label) for label in labels]
    (boxes.draw_boxes if quantity == "estimates" else draw_curves)(panel, traces, quantity)
    if not categorical:
        scales.x_scale(panel.axes, np.array(labels, dtype=float), roles.x == "n" or None)
    if roles.x not in NAMING_AXES:
        panel.axes.set_xlabel(panel.names.axis(roles.x))
    panel.axes.set_ylabel(quantity_name(traces[0].views[0], quantity))


def _parts(page: Page, title: str, views: list[View], quantity: str, roles: Roles) -> list[Sketch]:
    """One panel, or several on one scale if the page is too narrow for the categories along x."""
    groups = _traces(page, views, quantity, roles)
    labels = labels_in((view.case for view in views), roles.x)
    draw = partial(_draw, groups=groups, quantity=quantity, roles=roles)
    if are_numbers(labels) and len(labels) > 1 and quantity != "estimates":
        return [Sketch(title, partial(draw, labels=labels, categorical=False))]
    names = [page.names.label(roles.x, label) for label in labels[:MOST_MEASURED_NAMES]]
    each = boxes.LEAST_PITCH if quantity == "estimates" else LEAST_POINT_PITCH
    room = page.widest_panel - MARGIN
    pitch = min(max(category_pitch(names), each * len(groups)), room)
    count = math.ceil(len(labels) / int(room / pitch))
    size, scale = math.ceil(len(labels) / count), object() if count > 1 else None
    return [
        Sketch(
            f"{title}, part {part} of {count}".removeprefix(", ") if count > 1 else title,
            partial(draw, labels=labels[start : start + size], categorical=True),
            MARGIN + size * pitch,
            scale,
        )
        for part, start in enumerate(range(0, len(labels), size), 1)
    ]


def _panels(page: Page, views: list[View], quantity: str, roles: Roles) -> Iterator[Sketch]:
    panels: dict[Setting, list[View]] = {}
    for view in views:
        own = settings(view, quantity, [*roles.panels])
        for setting, fixed in itertools.islice(own, MOST_PANELS + 1):
            panels.setdefault(setting, []).append(fixed)
    for setting, (first, *others) in panels.items():
        labels = dict(zip(roles.panels, setting, strict=True)) | first.fixed_labels()
        yield from _parts(page, page.names.setting(labels), [first, *others], quantity, roles)


def _by_x_axis(page: Page, views: list[View], quantity: str, x: str | None) -> Iterator[Sketch]:
    """Cases that lack the default x axis get one of their own; those that lack `x` are left out."""
    while views:
        along = x or default_x(views, quantity)
        having = [view for view in views if along in free_axes(view, quantity)]
        views = [view for view in views if along not in free_axes(view, quantity)]
        if x and views:
            names = listing([page.names.label("case", view.case.name) for view in views])
            page.omit(f"left out for want of the axis {page.names.axis(x)}: {names}")
            views = []
        yield from _panels(page, having, quantity, assign(having, quantity, along))


def sketches(
    page: Page, views: list[View], quantity: str, x: str | None, most: int
) -> list[Sketch]:
    """The first panels of one quantity."""
    views = [view for view in views if has_values(view, quantity)]
    found = list(itertools.islice(_by_x_axis(page, views, quantity, x), most + 1))
    if len(found) > most:
        rest = f"the first left out is “{found.pop().title}”"
        page.omit(f"only {most} panels of a quantity are drawn; {rest}", NARROWING)
    return found


def draw(page: Page, quantities: list[str], x: str | None) -> Figure:
    views = [View(case, {}) for case in page.cases]
    most = max(1, min(MOST_PANELS_OF_ONE_QUANTITY, MOST_PANELS // len(quantities)))
    columns = []
    for quantity in quantities:
        columns.append(sketches(page, views, quantity, x, most))
        if lacking := [view.case.name for view in views if not has_values(view, quantity)]:
            names = listing([page.names.label("case", name) for name in lacking])
            page.omit(f"cases without {plain(quantity)}: {names}")
    # Quantities with the same panels stand side by side.
    titles = [[sketch.title for sketch in column] for column in columns]
    alike = [column for column, own in zip(columns, titles, strict=True) if own == titles[0]]
    others = [column for column, own in zip(columns, titles, strict=True) if own != titles[0]]
    ordered = list(itertools.chain(*zip(*alike, strict=True), *others))
    return page.draw(ordered, len(alike) if len(titles[0]) > 1 else 1)
