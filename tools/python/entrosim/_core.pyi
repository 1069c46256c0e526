from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .own_estimators import Supplied

_Floats = NDArray[np.float64]

version: str

class InputError(ValueError): ...
class RunError(RuntimeError): ...

class Loaded:
    config: str
    unfinished: str
    caution: str
    file: str
    def summary(self) -> str: ...
    def image(self) -> bytes: ...

def run(
    config: str,
    is_path: bool,
    overrides: list[str],
    output: str | None,
    shard: str,
    threads: int,
    overwrite: bool,
    checkpoint_every: float,
    estimators: list[Supplied],
    progress: Callable[[str], None],
    warn: Callable[[str], None],
    /,
) -> Loaded: ...
def load(path: str, /) -> Loaded: ...
def estimate(
    points: _Floats,
    estimator: str,
    discrete: bool,
    resolution: list[float],
    seed: int,
    units: str,
    with_error: bool,
    /,
) -> tuple[float, float, str, str, list[tuple[str, float]], str]: ...
def main(arguments: list[str], /) -> int: ...
