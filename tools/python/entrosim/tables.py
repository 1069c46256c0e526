"""A user's data as columns, from arrays, pandas objects, mappings and files."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core


class Column(NamedTuple):
    name: str
    values: NDArray[np.float64]  # NaN where missing; for labels, the index of each
    labels: Sequence[str] = ()
    alphabet: float = 0  # the number of possible labels, if it is known


class Table(NamedTuple):
    columns: list[Column]
    groups: Column | None = None
    reading: Sequence[str] = ()
    may_number_rows: bool = False


class Choice(NamedTuple):
    """Which part of the data to take, and as what."""

    columns: list[Any]
    by: Any
    missing: list[Any] | None
    transpose: bool
    discrete: bool
    counts: bool


def _absent(item: Any) -> bool:
    """None, NaN, or pandas's NA, whose comparisons give no boolean."""
    same = item == item
    return item is None or not isinstance(same, bool | np.bool_) or not same


def as_array(data: Any) -> NDArray[Any]:
    array: NDArray[Any] = data if np.ma.isMaskedArray(data) else np.asarray(data)
    if array.dtype.kind in "US" and not isinstance(data, np.ndarray):
        return np.asarray(data, dtype=object)  # or numbers and NaN among words would become words
    return array


def _labels(name: str, items: list[Any], missing: list[Any]) -> Column:
    distinct = [item for item in dict.fromkeys(items) if not _absent(item) and item not in missing]
    index = {item: float(i) for i, item in enumerate(distinct)}
    values = np.array([index.get(item, np.nan) for item in items])
    return Column(name, values, [str(item) for item in distinct])


def _numbers(name: str, array: NDArray[Any], missing: list[Any]) -> Column:
    if array.dtype.kind == "O":
        array = np.array([np.nan if _absent(item) or item in missing else item for item in array])
    values = np.ma.filled(array.astype(np.float64), np.nan)  # a copy, since limits come later
    for token in missing:
        with contextlib.suppress(ValueError):  # a word is no number
            values[array == (float(token) if isinstance(token, str) else token)] = np.nan
    if np.isinf(values).any():
        raise _core.InputError(
            f"the column '{name}' holds an infinity; remove it, or make it NaN to skip its row"
        )
    return Column(name, values)


def _column(name: str, data: Any, missing: list[Any], discrete: bool) -> Column:
    if hasattr(getattr(data, "dtype", None), "categories"):
        possible = [item for item in data.dtype.categories if item not in missing]
        return _labels(name, list(data), missing)._replace(alphabet=len(possible))
    array = as_array(data)
    kind = array.dtype.kind
    if kind in "cmMV":
        raise TypeError(f"the type of the column '{name}' is {array.dtype}; give numbers or labels")
    if kind == "O" and not discrete:
        present = [item for item in array if not _absent(item) and item not in missing]
        text = [item for item in present if isinstance(item, str | bytes | bool | np.bool_)]
        if text and any(isinstance(item, float) and not item.is_integer() for item in present):
            raise _core.InputError(
                f"the column '{name}' holds {text[0]!r} among numbers; mend it, name it with "
                "missing=, or give discrete=True if they are all labels"
            )
        discrete = bool(text)
    huge = kind in "iu" and max(int(array.max()), -int(array.min())) >= 2**53
    if huge and not discrete:
        raise _core.InputError(
            "these integers are too large for doubles to tell apart; subtract an offset"
        )
    if kind in "USTb" or huge or (kind == "O" and discrete):
        return _labels(name, array.tolist(), missing)
    return _numbers(name, array, missing)


def is_counts(data: Any) -> bool:
    """A Counter, or any mapping from symbols to numbers."""
    return isinstance(data, Mapping) and all(isinstance(item, Real) for item in data.values())


def _named_columns(data: Any, choice: Choice) -> list[tuple[Any, Any]]:
    transpose = choice.transpose
    if is_counts(data):
        return [("count", list(data.values()))]
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        if transpose and len(data.select_dtypes("number").columns) < len(data.columns):
            data = data.set_index(data.columns[0])
        frame = data.T if transpose else data
        # A comma at the end of each line leaves an empty column.
        return [
            (name, values)
            for name, values in frame.items()
            if not (str(name).startswith("Unnamed: ") and values.isna().all())
        ]
    if isinstance(data, Mapping):
        return list(data.items())
    if hasattr(data, "iloc") or hasattr(data, "categories"):
        return [(getattr(data, "name", None) or 0, data)]
    array = as_array(data)
    if array.ndim not in (1, 2):
        raise _core.InputError(
            f"the data are shaped {array.shape}; give (n,), (n, d) or (batch, n, d)"
        )
    return [(0, array)] if array.ndim == 1 else list(enumerate(array if transpose else array.T))


def _aligned(labels: Any, data: Any) -> Any:
    """By the index, as in pandas's groupby."""
    both = hasattr(labels, "iloc") and hasattr(data, "iloc")
    return labels.reindex(data.index) if both and not labels.index.equals(data.index) else labels


def _symbols(data: Any, transpose: bool, rows: int) -> list[Column]:
    """The names of the rows of a table of counts, if pandas holds them apart."""
    if not hasattr(data, "iloc"):
        return []
    names = (data.columns if transpose and data.ndim == 2 else data.index).tolist()[-rows:]
    return [_labels("index", names, [])] if isinstance(names[-1], str) else []


def table_of(data: Any, choice: Choice) -> Table:
    named = _named_columns(data, choice)
    missing = choice.missing or []

    def find(wanted: Any) -> tuple[Any, Any]:
        found = [column for column in named if column[0] == wanted]
        if len(found) != 1:
            names = ", ".join(repr(name) for name, _ in named[:20])
            raise _core.InputError(f"no one column is named {wanted!r}; there are {names}")
        return found[0]

    by = None if choice.by is None else find(choice.by) if np.ndim(choice.by) == 0 else None
    if np.ndim(choice.by) > 0:
        by = ("by", _aligned(choice.by, data))
    chosen = [find(name) for name in choice.columns] or [own for own in named if own is not by]
    lengths = {len(values) for _, values in chosen + ([by] if by else [])}
    if not chosen or len(lengths) != 1 or 0 in lengths:
        raise _core.InputError(
            "the data are empty, or their columns differ in length; give a row for each point, "
            "and for by= one column's name or a label for each row"
        )
    columns = [_column(str(name), values, missing, choice.discrete) for name, values in chosen]
    return Table(
        columns + (_symbols(data, choice.transpose, lengths.pop()) if choice.counts else []),
        _labels(str(by[0]), as_array(by[1]).tolist(), missing) if by else None,
        may_number_rows=hasattr(data, "columns") and not choice.columns,
    )


def read_table(path: str | os.PathLike[str], choice: Choice, layout: dict[str, Any]) -> Table:
    columns, groups, reading = _core.read(
        os.fspath(path),
        [str(name) for name in choice.columns],
        "" if choice.by is None else str(choice.by),
        None if choice.missing is None else [str(token) for token in choice.missing],
        choice.transpose,
        choice.discrete,
        choice.counts,
        layout["dataset"] or "",
        layout["delimiter"],
        layout["decimal"],
        layout["header"],
    )
    return Table([Column(*own) for own in columns], Column(*groups) if groups else None, reading)
