"""Random studies, written in each layout and read back."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sdtcore import Row, Study
from sdtcore.counts import category_labels
from sdtcore.readers import Upload, read, tidy
from sdtcore.spreadsheet import to_csv

quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)
AWKWARD = ["007", "7", "NA", "None", "=1+1", "-3", "'@x", 'a, "b"', "山田", "é", "<b>", "x\ny"]
LABELS = [*AWKWARD, "sure old", "sure new", "0", "1", "2", "Total"]


def some(values, least, most):
    return st.lists(st.sampled_from(values), min_size=least, max_size=most, unique=True)


@st.composite
def studies(draw, sizes=(2, 3, 4, 6), free=False):
    """With `free`, any labels, shared noise and missing rows, which only tidy counts can hold."""
    size = draw(st.sampled_from(sizes))
    people = draw(some(AWKWARD + ["Total"] * free, 2, 3))
    levels = draw(st.none() | some(AWKWARD + ["practice"] * free, 2, 3))
    cells = [(level,) for level in levels] if levels else [()]
    shared = free and levels and draw(st.booleans())
    places = [(cell, "signal") for cell in cells]
    places += [(cell, "noise") for cell in ([(None,)] if shared else cells)]
    counts = st.tuples(*[st.integers(1, 3)] * size)
    rows = [Row(who, *place, draw(counts)) for who in people for place in places]
    if not free:
        return Study(tuple(rows), category_labels(size), ("condition",) if levels else ())
    labels = draw(st.just(category_labels(size)) | some(LABELS, size, size).map(tuple))
    factors = (draw(st.sampled_from(["group", "=depth", "response", "hits"])),) if levels else ()
    return Study(tuple(draw(st.permutations(rows))[1:]), labels, factors)


def as_trials(study):
    counts = tidy(study)
    return counts.loc[counts.index.repeat(counts.pop("count"))].sample(frac=1, random_state=0)


def as_confidence(study):
    trials, half = as_trials(study), study.categories // 2
    rating = trials.pop("rating")
    return trials.assign(response=rating > half, confidence=(rating - half - 0.5).abs() - 0.5)


def as_responses(study):
    trials = as_trials(study)
    return trials.assign(response=trials.pop("rating").map({1: "no", 2: "yes"}))


def as_accuracy(study):
    trials = as_trials(study)
    return trials.assign(accuracy=(trials.pop("rating") == 2) == (trials.stimulus == "signal"))


def as_wide(study, name="{0}_{1}".format):
    index = ["participant", *study.factors]
    wide = tidy(study).pivot(index=index, columns=["stimulus", "rating"], values="count")
    wide.columns = [name(*column) for column in wide.columns]
    return wide.reset_index()


def as_outcomes(study):
    names = {"noise": ["CR", "False alarms"], "signal": ["Misses", "Hits"]}
    return as_wide(study, lambda stimulus, rating: names[stimulus][rating - 1])


def as_shuffled_counts(study):
    return tidy(study).iloc[::-1, ::-1]


@pytest.mark.parametrize(
    ("write", "sizes"),
    [
        (as_trials, (3, 6)),
        (as_confidence, (4, 6)),
        (as_responses, (2,)),
        (as_accuracy, (2,)),
        (as_wide, (3, 11)),
        (as_outcomes, (2,)),
        (as_shuffled_counts, (2, 5)),
    ],
)
@quick
@given(data=st.data())
def test_layouts(write, sizes, data):
    study = data.draw(studies(sizes))
    table = write(study)
    for source in table, Upload("a.csv", to_csv(table).encode()):
        assert set(read(source).rows) == set(study.rows)


@settings(quick, max_examples=100)
@given(studies(free=True))
def test_tidy_counts_read_back_equal(study):
    assert read(tidy(study)) == study
    assert read(Upload("a.csv", to_csv(tidy(study)).encode())) == study


@quick
@given(st.lists(st.tuples(st.integers(1, 10**9), st.integers(0, 99)), min_size=3, max_size=12))
def test_printed_tables(pairs):
    pairs = [*pairs, (0, 1)]
    table = pd.DataFrame(pairs, range(1, len(pairs) + 1), ["Noise", "Signal"])
    for printed in table, table.T:
        study = read(Upload("a.csv", printed.to_csv().encode()), scale=table.index)
        assert list(zip(study.totals("noise"), study.totals("signal"), strict=True)) == pairs
