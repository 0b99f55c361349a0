"""Importing files in the page."""

import re

import pytest
from playwright.sync_api import expect
from shared_data import shared, shared_json

from sdtcore import limits


class Importer:
    def __init__(self, app):
        self.app, self.view = app, app.tab("Import files")

    def drop(self, *files):
        """Paths, or (name, text) pairs."""
        self.view.get_by_label("Data files").set_input_files(
            [
                {"name": file[0], "mimeType": "text/csv", "buffer": file[1].encode()}
                if isinstance(file, tuple)
                else file
                for file in files
            ]
        )

    def drop_published(self, name):
        expected = shared_json("files.json")[name]
        self.drop(*map(shared, expected["paths"]))
        return expected

    def choose(self, label, value):
        self.view.get_by_label(label, exact=True).select_option(value)

    def expect_question(self, label, problem):
        expect(self.view.locator(".note.warning")).to_contain_text(problem)
        expect(self.view.locator(".asked > span")).to_have_text(label)
        expect(self.view.get_by_role("button", name="Analyse")).to_be_disabled()

    def expect_counts(self, counts):
        for kind in "noise", "signal":
            cells = self.view.locator(f"tr:has(> th > .{kind}) > td")
            expect(cells).to_have_text([f"{count:,}" for count in counts[kind]])

    def expect_text(self, text):
        expect(self.view.get_by_text(text).first).to_be_visible()


@pytest.fixture
def importer(app):
    return Importer(app)


def test_psychopy_files_are_settled_by_menus_and_one_participant_is_analysed(importer, server_log):
    expected = importer.drop_published("psychopy_rdk")
    importer.expect_question("Stimulus", "holds the stimulus")
    importer.choose("Stimulus", "direction")
    importer.expect_question("Signal is", "means signal")
    importer.choose("Signal is", "right")
    importer.expect_question("Yes is", "means yes")
    importer.choose("Yes is", "j")
    importer.expect_counts(expected["expected_pooled"])
    importer.expect_text("626 rows used. Skipped: 24 practice, 4 not a trial, 14 no response")
    importer.choose("Practice rows are", "keep")
    importer.expect_counts(expected["counts_if_practice_wrongly_kept"])
    importer.choose("Practice rows are", "skip")
    importer.expect_counts(expected["expected_pooled"])
    importer.choose("Show participant", "VP2")
    importer.app.click("Analyse these counts")
    expect(importer.app.cell("Noise", 1)).to_have_value("61")
    expect(importer.app.cell("Signal", 2)).to_have_value("53")
    assert not re.search("VP2|direction", server_log.read_text())


def test_published_files_need_no_choices(importer):
    for name, menu in ("roc6", "Show exp"), ("kantner2010", "Show Condition"):
        expected = importer.drop_published(name)
        importer.expect_counts(expected["expected_pooled"])
        level, counts = next(iter(expected["expected_by_condition"].items()))
        importer.choose(menu, level)
        importer.expect_counts(counts)
    importer.expect_counts(importer.drop_published("confcontr")["expected_pooled"])
    importer.app.click("Analyse the whole study")
    expect(importer.app.page.get_by_label("Data", exact=True).first).to_contain_text(
        "31 participants"
    )


def test_bad_files_change_nothing_and_names_stay_text(importer, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    header = f"subject,stimulus,rating,{name}\n"
    importer.drop((f"{name}.csv", header + f"{name},noise,1,{name}\n{name},signal,3,a"))
    counts = {"noise": [1, 0, 0], "signal": [0, 0, 1]}
    importer.expect_counts(counts)
    large = tmp_path / "large.csv"
    with large.open("wb") as file:
        file.truncate(limits.IMPORT_BYTES + 2**20)
    for file, message in (("empty.csv", ""), "is empty"), (large, "above the limit of 100 MB"):
        importer.drop(file)
        expect(importer.view.locator(".note.error")).to_contain_text(message)
        importer.expect_counts(counts)
    with importer.app.page.expect_file_chooser() as chooser:
        importer.app.click("Add more…")
    # More than one chunk.
    rows = "b,noise,2,a\nb,signal,2,a\n" * 100_000
    chooser.value.set_files({"name": "b.csv", "mimeType": "", "buffer": (header + rows).encode()})
    importer.expect_counts({"noise": [1, 100_000, 0], "signal": [0, 100_000, 1]})
    importer.view.get_by_role("button", name="Reverse").click()
    importer.expect_counts({"noise": [0, 100_000, 1], "signal": [1, 100_000, 0]})
    expect(importer.view.get_by_label("Show participant")).to_contain_text(name)
    expect(importer.view.locator("img")).to_have_count(0)
    expect(importer.app.cell("Noise", 1)).to_have_value("75")
