"""Links, files, reloads, restarts and passwords."""

import re
import sys
from pathlib import Path

from browser.driver import ROOT, free_port, serving
from playwright.sync_api import expect

import sdtcore as sdt

ANALYSIS = sdt.Analysis(
    sdt.Counts([90, 10], [40, 60], ["Absent", "Present"]), prior="flat", level=0.9
)
LINK = sdt.document.to_link(ANALYSIS)
SENTENCE = sdt.run(ANALYSIS).sentence(0.9)


def test_a_saved_file_opens_in_another_browser(app, new_tab, address, tmp_path):
    app.cell("Noise", 1).fill("175")
    expect(app.sentence).to_contain_text("d′ = 1.8")
    name, content = app.download("Save")
    (saved := tmp_path / name).write_bytes(content)
    assert sdt.document.from_json(saved.read_bytes()).data.noise == (175, 25)

    other = new_tab().visit(address)
    expect(other.sentence).to_contain_text("d′ = 1.34")
    other.page.locator("header [type=file]").set_input_files(saved)
    expect(other.sentence).to_have_text(app.sentence.inner_text())
    saved.write_text("participant,response\n1,0\n")
    other.page.locator("header [type=file]").set_input_files(saved)
    expect(other.page.locator(".notice")).to_contain_text("not a saved analysis")
    expect(other.cell("Noise", 1)).to_have_value("175")


def test_the_back_button_returns_to_a_study(app, address):
    app.choose("Data", "A simulated study (not real data)")
    expect(app.sentence).to_contain_text("“deep”")
    app.page.wait_for_function("location.hash === ''")
    app.page.goto(f"{address}#{LINK}")
    expect(app.sentence).to_have_text(SENTENCE)
    app.page.go_back()
    expect(app.sentence).to_contain_text("“deep”")


def test_a_damaged_link_is_explained_and_not_replaced_by_the_example(new_tab, address):
    app = new_tab()
    app.page.goto(f"{address}#{LINK[:-9]}")
    expect(app.page.locator(".notice")).to_contain_text("cut off")
    expect(app.cell("Noise", 1)).to_have_value("")
    expect(app.sentence).to_have_count(0)
    app.page.goto(f"{address}#{LINK}")
    expect(app.sentence).to_have_text(SENTENCE)
    expect(app.page.locator(".notice")).to_be_hidden()


def test_the_lessons_in_the_manual_open(new_tab, address):
    lessons = re.findall(r"/dashboard(#sdt=[\w-]+)", (ROOT / "docs/teaching.md").read_text())
    assert len(lessons) == 5
    app = new_tab()
    for lesson in lessons:
        app.page.goto(address + lesson)
        analysis = sdt.document.from_link(lesson)
        expect(app.sentence).to_have_text(
            sdt.run(analysis).sentence(analysis.level, analysis.interval)
        )
        expect(app.page.locator(f"[data-view={analysis.view['tab']}] .plot").first).to_be_visible()


def test_a_link_survives_a_login_and_edits_survive_a_restart(new_tab, tmp_path):
    log, app = tmp_path / "log.txt", new_tab()
    command = [str(Path(sys.executable).with_name("sdt")), "serve", "--basic-auth", "lesson"]
    server = {"command": command, "port": free_port(), "cwd": tmp_path}

    def log_in():
        app.page.get_by_label("Name").fill("student")
        app.page.get_by_label("Password").fill("lesson")
        app.click("Log in")

    with serving(log, **server) as (address, _):
        app.page.goto(f"{address}#{LINK}")
        log_in()
        expect(app.sentence).to_have_text(SENTENCE)
        app.cell("Signal", 2).fill("600")
        expect(app.sentence).to_contain_text("d′ = 2.8")
        edited = app.sentence.inner_text()
    expect(app.page.get_by_text("Connection lost")).to_be_visible()
    with serving(log, **server):
        log_in()
        expect(app.sentence).to_have_text(edited)
    assert LINK[4:40] not in log.read_text()
