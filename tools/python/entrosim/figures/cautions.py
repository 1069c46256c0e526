"""What a reader must know before trusting a value: failed samples, and goals that were missed."""

import re
from collections.abc import Iterable

import numpy as np

from .data import Case, Floats, View
from .lettering import plain
from .names import MOST_LISTED, Names, listing

FAILURES = ("failures", "alternative_failures")
# From the notes of the file.
UNREACHED = r"n_needed is empty, as ([^;\n]*)"


def _shares(view: View, failures: str, along: str) -> Floats:
    """The greatest over n, for a quantity that is made from all n."""
    if "n" in view.axes_of(failures) and "n" not in (*view.fixed, along):
        return np.array(np.fmax.reduce([_shares(at, failures, along) for _, at in view.each("n")]))
    counts = view.values(failures, along)
    done = view.values("realizations_done", along)
    return np.where(counts > 0, np.minimum(counts / done, 1), 0)


def failed_shares(view: View, quantity: str, along: str) -> Floats:
    """Of the samples behind a simulated quantity. NaN if some failed, of an unknown number."""
    shares = [np.zeros(len(view.labels(along)))]
    if view.has(f"{quantity}_se") or (quantity == "estimates" and view.has(quantity)):
        axes = {"n", *view.axes_of(quantity)}
        counts = [name for name in FAILURES if view.has(name) and axes >= set(view.axes_of(name))]
        shares += [_shares(view, name, along) for name in counts]
    return np.array(np.max(shares, axis=0))


def percentages(shares: Floats) -> str:
    """Such as "0.2% to 87%". Only all the samples are 100%."""
    if np.isnan(shares).any():
        return "some"
    ends = (
        "over 99%" if 0.99 < share < 1 else f"{float(f'{100 * share:.2g}'):g}%"
        for share in (shares.min(), shares.max())
    )
    return " to ".join(dict.fromkeys(ends))


def unreached_goals(cases: Iterable[Case]) -> str:
    """Why `n_needed` is empty, such as "rmse is not shown to reach 0.1 by n = 500"."""
    found = (own for case in cases for own in re.findall(UNREACHED, case.notes))
    return ", or ".join(map(plain, list(dict.fromkeys(found))[:MOST_LISTED]))


def imprecise_cells(cases: list[Case], names: Names) -> str:
    """Those that stopped short of the config's `precision`, such as "n = 10; n = 20"."""
    cells, count = [], 0
    for case in cases:
        axes, missed = case.arrays.get("precision_missed", ((), np.zeros(())))
        count += len(places := np.argwhere(missed == 1))
        for place in places[:MOST_LISTED]:
            labels = {axis: case.axes[axis][i] for axis, i in zip(axes, place, strict=True)}
            cells.append(names.setting({"case": case.name} | labels))
    return listing(cells, count)
