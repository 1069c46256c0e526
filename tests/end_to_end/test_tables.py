"""Tables for a paper."""

import csv
import io
import itertools
import json
import random
import re
import subprocess

import h5py
import pytest
import yaml
from harness import SMALL, SPACINGS, entrosim, refusal, rows, write


def table(file, *options):
    return list(csv.reader(io.StringIO(entrosim("show", file, "--format", "csv", *options).stdout)))


def numbers(file, quantity, *options):
    return {
        (row["estimator"], row["n"]): float(row["value"])
        for row in rows(file, "--quantity", quantity, *options)
    }


def require_compiles(tables):
    write(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}",
        "paper.tex",
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"],
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout[-800:]


def test_the_table_of_a_paper_on_spacings(study):
    layout = ["--case=normal", "--rows=n,m", "--columns=estimator", "--cell=rmse (sd)"]
    header, *body = table(study, *layout, "--digits=3", "--bold=min")
    rmse, sd = (numbers(study, quantity, "--case=normal") for quantity in ("rmse", "sd"))
    expected = []
    for n, m in itertools.product(("6", "10", "1000"), "123"):
        if 2 * int(m) >= int(n):
            continue
        labels = [f"vasicek(m={m})", f"ours(m={m})", "knn", "correa" if m == "2" else None]
        least = min(round(rmse[label, n], 3) for label in labels if label)
        cells = [
            f"{rmse[label, n]:.3f} ({sd[label, n]:.3f})" + "*" * (round(rmse[label, n], 3) == least)
            if label
            else ""
            for label in labels
        ]
        expected.append([n, m, *cells])
    assert header == ["n", "m", "vasicek", "ours", "knn", "correa"]
    assert body == expected

    latex = entrosim(
        "show", study, *layout[1:], "--digits=3", "--bold=min", "--format=latex"
    ).stdout
    assert "$H_V$ & ours & knn" in latex and "$N(0, 1)$" in latex
    assert all(rf"\textbf{{{cell[:-1]}}}" in latex for row in body for cell in row if "*" in cell)
    require_compiles(latex + entrosim("show", study, "--format=latex").stdout)


@pytest.mark.parametrize(
    "variation",
    [
        "sweep: {estimators.0.m: [1, 2, 3]}",
        "cases: {"
        + ", ".join(f"m{m}: {{estimators: [{{type: vasicek, m: {m}}}, knn]}}" for m in (1, 2))
        + ", m3: {n: 10, estimators: [{type: vasicek, m: 3}, knn]}}",
    ],
)
def test_m_may_be_swept_or_differ_by_case(study, variation):
    config = "experiment: accuracy\ndistribution: normal\nn: [6, 10]\nrealizations: 300\n"
    config += "estimators: [{type: vasicek, m: 1}, knn]\n"
    entrosim("run", write(config + variation), "-o", "varied.h5")
    chosen = ["--case=normal", "--where=n=6,10", "--where=estimator=vasicek,knn"]
    listed = table(study, "--rows=n,m", *chosen)
    assert sorted(row[-4:] for row in table("varied.h5", "--rows=n,m")) == sorted(listed)


def test_no_layout_loses_a_number(study):
    every = {row["value"] for row in rows(study, "--quantity=bias")}
    rng = random.Random(2)
    for _ in range(20):
        axes = rng.sample(["case", "n", "m", "estimator", "scale"], rng.randint(1, 5))
        down = rng.randint(0, len(axes))
        layout = [f"--rows={axis}" for axis in axes[:down]]
        layout += [f"--columns={axis}" for axis in axes[down:]]
        cells = {cell for row in table(study, "--cell=bias", *layout) for cell in row}
        assert every <= cells, layout


def test_an_axis_that_is_left_over_is_named(study):
    assert table(study, "--rows=n")[0][:3] == ["case", "distribution.scale", "n"]
    shown = entrosim("show", study, "--rows=estimator", "--case=normal", "--where=n=10").stdout
    assert "case=normal, n=10" in shown


def test_templates_have_errors_limits_and_words(study):
    place = ["--case=normal", "--where=n=10", "--where=estimator=ours(m=1)"]
    (bias,) = rows(study, "--quantity=bias", *place)
    value, se, low, high = (float(bias[key]) for key in ("value", "se", "ci_low", "ci_high"))
    cell = "--cell=bias +- se [ci_low 'to' bias_ci_high] truth_se"
    assert table(study, *place, cell, "--digits=4")[1] == [
        f"{value:.4f} ± {se:.4f} [{low:.4f} to {high:.4f}] -"
    ]
    assert table(study, *place, "--cell=bias_se", "--significant=2")[1] == [f"{se:#.2g}"]
    shown = entrosim("show", study, *place, "--cell=bias", "--format=json").stdout
    assert json.loads(shown) == [{"ours(m=1)": value}]


def test_the_best_is_the_best_estimator_as_rounded(study):
    place = ["--case=normal", "--where=n=10"]
    bias = numbers(study, "bias", *place)

    def marked(*options):
        body = table(study, *place, "--rows=estimator", *options)[1:]
        return {label for label, cell in body if cell.endswith("*")}

    assert marked("--cell=bias", "--bold=min") == {min(bias, key=lambda key: abs(bias[key]))[0]}
    assert marked("--cell=bias", "--bold=max") == {max(bias, key=lambda key: abs(bias[key]))[0]}
    ties = {label for (label, _), value in bias.items() if round(value) == 0}
    assert len(ties) > 1 and marked("--cell=bias", "--bold=abs", "--digits=0") == ties


def test_latex_changes_no_work_and_is_stored(study):
    write(re.sub(r", latex: '[^']*'", "", SPACINGS))
    entrosim("run", "study.yaml", "-o", "plain.h5")
    with h5py.File(study) as own, h5py.File("plain.h5") as plain:
        assert own["entrosim/work"][()].tobytes() == plain["entrosim/work"][()].tobytes()
        assert own["normal"].attrs["latex"] == "$N(0, 1)$"
        assert list(own["normal/estimator"].attrs["latex"][2:4]) == ["$H_V$ (m=3)", ""]
    for broken in ("H_V", "$H", "{H", "5%"):
        assert "would not compile" in refusal("check", write(SPACINGS.replace("$H_V$", broken)))


def test_any_names_compile():
    printable = "".join(map(chr, range(33, 127)))
    beyond = "".join(
        map(chr, [*range(0xA0, 0x460), *range(0x2010, 0x2028), 0x2264, 0x4E2D, 0x1F600])
    )
    names = [printable, "[x]", "*", "a\tb", "f(a=%)", *re.findall(".{1,60}", beyond)]
    config = yaml.safe_load(SMALL) | {
        "estimators": [{"type": "dirichlet", "a": [1, 2], "name": name} for name in names[:5]],
        "cases": {re.sub("[/\t]", "", name): {} for name in names},
        "realizations": 50,
    }
    config["estimators"][-1]["latex"] = "[$f$]"
    entrosim("run", write(json.dumps(config, ensure_ascii=False)), "-o", "named.h5")
    layouts = (
        ["--rows=case,n", "--bold=min", r"--cell=bias % & ± '\x_1'"],
        ["--rows=estimator,a", "--columns=case,n"],
        ["--quantity=bias"],
    )
    require_compiles(
        "".join(entrosim("show", "named.h5", "--format=latex", *own).stdout for own in layouts)
    )


def run_normal(settings, *options):
    config = "experiment: accuracy\ndistribution: normal\nn: [10, 40]\n" + settings
    entrosim("run", write(config), "-o", "own.h5", *options)
    return "own.h5"


def printed_latex(file, *options):
    """What is left of the table without its comments."""
    latex = entrosim("show", file, "--format=latex", *options).stdout
    require_compiles(latex)
    return re.sub(r"(?m)^%.*", "", latex)


def test_failures_are_marked_and_never_the_best():
    # So few doubles lie in this range that the nearest neighbour is often a tie.
    coarse = "experiment: accuracy\ndistribution: {type: uniform, low: 2^45, high: 2^45 + 1}\n"
    coarse += "n: [7, 9]\nestimators: {type: knn, k: [1, 4, 6]}\nrealizations: 500"
    file = "coarse.h5"
    entrosim("run", write(coarse), "-o", file)
    failures, sd = numbers(file, "failures"), numbers(file, "sd")
    failing, sound = sd["knn(k=1)", "9"], max(sd["knn(k=4)", "9"], sd["knn(k=6)", "9"])
    assert failing > sound
    share = f"Up to {failures['knn(k=1)', '9'] / 5:.0f}"
    layout = ["--rows=n", "--cell=sd", "--digits=3", "--bold=max"]
    text = entrosim("show", file, *layout).stdout
    assert f"{failing:.3f}†" in text and f"{sound:.3f}*" in text
    assert f"† {share}%" in text
    latex = printed_latex(file, *layout)
    assert latex.count("dagger") == 3 and share in latex
    assert share in entrosim("show", file, *layout, "--format=csv").stderr
    assert "†" in entrosim("show", file, "--cell=rmse_rate").stdout
    assert "†" not in entrosim("show", file, "--cell=failures").stdout


@pytest.mark.parametrize(
    ("settings", "options", "caution"),
    [
        ("", ["--shard=1/3"], "Unfinished study"),
        ("precision: {quantity: rmse, relative: 0.001}", [], "short of the precision"),
    ],
)
def test_results_that_are_not_final_say_so(settings, options, caution):
    file = run_normal(f"estimators: knn\nrealizations: 3000\n{settings}", *options)
    for layout in ("--rows=n", "--quantity=rmse"):
        assert entrosim("show", file, layout).stdout.count(caution) == 1
        assert caution in printed_latex(file, layout)
        for format in ("csv", "json"):
            shown = entrosim("show", file, layout, "--format", format)
            assert caution in shown.stderr and caution not in shown.stdout


def test_a_missing_number_keeps_its_row_and_its_note():
    file = run_normal(
        "estimators: [{type: vasicek, m: 1}, ebrahimi]\nrealizations: 300\n"
        "n_for: {rmse: 0.15, up_to: 200}"
    )
    layout = ["--rows=estimator", "--cell=n_needed"]
    text = entrosim("show", file, *layout).stdout
    assert re.search(r"vasicek +-\n", text) and "n_needed is empty" in text
    assert "Brackets" not in text
    assert table(file, *layout)[1] == ["vasicek", ""]
    heading = "$n$ needed {[}lower limit, upper limit{]}"
    assert heading in printed_latex(file, layout[0], "--cell=n_needed [ci_low, ci_high]")


@pytest.mark.parametrize(
    ("first", "axis"),
    [("[1, 2]}, OTHERS]", "m")]
    + [("1}, OTHERS]\nsweep: {estimators.0.m: [1, 2]}", axis) for axis in ("m", "estimators.0.m")],
)
def test_no_estimator_stands_under_another_m(first, axis):
    others = "{type: ebrahimi, name: ours}, {type: correa, m: 3}, knn"
    listed = first.replace("OTHERS", others)
    file = run_normal(f"realizations: 100\nestimators: [{{type: vasicek, m: {listed}")
    header, *body = table(file, "--where=n=10", "--rows", axis)
    assert {
        m: {h for h, cell in zip(header[1:], row, strict=True) if cell} for m, *row in body
    } == {
        "1": {"vasicek", "knn"},
        "2": {"vasicek", "knn"},
        "3": {"correa", "knn"},
        "default": {"ours", "knn"},
    }
    assert table(file, "--where=m=1", "--rows=n")[0][-2:] in (
        ["vasicek", "knn"],
        ["vasicek(m=1)", "knn"],
    )


def test_a_number_that_changes_with_anothers_m_stays_with_the_sweep():
    settings = "estimators: [{type: vasicek, m: 1}, {type: correa, m: 3}]\nbaseline: vasicek\n"
    file = run_normal(settings + "sweep: {estimators.0.m: [1, 2]}\nrealizations: 100")
    cells = {cell for row in table(file, "--cell=mse_difference") for cell in row}
    assert {row["value"] for row in rows(file, "--quantity=mse_difference")} <= cells


def test_a_case_is_not_repeated_along_an_axis_that_it_lacks(study):
    layout = ["--rows=case", "--columns=distribution.scale", "--where=estimator=knn"]
    header, normal, skewed = table(study, *layout, "--where=n=10")
    assert header[-1] == "no distribution.scale"
    assert [bool(cell) for cell in normal[1:] + skewed[1:]] == [0, 0, 1, 1, 1, 0]
    assert "scale = 2 & no scale" in printed_latex(study, *layout)


def test_an_event_that_never_happened_shows_its_limit():
    file = run_normal("estimators: knn\nepsilon: 100\nrealizations: 2e4")
    shown = entrosim("show", file, "--cell=p_error", "--significant=2").stdout
    assert shown.count(f"<{1 - 0.025 ** (1 / 2e4):.2g}") == 2


def test_only_the_first_cell_competes_and_a_tie_of_all_has_no_best(study):
    place = ["--case=normal", "--where=n=10", "--rows=estimator", "--bold=min"]
    body = table(study, *place, "--cell=rmse", "--cell=sd")[1:]
    assert [sum("*" in cell for cell in column) for column in zip(*body, strict=True)] == [0, 1, 0]
    assert "*" not in entrosim("show", study, *place, "--cell=failures").stdout


def test_a_bound_may_name_a_list_of_estimators_and_says_if_chance_had_a_part():
    file = run_normal(
        "estimators: [{type: vasicek, m: [1, 2]}, knn]\nrealizations: 300\n"
        "bounds: [{quantity: rmse, at_most: 0.01, estimator: vasicek}]"
    )
    judged = {row["estimator"] for row in rows(file, "--checks")}
    assert judged == {"vasicek(m=1)", "vasicek(m=2)"}
    assert "at most 1%" in entrosim("show", file).stdout
    exact = SMALL + "bounds: [{quantity: p_omega_c, at_most: 1e-100}]"
    entrosim("run", write(exact), "-o", "exact.h5")
    assert "chance has no part" in entrosim("show", "exact.h5").stdout


def test_only_the_cells_that_are_shown_are_said_to_lack_precision():
    study = "{experiment: accuracy, distribution: normal, estimators: knn, n: [10, 2000], "
    rule = "precision: {quantity: bias, absolute: 0.005}, realizations: 1000}"
    entrosim("run", write(study + rule), "-o", "a.h5")
    assert "asked for: (n=10)." in entrosim("show", "a.h5", "--quantity=bias").stdout
    assert "precision" not in entrosim("show", "a.h5", "--rows=n", "--where=n=2000").stdout


def test_the_needed_sample_size_comes_with_its_goal_and_can_be_bounded():
    """The RMSE is near 1/sqrt(n), so about 50 points are needed."""
    file = run_normal(
        "estimators: knn\nrealizations: 300\nn_for: {rmse: 0.15}\n"
        "bounds: [{quantity: n_needed, at_least: 10, at_most: 15}]"
    )
    for options in ([], ["--quantity=n_needed"], ["--cell=n_needed"]):
        assert "n_needed for rmse <= 0.15" in entrosim("show", file, *options).stdout
    summary = entrosim("show", file).stdout
    assert "n_needed >= 10: 1 holds" in summary and "n_needed <= 15: 1 violated" in summary
