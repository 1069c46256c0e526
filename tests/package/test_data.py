"""`entrosim.estimate` on data as Python holds them."""

import collections
import io
import math
import pickle

import entrosim
import harness
import numpy as np
import pandas as pd
import pytest
from frames import read_csv
from scipy import stats

PENGUINS = entrosim.SHIPPED / "examples/penguins.csv"
BILLS = ["bill_length_mm", "bill_depth_mm"]
pytestmark = pytest.mark.filterwarnings("ignore:.*serially correlated")


def test_a_frame_a_path_and_the_command_agree():
    arguments = ["--columns", ",".join(BILLS), "--by", "species", "--format", "csv"]
    printed = harness.entrosim("estimate", PENGUINS, *arguments).stdout
    expected = read_csv(io.StringIO(printed)).query("quantity == 'estimate'")
    frame = read_csv(PENGUINS)
    for found in (
        entrosim.estimate(PENGUINS, columns=BILLS, by="species"),
        entrosim.estimate(frame[[*BILLS, "species"]], by="species"),
        entrosim.estimate(frame[BILLS].to_numpy(), by=frame.species),
    ):
        shared = ["group", "estimator", "n", "value", "se", "ci_low", "ci_high", "unit", "kind"]
        assert found.to_dataframe()[shared].values.tolist() == expected[shared].values.tolist()
        assert list(found.ci_low) == list(expected.ci_low) and found.groups == list(expected.group)


def test_counts_come_as_counters_series_arrays_and_tables():
    words = list("aaaaabbbccdef")
    expected = pytest.approx(1.97465032485)
    assert float(entrosim.estimate(words)) == expected
    assert float(entrosim.estimate(collections.Counter(words))) == expected
    assert float(entrosim.estimate(pd.Series(words).value_counts(), counts=True)) == expected
    assert entrosim.estimate([5, 3, 2, 1, 1, 1, 0], counts=True).value == expected
    sites = pd.DataFrame({"plot": ["A", "B"], "oak": [10, 30], "ash": [10, 10]})
    found = entrosim.estimate(sites, "plugin", counts=True, transpose=True)
    assert found.groups == ["A", "B"]
    assert list(found.value) == pytest.approx([math.log(2), stats.entropy([3, 1])])


@pytest.mark.parametrize("symbols", [list("aaabbc"), [0] * 9 + [1] * 5 + [2, 2, 3, 4]])
def test_value_counts_are_counts(symbols):
    series = pd.Series(symbols)
    expected = pytest.approx(float(entrosim.estimate(symbols, discrete=True)))
    for counted in (series.value_counts(), series.to_frame().value_counts()):
        assert entrosim.estimate(counted).value == expected
        with pytest.raises(entrosim.InputError, match="both counts and labels"):
            entrosim.estimate(counted, discrete=True)
    shares = series.value_counts(normalize=True)
    assert entrosim.estimate(shares, "plugin").value == pytest.approx(stats.entropy(shares))
    other = pd.Series(symbols + symbols[-1:]).value_counts()
    found = entrosim.divergence(series.value_counts(), other)
    assert found.value == entrosim.divergence(series.value_counts(), other, counts=True).value


def test_a_column_named_count_stays_observations():
    eggs = pd.Series([3, 3, 2, 1], name="count")
    for column in (eggs, eggs[[2, 0, 3, 1]]):
        found = entrosim.estimate(column, "plugin", discrete=True)
        assert found.value == pytest.approx(stats.entropy([2, 1, 1]))


def test_the_only_counts_are_not_taken_for_row_numbers():
    frame = pd.DataFrame({"seen": range(1, 11), "word": list("abcdefghij")})
    for data in (frame, frame.set_index("word")):
        assert entrosim.estimate(data, counts=True).n == 55


def test_a_table_of_counts_is_checked_as_the_command_checks_it():
    frame = pd.read_csv(PENGUINS)
    margins = pd.crosstab(frame.species, frame.island, margins=True)
    for transpose in (False, True):
        with pytest.raises(entrosim.InputError, match="'All', is the sum"):
            entrosim.estimate(margins, counts=True, transpose=transpose)
    numbered = pd.DataFrame({"id": [101, 205, 317], "soil": [5, 3, 2]})
    assert entrosim.estimate(numbered, counts=True).groups == ["soil"]


def test_groups_follow_the_index():
    frame = pd.read_csv(PENGUINS)
    found = entrosim.estimate(
        frame.island.sample(frac=1, random_state=1), "plugin", by=frame.species
    )
    assert dict(zip(found.groups, found.value, strict=True))["Gentoo"] == 0


def test_a_categorical_is_labels_and_brings_its_alphabet():
    grades = pd.Categorical([1, 1, 2, None], categories=[1, 2, 3, 4])
    for data in (grades, pd.Series(grades), pd.DataFrame({"grade": grades})):
        found = entrosim.estimate(data, "dirichlet")
        assert found.value == pytest.approx(stats.entropy([2.5, 1.5, 0.5, 0.5]))
        assert (found.kind, found.rows_skipped) == ("discrete", 1)


def test_each_column_gets_its_own_estimator_or_reason():
    with pytest.warns(UserWarning, match="year: No estimate.*discrete=True"):
        found = entrosim.estimate(pd.read_csv(PENGUINS), each=True)
    table = found.to_dataframe().set_index("group")
    assert list(table.estimator[["species", "body_mass_g"]]) == ["chao_wang_jost", "knn"]
    assert math.isnan(table.value["year"])


def test_row_numbers_and_codes_for_missing_values_are_left_out():
    x = np.random.default_rng(1).normal(size=200)
    expected = entrosim.estimate(x).value
    numbered = entrosim.estimate(pd.DataFrame({"id": range(200), "x": x}))
    assert numbered.value == expected and "'id'" in numbered.reading
    with pytest.warns(UserWarning, match="missing=-999"):
        entrosim.estimate([*x, -999])
    assert entrosim.estimate([*x, -999], missing=-999).value == expected


def test_limits_are_of_the_data_as_they_were_and_say_why_they_are_missing():
    x = np.random.default_rng(1).normal(size=500)
    found = entrosim.estimate(x)
    x *= 100
    assert found.ci_low < stats.norm.entropy() < found.ci_high < 2
    with pytest.warns(UserWarning, match="No limits"):
        assert math.isnan(entrosim.estimate(x[:9]).ci_low)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("shape", "estimator"), [((50, 20, 1), "vasicek"), ((9, 60, 2), "knn")])
def test_a_batch_gives_what_its_samples_give_alone(shape, estimator):
    x = np.random.default_rng(1).normal(size=shape)
    x[1], x[3, 0], x[5, 2] = x[1].round(1), np.nan, -999
    found = entrosim.estimate(x, estimator)
    alone = [entrosim.estimate(sample, estimator) for sample in x]
    assert list(found.value) == pytest.approx([own.value for own in alone], abs=1e-13)
    for field in ("reading", "rows_skipped", "caution", "se"):
        np.testing.assert_equal(list(getattr(found, field)), [getattr(own, field) for own in alone])
    x[7, 0] = np.inf
    values = entrosim.estimate(x, estimator).value
    assert np.isnan(values[7])
    assert np.delete(values, 7) == pytest.approx(np.delete(found.value, 7), abs=1e-13)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("options", [{"counts": True}, {"discrete": True, "alphabet": 30}])
def test_a_batch_of_counts_or_labels_does_too(options):
    x = np.random.default_rng(1).poisson(1.5, size=(200, 12)).astype(float)
    x[3, 0] = np.nan
    found = entrosim.estimate(x, "dirichlet", batched=True, units="bits", **options)
    alone = [entrosim.estimate(sample, "dirichlet", units="bits", **options) for sample in x]
    assert list(found.value) == pytest.approx([own.value for own in alone], abs=1e-13)
    assert list(found.reading) == [own.reading for own in alone]


def test_numbers_count_the_same_however_they_are_held():
    x = np.random.default_rng(1).normal(size=(300, 2)).astype(np.float32)
    expected = entrosim.estimate(x.astype(float)).value
    held = (x, x.tolist(), np.asfortranarray(x), x.repeat(2, axis=0)[::2], x.astype(">f8"))
    for data in (*held, pd.DataFrame(x), np.ma.masked_array(x), x.astype(object)):
        assert entrosim.estimate(data).value == expected


def test_labels_count_the_same_however_they_are_held():
    x = np.random.default_rng(1).integers(-3, 9, size=200).repeat(2)
    expected = entrosim.estimate(x.astype(float), "plugin", discrete=True)
    assert expected.value == pytest.approx(stats.entropy(np.bincount(x + 3)))
    held = [x.astype(dtype) for dtype in ("i1", "u1", ">i2", "i4", "u8", str, object)]
    for data in (*held, x << 59, x.repeat(2)[::2], pd.Series(x), pd.Categorical(x), x.tolist()):
        found = pickle.loads(pickle.dumps(entrosim.estimate(data, "plugin", discrete=True)))
        assert (found.value, found.se, found.n) == (expected.value, expected.se, 400)
        assert found.caution == expected.caution and "serially" in found.caution
    assert entrosim.estimate(np.ma.masked_equal(x, 0), discrete=True).rows_skipped == sum(x == 0)
    assert entrosim.estimate(["a", None, "b", np.nan, "b"]).rows_skipped == 2


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (pd.DataFrame({"mass": [1.5, 2.5], "sex": ["f", "m"]}), {}, "'sex' is text"),
        ([[1.5, "f"], [2.5, "m"]], {}, "'1' is text"),
        ([1.5, 2.5, "n.d."], {}, "'n.d.' among numbers"),
        (pd.DataFrame({"mass": [1.5, 2.5, 4, 7, 9], "day": 7}), {}, "'day' is constant"),
        (pd.DataFrame({"mass": [1.5, 2.5]}), {"by": "sex"}, "named 'sex'"),
        ([1.5, 2.5], {"by": ["a"]}, "differ in length"),
        ([1.5, 2.5], {"base": 2}, "units='bits'"),
        ([], {}, "empty"),
    ],
)
def test_a_refusal_is_in_the_users_terms(data, options, message):
    with pytest.raises(entrosim.InputError, match=message):
        entrosim.estimate(data, **options)


@pytest.mark.filterwarnings("ignore:.*was clipped")
@pytest.mark.parametrize("name", ["nsb", "pym", "wolpert_wolf", "wu_yang"])
def test_each_sample_of_a_batch_has_its_own_posterior_sd_and_caution(name):
    counts = np.random.default_rng(3).multinomial(60, np.full(5, 0.2), 40)
    options = {"counts": True, "alphabet": 5, "units": "bits"}
    found = entrosim.estimate(counts, name, batched=True, **options)
    alone = [entrosim.estimate(sample, name, **options) for sample in counts]
    np.testing.assert_array_equal(found.value, [own.value for own in alone])
    np.testing.assert_array_equal(found.posterior_sd, [own.posterior_sd for own in alone])
    assert np.isnan(found.posterior_sd).all() == (name == "wu_yang")
    assert ("posterior_sd" in found.to_dataframe()) == (name != "wu_yang")


@pytest.mark.parametrize("kind", [list, np.array, lambda words: np.array(words, dtype=object)])
def test_words_are_told_apart_by_their_text(kind):
    codes = np.random.default_rng(1).integers(300, size=2000)
    found = entrosim.estimate(kind([f"é{code}" for code in codes]))
    expected = entrosim.estimate(codes, discrete=True)
    assert (found.value, found.ci_high) == (expected.value, expected.ci_high)
