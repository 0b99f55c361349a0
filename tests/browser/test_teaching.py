import re

from playwright.sync_api import expect


def test_a_lesson_and_its_link(app, new_tab):
    view, chips = app.tab("Method"), app.page.locator(".chips")
    fine = app.picture("Joint posterior")
    app.slide("N_g", 0.03)
    expect(app.page.locator(".headline")).to_contain_text("too far apart")
    expect(view).to_contain_text("grid points")
    assert app.picture("Joint posterior") != fine
    app.slide("N_g", 0.8)
    app.enter("d′ to", "1.3")
    expect(app.page.locator(".headline")).to_contain_text("cuts the posterior off")

    app.choose("Method", "Metropolis (Okamoto)")
    expect(view).to_contain_text("The widths are good")
    expect(app.slider("N_g")).to_have_count(0)
    good = app.picture("Trace")
    app.slide("All widths", 0.02)
    expect(view).to_contain_text("The widths are too narrow")
    assert app.picture("Trace") != good
    app.click("Tune the widths")
    expect(view).to_contain_text("The widths are good")
    app.slide("k₁", 0.97)
    expect(view).to_contain_text("For k₁, the width is too wide")
    app.ready()

    student = new_tab().visit(app.link())
    expect(student.page.locator("[data-view=method]")).to_contain_text(
        "For k₁, the width is too wide"
    )
    assert student.sentence.inner_text() == app.sentence.inner_text()
    assert student.page.locator(".short").inner_text() == view.locator(".short").inner_text()
    assert student.page.locator(".chips").inner_text() == chips.inner_text()


def test_stepping_and_playing(app):
    view = app.tab("Step by step")
    app.enter("Start at (d′ and k₁)", "3 -1")
    expect(view).to_contain_text("starts at d′ = 3.00 and k = −1.00")
    empty = app.picture("Draws of d′")
    view.get_by_role("button", name="Step", exact=True).click()
    expect(view).to_contain_text(re.compile("Proposal 1: move d′ from 3.00.*(accepted|rejected)"))
    app.choose("Speed", "Fast")
    app.click("Play")
    expect(view).to_contain_text(re.compile(r"Proposal [2-9]01"))
    app.click("Pause")
    assert app.picture("Draws of d′") != empty


def test_the_observer_is_simulated_and_recovered(app):
    view = app.tab("Observer")
    # Φ(1.5 - 0.75) and Φ(-0.75).
    expect(view.get_by_role("row", name="k₁")).to_contain_text(re.compile(r"0\.773\s*0\.227"))
    before = app.picture("ROC")
    app.slide("True d′ (μ)", 0.7)
    expect(view.get_by_role("row", name="k₁")).not_to_contain_text("0.773")
    assert app.picture("ROC") != before
    app.choose("Response categories", "5")
    app.click("Simulate")
    expect(view).to_contain_text(re.compile(r"hold \d of the 7 true values"))
    assert sum(int(app.cell("Noise", i).input_value()) for i in range(1, 6)) == 100
