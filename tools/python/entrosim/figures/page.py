"""Sets panels on a page of a given width, with their letters and notes."""

import math
import re
import string
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from .data import Case
from .fitting import fit
from .keys import Keys
from .lettering import without_markup
from .names import Names
from .panel import Panel
from .scales import y_scale
from .style import SAVING

# Lengths are in inches. A panel's width includes the margin for its y axis.
USUAL_WIDTH, MARGIN = 3.3, 0.75
LEAST_WIDTH = 2.1
LEAST_HEIGHT, USUAL_HEIGHT = 1.9, 2.6
MOST_ACROSS = 5
PRINTED_PAGE_HEIGHT = 9.8
# The points are TeX's: pt is the unit in which it prints a column's width, and bp is that of PDF.
PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.27, "bp": 72.0}
# In millimetres. Below the first, the labels leave no room for the data.
NARROWEST, WIDEST = 40, 600


def inches_in(width: str) -> float:
    """Of a width that a user asks for, such as "84mm"."""
    found = re.fullmatch(rf"\s*(\d+\.?\d*|\.\d+)\s*({'|'.join(PER_INCH)})\s*", str(width))
    if not found:
        raise ValueError(
            f"the width '{width}' is not a number with a unit; write 84mm, 8.4cm, 3.3in or 240pt"
        )
    length = float(found[1]) / PER_INCH[found[2]]
    if not NARROWEST <= round(length * PER_INCH["mm"], 6) <= WIDEST:
        raise ValueError(
            f"the width {width} is out of range; choose one from {NARROWEST}mm to {WIDEST}mm"
        )
    return length


class PrintFigure(Figure):
    """Is saved at its exact size and with TrueType fonts, whatever the rcParams are by then."""

    def savefig(self, fname: Any, **options: Any) -> None:
        # PdfPages embeds its fonts when it is closed, and they must be of the kind that was used.
        with mpl.rc_context({} if type(fname).__name__ == "PdfPages" else SAVING):
            super().savefig(fname, **options)


@dataclass(frozen=True)
class Sketch:
    """A panel that is yet to be drawn. It is left blank if it draws nothing."""

    title: str
    draw: Callable[[Panel], None]
    least_width: float = 0
    scale: object = None  # panels with the same one share their y limits

    def about(self, subject: str) -> "Sketch":
        return replace(self, title=f"{self.title}: {subject}" if self.title else subject)


class Page:
    def __init__(self, cases: list[Case], width: float | None, unfinished: str) -> None:
        self.cases = cases
        self.names = Names(cases)
        self.keys = Keys(cases, self.names)
        self._width, self._unfinished = width, unfinished
        self._omissions: dict[str, str] = {}

    @property
    def widest_panel(self) -> float:
        return self._width or 3 * USUAL_WIDTH

    def narrow(self, cases: list[Case]) -> None:
        """Spends no colours on the labels of other cases."""
        self.cases, self.keys = cases, Keys(cases, self.names)

    def omit(self, what: str, remedy: str = "") -> None:
        """Says on the figure and the terminal what is left out; the remedy is for the terminal."""
        self._omissions[what] = remedy

    def _grid(self, sketches: list[Sketch], group: int) -> tuple[int, float]:
        """How many panels stand side by side, and the page's width."""
        count, least = len(sketches), max(sketch.least_width for sketch in sketches)
        if group == 1:
            ideal = count if count <= 3 else min(4, math.ceil(math.sqrt(count)))
        else:
            ideal = 4 if group == 2 and count > 6 else group
        if self._width:
            least = max(least, LEAST_WIDTH)
            most = max(1, int(self._width / least))
        else:
            least = max(least, USUAL_WIDTH if count > 1 else 1.4 * USUAL_WIDTH)
            most = max(1, int(MOST_ACROSS * USUAL_WIDTH / least + 1e-9))
        # A row that is too long is cut into parts of about equal length.
        across = math.ceil(ideal / math.ceil(ideal / most))
        return across, self._width or across * least

    def draw(self, sketches: list[Sketch], group: int = 1) -> Figure:
        """Each `group` panels in turn belong together, and share a row if there is room."""
        across, width = self._grid(sketches, group)
        rows = math.ceil(len(sketches) / across)
        shape = 0.62 if across == 1 and rows > 1 else 0.78
        height = min(max(shape * width / across, LEAST_HEIGHT), max(USUAL_HEIGHT, width / 3.8))
        figure = PrintFigure(figsize=(width, rows * height), dpi=200, layout="constrained")
        FigureCanvasAgg(figure)
        grid = figure.add_gridspec(rows, across)
        drawn: list[tuple[Sketch, Panel]] = []
        for place, sketch in enumerate(sketches):
            panel = Panel(figure.add_subplot(grid[place]), self.keys)
            sketch.draw(panel)
            panel.close()
            if panel.axes.has_data() or panel.omissions:
                drawn.append((sketch, panel))
            else:
                panel.axes.remove()
        if not drawn:
            raise ValueError("there are no values to draw; 'entrosim show' prints what there is")
        _share_scales(drawn)
        titles, notes = self._captions(drawn)
        if self._unfinished:
            print(self._unfinished, file=sys.stderr)
        fit(figure, [panel for _, panel in drawn], titles, notes, self.keys, self._unfinished)
        if self._width and figure.get_figheight() > PRINTED_PAGE_HEIGHT:
            high = f"The figure is {25.4 * figure.get_figheight():.0f} mm high"
            print(f"{high}; --quantity and --where choose fewer panels.", file=sys.stderr)
        return figure

    def _captions(self, drawn: list[tuple[Sketch, Panel]]) -> tuple[list[str], list[str]]:
        """The panels' titles, and the notes below them. What is left out is also printed."""
        titles: list[str] = []
        remarks: dict[str, list[str]] = {}
        omissions: dict[str, list[str]] = {}
        for index, (sketch, panel) in enumerate(drawn):
            letter = string.ascii_lowercase[index % 26] * (1 + index // 26)
            panel.letter = f"({letter}) " * (len(drawn) > 1)
            titles.append(panel.letter + sketch.title)
            for notes, own in ((remarks, panel.remarks), (omissions, panel.omissions)):
                for note in dict.fromkeys(own):
                    notes.setdefault(note, []).append(letter)

        def sentence(note: str, letters: list[str]) -> str:
            where = f"({', '.join(letters)}) " if len(drawn) > 1 and letters else ""
            return f"{where}{note[0].upper()}{note[1:]}."

        left_out = {sentence(what, []): remedy for what, remedy in self._omissions.items()}
        left_out |= {sentence(*note): "" for note in omissions.items()}
        for what, remedy in left_out.items():
            print(f"{without_markup(what)} {remedy}".strip(), file=sys.stderr)
        return titles, [*(sentence(*note) for note in remarks.items()), *left_out]


def _share_scales(drawn: list[tuple[Sketch, Panel]]) -> None:
    for scale in {sketch.scale for sketch, _ in drawn} - {None}:
        sharing = [panel for sketch, panel in drawn if sketch.scale == scale]
        sharing = [panel for panel in sharing if panel.axes.has_data()]
        limits = [limit for panel in sharing for limit in panel.axes.get_ylim()]
        for panel in sharing:
            panel.axes.set_ylim(min(limits), max(limits))
            y_scale(panel.axes, panel.scale)
