"""One panel: the marks that it draws, and an account of what it could not draw."""

from collections import Counter
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from . import scales
from .cautions import percentages
from .data import Curve, Floats
from .keys import Keys, key
from .names import listing
from .style import ALARM, GREY, Look

# matplotlib's own arithmetic overflows beyond this.
LARGEST = 1e300
# What stands for zero on the scales that cannot show it.
ZERO = {"linear": np.nan, "log": 0.0, "decades": -np.inf}
# More of these would hide the data, or merge into a blot.
MOST_QUESTION_MARKS = 60
MOST_ERROR_BARS = 40
RING: Look = {"marker": "o", "markersize": 8, "fillstyle": "none", "color": ALARM}


def _values(count: int) -> str:
    return f"{count:,} value{'s' * (count != 1)}"


class Panel:
    def __init__(self, axes: Axes, keys: Keys) -> None:
        self.axes, self.keys, self.names = axes, keys, keys.names
        #: What is left out, which the figure and the terminal both say.
        self.omissions: list[str] = []
        #: What only the figure says, to explain itself.
        self.remarks: list[str] = []
        #: Legend entries that hold for this panel alone, and their heading.
        self.inset: list[Line2D] = []
        self.inset_title = ""
        #: Such as "(a) ", once the page knows it.
        self.letter = ""
        #: The names at x = 0, 1, ..., if the x axis is not one of numbers.
        self.categories: list[str] = []
        #: Of the y axis, to be set before drawing. On "decades", the values are logarithms.
        self.scale: Literal["linear", "log", "decades"] = "linear"
        self._lost: Counter[str] = Counter()
        self._withheld: list[tuple[float, float, Any]] = []
        self._failures: list[str] = []

    def _drawable(self, values: Floats) -> Any:
        off_scale = values <= ZERO[self.scale]
        infinite = (np.abs(values) >= LARGEST) & ~off_scale
        self._lost["zero or negative, on a logarithmic axis"] += int(off_scale.sum())
        self._lost["infinite"] += int(infinite.sum())
        return ~(off_scale | infinite | np.isnan(values))

    def line(self, x: Floats, y: Floats, label: str = "", **look: Any) -> None:
        """Numbers without error. Where there is nothing to join, each gets a short stroke."""
        shown = self._drawable(y)
        if not shown.any():
            return
        look = {"color": GREY} | look
        if label:
            self.keys.add(label, **look)
        if self.categories:
            strokes = np.add.outer(x[shown], [-0.4, 0.4, np.nan]).ravel()
            self.axes.plot(strokes, np.repeat(y[shown], 3), **look)
        else:
            lone: Look = {"marker": "_", "markersize": 14} if shown.sum() == 1 else {}
            self.axes.plot(x[shown], y[shown], **(lone | look))

    def level(self, y: float, label: str = "", **look: Any) -> None:
        """A horizontal line."""
        if self._drawable(np.array([y])).all():
            look = {"color": GREY, "linestyle": ":"} | look
            self.axes.axhline(y, **look)
            self.axes.update_datalim([(1, y)], updatex=False)
            self.axes.autoscale(axis="y")
            if label:
                self.keys.add(label, **look)

    def zero_line(self) -> None:
        self.level(0, linestyle="-", linewidth=0.4)

    def points(self, x: Floats, curve: Curve, label: str = "", **look: Any) -> None:
        """Simulated numbers with their 95% limits, which are a band if they are many."""
        look = {"color": GREY, "linestyle": "none"} | look
        seen = ~self._draw_lone_limits(x, curve, look["color"])
        shown = self._drawable(np.where(seen, curve.value, np.nan))
        if not shown.any():
            return
        x, curve = x[shown], curve[shown]
        if label:
            self.keys.add(label, **look)
        withheld = curve.high >= LARGEST
        self._withheld += [
            (*point, look["color"])
            for point in zip(x[withheld], curve.value[withheld], strict=True)
        ]
        low, high = np.where(withheld | (curve.low <= -LARGEST), np.nan, [curve.low, curve.high])
        limited = np.isfinite(low + high)
        many = len(x) > MOST_ERROR_BARS and look["linestyle"] != "none"
        if many:
            look["markevery"] = len(x) // 10
        if many and limited.all():
            self._shade(x, low, high, look["color"])
        elif limited.any():
            bars = np.column_stack([low, high, np.full(len(x), np.nan)])[limited].ravel()
            self.axes.plot(np.repeat(x[limited], 3), bars, color=look["color"], linewidth=0.8)
            self.keys.add("95% limits", marker="|", markersize=7, markeredgewidth=0.8)
        self.axes.plot(x, curve.value, **look)

    def band(self, x: Floats, curve: Curve, **look: Any) -> None:
        """One simulated number that holds at every x; the most precise, if it was found anew."""
        known = curve[~np.isnan(curve.value)]
        best = known[np.full(len(x), np.argmin(np.nan_to_num(known.high - known.low, nan=np.inf)))]
        self.line(x, best.value, **look)
        if (np.abs([best.low, best.high]) < LARGEST).all():
            self._shade(x, best.low, best.high, look["color"])
        elif best.high[0] >= LARGEST:
            self._withheld.append((x[-1], best.value[0], look["color"]))

    def _shade(self, x: Floats, low: Floats, high: Floats, colour: Any) -> None:
        self.axes.fill_between(x, low, high, color=colour, alpha=0.25, linewidth=0)
        self.keys.add("95% limits, shaded", linewidth=5, alpha=0.25, solid_capstyle="butt")

    def mark_failures(self, x: Floats, y: Floats, shares: Floats, whose: str) -> None:
        """Rings the values of whose samples these shares failed. They may look the best of all."""
        failed = shares != 0
        if not failed.any():
            return
        self._failures.append(percentages(shares[failed]) + f" for {whose}" * bool(whose))
        ringed = failed & (np.abs(y) < LARGEST) & ~(y <= ZERO[self.scale])
        if ringed.any():
            self.axes.plot(x[ringed], y[ringed], linestyle="none", **RING)
            self.keys.add("some samples failed", **RING)

    def _draw_lone_limits(self, x: Floats, curve: Curve, colour: Any) -> Any:
        """An event that never happened has a chance of 0 and an infinite rate, which the axis
        cannot show. Their one finite limit stands in; returns where it does."""
        zero = ZERO[self.scale]
        replaced = np.zeros(len(x), dtype=bool)
        for value, limits, label, marker in (
            (zero, curve.high, "none seen: upper 95% limit", "v"),
            (np.inf, curve.low, "none seen: lower 95% limit", "^"),
        ):
            unseen = (curve.value == value) & (np.abs(limits) < LARGEST) & (limits != zero)
            if unseen.any():
                mark: Look = {"marker": marker, "fillstyle": "none", "linestyle": "none"}
                self.axes.plot(x[unseen], limits[unseen], color=colour, **mark)
                self.keys.add(label, **mark)
            replaced |= unseen
        return replaced

    def add_to_inset(self, label: str, **look: Any) -> None:
        self.inset.append(key(label, **look))

    def size_axis(self, sizes: Floats, log: bool = True) -> None:
        scales.x_scale(self.axes, sizes, log)
        self.axes.set_xlabel(self.names.axis("n"))

    def close(self) -> None:
        scales.y_scale(self.axes, self.scale)
        if self._failures:
            self.omissions.append(
                f"samples that failed and are left out: {listing(self._failures)}"
            )
        for reason, count in (+self._lost).items():
            self.omissions.append(f"left out as {reason}: {_values(count)}")
        if len(self._withheld) > MOST_QUESTION_MARKS:
            self.omissions.append(f"{_values(len(self._withheld))} have no 95% limits")
        elif self._withheld:
            # Without a mark they would look exact.
            self.keys.add("no 95% limits", marker="$?$", markersize=6, markeredgewidth=0)
            for x, y, colour in self._withheld:
                self.axes.annotate(
                    "?", (x, y), (0, 3), textcoords="offset points", ha="center", color=colour
                ).set_in_layout(False)
