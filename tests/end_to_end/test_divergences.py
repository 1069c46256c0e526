"""`entrosim estimate` for divergences."""

import json
import math

import numpy as np
import pytest
from comparing import AS_DEFINED, REFERENCE, answer, holds, normal_pair, printed, table, value
from harness import entrosim, refusal
from scipy import stats


@pytest.mark.parametrize("case", REFERENCE["divergence"]["samples"])
def test_reference_divergences_of_points(case):
    p, q = (table(f"{own}.csv", **REFERENCE["data"][case[own]]) for own in "pq")
    options = [p, "--against", q, "--columns", ",".join(case["columns"]), *AS_DEFINED, "-e"]
    for name in ("knn", "knn_renyi"):
        for own in case[name]:
            estimator = {"type": name, "rescale": "none"} | own
            expected = estimator.pop("value")
            assert value(*options, json.dumps(estimator)) == pytest.approx(expected, abs=1e-10)
    tree = [*options, "{type: henze_penrose, rescale: none}", "--units", "bits"]
    found = [value(*tree, quantity=q) for q in ("estimate", "bayes_error_low", "bayes_error_high")]
    expected = case["henze_penrose"]
    assert found == pytest.approx([expected["value"], *expected["bayes_bounds"]], abs=1e-10)


@pytest.mark.parametrize("case", REFERENCE["divergence"]["counts"])
def test_reference_divergences_of_labels_and_counts(case):
    letters = np.array(list("abcd"))
    labels = [table(f"{own}.csv", letter=letters.repeat(case[own])) for own in "pq"]
    counts = [table(f"counts_{own}.csv", count=case[own]) for own in "pq"]
    named = [
        table("named_p.csv", letter=letters, count=case["p"]),
        table("named_q.csv", letter=letters[::-1], count=case["q"][::-1]),
    ]
    estimators = ["plugin", "dirichlet", "{type: plugin, order: 0.5}", "jensen_shannon"]
    expected = [case[key] for key in ("kl", "kl_pseudocount_half", "renyi_half", "jensen_shannon")]
    for (p, q), flags in ((labels, []), (counts, ["--counts"]), (named, ["--counts"])):
        found = printed(p, "--against", q, "--header", *flags, *(f"-e{e}" for e in estimators))
        assert [float(row["value"]) for row in found] == pytest.approx(expected, abs=1e-10)


def test_an_infinite_divergence_is_printed():
    options = [
        table("p.csv", a=list("aabc")),
        "--against",
        table("q.csv", a=list("abab")),
        "--header",
    ]
    text = entrosim("estimate", *options).stdout
    assert "plugin: inf nats" in text and "jensen_shannon" in text
    assert (
        json.loads(entrosim("estimate", *options, "--format", "json").stdout)[0]["value"] == "inf"
    )


def test_two_samples_of_codes():
    random = np.random.default_rng(1)
    p, q = (random.choice(40, 2000, p=random.dirichlet([3] * 40)) for _ in "pq")
    options = [table("p.csv", x=p), "--against", table("q.csv", x=q), "--no-errors"]
    assert value(*options) == value(*options, "--discrete")


def test_counts_of_numbered_symbols():
    p = table("p.csv", s=[1, 2, 3], n=[100, 200, 300])
    options = [p, "--against", table("q.csv", s=[3, 1, 2], n=[300, 100, 200]), "--counts"]
    assert "--discrete=s" in refusal("estimate", *options)
    assert value(*options, "--discrete=s") == pytest.approx(0, abs=1e-12)
    assert "names the symbols" in refusal("estimate", *options, "--columns", "n")


def test_a_shared_name_forbids_matching_by_position():
    x, y = normal_pair(0, 100)
    options = [table("p.csv", a=x[:50], b=y[:50]), "--against", "q.csv"]
    for names in (("b", "aa"), ("B", "A")):
        table("q.csv", **dict(zip(names, (y[50:], x[50:]), strict=True)))
        assert "same names" in refusal("estimate", *options)
    table("q.csv", A=x[50:], other=y[50:])
    assert "by position" in answer(*options)["reading"]


def test_labels_that_do_not_match():
    options = [table("p.csv", g=[1, 2, 3, 1]), "--against", "q.csv", "--discrete", "--header"]
    table("q.csv", g=[1.0, 2.0, 3.0, 1.0])
    assert "'1.0' in one sample and '1' in the other" in refusal("estimate", *options)
    table("q.csv", g=[1, 2, 2, 1])
    assert "in 'g' that the second lacks ('3')" in answer(*options)["caution"]


def test_probabilities_are_no_sample():
    p = table("p.csv", x=[0.1, 0.2, 0.3, 0.15, 0.25])
    q = table("q.csv", x=[0.2, 0.2, 0.1, 0.4, 0.1])
    assert "probabilities" in answer(p, "--against", q)["caution"]


def test_samples_far_apart_are_not_serially_correlated():
    x = normal_pair(0)[0].round(1) + np.repeat([0, 1000], 500)
    row = answer(table(x=x, side=np.repeat(["a", "b"], 500)), "--between", "side=a,b")
    assert "serially" not in row["caution"]


@pytest.mark.parametrize("law", ["normal", "exponential"])
def test_limits_against_a_known_law_allow_for_coarse_rounding(law):
    x = getattr(np.random.default_rng(1), law)(size=20_000).round()
    assert holds(answer(table(x=x), "--reference", law), 0)


def test_between_is_against_and_columns_match_by_name():
    x, y = normal_pair(0.6, 300)
    side = np.array(["p", "q", "other"] * 100)
    p = table("p.csv", x=x[0::3], y=y[0::3])
    q = table("q.csv", y=y[1::3], x=x[1::3])
    between = answer(table(x=x, side=side, y=y), "--between", "side=p,q")
    against = answer(p, "--against", q)
    assert all(between[key] == against[key] for key in ("value", "se", "ci_low", "ci_high", "n"))
    # Both samples are divided by the same deviations, so the units do not matter.
    scaled = value(table(x=1000 * x, side=side, y=y), "--between", "side=p,q")
    assert scaled == pytest.approx(float(between["value"]), abs=1e-12)


def test_a_known_law():
    x = normal_pair(0)[0]
    options = ["-e", "vasicek"]
    row = answer(table(x=x), "--reference", "{type: normal, sd: 2}", *options)
    images = table("images.csv", u=stats.norm(0, 2).cdf(x))
    assert float(row["value"]) == pytest.approx(-value(images, *options), abs=1e-9)
    assert holds(row, math.log(2) - 3 / 8)
    # Zeros are spread to the inside.
    waits = np.random.default_rng(1).exponential(size=1000).round(1)
    assert holds(answer(table(x=waits), "--reference", "exponential"), 0)


def test_a_label_with_a_comma_is_quoted():
    x, _ = normal_pair(0, 200)
    plain = value(table(x=x, site=["a", "b"] * 100), "--between", "site=a,b")
    file = table(x=x, site=["Leeds", "Troy, NY"] * 100)
    assert "double quotes" in refusal("estimate", file, "--between", "site=Leeds,Troy, NY")
    assert value(file, "--between", 'site=Leeds,"Troy, NY"') == plain


def test_copies_in_one_sample_are_refused_though_the_other_has_none():
    p, q = np.random.default_rng(3).normal(size=(2, 1000))
    copies, plain = table("p.csv", x=np.tile(p[:500], 2)), table("q.csv", x=q)
    assert "first sample, the 1,000 rows" in refusal("estimate", copies, "--against", plain)
    assert "second sample, the 1,000 rows" in refusal("estimate", plain, "--against", copies)


def test_fine_rounding_of_one_sample_alone_is_undone():
    """The pooled rows alone show no step, which gives -0.07. False alarms: 1e-5."""
    p, q = np.random.default_rng(4).normal(size=(2, 100_000))
    samples = [table("p.csv", x=p.round(4)), "--against", table("q.csv", x=q)]
    assert abs(value(*samples, "--no-errors")) < 0.012
