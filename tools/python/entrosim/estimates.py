"""Estimates from a user's data."""

import functools
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from .answers import MOST_WARNINGS, Answers, Source, answers_for
from .columns import Tally, as_array, is_list_of_words
from .progress import Progress
from .settings import as_yaml
from .tables import Choice, Table, batch_of, is_counts, plain_source, read_table, table_of

if TYPE_CHECKING:
    import pandas as pd

_ALL = ()
_SCALARS = {str, int, float, type(None)}


def _field(name: str, about: str) -> Any:
    return property(lambda self: self._shaped(self._answers, name), doc=about)


def _common_field(name: str, about: str) -> Any:
    """One text, unless the samples differ in it."""

    def text(self: "Estimate") -> Any:
        texts = {getattr(answer, name) for answer in self._answers.examples} - {""}
        return self._shaped(self._answers, name) if len(texts) > 1 else "".join(texts)

    return property(text, doc=about)


def _is_split(source: Source) -> bool:
    """Whether it is a batch or has groups, be there only one."""
    return source.groups is not None if isinstance(source, Table) else not isinstance(source, Tally)


class Estimate:
    """`float()` gives its value. For several samples its numbers are arrays, in `groups`' order.

    `se`, `ci_low`, `ci_high`, `caution` and `to_dataframe` may cost some hundred more estimates, so
    they are computed when one is first read.
    """

    n = _field("n", "The number of observations.")
    posterior_sd = _field("posterior_sd", "Of a Bayesian estimator, if its prior holds; else NaN.")
    rows_used = _field("rows_used", "The rows that are complete.")
    rows_skipped = _field("rows_skipped", "The rows with a missing value.")
    reading = _field("reading", "How the data were taken and prepared.")
    estimator = _common_field("estimator", "Its name.")
    target = _common_field("target", "What it estimates.")
    kind = _common_field("kind", "'discrete', 'differential', 'continuous' or 'mixed'.")
    unit = _common_field("unit", "Empty if the target has none.")

    def __init__(self, answer: Callable[[bool], Answers], is_split: bool) -> None:
        """`answer` is told whether errors are wanted."""
        self._answer = answer
        self._answers = answer(False)
        examples = self._answers.examples
        self._several = len(examples) > 1 or is_split
        self._warned: tuple[str, ...] = ()
        if self._several or examples[0].cautions:
            self._warn(self._answers, stacklevel=4)

    def _warn(self, answers: Answers, stacklevel: int) -> None:
        for index, answer in enumerate(answers.examples):
            for caution in answer.cautions:
                if caution not in self._warned and len(self._warned) < MOST_WARNINGS:
                    self._warned += (caution,)
                    name = answers.name_of(index) if self._several else ""
                    warnings.warn(f"{name}: {caution}" if name else caution, stacklevel=stacklevel)

    def _shaped(self, answers: Answers, name: str) -> Any:
        return answers.array(name) if self._several else getattr(answers.examples[0], name)

    def _each(self, values: list[Any]) -> Any:
        return np.array(values) if self._several else values[0]

    @functools.cached_property
    def _with_errors(self) -> Answers:
        return self._answer(True)

    def _limit(self, name: str) -> Any:
        self._warn(self._with_errors, stacklevel=4)
        return self._shaped(self._with_errors, name)

    @property
    def value(self) -> Any:
        """NaN for a group that was refused."""
        return self._answers.array("value") if self._several else self._answers.examples[0].value

    @property
    def se(self) -> Any:
        """The spread between samples, which leaves out bias; NaN where no sound one exists."""
        return self._shaped(self._with_errors, "se")

    @property
    def ci_low(self) -> Any:
        """With `ci_high`, 95% limits for the target itself; NaN where `caution` says why."""
        return self._limit("ci_low")

    @property
    def ci_high(self) -> Any:
        return self._limit("ci_high")

    @property
    def caution(self) -> Any:
        """What to know before trusting the estimate or its limits; mostly empty."""
        return self._each(
            [" ".join(own.remarks + own.cautions) for own in self._with_errors.listed()]
        )

    @property
    def details(self) -> Any:
        """Other numbers that the estimator gives, such as the length of a tree."""
        return self._each([dict(answer.details) for answer in self._answers.listed()])

    @property
    def p_value(self) -> Any:
        """Of the test that `permutations` asks for; NaN without one."""
        details = (dict(answer.details) for answer in self._answers.listed())
        return self._each([own.get("p_value", np.nan) for own in details])

    @property
    def groups(self) -> list[str]:
        """The name of each sample under `by`, `each` or `counts`."""
        return [group for group in self._answers.array("group").tolist() if group]

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each sample, with the columns of the command's CSV."""
        import pandas as pd

        frame = pd.DataFrame(self._with_errors.listed())
        frame["value"] = self.value  # which a batch may have rounded in its own way
        frame["cautions"] = (frame["remarks"] + frame["cautions"]).map(" ".join)
        if frame["posterior_sd"].isna().all():
            del frame["posterior_sd"]
        frame = frame.rename(columns={"cautions": "caution"})
        if not np.isnan(self.p_value).all():
            frame["p_value"] = self.p_value
        return frame.drop(columns=["details", "remarks", *([] if self.groups else ["group"])])

    def __float__(self) -> float:
        if len(self._answers) != 1:
            raise TypeError("these are several estimates; use .value or .to_dataframe()")
        return self._answers.examples[0].value

    def __format__(self, specification: str) -> str:
        return format(float(self), specification) if specification else repr(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.value, dtype=dtype)

    def __repr__(self) -> str:
        parts = [f"{self.value} {self.unit}".strip(), str(self.target), str(self.kind)]
        parts += [f"by {self.estimator}"]
        if not self._several:
            parts += [self.reading]
        elif self.groups:
            parts += [f"groups: {np.array(self.groups)}"]
        if not self._several and not np.isnan(self.p_value):
            parts += [f"p = {self.p_value:.3g}"]
        if skipped := np.sum(self.rows_skipped):
            parts += [f"rows skipped: {skipped}"]
        return f"Estimate({', '.join(parts)})"


def listed(items: Any) -> list[Any]:
    return [items] if isinstance(items, str) or not hasattr(items, "__iter__") else list(items)


def _estimator_text(estimator: str | Mapping[str, Any] | None, parameters: dict[str, Any]) -> str:
    if "base" in parameters:
        raise _core.InputError("there is no 'base'; give units='bits' for base 2, or 'nats' for e")
    if not isinstance(estimator, str | Mapping | None):
        raise TypeError("name a built-in estimator, such as 'knn'; a function goes to entrosim.run")
    if estimator is None:
        return ""
    return as_yaml(
        ({"type": estimator} if isinstance(estimator, str) else dict(estimator)) | parameters
    )


@functools.lru_cache(maxsize=64, typed=True)
def _remembered_text(estimator: Any, /, **parameters: Any) -> str:
    return _estimator_text(estimator, parameters)


def estimator_text(
    estimator: Any, parameters: dict[str, Any], example: str = "estimate(x, 'knn', k=3)"
) -> str:
    if estimator is None and parameters and "base" not in parameters:
        raise _core.InputError(
            f"{next(iter(parameters))!r} is no option of {example.partition('(')[0]}; if it is an "
            f"estimator's parameter, name that estimator, as in {example}"
        )
    if type(estimator) in _SCALARS and (
        not parameters or _SCALARS.issuperset(map(type, parameters.values()))
    ):
        return _remembered_text(estimator, **parameters)
    return _estimator_text(estimator, parameters)


def widths_of(resolution: Any) -> tuple[float, ...]:
    return () if resolution is None else tuple(map(float, listed(resolution)))


def estimate(
    data: Any,
    estimator: str | Mapping[str, Any] | None = None,
    *,
    batched: bool | None = None,
    discrete: bool = False,
    counts: bool = False,
    alphabet: float | None = None,
    columns: Any = _ALL,
    by: Any = None,
    each: bool = False,
    transpose: bool = False,
    missing: Any = None,
    resolution: float | Sequence[float] | None = None,
    seed: int = 0,
    units: Literal["nats", "bits"] = "nats",
    quiet: bool = False,
    dataset: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    **parameters: Any,
) -> Estimate:
    """Estimates an entropy as `entrosim estimate` does, with options of the same names.

    `data` is an array shaped (n,) or (n, d), a Series, a DataFrame, a dict of columns, counts (a
    Counter, a dict or a `value_counts()`), or the path of a file. Arrays shaped (batch, n, d), or
    (batch, n) with `batched=True`, give an estimate for each sample. Text, booleans and
    categoricals are labels, and so are numbers with `discrete=True`. `by` is a column's name, or a
    label for each row. Rows with a NaN are skipped. `dataset`, `delimiter`, `decimal` and `header`
    are for files. Other keywords are the estimator's parameters. Cautions come as warnings.
    """
    if type(data) is not np.ndarray and isinstance(data, list | tuple | Iterator | Set):
        data = data if isinstance(data, list) else list(data)
        data = data if is_list_of_words(data) else as_array(data)
    chosen = [] if columns is _ALL else listed(columns)
    takes_all = not (chosen or transpose or batched) and by is None and missing is None
    source: Source | None = plain_source(data, discrete, counts or each) if takes_all else None
    if source is None:
        counts = counts or is_counts(data)
        tokens = None if missing is None else listed(missing)
        choice = Choice(chosen, by, tokens, transpose, discrete, counts, each)
        if isinstance(data, str | os.PathLike):
            source = read_table(data, choice, Progress(quiet), dataset, delimiter, decimal, header)
        elif batched or (batched is None and getattr(data, "ndim", 1) == 3):
            source = batch_of(as_array(data), choice)
        else:
            source = table_of(data, choice)
    settings = (
        estimator_text(estimator, parameters),
        discrete,
        counts,
        each,
        float(alphabet) if alphabet else 0.0,
        widths_of(resolution),
        int(seed),
        units,
        0,
    )
    is_split = type(source) is not np.ndarray and _is_split(source)
    return Estimate(functools.partial(answers_for, source, settings, quiet), is_split)
