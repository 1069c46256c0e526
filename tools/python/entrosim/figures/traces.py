"""A trace is the values of one colour and line style in one panel."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .cautions import failed_shares
from .companions import METHODS, read_curve
from .data import Curve, Floats, View
from .names import Names
from .parameters import ignores
from .roles import Roles


@dataclass(frozen=True)
class Trace:
    colour: Any  # its labels on the axes that have these roles, or None
    dashes: Any
    views: list[View]  # one, unless the cases run along x
    roles: Roles
    places: dict[Any, float]  # of the labels that the panel shows

    def _gather(self, parts: list[Floats]) -> Floats:
        """Joins a part for each view, and orders what the panel shows by x."""
        labels = [label for view in self.views for label in view.labels(self.roles.x)]
        x = np.array([self.places.get(label, np.nan) for label in labels])
        joined = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return joined[np.argsort(x)[: np.isfinite(x).sum()]]

    @property
    def labels(self) -> list[Any]:
        labels = (label for view in self.views for label in view.labels(self.roles.x))
        return sorted(filter(self.places.__contains__, labels), key=self.places.__getitem__)

    @property
    def x(self) -> Floats:
        return np.array([self.places[label] for label in self.labels])

    @property
    def tried(self) -> Any:
        """Where its estimator ran at some n. A family need not have each value of a parameter."""
        ran = [
            [cell.values("failures", self.roles.x) for _, cell in view.each("n")]
            for view in self.views
        ]
        return ~np.isnan(self._gather([np.fmax.reduce(own) for own in ran]))

    @property
    def is_level(self) -> bool:
        """Whether its estimator lacks the parameter that runs along x."""
        return all(ignores(view, self.roles.x) for view in self.views)

    def name(self, names: Names, at: Any = None) -> str:
        """Or that of its point at a label of the x axis."""
        roles = self.roles
        return names.setting(
            {roles.colour or "": self.colour, roles.dashes or "": self.dashes, roles.x: at}
        )

    def failed(self, quantity: str) -> Floats:
        return self._gather([failed_shares(view, quantity, self.roles.x) for view in self.views])

    def curve(self, array: str, decades: bool = False) -> Curve:
        curves = [read_curve(view, self.roles.x, array, decades) for view in self.views]
        fields = zip(*((own.value, own.low, own.high) for own in curves), strict=True)
        return Curve(*(self._gather(list(parts)) for parts in fields))

    def methods(self, quantity: str, decades: bool = False) -> list[Curve]:
        """Its simulated, exact and importance-sampled values."""
        return [self.curve(quantity + method, decades) for method in METHODS]

    def samples(self, array: str) -> list[Floats]:
        """The realizations at each x, of which cases may have different numbers."""
        rows = {
            self.places[label]: row
            for view in self.views
            for label, row in zip(
                view.labels(self.roles.x),
                view.values(array, self.roles.x, "realization"),
                strict=True,
            )
            if label in self.places
        }
        return [rows[place] for place in sorted(rows)]
