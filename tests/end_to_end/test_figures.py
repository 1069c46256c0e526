"""Figures show the stored numbers, fit their page, and say what they leave out."""

import math
import re
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from drawing import RESULT, column, draw, has_line, run
from figure_checks import faults, words
from harness import entrosim, refusal

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
ACCURACY = {
    "experiment": "accuracy",
    "distribution": "normal",
    "n": [20, 40, 80],
    "estimators": ["knn", "vasicek"],
    "realizations": 200,
}
BY_DIMENSION = ACCURACY | {"estimators": "knn", "sweep": {"distribution.dimension": [1, 2, 3, 4]}}


def test_the_axis_that_varies_is_x_and_the_values_are_the_stored_ones():
    run(BY_DIMENSION | {"n": 50})
    bias, rmse = draw().axes
    assert rmse.get_xlabel() == "dimension $d$"
    assert rmse.get_title("left") == "(b) $n$ = 50"
    assert has_line(bias, column("bias"))
    assert has_line(rmse, column("rmse"))
    limits = np.column_stack([column("rmse", "ci_low"), column("rmse", "ci_high")])
    assert has_line(rmse, limits.ravel())


def test_cases_that_sweep_different_keys_each_get_their_own_x():
    cases = {key: {"sweep": {f"distribution.{key}": [1, 2, 3]}} for key in ("mean", "sd")}
    run(ACCURACY | {"n": 30, "cases": cases})
    assert [axes.get_xlabel() for axes in draw(quantity="bias").axes] == ["mean", "sd"]


def test_cases_and_names_serve_as_x():
    laws = {"b": {"distribution": "uniform"}, "a": {}, "c": {"estimators": "knn"}}
    run(ACCURACY | {"n": 30, "cases": laws})
    (axes,) = draw(quantity="bias").axes
    assert [label.get_text() for label in axes.get_xticklabels()] == list(laws)
    assert has_line(axes, column("bias", estimator="vasicek"))
    (axes,) = draw(quantity="bias", x="estimator").axes
    assert has_line(axes, column("bias", case="a"))


@pytest.mark.parametrize(
    ("width", "points"),
    [("84mm", 238.11), ("8.4cm", 238.11), ("3.3in", 237.6), ("240pt", 239.103), ("240bp", 240)],
)
def test_a_pdf_has_the_exact_width_and_no_type_3_font(width, points):
    run(BY_DIMENSION)
    options = ["--x", "distribution.dimension", "--quantity", "rmse", "--where", "n=80"]
    entrosim("plot", RESULT, *options, "--width", width)
    pdf = Path("study.pdf").read_bytes()
    assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1]) == pytest.approx(points, abs=1e-3)
    assert b"/Type3" not in pdf
    assert b"/FontFile2" in pdf


def test_the_users_settings_neither_change_nor_spoil_the_file():
    run(ACCURACY)
    with mpl.rc_context({"pdf.fonttype": 3, "savefig.bbox": "tight", "font.size": 30}):
        before = dict(mpl.rcParams.copy())
        figure = draw(width="3in")
        figure.savefig("a.pdf")
        assert dict(mpl.rcParams.copy()) == before
        assert faults(figure) == []
    assert b"/MediaBox [ 0 0 216 " in Path("a.pdf").read_bytes()
    assert b"/Type3" not in Path("a.pdf").read_bytes()


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--x", "distribution.dimensions"], "did you mean 'distribution.dimension'"),
        (["--quantity", "rsme"], "did you mean 'rmse'"),
        (["--quantity", "rmse_rate", "--x", "n"], "case, distribution.dimension, estimator"),
        (["--width", "84"], "84mm"),
        (["--width", "2mm"], "from 40mm"),
    ],
)
def test_a_bad_option_is_refused_with_advice(options, advice):
    run(BY_DIMENSION)
    assert advice in refusal("plot", RESULT, *options)
    assert not Path("study.pdf").exists()


def test_boxes_are_the_quartiles_about_the_truth():
    run(ACCURACY | {"estimators": "knn", "keep": "estimates"})
    estimates = np.reshape(column("estimates"), (3, -1))
    quartiles = np.quantile(estimates, [0.25, 0.75], axis=1).T - np.log(2 * np.pi * np.e) / 2
    boxes = [(box.get_y(), box.get_y() + box.get_height()) for box in draw().axes[2].patches]
    assert np.allclose(boxes, quartiles)


def test_what_a_config_asks_for_is_drawn():
    asked = {"quantiles": [0.1, 0.5, 0.9], "n_for": {"rmse": 0.2}, "coverage": True}
    run(ACCURACY | asked | {"bounds": [{"name": "mine", "quantity": "variance", "at_most": "9/n"}]})
    figure = draw()
    panels = {axes.get_ylabel().replace("\n", " "): axes for axes in figure.axes}
    assert has_line(panels["variance (nats²)"], [9 / 20, 9 / 40, 9 / 80])
    assert has_line(panels["coverage of the 95% limits"], [0.95, 0.95])
    assert has_line(panels["sample size needed"], column("n_needed"))
    median = column("quantile", estimator="knn", probability="0.5")
    assert has_line(panels["quantile of the estimate (nats)"], median)
    assert "upper bound: mine" in words(figure)
    assert faults(figure) == []


def test_the_fitted_line_is_that_of_least_squares():
    run(ACCURACY)
    logs = np.log(ACCURACY["n"])
    fit = np.polyfit(logs, np.log(column("rmse", estimator="knn")), 1)
    assert has_line(draw().axes[1], np.exp(np.polyval(fit, logs)))


def test_power_is_drawn_against_the_alternatives():
    test = {"hypothesis": "normal", "alternatives": {"flat": "uniform", "skew": "exponential"}}
    test |= {"statistic": "exp(estimate)/sd", "reject": "below", "level": [0.01, 0.05]}
    run({"experiment": "power", "estimators": "vasicek", "n": 20, "realizations": 2000} | test)
    figure = draw(width="84mm")
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == ["flat", "skew"]
    assert has_line(figure.axes[0], column("power", level="0.05"))
    assert faults(figure) == []


@pytest.mark.parametrize("width", [None, "84mm"])
@pytest.mark.parametrize(
    ("changes", "x"),
    [
        ({"estimators": [{"type": "knn", "k": list(range(1, 61))}], "n": [70, 140]}, "n"),
        ({"estimators": [{"type": "knn", "k": list(range(1, 61))}], "n": 70}, "estimator"),
        ({"n": {"from": 10, "to": 1000, "step": 10}}, "n"),
        ({"n": {"from": 10, "to": 1000, "step": 10}}, "estimator"),
    ],
)
def test_a_crowded_figure_shows_every_value(changes, x, width, capsys):
    run(ACCURACY | changes)
    figure = draw(x=x, quantity="bias", width=width)
    drawn = {y for axes in figure.axes for line in axes.lines for y in line.get_ydata()}
    assert drawn >= set(column("bias"))
    assert "eft out" not in capsys.readouterr().err
    assert faults(figure) == []


@pytest.mark.parametrize("x", ["n", "case", "estimator"])
def test_names_stay_text(x):
    names = ["$x_1$ & 9%", "_a", "a\\b\\", "Энтропия", "熵", "a long name " * 9, "x" * 150]
    estimators = [{"type": "knn", "k": k + 1, "name": name} for k, name in enumerate(names)]
    run(ACCURACY | {"n": [20, 40], "estimators": estimators, "cases": {own: {} for own in names}})
    figure = draw(x=x, quantity="rmse", width="84mm")
    assert all(name.replace("$", r"\$") in words(figure) for name in names[:4])
    assert faults(figure) == []
    figure.savefig("a.pdf")


def test_latex_is_drawn_where_it_can_be(capsys):
    estimators = [
        {"type": "knn", "latex": r"$\hat H_{\text{nn}}$, 5\%"},
        {"type": "vasicek", "latex": r"$\mymacro$"},
    ]
    run(ACCURACY | {"estimators": estimators, "cases": {"a": {"latex": "$N(0, 1)$"}}})
    said = words(draw())
    assert all(text in said for text in (r"$\hat H_{\mathrm{nn}}$, 5%", "vasicek", "$N(0, 1)$"))
    assert r"cannot draw $\mymacro$" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("changes", "options", "note"),
    [
        (
            {"bounds": [{"quantity": "rmse", "at_least": "0.05 - n/800"}]},
            {},
            "(b) Left out as zero or negative, on a logarithmic axis: 2 values.",
        ),
        (
            {"baseline": "knn"},
            {"quantity": "mse_difference"},
            "There are no values for knn.",
        ),
        (
            {"cases": {str(seed): {"seed": seed} for seed in range(30)}},
            {"quantity": "bias", "x": "n"},
            "Only 24 panels of a quantity are drawn; the first left out is “24”.",
        ),
        (
            {"cases": {"fixed": {}, "swept": {"sweep": {"distribution.sd": [1, 2]}}}},
            {"x": "distribution.sd"},
            "Left out for want of the axis sd: fixed.",
        ),
        (
            {"estimators": [{"type": "knn", "k": list(range(1, 135))}], "n": [140, 150]},
            {"quantity": "bias", "x": "n"},
            "Left out for want of colours: 2 of 134 curves, from knn(k=133) on.",
        ),
    ],
)
def test_the_figure_and_the_terminal_say_what_is_left_out(changes, options, note, capsys):
    run(ACCURACY | changes)
    assert note in words(draw(**options))
    assert note in capsys.readouterr().err


def test_values_from_failing_samples_are_ringed_and_their_share_is_given(capsys):
    test = {"hypothesis": "normal", "alternatives": {"heavy": "laplace"}, "level": 0.05}
    test |= {"statistic": "log(estimate - 1.2)", "reject": "below", "realizations": 2000}
    run({"experiment": "power", "estimators": "vasicek", "n": [20, 40]} | test)
    figure = draw(quantity="critical_value")
    most, least = (round(count / 20) for count in column("failures"))
    note = f"Samples that failed and are left out: {least}% to {most}% for vasicek."
    assert note in words(figure)
    assert note in capsys.readouterr().err
    (rings,) = (line for line in figure.axes[0].lines if line.get_markersize() == 8)
    assert list(rings.get_ydata()) == column("critical_value")
    assert f"{most}% for vasicek" in words(draw(quantity="power"))


def test_a_figure_of_a_shard_says_that_it_is_unfinished():
    run(ACCURACY | {"realizations": 20000}, "--shard", "1/3")
    said = entrosim("plot", RESULT, "-o", "a.svg").stderr
    assert said.count("Unfinished study") == 1
    assert "Unfinished study" in Path("a.svg").read_text()


def test_cells_that_reached_the_cap_of_precision_are_named():
    rule = {"precision": {"quantity": "bias", "absolute": 0.005}, "realizations": 1000}
    run(ACCURACY | rule | {"n": [10, 2000]})
    assert "The results are less precise than was asked for, at $n$ = 10." in words(draw())
    assert "less precise" in entrosim("plot", RESULT, "--where", "n=10").stderr
    assert "less precise" not in entrosim("plot", RESULT, "--where", "n=2000").stderr


def test_estimators_that_never_reach_the_goal_are_named():
    estimators = ["ebrahimi", {"type": "vasicek", "m": 1}]
    run(ACCURACY | {"estimators": estimators, "n_for": {"rmse": 0.15, "up_to": 200}})
    note = "The goal is not reached by vasicek, as rmse is not shown to reach 0.15 by n = 200."
    assert note in words(draw(quantity="n_needed"))


WINDOWS = [
    {"type": "vasicek", "m": [1, 2, 4, 30]},
    {"type": "correa", "m": [2, 3, 4], "latex": "$C$"},
]


@pytest.mark.parametrize("x", [None, "m"])
def test_a_parameter_is_x_and_an_estimator_without_it_is_level(x):
    run(ACCURACY | {"n": 20, "estimators": [*WINDOWS, "knn", "vasicek"], "keep": "estimates"})
    figure = draw(x=x, width="84mm")
    axes = figure.axes[1]
    assert axes.get_xlabel() == "$m$"
    for name, windows in (("vasicek", [1, 2, 4]), ("correa", [2, 3, 4])):
        stored = [column("rmse", estimator=f"{name}(m={m})")[0] for m in windows]
        (line,) = (own for own in axes.lines if np.array_equal(own.get_ydata(), stored))
        assert list(line.get_xdata()) == windows
    assert has_line(axes, column("rmse", estimator="knn") * 5)
    legend = [text.get_text() for text in figure.legends[-1].get_texts()]
    assert legend == ["vasicek", "$C$", "knn", "vasicek(m=floor(sqrt(n)+1/2))"]
    assert faults(figure) == []


def test_a_window_that_is_too_wide_is_named():
    run(ACCURACY | {"n": 20, "estimators": WINDOWS})
    assert "There are no values at $m$ = 30." in words(draw(quantity="rmse"))


@pytest.mark.parametrize("x", ["m", "estimators.0.m"])
def test_a_sweep_of_one_estimator_leaves_the_other_level(x):
    estimators = [{"type": "vasicek", "m": 1}, {"type": "correa", "m": 3}]
    run(ACCURACY | {"n": 20, "estimators": estimators, "sweep": {"estimators.0.m": [1, 2, 3]}})
    (axes,) = draw(x=x, quantity="rmse").axes
    marks = {tuple(line.get_ydata()): line.get_marker() for line in axes.lines}
    assert marks[tuple(column("rmse", estimator="vasicek"))] == "o"
    assert marks[tuple(column("rmse", estimator="correa"))] == "none"


def test_only_well_determined_exponents_are_shown_and_they_take_little_room():
    run(ACCURACY | {"realizations": 2000})
    axes = draw(quantity="rmse", width="84mm").axes[0]
    assert len(axes.get_legend().get_texts()) == 2
    assert math.prod(axes.get_legend().get_window_extent().size) < math.prod(axes.bbox.size) / 6
    Path(RESULT).unlink()
    run(ACCURACY | {"n": [20, 21]})
    assert "±" not in words(draw())
