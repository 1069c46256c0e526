"""Estimates from a user's data."""

import functools
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .settings import as_yaml

Floats = NDArray[np.float64]
Options = tuple[str, bool, list[float], int, str]
Answer = tuple[float, float, str, str, list[tuple[str, float]], str]


class Estimate:
    """`float()` gives its value. For a batch, `value`, `se` and the counts of rows are arrays."""

    def __init__(
        self,
        samples: list[Floats],
        rows: int,
        batched: bool,
        compute: Callable[[Floats, bool], Answer],
    ) -> None:
        self._samples, self._batched, self._compute = samples, batched, compute
        answers = [self._answer(index) for index in range(len(samples))]
        self.value = self._shaped([answer[0] for answer in answers])
        self.unit, self.target = answers[0][2:4]
        self.rows_used = self._shaped([len(sample) for sample in samples])
        self.rows_skipped = rows - self.rows_used
        #: Other numbers that the estimator gives, such as the length of a tree.
        self.details = self._shaped([dict(answer[4]) for answer in answers])
        if caution := max(answer[5] for answer in answers):
            warnings.warn(caution, stacklevel=3)

    def _answer(self, index: int) -> Answer:
        try:
            return self._compute(self._samples[index], False)
        except _core.InputError as error:
            if self._batched:
                error.args = (f"sample {index} of the batch: {error}",)
            raise

    def _shaped(self, values: list[Any]) -> Any:
        return np.array(values) if self._batched else values[0]

    @functools.cached_property
    def se(self) -> Any:
        """Leaves out bias, and is NaN where no sound one exists. It may cost 200 more estimates."""
        return self._shaped([self._compute(sample, True)[1] for sample in self._samples])

    def __float__(self) -> float:
        if np.size(self.value) != 1:
            raise TypeError("this is a batch of estimates; use .value")
        return float(np.ravel(self.value)[0])

    def __format__(self, specification: str) -> str:
        return format(float(self), specification) if specification else repr(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.value, dtype=dtype)

    def __repr__(self) -> str:
        total = np.sum(self.rows_skipped)
        skipped = f", rows skipped: {total}" if total else ""
        return f"Estimate({f'{self.value} {self.unit}'.strip()}, {self.target}{skipped})"


def _absent(item: Any) -> bool:
    """None, NaN, or pandas's NA, whose comparisons give no boolean."""
    same = item == item
    return item is None or not isinstance(same, bool | np.bool_) or not same


def _category_numbers(array: NDArray[Any]) -> Floats:
    known: dict[Any, int] = {}
    items = array.ravel().tolist()
    numbers = [np.nan if _absent(item) else known.setdefault(item, len(known)) for item in items]
    return np.array(numbers, np.float64).reshape(array.shape)


def _numbers(data: ArrayLike, discrete: bool) -> tuple[Floats, bool]:
    """The data as doubles with NaN where missing, and whether they are categories."""
    array = np.asarray(data)
    if array.dtype.kind in "US" and not isinstance(data, np.ndarray):
        array = np.asarray(data, dtype=object)  # or a NaN among words would become the word "nan"
    kind = array.dtype.kind
    if kind in "cmMV":
        raise TypeError(f"the data's type is {array.dtype}; give real numbers or categories")
    if kind == "O":
        array = np.where(np.vectorize(_absent, otypes=[bool])(array), np.nan, array)
    text = kind in "UST" or (
        kind == "O" and any(isinstance(item, str | bytes) for item in array.flat)
    )
    huge = kind in "iu" and array.size > 0 and max(int(array.max()), -int(array.min())) > 2**53
    if huge and not discrete:
        raise _core.InputError(
            "these integers are too large for doubles to tell apart; subtract an offset"
        )
    numbered = text or huge or (discrete and kind == "O")
    numbers = _category_numbers(array) if numbered else array.astype(np.float64)
    if np.ma.isMaskedArray(data):
        numbers[np.ma.getmaskarray(data)] = np.nan
    if np.isinf(numbers).any():
        raise _core.InputError(
            "the data hold an infinity; remove it, or make it NaN to skip its row"
        )
    return numbers, discrete or text or kind == "b"


def _compute(options: Options, sample: Floats, with_error: bool) -> Answer:
    return _core.estimate(sample, *options, with_error)


def estimate(
    data: ArrayLike,
    estimator: str | Mapping[str, Any],
    *,
    batched: bool | None = None,
    discrete: bool = False,
    resolution: float | Sequence[float] = (),
    seed: int = 0,
    units: Literal["nats", "bits"] = "nats",
    **parameters: Any,
) -> Estimate:
    """Estimates from data shaped (n,) or (n, d), as `entrosim estimate` does.

    Data shaped (batch, n, d), or (batch, n) with `batched=True`, give an estimate for each sample.
    Text and booleans are categories, and so are numbers with `discrete=True`. Rows with a NaN are
    skipped. `resolution` undoes rounding by a seeded uniform dither of that width.
    """
    if not isinstance(estimator, str | Mapping):
        raise TypeError("name a built-in estimator, such as 'knn'; a function goes to entrosim.run")
    if units not in ("nats", "bits"):
        raise _core.InputError(f"units cannot be {units!r}; use 'nats' or 'bits'")
    numbers, categories = _numbers(data, discrete)
    batched = numbers.ndim == 3 if batched is None else batched
    if numbers.ndim - batched not in (1, 2) or numbers.size == 0:
        raise _core.InputError(
            f"the data are shaped {numbers.shape}; give (n,), (n, d) or (batch, n, d)"
        )
    stack = numbers if batched else numbers[np.newaxis]
    stack = stack.reshape(*stack.shape[:2], -1)
    samples = [np.ascontiguousarray(sample[~np.isnan(sample).any(axis=1)]) for sample in stack]
    if not all(len(sample) for sample in samples):
        raise _core.InputError("every row of a sample has a NaN; leave out its empty columns")
    settings = as_yaml(
        ({"type": estimator} if isinstance(estimator, str) else dict(estimator)) | parameters
    )
    widths = [float(width) for width in np.ravel(resolution)]

    compute = functools.partial(_compute, (settings, categories, widths, seed, units))
    return Estimate(samples, stack.shape[1], batched, compute)
