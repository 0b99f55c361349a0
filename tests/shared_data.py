"""Reference data that belong to others, and so live beside the repository."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared(name):
    """The path of a reference file; skips the test when the folder is absent."""
    if not FOLDER.is_dir():
        pytest.skip("the reference data (../shared/data) are not redistributable and are absent")
    return FOLDER / name


def shared_json(name):
    return json.loads(shared(name).read_text())
