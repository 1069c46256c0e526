"""The figures that the papers' experiments have of their own."""

import re
from pathlib import Path

import numpy as np
import pytest
import yaml
from drawing import RESULT, Study, column, draw, has_line, run
from figure_checks import faults, words
from harness import PAPER, ROOT, SMALL, entrosim

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
SHIPPED = sorted(ROOT.glob("configs/paper/*.yaml"))


@pytest.mark.parametrize("config", SHIPPED, ids=lambda path: path.stem)
def test_a_papers_figure_is_fit_to_print_and_copes_with_a_selection(config):
    run(
        config, "--set", "realizations=8" if config.stem == "entropic_graphs" else "realizations=60"
    )
    figure = draw()
    assert faults(figure) == []
    assert faults(draw(width="84mm")) == []
    titles = [axes.get_title("left") for axes in figure.axes]
    assert "_" not in re.sub(r"\$.*?\$", "", " ".join(titles))
    assert "_" not in re.sub(r"\$.*?\$", "", figure.texts[0].get_text() if figure.texts else "")
    # A selection leaves single points, and drops the labels that come first.
    case = Study(Path(RESULT)).cases[0]
    last = [f"--where={axis}={labels[-1]}" for axis, labels in case.axes.items()]
    entrosim("plot", RESULT, "-o", "a.png", f"--where=case={case.name}", *last)


@pytest.mark.parametrize(
    ("quantity", "formula"),
    [("p_omega_c", "exp(-n*eta^2/50)"), ("log10_p_omega_c", "-n*eta^2/50/log(10)")],
)
def test_a_users_bound_stands_beside_bernsteins(quantity, formula):
    bound = {"name": "sharper", "quantity": quantity, "at_most": formula}
    run(yaml.safe_load(SMALL) | {"bounds": [bound]})
    figure = draw()
    assert has_line(figure.axes[1], -200 * np.array([0.3, 0.6]) ** 2 / 50 / np.log(10))
    assert "Eq. (7)" in words(figure)
    assert "sharper" in words(figure)


@pytest.mark.parametrize("quantity", ["abs_restricted_bias", "variance", "rmse_rate"])
def test_a_bound_on_another_quantity_gets_a_panel(quantity):
    bounds = [{"quantity": quantity, "at_most": "0.123"}]
    run(yaml.safe_load(SMALL) | {"eta": [0.1, 0.3, 0.5, 0.7], "bounds": bounds})
    figure = draw()
    assert any(0.123 in line.get_ydata() for line in figure.axes[-1].lines)
    assert faults(figure) == []


def test_one_n_has_one_colour():
    run(PAPER, "--set", "realizations=100")
    axes = draw().axes

    def colour(panel, case):
        exact = column("log10_p_omega_c_exact", case=case, n="400")
        return [own.get_color() for own in panel.lines if np.array_equal(own.get_ydata(), exact)]

    assert colour(axes[1], "TN") == colour(axes[4], "TE") != []


def test_a_papers_figure_names_the_rows_that_it_leaves_out(capsys):
    run(yaml.safe_load(SMALL) | {"sweep": {"partition.bins": list(range(2, 16))}})
    assert "Not shown: bins = 14; bins = 15." in words(draw())
    assert "Not shown: bins = 14; bins = 15. Choose" in capsys.readouterr().err


def test_the_legend_has_only_bounds_that_are_drawn_each_with_its_own_dashes():
    bounds = [{"name": name, "quantity": "p_omega_c", "at_most": "9/n"} for name in "ab"]
    run(yaml.safe_load(SMALL) | {"bounds": bounds})
    lines = [line for legend in draw().legends for line in legend.get_lines()]
    dashes = [
        tuple(np.round(np.multiply(line._unscaled_dash_pattern[1], line.get_linewidth()), 3))
        for line in lines
        if "bound" in line.get_label()
    ]
    assert len(set(dashes)) == len(dashes) == 5
    Path(RESULT).unlink()
    run(yaml.safe_load(SMALL) | {"distribution": {"type": "beta", "a": 2, "b": 2}})
    assert "bound, Prop. 3.1" not in words(draw())


def test_sanov_says_which_event_is_not_convex():
    run(ROOT / "configs/paper/sanov.yaml", "--set", "realizations=60")
    assert "(d) This event is not convex" in words(draw())


def test_wilks_sets_the_limits_of_one_level_apart():
    run(ROOT / "configs/paper/wilks.yaml", "--set", "realizations=2000")
    marked = [line for line in draw().axes[6].lines if line.get_linestyle() == "None"]
    assert len({line.get_xdata()[0] for line in marked}) == 3
