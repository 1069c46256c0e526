"""What a figure calls axes, labels and quantities."""

import re
import sys
from collections.abc import Mapping
from typing import Any

from .data import Case, View
from .lettering import from_latex, plain

# The words for an axis, and its symbol.
AXES = {
    "n": ("sample size", "$n$"),
    "d": ("dimension", "$d$"),
    "dimension": ("dimension", "$d$"),
    "eta": ("", r"$\eta$"),
    "epsilon": ("", r"$\epsilon$"),
    "gamma": ("", r"$\gamma$"),
    "k": ("", "$k$"),
    "m": ("", "$m$"),
    "v": ("noise variance", "$v$"),
    "x": ("symbol", "$x$"),
}

# A text label of these axes speaks for itself.
NAMING_AXES = ("case", "estimator", "alternative", "distribution")

QUANTITIES = {
    "rmse": "RMSE",
    "mse": "MSE",
    "mae": "mean absolute error",
    "posterior_sd": "mean posterior SD",
    "sd": "standard deviation",
    "estimates": "estimate − truth",
    "quantile": "quantile of the estimate",
    "coverage": "coverage of the 95% limits",
    "interval_width": "width of the 95% limits",
    "n_needed": "sample size needed",
    "p_error": r"$P[\,|\mathrm{error}| > \epsilon]$",
    "p_omega_c": r"$P[\Omega_\eta^c]$",
    "normalized_length": r"$L/n^\alpha$",
    "rmse_rate": "fitted slope of RMSE",
    "theta_rmse": r"RMSE of $\hat\theta$",
    "mean_statistic": "mean of the statistic",
    "s2": r"$S_2(X + \sqrt{v}\,N)$",
    "measure_v": "$V$",
}

# A swept component as the config has it.
COMPONENT = r"\{type: (\w+), ([^{}]*)\}"
MOST_LISTED = 6
LEAST_DIGITS = 5


def listing(names: list[str], count: int | None = None) -> str:
    """The first few of `count` names."""
    more = (count or len(names)) - len(names[:MOST_LISTED])
    return "; ".join(names[:MOST_LISTED]) + (f"; and {more:,} more" if more else "")


def quantity_name(view: View, quantity: str) -> str:
    units = view.case.attributes.get(quantity, {}).get("units", "").replace("^2", "²")
    name = QUANTITIES.get(quantity) or plain(quantity.replace("_", " "))
    return f"{name} ({plain(units)})" if units else name


class Names:
    """For the axes and labels of some cases."""

    def __init__(self, cases: list[Case]) -> None:
        self._cases = cases
        self._digits: dict[str, int] = {}
        self._axes = {axis for case in cases for axis in case.axes}
        typed = {
            (axis, label): latex
            for case in cases
            for axis, labels in case.latex.items()
            for label, latex in labels.items()
            if latex
        }
        self._typeset = {place: from_latex(latex) for place, latex in typed.items()}
        for (axis, label), latex in typed.items():
            if not self._typeset[axis, label]:
                print(
                    f"matplotlib cannot draw {latex}, so '{label}' stands for it.", file=sys.stderr
                )

    def _words_and_symbol(self, axis: str) -> tuple[str, str]:
        """A swept key goes by its last word, unless another axis has that too."""
        last = axis.rpartition(".")[2]
        if last.isdigit() or sum(other.rpartition(".")[2] == last for other in self._axes) > 1:
            return AXES.get(axis, ("", plain(axis)))
        return AXES.get(last, ("", plain(last.replace("_", " "))))

    def _number(self, axis: str, label: float) -> str:
        """With the fewest digits that tell the axis's labels apart."""
        if isinstance(label, int):
            return str(label)
        if axis not in self._digits:
            labels = {own for case in self._cases for own in case.axes.get(axis, [])}
            numbers = [own for own in labels if not isinstance(own, str)]
            for digits in range(LEAST_DIGITS, 18):
                if len({f"{own:.{digits}g}" for own in numbers}) == len(numbers):
                    break
            self._digits[axis] = digits
        return f"{label:.{self._digits[axis]}g}"

    def axis(self, axis: str) -> str:
        return " ".join(self._words_and_symbol(axis)).strip()

    def label(self, axis: str, label: Any) -> str:
        if not isinstance(label, str):
            return self._number(axis, label).replace("-", "−")
        if axis not in ("case", "estimator") and (law := re.fullmatch(COMPONENT, label)):
            return plain(f"{law[1]}({law[2].replace(': ', '=')})")
        return self._typeset.get((axis, label)) or plain(label)

    def entry(self, axis: str, label: Any) -> str:
        """Such as "n = 100", or the name of an estimator."""
        if isinstance(label, str) and axis in NAMING_AXES:
            return self.label(axis, label)
        return f"{self._words_and_symbol(axis)[1]} = {self.label(axis, label)}"

    def setting(self, labels: Mapping[str, Any]) -> str:
        entries = [
            self.entry(axis, label)
            for axis, label in labels.items()
            if label is not None and (axis, label) != ("case", "default")
        ]
        return ", ".join(entries)
