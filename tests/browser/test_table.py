"""Typing, pasting and choosing a single table."""

import re

import pytest
from playwright.sync_api import expect


def test_an_edit_changes_the_numbers_and_the_plots(app):
    expect(app.sentence).to_contain_text("d′ = 1.34")
    before = {title: app.picture(title) for title in ("Posterior of d′", "Evidence", "ROC")}
    app.cell("Signal", 2).fill("225")
    # z(0.9) - z(0.25) is 1.956.
    expect(app.sentence).to_contain_text(re.compile(r"d′ = 1\.9[45]"))
    expect(app.page.get_by_role("row", name="hit rate")).to_contain_text("0.89")
    assert all(app.picture(title) != picture for title, picture in before.items())


def test_a_bad_cell_stays_as_typed_and_the_result_is_marked(app):
    alert = app.page.locator(".data [role=alert]")
    for typed, words in (
        ("-3", "negative"),
        ("2.5", "whole number"),
        ("abc", "not a number"),
        ("", "empty"),
    ):
        app.cell("Noise", 2).fill(typed)
        expect(alert).to_contain_text(words)
        expect(app.cell("Noise", 2)).to_have_value(typed)
        expect(app.cell("Noise", 2)).to_have_attribute("aria-invalid", "true")
    app.cell("Noise", 1).fill("0")
    app.cell("Noise", 2).fill("0")
    expect(alert).to_contain_text("all zeros")
    expect(app.page.locator(".headline")).to_contain_text("Out of date")
    expect(app.sentence).to_contain_text("d′ = 1.34")

    app.page.reload()
    expect(alert).to_contain_text("all zeros")
    app.cell("Noise", 1).fill("10")
    app.ready()
    expect(alert).to_be_hidden()
    expect(app.sentence).to_contain_text("at least")


def test_categories_are_added_removed_reversed_and_restored(app):
    app.click("+ Category")
    expect(app.page.locator(".headline")).to_contain_text("No trial was rated “3”")
    app.click("− Category")
    expect(app.sentence).to_contain_text("d′ = 1.34")
    app.click("Reverse")
    expect(app.page.locator(".headline")).to_contain_text("Nothing was flipped")
    app.click("Undo")
    expect(app.sentence).to_contain_text("d′ = 1.34")


def test_replicating_okamotos_page(app):
    app.paste("Data for Noise = 6 18 34 31 8 3 0\nData for Signal = 1 3 12 28 38 12 6")
    expect(app.cell("Signal", 7)).to_have_value("6")
    expect(app.page.locator(".chips")).to_contain_text("unequal variance")
    app.click("Use Okamoto’s settings")
    expect(app.page.locator(".chips")).to_contain_text(
        re.compile("Okamoto’s settings.*vague.*equal-tailed")
    )
    app.ready()
    # The median, mean and interval on his page; his two runs differ by up to 0.007.
    for name, published in ("μ", [1.317, 1.321, 0.954, 1.715]), ("σ", [1.175, 1.183, 0.916, 1.505]):
        row = app.page.locator("tr", has=app.page.get_by_role("button", name=name, exact=True))
        median, mean, _, _, lower, upper = map(float, row.locator("td").all_inner_texts()[:6])
        assert [median, mean, lower, upper] == pytest.approx(published, abs=0.02)


def test_a_criterion_picked_in_one_plot_lights_up_in_the_others(app):
    before = app.picture("ROC")
    figure = app.plot("Evidence").locator(".bk-Figure")
    box = figure.bounding_box()
    # This table's criterion lies midway along the axis, which starts a little way in.
    figure.click(position={"x": box["width"] * 0.515, "y": box["height"] * 0.4})
    app.page.wait_for_timeout(800)
    assert app.picture("ROC") != before
    app.tab("Posterior")
    expect(app.field("Follow a criterion").locator("option:checked")).to_have_text("k₁: No | Yes")
    expect(app.plot("Joint posterior")).to_be_visible()


def test_the_prior_and_interval_can_be_set(app):
    app.click("Settings ▾")
    expect(app.field("Prior")).to_be_visible()
    expect(app.field("Model")).to_have_count(0)
    app.enter("Level (%)", "50")
    expect(app.sentence).to_contain_text("50% HPD interval [1.21, 1.47]")
    app.enter("SD", "-1")
    expect(app.page.locator(".headline")).to_contain_text("The prior's SD must be")
    app.enter("SD", "0.1")
    expect(app.page.locator(".chips")).to_contain_text("custom prior")
    expect(app.page.locator(".headline")).to_contain_text("The prior says more about d′")


def test_plots_lose_marks_while_the_layout_changes(app):
    app.choose("Data", "Okamoto: six ratings")
    app.tab("Posterior")
    expect(app.plot("Posterior of μ").locator(".bk-Figure")).to_be_visible()
    app.page.wait_for_timeout(800)
    app.choose("Data", "Okamoto: yes/no")
    expect(app.plot("Joint posterior").locator(".bk-Figure")).to_be_visible()
    assert app.errors == []


def test_ones_own_table_stays_in_the_menu(app):
    app.cell("Signal", 2).fill("225")
    expect(app.sentence).to_contain_text("d′ = 1.9")
    app.choose("Data", "Okamoto: yes/no")
    offer = app.page.get_by_role("button", name="Use Okamoto’s settings")
    expect(offer).to_be_visible()
    app.choose("Data", "A new, empty table")
    expect(offer).to_be_hidden()
    expect(app.page.locator(".headline")).to_contain_text("Type or paste your counts")
    expect(app.page.locator(".note.error:visible")).to_have_count(0)
    app.choose("Data", "Your own table")
    expect(app.cell("Signal", 2)).to_have_value("225")
    expect(app.sentence).to_contain_text("d′ = 1.9")


def test_labels_stay_text(app):
    label = "<img src=x onerror=alert(1)>$$x$${a}"
    app.page.get_by_label("Label of category 1").fill(label)
    app.cell("Signal", 1).fill("300")
    expect(app.sentence).to_contain_text(f"lean toward “{label}”")
    app.tab("Posterior")
    assert app.page.locator("img").count() == 0


def test_the_keyboard_reaches_the_table_tabs_and_terms(app):
    app.cell("Noise", 1).focus()
    for key in "ArrowDown", "5", "Enter":
        app.page.keyboard.press(key)
    expect(app.cell("Signal", 1)).to_have_value("5")
    expect(app.sentence).to_contain_text("d′ = 2.")
    app.page.get_by_role("button", name="default prior").focus()
    expect(app.page.get_by_role("tooltip")).to_contain_text("before the data")
    app.page.locator("nav button", has_text="Method").press("Enter")
    for _ in range(3):
        app.slider("N_g").locator(".noUi-handle").press("ArrowLeft")
    expect(app.page.locator(".chips")).to_contain_text(re.compile(r"N_g = [789]\d\d"))


def test_no_view_is_wider_than_a_phone(new_tab, address):
    app = new_tab(390, 800).visit(address)
    app.choose("Data", "Okamoto: seven ratings")
    expect(app.sentence).to_contain_text("dₐ")
    for title in "Result", "Posterior", "Method", "Observer":
        app.tab(title)
        assert app.page.evaluate("document.documentElement.scrollWidth") <= 390, title
