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

    Its stored work is resumed only if it has a `version`, and that, its source and its results on a
    few of the study's samples are unchanged. It is scored against the Rényi entropy of `order`, and 1 is Shannon's.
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


def _text_of(value: Any, depth: int = 0) -> str:
    """Plain values and containers of them, unambiguously; anything else is left blank."""
    inner = functools.partial(_text_of, depth=depth + 1)
    if depth > 8:
        return ""
    if isinstance(value, tuple | list):
        return repr([inner(item) for item in value])
    if isinstance(value, dict | set | frozenset):
        return repr(sorted(map(inner, value.copy().items() if isinstance(value, dict) else value)))
    if value is None or isinstance(value, str | bytes | int | float | complex | np.generic):
        return repr(value)
    return _source(value) if isinstance(value, np.ndarray) and value.dtype != object else ""


def _held_values(item: Any, path: str = "", depth: int = 0) -> dict[str, str]:
    """What a callable's attributes, closure and globals hold, by path."""
    if depth > 3 or inspect.ismodule(item) or inspect.isclass(item):
        return {}
    if isinstance(item, functools.partial):
        members = {"function": item.func, "arguments": item.args, **item.keywords}
    elif inspect.ismethod(item):
        members = {"function": item.__func__, "self": item.__self__}
    elif inspect.isfunction(item):
        scopes = inspect.getclosurevars(item)
        members = {**scopes.globals, **scopes.nonlocals, "defaults": item.__defaults__}
    else:
        names = [*getattr(item, "__dict__", ()), *getattr(type(item), "__slots__", ())]
        members = {name: getattr(item, name, None) for name in names}
    held = {path: _text_of(item)}
    for name, member in members.items():
        held |= _held_values(member, f"{path}.{name}", depth + 1)
    return held


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Supplied:
    """An estimator as the C++ library calls it, from any thread."""

    def __init__(self, name: str, given: Estimator | BatchFunction) -> None:
        if not isinstance(given, Estimator):
            given = Estimator(given, getattr(given, "version", None))
        if not callable(given.function):
            raise TypeError(
                f"the estimator '{name}' is not a function; list built-in ones in the config"
            )
        self.name, self.order, self._function = name, given.order, given.function
        self.version = "" if given.version is None else str(given.version)
        self.source = _digest(_source(given.function))
        #: The first exception that the function raised.
        self.failure: BaseException | None = None
        self._held_at_first = _held_values(given.function)

    def estimate(self, coordinates: bytes, n: int, dimension: int) -> bytes | None:
        """None if the function raises."""
        try:
            samples = np.frombuffer(coordinates).reshape(-1, n, dimension)
            found = np.ma.asarray(self._function(samples.copy()), dtype=np.float64).filled(np.nan)
            if found.size != len(samples) or found.shape[:1] != (len(samples),):
                raise ValueError(
                    f"the estimator '{self.name}' got samples shaped {samples.shape} and returned "
                    f"the shape {found.shape}; return one estimate for each sample, shaped "
                    f"({len(samples)},)"
                )
            return bytes(found.tobytes())
        except BaseException as error:
            self.failure = self.failure or error
            return None

    def settings(self) -> bytes:
        """A digest of the values that it holds, less those that its calls have changed."""
        held = _held_values(self._function).items() & self._held_at_first.items()
        return _digest(repr(sorted(held))).encode()
