"""The peers, each in its best honest form. Prints the seconds of one: NAME ARGUMENT...

A peer's time leaves out Python's start, imports and compilation; entrosim's is the whole process.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

Floats = NDArray[np.float64]
Work = Callable[[], object]

RNG = np.random.default_rng(1)
ETAS = np.arange(1, 20) / 20


def paper_cells() -> list[tuple[int, Floats, Floats]]:
    """Each cell's n, probabilities and widths."""
    cases = [
        (
            stats.truncnorm(-2, 2, 0.5, 0.25),
            np.array([0, 1, 2, 4, 5]) / 5,
            [50, 100, 200, 400, 800],
        ),
        (stats.truncexpon(3, scale=1 / 3), np.array([0, 2, 3, 4, 6, 7]) / 7, [200, 400, 800, 1600]),
    ]
    return [
        (n, np.diff(law.cdf(edges)), np.diff(edges)) for law, edges, sizes in cases for n in sizes
    ]


def numpy_multinomial(realizations: int) -> Work:
    """The draws and nothing else."""
    cells = paper_cells()
    batches = range(realizations // 10_000)
    return lambda: [RNG.multinomial(n, p, size=10_000)[0, 0] for n, p, _ in cells for _ in batches]


def numpy_histogram(realizations: int) -> Work:
    """P, bias, variance and the restricted moments, by table look-ups in batches that fit the cache."""
    cells = paper_cells()

    def cell(n: int, p: Floats, widths: Floats) -> Floats:
        share = np.arange(n + 1) / n
        terms = special.entr(share) + np.outer(np.log(widths), share)
        levels = np.searchsorted(ETAS, np.abs(share / p[:, None] - 1) - 1e-12).astype(np.int8)
        sums = np.zeros((3, len(ETAS) + 1))
        for _ in range(realizations // 10_000):
            counts = RNG.multinomial(n, p, size=10_000).T
            entropy = sum(row[k] for row, k in zip(terms, counts, strict=True))
            level = np.maximum.reduce([row[k] for row, k in zip(levels, counts, strict=True)])
            for power, weights in enumerate((None, entropy, entropy * entropy)):
                sums[power] += np.bincount(level, weights, len(ETAS) + 1)
        return sums.cumsum(axis=1)

    return lambda: [cell(*settings) for settings in cells]


if __name__ == "__main__":
    work = globals()[sys.argv[1]](*map(int, sys.argv[2:]))
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
