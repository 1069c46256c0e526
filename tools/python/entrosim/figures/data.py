"""A result file, as the drawing code sees it."""

from collections.abc import KeysView, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

KEPT_ATTRIBUTES = (
    *("long_name", "units", "flag_values", "flag_meanings"),
    *("bound_name", "bound_on", "bound_side"),
)


@dataclass(frozen=True)
class Curve:
    """Values along one axis, with 95% limits that are NaN for exact numbers."""

    value: Floats
    low: Floats
    high: Floats

    def __bool__(self) -> bool:
        return not np.isnan(self.value).all()

    def __getitem__(self, chosen: Any) -> "Curve":
        return Curve(self.value[chosen], self.low[chosen], self.high[chosen])

    def log10(self) -> "Curve":
        """Minus infinity where a number is not positive."""
        return Curve(*np.log10(np.maximum([self.value, self.low, self.high], 0)))


@dataclass(frozen=True)
class Case:
    name: str
    axes: dict[str, Sequence[Any]]
    swept: list[str]
    arrays: dict[str, tuple[tuple[str, ...], Floats]]
    attributes: dict[str, dict[str, Any]]  # of each array
    quantities: list[str]
    claims: list[str]
    notes: str
    figure_data: dict[str, dict[str, Floats]]
    latex: dict[str, dict[Any, str]]  # by axis, `case` among them, and label
    parameters: list[str]  # of each estimator, such as "m=3; order=2"; a swept one is "m="


@dataclass(frozen=True)
class View:
    """A case with an index fixed on some axes. It has the further axis `case`, of one label."""

    case: Case
    fixed: dict[str, int]

    def at(self, **indices: int) -> "View":
        return replace(self, fixed=self.fixed | indices)

    def has(self, name: str) -> bool:
        return name in self.case.arrays

    def axes_of(self, name: str) -> tuple[str, ...]:
        return self.case.arrays[name][0]

    def labels(self, axis: str) -> Sequence[Any]:
        return [self.case.name] if axis == "case" else self.case.axes.get(axis, [])

    def fixed_labels(self) -> dict[str, Any]:
        return {axis: self.labels(axis)[index] for axis, index in self.fixed.items()}

    def each(self, axis: str) -> list[tuple[Any, "View"]]:
        """Every label of the axis, with the view that is fixed there."""
        return [(label, self.at(**{axis: i})) for i, label in enumerate(self.labels(axis))]

    def numbers(self, axis: str) -> Floats:
        return np.array(self.labels(axis), dtype=np.float64)

    def figure_data(self, name: str) -> dict[str, Floats]:
        point = 0
        for axis in self.case.swept:
            point = point * len(self.labels(axis)) + self.fixed[axis]
        return self.case.figure_data.get(f"{name}_{point}", {})

    def values(self, dataset: str, *along: str) -> Floats:
        """NaN if there is no such array. It is repeated along an axis that it does not have."""
        axes, array = self.case.arrays.get(dataset, ((), np.array(np.nan)))
        chosen = array[tuple(slice(None) if axis in along else self.fixed[axis] for axis in axes)]
        shape = [len(self.labels(axis)) for axis in along]
        own = [size if axis in axes else 1 for axis, size in zip(along, shape, strict=True)]
        return np.broadcast_to(chosen.reshape(own), shape)

    def curve(self, name: str, along: str) -> Curve:
        return Curve(*(self.values(name + end, along) for end in ("", "_ci_low", "_ci_high")))

    def number(self, name: str) -> float:
        return float(self.values(name))


class Study:
    """Reads a case when it is first asked for, since a file may have thousands."""

    def __init__(self, source: Path | IO[bytes]) -> None:
        self._file = file = h5py.File(source, "r")
        self._cases: dict[str, Case] = {}
        self.experiment: str = file.attrs["experiment"]
        self.units: str = file.attrs["units"]
        #: The quantities that the text summary prints.
        self.summary: list[str] = [
            name
            for table in file["entrosim"].attrs["summary"]
            for name in table.partition(":")[2].split()
        ]
        #: Of the cases, in order.
        self.names: KeysView[str] = dict.fromkeys(_labels(file["entrosim/cases"])).keys()

    def case(self, name: str) -> Case:
        if name not in self._cases:
            self._cases[name] = _read_case(name, self._file[name])
        return self._cases[name]

    @property
    def cases(self) -> list[Case]:
        return [self.case(name) for name in self.names]


def _labels(dataset: h5py.Dataset) -> Sequence[Any]:
    if h5py.check_string_dtype(dataset.dtype):
        return list(dataset.asstr()[()].tolist())
    numbers = dataset[()]
    # The millions of realizations of kept estimates would make a huge list.
    if numbers.dtype.kind == "i" and np.array_equal(numbers, np.arange(len(numbers))):
        return range(len(numbers))
    return list(numbers.tolist())


def _read_case(name: str, group: h5py.Group) -> Case:
    names = list(group.attrs["axes"])
    quantities, claims = (list(group.attrs.get(kind, [])) for kind in ("quantities", "claims"))
    # The dataset that describes each quantity or claim, and those that go with it.
    endings = ("", "_se", "_ci_low", "_ci_high")
    families = {name: [name + ending for ending in endings] for name in quantities}
    families |= {f"margin_{claim}": [f"verdict_{claim}", f"margin_{claim}"] for claim in claims}
    arrays, attributes = {}, {}
    for head, datasets in families.items():
        axes = tuple(names[number] for number in group[head].attrs.get("axis_numbers", []))
        for dataset in filter(group.__contains__, datasets):
            own = group[dataset].attrs
            arrays[dataset] = (axes, np.array(group[dataset]))
            attributes[dataset] = {key: own[key] for key in KEPT_ATTRIBUTES if key in own}
    figure_data = {
        title: {column: np.array(values) for column, values in table.items()}
        for title, table in group.get("figure", {}).items()
    }
    labels = {axis: _labels(group[axis]) for axis in names}
    swept, notes = names[: group.attrs["swept_axes"]], group.attrs.get("notes", "")
    latex = {
        axis: dict(zip(labels[axis], group[axis].attrs["latex"], strict=True))
        for axis in names
        if "latex" in group[axis].attrs
    }
    latex["case"] = {name: group.attrs.get("latex", "")}
    listed = list(group["estimator"].attrs.get("parameters", [])) if "estimator" in names else []
    described = quantities, claims, notes, figure_data, latex, listed
    return Case(name, labels, swept, arrays, attributes, *described)
