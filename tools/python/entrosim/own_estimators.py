"""Estimators written in Python."""

from __future__ import annotations

import functools
import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
BatchFunction = Callable[[Floats], ArrayLike]


@dataclass(frozen=True)
class Estimator:
    """A function from samples shaped (batch, n, d) to one estimate each, in nats; NaN is a failure.

    Its stored work is resumed only if it has a `version`, and both that and its source are
    unchanged. It is scored against the Rényi entropy of `order`, and 1 is Shannon's.
    """

    function: BatchFunction
    version: str | int | None = None
    order: float = 1


def _source(item: Any, depth: int = 0) -> str:
    """A function's code with the plain values that it has captured, the same in every process."""
    if depth > 8:
        return ""
    inner = functools.partial(_source, depth=depth + 1)
    if item is None or isinstance(item, str | bytes | int | float | complex | np.generic):
        return repr(item)
    if isinstance(item, np.ndarray):
        return hashlib.sha256(item.tobytes()).hexdigest()
    if isinstance(item, tuple | list):
        return "".join(map(inner, item))
    if isinstance(item, dict | frozenset):
        return "".join(sorted(map(inner, item.items() if isinstance(item, dict) else item)))
    if isinstance(item, CodeType):  # for a function that has no file
        return inner([item.co_code, item.co_names, item.co_consts])
    if isinstance(item, functools.partial):
        return inner([item.func, item.args, item.keywords])
    if inspect.ismethod(item) or not inspect.isfunction(item):
        code = (
            getattr(item, "__func__", None)
            or getattr(item, "__wrapped__", None)
            or type(item).__call__
        )
        return (
            inner(code)
            if inspect.isfunction(code)
            else str(getattr(item, "__name__", type(item).__name__))
        )
    try:
        text = inspect.getsource(item)
    except OSError:
        text = inner(item.__code__)
    # Captured lists and dicts are more often records of calls than settings.
    captured = [
        value
        for value in inspect.getclosurevars(item).nonlocals.values()
        if not isinstance(value, list | dict)
    ]
    return text + inner([item.__defaults__, item.__kwdefaults__, captured])


def supplied(
    name: str, given: Estimator | BatchFunction
) -> tuple[str, str, str, float, Callable[[Floats], Floats]]:
    """As the C++ library takes it."""
    estimator = (
        given if isinstance(given, Estimator) else Estimator(given, getattr(given, "version", None))
    )
    if not callable(estimator.function):
        raise TypeError(
            f"the estimator '{name}' is not a function; list built-in ones in the config"
        )

    def call(samples: Floats) -> Floats:
        found = np.asarray(estimator.function(samples.copy()), dtype=np.float64)
        if found.size != len(samples) or found.shape[:1] != (len(samples),):
            raise ValueError(
                f"the estimator '{name}' got samples shaped {samples.shape} and returned the shape "
                f"{found.shape}; return one estimate for each sample, shaped ({len(samples)},)"
            )
        return np.ascontiguousarray(found)

    digest = hashlib.sha256(_source(estimator.function).encode()).hexdigest()[:16]
    return (
        name,
        "" if estimator.version is None else str(estimator.version),
        digest,
        estimator.order,
        call,
    )
