"""Laws written in Python."""

import inspect
import json
import numbers
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._core import InputError
from .normalisation import MOST_ERRORS, stated_factor
from .own_estimators import Callee, source_digest
from .scipy_laws import Floats, ScipyLaw, are_whole, is_scipy_law, scipy_parameters

Shape = tuple[int, int, int]

#: A log density is checked on so many draws, which place an entropy to about 0.005.
CHECKED_POINTS = 2**15

_STATED = ("mutual_information", "divergence")
_ROUNDING = 1e-12  # by which a formula for one of those may fall below 0


@dataclass(frozen=True)
class Law:
    """A law of your own, which `run(config, distributions={NAME: law})` lets a config name.

    `sample(rng, shape)` returns independent points shaped (batch, n, d), and takes all its
    randomness from the NumPy Generator `rng`. `entropy` is Shannon's, in nats. `log_density` maps
    points shaped (m, d) to the m logarithms of their normalised density, or of their probability;
    any entropy that is not given is simulated from it. The law is `discrete` if it draws whole
    numbers, unless that says otherwise; with one entry for each axis, it says which hold labels.

    `mutual_information` is that between the axes which the study names. `divergence` is Kullback
    and Leibler's from the study's `reference`; any divergence that is not given is simulated from
    the log densities of both laws. Both are in nats.

    Its stored work is resumed only if it has a `version`, and that, its source and a fixed sample
    of it are unchanged.
    """

    sample: Callable[[np.random.Generator, Shape], ArrayLike]
    _: KW_ONLY
    entropy: float | None = None
    mutual_information: float | None = None
    divergence: float | None = None
    log_density: Callable[[Floats], ArrayLike] | None = None
    dimension: int = 1
    discrete: bool | Sequence[bool] | None = None
    version: str | int | None = None

    def __post_init__(self) -> None:
        if not callable(self.sample) or not (
            self.log_density is None or callable(self.log_density)
        ):
            raise TypeError("sample is a function of (rng, shape), and log_density one of points")
        for field, least in [("entropy", -np.inf), *((name, 0) for name in _STATED)]:
            value = getattr(self, field)
            if value is None:
                continue
            if not (isinstance(value, numbers.Real | np.ndarray) and np.isfinite(float(value))):
                raise InputError(f"{field} cannot be {value!r}; give a finite number of nats")
            if float(value) < least - _ROUNDING:
                raise InputError(f"{field} cannot be {value!r}, as it is never negative; mend it")
        if not isinstance(self.dimension, numbers.Integral) or not 1 <= self.dimension <= 1000:
            raise InputError(
                f"dimension cannot be {self.dimension!r}; give a whole number from 1 to 1000"
            )
        by_axis = np.asarray(self.discrete)
        if by_axis.ndim > 0 and (by_axis.shape != (self.dimension,) or by_axis.dtype != bool):
            raise InputError(
                f"discrete cannot be {self.discrete!r}; give True or False, or a list of "
                f"{self.dimension} of them, one for each axis"
            )


class _CheckedLaw:
    """A Law, or one of SciPy's, whose every answer is checked."""

    def __init__(self, name: str, given: Any, warn: Callable[[str], None]) -> None:
        self._name, self._warn = name, warn
        self._scipy = ScipyLaw(name, given) if is_scipy_law(given) else None
        if own := self._scipy:
            given = Law(
                own.sample,
                log_density=own.log_density,
                dimension=own.dimension,
                discrete=own.discrete,
                version="scipy",
            )
        if not isinstance(given, Law):
            raise TypeError(
                f"the function for the law '{name}' returned a {type(given).__name__}; return an "
                "entrosim.Law or a frozen SciPy distribution"
            )
        self._law, self._is_normalised = given, bool(self._scipy)
        self._labels = np.broadcast_to(
            are_whole(self.sample(0, 8, 32)) if given.discrete is None else given.discrete,
            given.dimension,
        ).astype(bool)
        self._discrete = bool(self._labels.all())

    def facts(self) -> dict[str, Any]:
        law = self._law
        entropy = None if law.entropy is None else f"{float(law.entropy):.9g}"
        table = self._scipy and self._scipy.table()
        facts = {
            "dimension": int(law.dimension),
            "discrete": self._discrete,
            "labels": bool(self._labels.any()) and not self._discrete and self._labels.tolist(),
            "ellipse": self.ellipse() is not None,
            "built_in": self._scipy and self._scipy.built_in(),
            "support": self._scipy and self._scipy.support(),
            "log_density": law.log_density is not None,
            "version": None if law.version is None else str(law.version),
            # Its draws alone tell one of SciPy's from another.
            "source": not self._scipy and source_digest([law.sample, law.log_density, entropy]),
            "points": table and table[0].tolist(),
            "probabilities": table and table[1].tolist(),
        }
        for field in _STATED:
            if (stated := getattr(law, field)) is not None:
                facts[field] = repr(max(0.0, float(stated)))
        return {key: value for key, value in facts.items() if value}

    def ellipse(self) -> Floats | None:
        return self._scipy.ellipse() if self._scipy else None

    def sample(self, seed: int, batch: int, n: int) -> Floats:
        shape = (batch, n, self._law.dimension)
        drawn = np.asarray(self._law.sample(np.random.default_rng(seed), shape))
        if drawn.dtype.kind not in "biuf":
            raise InputError(
                f"the law '{self._name}' drew values of the type {drawn.dtype}; return real numbers"
            )
        if drawn.shape != shape and (*drawn.shape, 1) != shape:
            raise InputError(
                f"the law '{self._name}' was asked for the shape {shape} and returned "
                f"{drawn.shape}; return points shaped (batch, n, d), and give the Law dimension=d"
            )
        return np.ascontiguousarray(drawn, dtype=np.float64)

    def log_density(self, coordinates: Any) -> Floats:
        assert self._law.log_density is not None
        points = np.frombuffer(coordinates).reshape(-1, self._law.dimension)
        with np.errstate(all="ignore"):  # it is also asked far from its own draws
            logs = np.ascontiguousarray(self._law.log_density(points), dtype=np.float64)
        if logs.size != len(points):
            raise InputError(
                f"the log density of the law '{self._name}' got points shaped {points.shape} and "
                f"returned the shape {logs.shape}; return one number for each point, shaped "
                f"({len(points)},)"
            )
        return logs.reshape(-1)

    def entropy(self) -> float:
        """NaN if it has to be simulated."""
        stated = self._scipy.entropy() if self._scipy else self._law.entropy
        stated = np.nan if stated is None else float(stated)
        if self._law.log_density is None or np.isnan(stated):
            return stated
        logs = self.log_density(self.sample(0, 1, CHECKED_POINTS).copy())
        if not np.isfinite(logs).all():  # as where a draw rounds to a pole
            return stated
        simulated, se = -logs.mean(), logs.std() / np.sqrt(len(logs))
        # An event too rare to have shown moves the mean by about its probability times 10.
        if abs(stated - simulated) <= MOST_ERRORS * se + 30 / len(logs):
            return stated
        clash = f"is {stated:.6g}, but its log density gives {simulated:.4f} ± {se:.4f}"
        if not self._scipy:
            raise InputError(
                f"the entropy of the law '{self._name}' {clash}; mend one, and give it in nats"
            )
        self._warn(f"SciPy's entropy of the law '{self._name}' {clash}, so the truth is simulated.")
        return np.nan

    def require_normalised(self) -> None:
        if self._is_normalised:
            return
        drawn = self.sample(0, 1, CHECKED_POINTS).reshape(CHECKED_POINTS, -1)
        factor = stated_factor(drawn, self.log_density, self._discrete)
        if factor.is_wrong():
            raise InputError(
                f"the density of the law '{self._name}' is about {np.exp(factor.log):.2g} times "
                "what its draws show; give log_density the natural logarithm of the normalised "
                "density of 'sample', which is -inf where it draws nothing"
            )
        if not factor.is_decisive():
            self._warn(
                f"The draws of the law '{self._name}' cannot tell whether its log_density is "
                "normalised, and a truth is simulated from it; check its constant yourself."
            )
        self._is_normalised = True

    def tails(self, values: Any) -> Floats:
        assert self._scipy
        return self._scipy.tails(np.frombuffer(values))


def _parameters_of(name: str, given: Any) -> dict[str, bool]:
    """For each, whether a config must give it."""
    if isinstance(given, Law) or is_scipy_law(given):
        return {}
    if (names := scipy_parameters(given)) is not None:
        return {key: key not in ("loc", "scale") for key in names}
    if not callable(given):
        raise TypeError(
            f"the distribution '{name}' is a {type(given).__name__}; give a frozen SciPy "
            "distribution, an entrosim.Law(sample=..., entropy=...), or a function that returns one"
        )
    parameters = inspect.signature(given).parameters
    if "rng" in parameters:
        raise TypeError(f"'{name}' is a sampler; give it as entrosim.Law(sample=..., entropy=...)")
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return {key: own.default is own.empty for key, own in parameters.items() if own.kind in named}


class SuppliedLaws(Callee):
    """A law, or a function that makes laws, as the C++ library calls it."""

    def __init__(self, name: str, given: Any, warn: Callable[[str], None]) -> None:
        self.name, self._given, self._warn = name, given, warn
        self._needs = _parameters_of(name, given)
        self.parameters = list(self._needs)
        self._made: list[_CheckedLaw] = []

    def make(self, values: bytearray) -> bytes:
        """The facts of the law with those parameters, of which NaN ones were not given."""
        settings = {
            key: int(value) if value.is_integer() else value
            for key, value in zip(self.parameters, np.frombuffer(values).tolist(), strict=True)
            if not np.isnan(value)
        }
        for key in self.parameters:
            if self._needs[key] and key not in settings:
                raise InputError(
                    f"the law '{self.name}' needs '{key}'; write "
                    f"{{type: {self.name}, {key}: NUMBER}} in the config, or sweep it"
                )
        given = self._given(**settings) if callable(self._given) else self._given
        law = _CheckedLaw(self.name, given, self._warn)
        self._made.append(law)
        return json.dumps(law.facts() | {"index": len(self._made) - 1}, ensure_ascii=False).encode()

    def sample(self, index: int, high: int, low: int, batch: int, n: int) -> Floats:
        return self._made[index].sample(high << 64 | low, batch, n)

    def ellipse(self, index: int) -> Floats | None:
        return self._made[index].ellipse()

    def tails(self, index: int, values: bytearray) -> Floats:
        return self._made[index].tails(values)

    def entropy(self, index: int) -> Floats:
        return np.array([self._made[index].entropy()])

    def log_density(self, index: int, coordinates: bytearray) -> Floats:
        self._made[index].require_normalised()
        return self._made[index].log_density(coordinates)
