"""Odd names stay text, and input past the limits is refused within 1 GB."""

import json
import os
import random
import resource
import subprocess
from pathlib import Path

import pytest
import yaml
from harness import PROGRAM, ROOT, SMALL, entrosim, refusal, rows, write

NAMES = ["=1+1", 'a "quoted", name', "$x_1$ & 100% #1", "_\\input{x}~^[é]"]


def test_names_stay_text_in_every_format():
    estimators = [
        {"type": "dirichlet", "a": index + 1, "name": name} for index, name in enumerate(NAMES)
    ]
    config = yaml.safe_load(SMALL) | {
        "estimators": estimators,
        "cases": {name: {} for name in NAMES},
    }
    entrosim(
        "run", write(yaml.safe_dump(config, allow_unicode=True, sort_keys=False)), "-o", "named.h5"
    )
    records = json.loads(
        entrosim("show", "named.h5", "--format", "json", "--quantity", "bias").stdout
    )
    assert (
        {record["case"] for record in records}
        == {record["estimator"] for record in records}
        == set(NAMES)
    )
    assert {row["case"] for row in rows("named.h5")} == {"'=1+1", *NAMES[1:]}
    entrosim("plot", "named.h5", "-o", "named.svg")
    assert r"\$x_1\$ &amp; 100% #1" in Path("named.svg").read_text()

    tables = "".join(
        entrosim("show", "named.h5", "--format", "latex", *options).stdout
        for options in ([], ["--checks"])
    )
    write(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}",
        "tables.tex",
    )
    compiled = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "tables.tex"],
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert compiled.returncode == 0, compiled.stdout[-600:]


def within_a_gigabyte():
    if "ENTROSIM_TEST_FLAGS" not in os.environ:  # a sanitizer reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.parametrize(
    ("edit", "limit"),
    [
        ("n=1e13", "1,000,000,000,000"),
        ("realizations=1e18", "whole number"),
        ("partition.bins=1e9", "10,000,000"),
        ("distribution.dimension=1e6", "1,000"),
        ("distribution.dimension=30", "10,000,000 bins"),
        ("eta={from: 0.1, to: 0.9, step: 1e-9}", "100,000 points"),
        (
            "sweep={seed: {from: 1, to: 9999, step: 1}, "
            "partition.bins: {from: 1, to: 9999, step: 1}}",
            "1,000,000 points",
        ),
        ("distribution={type: zipf, size: 1e4, dimension: 3}", "too many points"),
        ("n=" + "[" * 100, "nest"),
        ("n=" + "1+" * 3000 + "1", "4000 characters"),
    ],
)
def test_input_past_a_limit_is_refused(edit, limit):
    assert limit in refusal("run", write(SMALL), "--set", edit, preexec_fn=within_a_gigabyte)


@pytest.mark.skipif(
    "ENTROSIM_TEST_FLAGS" in os.environ, reason="a sanitizer cannot run under a cap on memory"
)
@pytest.mark.parametrize(
    "config",
    [
        "{experiment: accuracy, distribution: normal, n: 1e8, estimators: knn, realizations: 1}",
        SMALL + "sweep: {seed: {from: 1, to: 1e5, step: 1}, partition.bins: [2, 3, 4, 5]}",
        SMALL.replace("bins: 4", "bins: 1e7").replace("[50, 200]", "1e9"),
    ],
)
def test_a_study_that_cannot_fit_is_refused_before_it_starts(config):
    assert "of memory, and there is 1.1 GB" in refusal(
        "run", write(config), "--threads", 2, preexec_fn=within_a_gigabyte
    )


def test_a_huge_config_is_refused():
    assert "4 MiB" in refusal("run", write(SMALL + "#" * 5_000_000))
    assert "4 MiB" in refusal("run", "/dev/zero", preexec_fn=within_a_gigabyte)


@pytest.mark.parametrize(
    "config", sorted(ROOT.glob("configs/examples/*.yaml"))[:4], ids=lambda path: path.stem
)
def test_a_config_as_editors_save_it_gives_the_same_study(config):
    clean = config.read_text()
    expected = entrosim("check", write(clean)).stdout.split("That takes")[0]
    for saved in (
        clean.replace("\n", "\r\n").encode("utf-8-sig"),
        clean.encode("utf-16"),
        clean.replace("\n", "\r").encode(),
        clean.replace(" ", "\u00a0").encode(),
        f"---\n{clean}...\n".encode(),
        clean.rstrip().encode(),
    ):
        Path("study.yaml").write_bytes(saved)
        assert entrosim("check", "study.yaml").stdout.split("That takes")[0] == expected


def test_mangled_configs_and_data_end_in_a_result_or_a_message():
    chance = random.Random(1)
    pieces = [*"[]{}:,-.#'\"&*\n\t 0e9", "inf", "1e308", "n", "x"]
    sources = [
        (path.read_text(), ["check"]) for path in sorted(ROOT.glob("configs/examples/*.yaml"))
    ]
    table = "".join((ROOT / "examples/penguins.csv").read_text().splitlines(keepends=True)[:12])
    sources += [(table, ["estimate", "-e", "knn", "--columns", "3,4"])] * 4
    for text, command in chance.choices(sources, k=250):
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(text))
            text = text[:place] + chance.choice(pieces) + text[place + chance.randint(0, 3) :]
        done = subprocess.run(
            [PROGRAM, *command, write(text, "mangled")], capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0 or (done.returncode == 2 and "; " in done.stderr), (
            text,
            done.stderr,
        )
