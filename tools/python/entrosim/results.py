"""A study's results, as xarray, pandas and matplotlib objects."""

from __future__ import annotations

import functools
import io
import operator
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from .progress import Progress

# These take a second to import, which the command and a plain run do not need to spend.
if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr
    from matplotlib.figure import Figure

    from .figures.data import Study

VERDICTS = ["holds", "violated", "inconclusive", "vacuous", "assumption_not_met"]

#: One name, several between commas, or a list.
Names = str | Iterable[str] | None
#: {"n": 100, "estimator": ["knn", "kde"]}, or the words of `--where`.
Where = Mapping[str, Any] | str | Iterable[str] | None


def _listed(given: Any) -> list[str]:
    several = np.iterable(given) and not isinstance(given, str)
    return [] if given is None else list(map(str, given if several else [given]))


def _names(given: Names) -> list[str]:
    return [name.strip() for names in _listed(given) for name in names.split(",")]


def _conditions(where: Where) -> list[str]:
    if not isinstance(where, Mapping):
        return _listed(where)
    # An empty list becomes an empty value, which is refused.
    return [f"{axis}={value}" for axis, own in where.items() for value in _listed(own) or [""]]


def _unpickled(config: str, unfinished: str, file: str, image: bytes) -> Results:
    return Results(_core.Loaded(config, unfinished, file, image))


class Results(Mapping[str, "xr.Dataset"]):
    """Maps each case's name to its Dataset. Printed, it is the command's summary."""

    def __init__(self, loaded: _core.Loaded) -> None:
        self._loaded = loaded
        #: The config as it ran, in YAML.
        self.config = loaded.config
        #: The result file, if there is one.
        self.path = Path(loaded.file) if loaded.file else None
        #: False for a checkpoint, a shard or a partial merge.
        self.complete = not loaded.unfinished

    @functools.cached_property
    def _study(self) -> Study:
        from .figures.data import Study

        return Study(io.BytesIO(self._loaded.image()))

    def __iter__(self) -> Iterator[str]:
        return iter(self._study.names)

    def __len__(self) -> int:
        return len(self._study.names)

    def __contains__(self, name: object) -> bool:
        return name in self._study.names

    def __getitem__(self, name: str) -> xr.Dataset:
        import xarray as xr

        if name not in self:
            raise KeyError(f"there is no case {name!r}; use one of {', '.join(self)}")
        case = self._study.case(name)
        arrays = {
            key: (axes, values.copy(), case.attributes[key])
            for key, (axes, values) in case.arrays.items()
        }
        return xr.Dataset(
            arrays, coords=case.axes, attrs={"units": self._study.units, "notes": case.notes}
        )

    def _tidy(self, kind: str, fields: dict[str, str]) -> pd.DataFrame:
        """A row for each entry of each quantity or claim; `fields` has patterns of array names."""
        import pandas as pd

        frames = []
        progress = Progress(quiet=False)
        for index, case in enumerate(map(self._study.case, self)):
            progress(f"reading case {index + 1} of {len(self)}")
            for name in case.quantities if kind == "quantity" else case.claims:
                arrays = {
                    field: case.arrays.get(pattern.format(name))
                    for field, pattern in fields.items()
                }
                axes, first = case.arrays[next(iter(fields.values())).format(name)]
                places = np.indices(first.shape).reshape(len(axes), first.size)
                columns: dict[str, Any] = {
                    axis: np.array(case.axes[axis])[place]
                    for axis, place in zip(axes, places, strict=True)
                }
                columns |= {
                    field: np.nan if array is None else array[1].ravel()
                    for field, array in arrays.items()
                }
                frames.append(pd.DataFrame({"case": case.name, kind: name, **columns}))
        progress.clear()
        swept = [axis for case in self._study.cases for axis in case.swept]
        labels = dict.fromkeys(swept + [axis for case in self._study.cases for axis in case.axes])
        table = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
        return table.reindex(columns=["case", *labels, kind, *fields])

    def select(self, where: Where) -> Results:
        """Smaller results of the same layout, with only these cases and labels."""
        conditions = _conditions(where)
        return Results(self._loaded.part(conditions, [], True)) if conditions else self

    def to_dataframe(self, quantity: Names = None, where: Where = None) -> pd.DataFrame:
        """The tidy table of `show --format csv`. It has kept estimates only if they are named."""
        names = _names(quantity)
        chosen = Results(self._loaded.part(_conditions(where), names, False))
        fields = {"value": "{}", "se": "{}_se", "ci_low": "{}_ci_low", "ci_high": "{}_ci_high"}
        table = chosen._tidy("quantity", fields).dropna(subset="value")
        return (table[table["quantity"].isin(names)] if names else table).reset_index(drop=True)

    @property
    def verdicts(self) -> pd.DataFrame:
        """The table of `show --checks --format csv`."""
        chosen = Results(self._loaded.part([], [], False))  # without kept estimates
        table = chosen._tidy("claim", {"verdict": "verdict_{}", "margin": "margin_{}"})
        table = table[table["verdict"] >= 0].reset_index(drop=True)
        return table.assign(verdict=[VERDICTS[int(code)] for code in table["verdict"]])

    def table(
        self,
        *,
        rows: Names = None,
        columns: Names = None,
        cell: str | Iterable[str] | None = None,
        digits: int | None = None,
        significant: int | None = None,
        bold: str | None = None,
        quantity: Names = None,
        where: Where = None,
        checks: bool = False,
        format: str = "text",
    ) -> str:
        """What `entrosim show` prints with the same options, as text, csv, json or latex."""
        text, cautions = self._loaded.shown(
            _conditions(where),
            format,
            checks,
            _names(quantity),
            _names(rows),
            _names(columns),
            _listed(cell),
            None if digits is None else operator.index(digits),
            None if significant is None else operator.index(significant),
            str(bold or ""),
        )
        if cautions:
            warnings.warn("\n".join(cautions), stacklevel=2)
        return text

    def plot(
        self,
        x: str | None = None,
        quantity: Names = None,
        where: Where = None,
        width: str | None = None,
    ) -> Figure:
        """The figure of `entrosim plot` with the same options, to restyle or to `savefig`."""
        from .figures import draw

        return draw(self.select(where)._study, x, _names(quantity), width, self._loaded.unfinished)

    def __reduce__(self) -> tuple[Callable[..., Results], tuple[str, str, str, bytes]]:
        own = self._loaded
        return _unpickled, (own.config, own.unfinished, own.file, own.image())

    def __repr__(self) -> str:
        return self.table().strip("\n")


def load(path: str | os.PathLike[str]) -> Results:
    """Reads a result file, finished or not."""
    progress = Progress(quiet=False)
    try:
        loaded = _core.load(os.fspath(path), progress)
    finally:
        progress.clear()
    if loaded.caution:
        print(loaded.caution, file=sys.stderr)
    return Results(loaded)
