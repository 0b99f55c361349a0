"""Saved analyses and links. The files in `frozen/` were released: never regenerate them."""

import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sdtcore as sdt
from dashboard.state import Store
from sdtcore import document

FROZEN = Path(__file__).with_name("frozen")
TEXT = (FROZEN / "v1_metropolis.sdt.json").read_text()
LINK = (FROZEN / "v1_metropolis.link").read_text().strip()


@pytest.mark.parametrize("path", sorted(FROZEN.glob("*.json")), ids=lambda path: path.name)
def test_released_files_open_whole_in_the_library_and_the_page(path):
    analysis, store = document.from_json(path.read_bytes()), Store()
    assert json.loads(document.to_json(analysis)) == json.loads(path.read_bytes())
    store.open(analysis)
    assert store.analysis == analysis and store.view.changed() == analysis.view
    assert (store.level, store.interval) == (analysis.level, analysis.interval)
    assert np.isfinite(sdt.run(analysis).summary()["median"]).all()


def test_a_released_link_means_what_it_meant():
    analysis = document.from_link(f"https://example.org/dashboard#{LINK}")
    assert analysis.data == sdt.Counts([46, 41, 58, 29, 15, 11], [21, 22, 26, 24, 45, 62], "ABCDEF")
    assert analysis.prior == sdt.Prior(
        sdt.Normal(0, 2.5), sdt.LogNormal(0, 0.7), sdt.EvidenceScaled(1, 3)
    )
    assert analysis.method == sdt.Metropolis(
        {"mu": 0.25}, 3, 10_000, 1_000, [1, 1, -1, 0, 0.5, 1, 2]
    )
    assert (analysis.seed, analysis.level, analysis.view) == (
        7,
        0.9,
        {"tab": "method", "criterion": 2},
    )


@settings(max_examples=40, derandomize=True, database=None)
@given(st.lists(st.text(max_size=20), min_size=2, max_size=5), st.floats(0.001, 1000))
def test_labels_and_numbers_survive_a_link(labels, sd):
    table = sdt.Counts([1] * len(labels), [10**9] * len(labels), labels)
    analysis = sdt.Analysis(table, prior=sdt.Prior(sdt.Normal(0, sd)))
    assert document.from_link(document.to_link(analysis)) == analysis


def test_no_cut_or_changed_character_gives_another_analysis():
    for place in range(len(LINK)):
        with pytest.raises(sdt.DataError, match="cut off"):
            document.from_link(LINK[:place])
    # The last character has spare bits.
    for place in range(len(LINK) - 1):
        with pytest.raises(sdt.DataError):
            document.from_link(
                LINK[:place] + ("A" if LINK[place] != "A" else "B") + LINK[place + 1 :]
            )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "newer release"),
        ('"seed": 7,', "", "“seed” is missing"),
        ('"seed": 7', '"seed": 7, "colour": 1', "“colour”"),
        ('"seed": 7', '"seed": "7"', "seed must be"),
        ("[46,", "[-46,", "category 1 is -46"),
        ('"LogNormal"', '"Cauchy"', "Cauchy"),
        ('"sd": 0.7', '"sd": NaN', "SD of log sigma"),
        ('"chains": 3', '"chains": 3000', "chains"),
        ('{"tab": "method", "criterion": 2}', "5", "wrong kind of value"),
        ("sdt-analysis", "other", "not a saved analysis"),
    ],
)
def test_an_edited_file_is_refused_with_the_reason(old, new, words):
    assert old in TEXT
    with pytest.raises(sdt.DataError, match=words):
        document.from_json(TEXT.replace(old, new))


def test_a_link_that_unpacks_past_the_limit_is_refused():
    packed = base64.urlsafe_b64encode(zlib.compress(b" " * 50 * 2**20)).decode()
    with pytest.raises(sdt.DataError, match="at most 8 MB"):
        document.from_link(f"sdt={packed}")


@pytest.mark.parametrize("view", [{"tab": "nowhere"}, {"true_criteria": [1e9]}, {"name": "x"}])
def test_an_edited_view_applies_nothing(view):
    store = Store()
    with pytest.raises(sdt.DataError, match="view setting"):
        store.open(sdt.Analysis(sdt.Counts([1, 2], [3, 4]), seed=5, view=view))
    assert (store.analysis, store.seed) == (None, 1)


def test_an_anonymous_study_names_no_one():
    study = document.from_json((FROZEN / "v1_study.sdt.json").read_bytes()).data
    hidden = document.anonymous(study)
    assert (hidden.participants, hidden.excluded) == (("P1", "P2", "P3"), ("P3",))
    assert [row[1:] for row in hidden.rows] == [row[1:] for row in study.rows]
    assert hidden.account.assumptions == ()
