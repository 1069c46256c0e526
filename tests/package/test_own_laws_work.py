"""The stored work of a user's own law can be resumed and merged, and is never mixed up."""

import entrosim
import harness
import numpy as np
import pytest
from law_studies import NORMAL, NORMAL_ENTROPY, STUDY, log_normal_density, normal, run
from scipy import stats

SCALE = 1


def scaled(rng, shape):
    return SCALE * rng.normal(size=shape)


@pytest.mark.parametrize("law", [NORMAL, stats.multivariate_t([0, 0], df=5), stats.poisson(3)])
def test_the_bits_depend_on_no_threads_shards_or_extensions(law):
    def mean(samples):
        return samples.mean(axis=(1, 2))

    def into(output, realizations=5000, **options):
        settings = {"realizations": realizations, "n": [20, 100], "keep": "estimates"}
        settings["estimators"] = "plugin" if hasattr(law, "pmf") else "knn"
        run(law, settings, output=output, estimators={"mean": own}, **options)

    own = entrosim.Estimator(mean, version="1")
    into("whole.h5", threads=1)
    for realizations in (7, 2100, 5000):
        into("extended.h5", realizations, threads=3)
    for index in range(3):
        into(f"{index}.h5", shard=(index, 3))
    assert "Unfinished" in harness.entrosim("show", "0.h5").stdout
    harness.entrosim("merge", "0.h5", "1.h5", "2.h5", "-o", "merged.h5")
    whole = harness.without_history("whole.h5")
    assert harness.without_history("extended.h5") == whole
    assert harness.without_history("merged.h5") == whole


def test_rounds_of_shards_reach_the_precision_of_one_run():
    settings = {"precision": {"quantity": "rmse", "relative": 0.01}, "realizations": 1e6, "n": 20}
    whole = run(NORMAL, settings)
    for index in range(2):
        run(NORMAL, settings, shard=(index, 2), output=f"{index}.h5")
    assert "after=" in harness.refusal("merge", "0.h5", "1.h5", "-o", "all.h5")
    for index in range(2):
        run(NORMAL, settings, shard=(index, 2), output=f"{index}.h5", after="all.h5")
    harness.entrosim("merge", "0.h5", "1.h5", "-o", "all.h5", "--partial")
    assert run(NORMAL, settings, output="all.h5").rmse.equals(whole.rmse)


def test_an_exception_arrives_after_the_work_is_saved():
    def fragile(rng, shape):
        if shape[1] == 600 and len(calls) > 3 and broken:
            raise KeyError("broken")
        calls.extend([1] * (shape[1] == 600))
        return rng.normal(size=shape)

    calls, broken = [], [True]
    law = entrosim.Law(fragile, entropy=NORMAL_ENTROPY, version="1")
    with pytest.raises(KeyError, match="broken"):
        run(law, output="study.h5", threads=1)
    assert harness.realizations_done("study.h5") > 0
    broken.clear()
    assert run(law, output="study.h5").bias.equals(run(NORMAL).bias)


def test_the_command_reads_the_results_but_cannot_add_to_them():
    law = entrosim.Law(normal, log_density=log_normal_density, version="1")
    found = run(law, output="study.h5")
    config = harness.write(entrosim.load("study.h5").config)
    harness.entrosim("run", config, "-o", "study.h5", "--set", "units=bits")
    in_bits = entrosim.load("study.h5")["default"]
    np.testing.assert_allclose(in_bits.bias_se * np.log(2), found.bias_se, rtol=1e-12)
    for command in (["run", config, "--set", "realizations=600"], ["check", config]):
        assert "only Python can run" in harness.refusal(*command)
    assert "Only Python can run" in harness.refusal("run", harness.write(str(STUDY)))


def test_a_changed_law_never_shares_its_stored_work():
    def into(version, realizations):
        law = entrosim.Law(scaled, entropy=0, version=version)
        cases = {"own": {}, "other": {"distribution": "normal"}}
        study = STUDY | {"realizations": realizations, "cases": cases}
        return entrosim.run(study, distributions={"mine": law}, output="study.h5")["own"].bias

    global SCALE
    SCALE = 1
    before = into("1", 500)
    SCALE = 1.001
    with pytest.raises(entrosim.InputError, match="the law 'mine' has changed"):
        into("1", 600)
    for version in ("2", None, None):
        SCALE *= np.e
        assert abs(into(version, 600) - before - np.log(SCALE)).max() < 0.1


def test_changed_parameters_and_entropies_are_caught():
    run(stats.weibull_min(2), output="scipy.h5")
    run(stats.weibull_min(c=2.0), {"realizations": 600}, output="scipy.h5")
    with pytest.raises(entrosim.InputError, match="has changed"):
        run(stats.weibull_min(2.01), {"realizations": 600}, output="scipy.h5")
    run(NORMAL, output="own.h5")
    with pytest.raises(entrosim.InputError, match="has changed"):
        run(entrosim.Law(normal, entropy=1.4, version="1"), output="own.h5")


def test_shards_of_different_laws_do_not_merge():
    for index in range(2):
        run(stats.norm(index), shard=(index, 2), output=f"{index}.h5")
    assert "law 'mine' behaved differently" in harness.refusal(
        "merge", "0.h5", "1.h5", "-o", "all.h5"
    )
