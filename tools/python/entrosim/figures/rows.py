"""The frame of an experiment's own figure: a row of panels for each case and point of a sweep."""

import itertools
import math
from collections.abc import Callable, Mapping
from functools import partial

from matplotlib.figure import Figure

from . import general
from .companions import bounded_by_users
from .data import Case, View
from .names import MOST_LISTED, listing
from .page import Page, Sketch

# A result file keeps figure data for this many cases, and points of a sweep.
MOST_ROWS = 12
MOST_PANELS_OF_A_COLUMN = 4
NO_FIGURE_DATA = f"the file has this picture only for the first {MOST_ROWS} cases and sweep points"
BLANK = Sketch("", lambda _: None)

# What a column draws: a function of `panel` and `view`, or the name of a quantity.
Column = Callable[..., None] | str


def _views(case: Case, most: int) -> list[View]:
    points = itertools.product(*(range(len(case.axes[axis])) for axis in case.swept))
    return [
        View(case, dict(zip(case.swept, point, strict=True)))
        for point in itertools.islice(points, most)
    ]


def _title(page: Page, view: View) -> str:
    return page.names.setting({"case": view.case.name} | view.fixed_labels())


def first_views(page: Page, most: int = MOST_ROWS) -> list[View]:
    """As many as are readable, shared evenly among the cases. The page names the others."""
    every = [_views(case, most + MOST_LISTED) for case in page.cases]
    order = sorted((point, rank) for rank, own in enumerate(every) for point in range(len(own)))
    shown, rest = (
        [every[rank][point] for point, rank in sorted(part, key=lambda place: place[::-1])]
        for part in (order[:most], order[most:])
    )
    if rest:
        total = sum(math.prod(len(case.axes[axis]) for axis in case.swept) for case in page.cases)
        names = listing([_title(page, view) for view in rest[:MOST_LISTED]], total - most)
        page.omit(f"not shown: {names}", general.NARROWING)
    page.narrow([view.case for view in shown])
    return shown


def draw_rows(
    page: Page, views: list[View], columns: Mapping[str, Column], bounded: tuple[str, ...] = ()
) -> Figure:
    """`columns` are by their titles. A quantity that a user has bounded gets a column too, unless
    it is in `bounded`, whose bounds the given columns draw."""
    extra = dict.fromkeys(name for view in views for name in bounded_by_users(view))
    drawn = [*bounded, *columns.values()]
    every = [*columns.items(), *(("your bound", name) for name in extra if name not in drawn)]
    rows = []
    for view in views:
        row = []
        for subject, column in every:
            if isinstance(column, str):
                own = general.sketches(page, [view], column, None, most=MOST_PANELS_OF_A_COLUMN)
            else:
                own = [Sketch(_title(page, view), partial(column, view=view))]
            row += [sketch.about(subject) for sketch in own] or [BLANK]
        rows.append(row)
    across = max(map(len, rows))
    padded = [row + [BLANK] * (across - len(row)) for row in rows]
    return page.draw(list(itertools.chain(*padded)), across)
