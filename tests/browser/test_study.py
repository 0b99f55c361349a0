import re

from playwright.sync_api import expect

import sdtcore as sdt


def test_a_study_its_participants_and_its_link(app, new_tab):
    app.choose("Data", "A simulated study (not real data)")
    expect(app.sentence).to_contain_text("higher in “deep” than in “shallow”", timeout=120_000)
    expect(app.plot("ROC by condition")).to_be_visible()
    everyone = app.sentence.inner_text()

    view = app.tab("Participants")
    expect(app.plot("Each participant")).to_contain_text("separate")
    figure = app.plot("Each participant").locator(".bk-Figure")
    box = figure.bounding_box()
    figure.click(position={"x": box["width"] * 0.45, "y": box["height"] * 0.45})
    expect(view.locator("h2", has_text=re.compile(r"Participant P\d\d"))).to_be_visible()
    app.choose("Participant", "P02")
    expect(view).to_contain_text("Participant P02")
    app.click("Exclude and refit")
    expect(view).to_contain_text("Excluded, and reported as such: P02")
    expect(app.sentence).not_to_have_text(everyone)
    app.ready()

    assert "#" not in app.page.url
    app.click("Copy link")
    expect(app.page.get_by_text("counts of 24 participants")).to_be_visible()
    app.click("Close")
    link, sentence = app.link(), app.sentence.inner_text()
    assert sdt.document.from_link(link).data.excluded == ("P2",)
    expect(new_tab().visit(link).sentence).to_have_text(sentence)
    app.page.reload()
    expect(app.ready().page.locator("[data-view=participants]")).to_contain_text("Participant P02")


def test_a_long_fit_shows_progress_spares_others_and_can_be_cancelled(app, new_tab, address):
    long_job = sdt.Analysis(
        sdt.simulate_study(participants=300), method=sdt.Hierarchical(draws=20_000)
    )
    busy = new_tab()
    busy.page.goto(f"{address}#{sdt.document.to_link(long_job)}")
    expect(busy.page.get_by_label("Progress")).to_be_visible(timeout=120_000)
    app.cell("Signal", 2).fill("225")
    expect(app.sentence).to_contain_text("d′ = 1.9")
    busy.click("Cancel")
    expect(busy.page.locator(".headline")).to_contain_text("The fit was cancelled")
    expect(busy.page.get_by_role("button", name="Fit again")).to_be_visible()
    expect(busy.sentence).to_have_count(0)
