"""Published data files, through the library and the command line."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from shared_data import shared, shared_json

from sdtcore.cli.files import counts
from sdtcore.readers import Upload, read

OPTIONS = {
    "confcontr": {},
    "roc6": {},
    "pratte2010": {"stimulus": "cond"},
    "heit_rotello": {},
    "kantner2010": {},
    "vandyke": {},
    "psychopy_rdk": {
        "stimulus": "direction",
        "signal_value": "right",
        "response": "dots_keyboard_response.keys",
        "yes_value": "j",
        "participant": "Pseudonym",
        "condition": "cue",
        "keep": "main_blocks_loop.thisN",
    },
}


def case(name):
    expected = shared_json("files.json")[name]
    return expected, [str(shared(path)) for path in expected["paths"]]


def summed(rows):
    return {
        kind: np.sum([row.counts for row in rows if row.stimulus == kind], axis=0).tolist()
        for kind in ("noise", "signal")
    }


@pytest.mark.parametrize("name", OPTIONS)
def test_library(name):
    expected, paths = case(name)
    study = read(paths, **OPTIONS[name])
    assert summed(study.rows) == expected["expected_pooled"]
    for level, part in expected.get("expected_by_condition", {}).items():
        assert summed([row for row in study.rows if row.cell == (level,)]).items() <= part.items()
    for who, part in expected.get("expected_by_participant", {}).items():
        assert summed([row for row in study.rows if row.participant == who]) == part


@pytest.mark.parametrize("name", OPTIONS)
def test_command_line(name):
    expected, paths = case(name)
    flags = [f"--{option.replace('_', '-')}={value}" for option, value in OPTIONS[name].items()]
    result = CliRunner().invoke(counts, [*paths, *flags, "--json"])
    printed = json.loads(result.stdout)
    assert {key: printed[key] for key in ("noise", "signal")} == expected["expected_pooled"]
    assert printed["participants"] == expected["n_participants"]
    assert printed["rows_used"] == expected["rows_used"]
    reasons = {reason.replace(" ", "_"): n for reason, n in printed["rows_skipped"].items()}
    assert reasons == expected.get("skipped_reason", {})
    assert all(assumption in result.stderr for assumption in printed["assumptions"])
    table = CliRunner().invoke(counts, [*paths, *flags]).stdout_bytes
    assert read(Upload("counts.csv", table)) == read(paths, **OPTIONS[name])


def test_psychopy_practice_is_found_unasked():
    expected, paths = case("psychopy_rdk")
    study = read(paths, stimulus="direction", signal_value="right", yes_value="j")
    assert study.totals("noise") == expected["expected_pooled"]["noise"]
    assert study.account.rows_skipped["practice"] == expected["skipped_reason"]["practice"]
