"""What a newcomer does first."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, entrosim, write

EXPERIMENTS = re.findall(r"^  (\w+)", entrosim("list").stdout.split("\n\n")[0], re.MULTILINE)


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_init_prints_a_config_that_runs(experiment):
    config = write(entrosim("init", experiment).stdout)
    assert f"valid {experiment} study" in entrosim("check", config).stdout
    assert "Verdicts:" in entrosim("run", config).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_manuals_commands_run(page):
    for name in ("configs", "examples"):
        Path(name).symlink_to(ROOT / name)
    Path("build").symlink_to(Path(PROGRAM).parent)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    script = "\n".join(
        block for block in blocks if not re.search(r"^(tools/|pip )", block, re.MULTILINE)
    )
    assert "entrosim run" in script
    done = subprocess.run(["bash", "-e"], input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_outside_project_adds_an_estimator_to_the_installed_package():
    def call(*command):
        return subprocess.check_output([*map(str, command)], text=True)

    prefix = Path("prefix").absolute()
    call("cmake", "--install", Path(PROGRAM).parent, "--prefix", prefix)
    assert "9 cells" in call(prefix / "bin/entrosim", "check", "configs/paper/histogram.yaml")
    flags = os.environ.get("ENTROSIM_TEST_FLAGS", "")
    call(
        "cmake",
        "-S",
        prefix / "share/entrosim/examples/own_estimator",
        "-B",
        "own",
        "-GNinja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        f"-DCMAKE_CXX_FLAGS={flags}",
    )
    call("cmake", "--build", "own")
    config = write(
        "{experiment: accuracy, distribution: normal, n: 101, "
        "estimators: [knn, gaussian_fit], realizations: 2e4}"
    )
    call("own/my_entrosim", "run", config)
    table = entrosim("show", "results/study.h5", "--quantity", "bias", "--format", "csv").stdout
    bias, se = map(float, re.search(r"gaussian_fit,101,bias,([^,]+),([^,]+)", table).groups())
    assert abs(bias + 0.0050167) < 5 * se  # (ψ(50) − ln 50)/2; a false alarm in 6e-7 of seeds
