"""A user's data as columns, from arrays, pandas objects, mappings and files."""

import os
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from .columns import (
    Column,
    Tally,
    are_huge,
    as_array,
    column_of,
    floats_of,
    is_list_of_words,
    labels_of,
    tally_of,
    tally_of_codes,
    tally_of_words,
)
from .progress import Progress


class Table(NamedTuple):
    columns: list[Column]
    groups: Column | None = None
    reading: Sequence[str] = ()
    may_number_rows: bool = False


class Batch(NamedTuple):
    values: NDArray[np.float64]  # contiguous, and shaped (batch, n, d)


class Choice(NamedTuple):
    """Which part of the data to take, and as what."""

    columns: list[Any]
    by: Any
    missing: list[Any] | None
    transpose: bool
    discrete: bool
    counts: bool
    each: bool


def _is_value_counts(series: Any) -> bool:
    """As pandas names and orders them. A frame's column of such a name may be measurements."""
    kind = series.dtype.kind
    are_counts = series.name == "count" and kind in "iu"
    are_shares = series.name == "proportion" and kind == "f" and abs(series.sum() - 1) < 1e-9
    return bool(
        (are_counts or are_shares)
        and type(series.index).__name__ != "RangeIndex"
        and series.is_monotonic_decreasing
    )


def is_counts(data: Any) -> bool:
    """A Counter, any mapping from symbols to numbers, or the result of `value_counts()`."""
    if type(data) is np.ndarray:  # which is quicker to tell
        return False
    if isinstance(data, Mapping):
        return all(issubclass(own, Real) for own in set(map(type, data.values())))
    return hasattr(type(data), "iloc") and data.ndim == 1 and _is_value_counts(data)


def is_frame(data: Any) -> bool:
    """Asked of the type, since a Series is slow to deny an attribute."""
    return hasattr(type(data), "iloc") and data.ndim == 2


def _named_columns(data: Any, choice: Choice) -> list[tuple[Any, Any]]:
    transpose = choice.transpose
    if (type(data) is np.ndarray and data.ndim == 1) or is_list_of_words(data):
        return [(0, data)]
    if is_frame(data):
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
        return [("count", list(data.values()))] if is_counts(data) else list(data.items())
    if hasattr(type(data), "iloc") or hasattr(data, "categories"):
        return [(getattr(data, "name", None) or 0, data)]
    array = as_array(data)
    if array.ndim not in (1, 2):
        raise _core.InputError(
            f"the data are shaped {array.shape}; give (n,), (n, d) or (batch, n, d)"
        )
    return [(0, array)] if array.ndim == 1 else list(enumerate(array if transpose else array.T))


def aligned(labels: Any, data: Any) -> Any:
    """By the index, as in pandas's groupby."""
    both = hasattr(labels, "iloc") and hasattr(data, "iloc")
    return labels.reindex(data.index) if both and not labels.index.equals(data.index) else labels


def _symbols(data: Any, transpose: bool, rows: int) -> list[Column]:
    """The names of the rows of a table of counts, if pandas holds them apart."""
    if not hasattr(data, "iloc"):
        return []
    names = (data.columns if transpose and data.ndim == 2 else data.index)[-rows:]
    return [labels_of("index", names, [])] if isinstance(names[-1], str) else []


def chosen_columns(
    data: Any, choice: Choice
) -> tuple[list[tuple[Any, Any]], tuple[Any, Any] | None]:
    """With their names; and the column for the groups."""
    named = _named_columns(data, choice)

    def find(wanted: Any) -> tuple[Any, Any]:
        found = [column for column in named if column[0] == wanted]
        if len(found) != 1:
            names = ", ".join(repr(name) for name, _ in named[:20])
            raise _core.InputError(f"no one column is named {wanted!r}; there are {names}")
        return found[0]

    by = None
    if choice.by is not None:
        by = find(choice.by) if np.ndim(choice.by) == 0 else ("by", aligned(choice.by, data))
    chosen = [find(name) for name in choice.columns] or [own for own in named if own is not by]
    lengths = {len(values) for _, values in chosen + ([by] if by else [])}
    if not chosen or len(lengths) != 1 or 0 in lengths:
        raise _core.InputError(
            "the data are empty, or their columns differ in length; give a row for each point, "
            "and for by= one column's name or a label for each row"
        )
    return chosen, by


def plain_source(data: Any, discrete: bool, apart: bool) -> NDArray[np.float64] | Tally | None:
    """An array that is taken whole, in as few steps as may be. None for other data."""
    if type(data) is not np.ndarray or not 0 < data.ndim < 3 or data.size == 0:
        return None
    kind = data.dtype.kind
    if kind in "OU" or (kind in "iu" and discrete):
        if data.ndim > 1 or apart:
            return None
        return tally_of_codes("0", data) if kind in "iu" else tally_of_words("0", data.tolist())
    if kind == "f" or (kind in "iu" and not are_huge(data)):
        return data.astype(np.float64, order="C")  # a copy, since limits come later
    return None


def table_of(data: Any, choice: Choice) -> Table | Tally:
    missing = choice.missing or []
    chosen, by = chosen_columns(data, choice)
    if len(chosen) == 1 and not (by or missing or choice.counts or choice.each):
        name, values = chosen[0]
        if tally := tally_of(str(name), values, choice.discrete):
            return tally
    columns = [column_of(str(name), values, missing, choice.discrete) for name, values in chosen]
    is_the_counts = choice.counts and sum(not own.labels for own in columns) == 1
    return Table(
        columns
        + (_symbols(data, choice.transpose, len(columns[0].values)) if choice.counts else []),
        labels_of(str(by[0]), by[1], missing) if by else None,
        may_number_rows=is_frame(data) and not choice.columns and not is_the_counts,
    )


def batch_of(samples: NDArray[Any], choice: Choice) -> Batch | list[Table | Tally]:
    if samples.ndim > 0 and len(samples) == 0:
        raise _core.InputError("the batch is empty; give at least one sample")
    are_numbers = samples.dtype.kind in "iuf" and samples.size > 0 and not are_huge(samples)
    takes_all = not choice.columns and choice.by is None and not choice.transpose
    if are_numbers and samples.ndim in (2, 3) and takes_all:
        return Batch(floats_of(samples, choice.missing or []).reshape(*samples.shape[:2], -1))
    return [table_of(sample, choice) for sample in samples]


def read_table(
    path: str | os.PathLike[str],
    choice: Choice,
    progress: Progress,
    dataset: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    labelled: Sequence[Any] = (),
) -> Table:
    columns, groups, reading = _core.read(
        os.fspath(path),
        [str(name) for name in choice.columns],
        "" if choice.by is None else str(choice.by),
        None if choice.missing is None else [str(token) for token in choice.missing],
        choice.transpose,
        choice.discrete,
        [str(name) for name in labelled],
        choice.counts,
        dataset or "",
        delimiter,
        decimal,
        header,
        progress,
    )
    return Table([Column(*own) for own in columns], Column(*groups) if groups else None, reading)
