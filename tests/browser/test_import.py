"""Importing files in the page."""

import re

import numpy as np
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


def psychopy_file(person, rng):
    """Practice and then 240 trials, in which a valid cue raises d′ from 0.5 to 2."""
    lines = ["side,cue,practice.thisN,trials.thisN,key_resp.keys,key_resp.rt,participant,date,"]
    for trial in range(-8, 240):
        side, cue = ("left", "right")[trial % 2], ("valid", "neutral")[trial // 2 % 2]
        evidence = rng.normal((1 if cue == "valid" else 0.25) * (1 if side == "right" else -1))
        loops = f"{trial + 8}," if trial < 0 else f",{trial}"
        lines.append(
            f"{side},{cue},{loops},{'j' if evidence > 0 else 'f'},0.61,{person},2026_May_04,"
        )
    return f"{person}_motion_2026_May_04.csv", "\ufeff" + "\n".join(lines)


def test_from_raw_files_to_the_paper(importer):
    app, rng = importer.app, np.random.default_rng(0)
    importer.drop(*(psychopy_file(f"s{i:02}", rng) for i in range(1, 9)))
    for label, value in ("Stimulus", "side"), ("Signal is", "right"), ("Yes is", "j"):
        importer.choose(label, value)
        expect(importer.view.get_by_label(label, exact=True)).to_have_value(value)
    importer.choose("Condition", "cue")
    importer.expect_text("1,920 rows used. Skipped: 64 practice")
    expect(importer.view.get_by_label("Show cue")).to_be_visible()
    app.click("Analyse the whole study")
    expect(app.sentence).to_contain_text("“valid”", timeout=120_000)

    app.tab("Participants")
    app.choose("Participant", "s03")
    app.click("Exclude and refit")
    expect(app.page.locator(".data")).to_contain_text("7 participants")
    difference = re.search(r"Δd′ = −?([\d.]+)", app.ready().sentence.inner_text())[1]
    assert float(difference) == pytest.approx(1.5, abs=0.35)
    expect(app.tab("Result")).to_contain_text("Probability of direction")
    expect(app.tab("Checks").locator(".verdicts")).to_contain_text("predictive p")

    paper = app.tab("Publish").locator(".paper")
    expect(paper).to_contain_text("We excluded 1 participant (s03), with 240 trials")
    assert difference in app.download("Paragraph")[1].decode()
    assert app.download("PNG")[1].startswith(b"\x89PNG")
    assert "excluded 1 participant (s03)" in app.download("Report (HTML)")[1].decode()

    # The exclusion outlives a second import, and the paragraph says what was selected.
    app.tab("Import files")
    expect(importer.view).not_to_contain_text("Not analysed yet")
    importer.choose("Show cue", "valid")
    importer.expect_text("Not analysed yet: the result above is for other data. Still excluded")
    app.click("Analyse this selection")
    expect(app.sentence).to_contain_text("typical participant's sensitivity is above chance")
    expect(app.page.locator(".data")).to_contain_text("Excluded: s03")
    app.tab("Publish")
    expect(paper).to_contain_text("(practice: 64). This analysis covers only the level “valid”")

    # Added files keep the exclusion. A new drop may hold other people, so it does not.
    app.tab("Import files")
    with app.page.expect_file_chooser() as chooser:
        app.click("Add more…")
    name, text = psychopy_file("s09", rng)
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})
    importer.expect_text("9 participants")
    importer.expect_text("Still excluded: s03")
    importer.drop(("b.csv", "participant,stimulus,response\ns03,1,1\ns03,0,0\ns04,1,1\ns04,0,0"))
    importer.expect_text("2 participants")
    expect(importer.view).not_to_contain_text("Still excluded")
