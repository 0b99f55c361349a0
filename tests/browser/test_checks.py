"""The Checks and Publish tabs."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import sdtcore as sdt

DECARLO = sdt.Counts([174, 172, 104, 92, 41, 8], [46, 57, 66, 101, 154, 173])


@pytest.fixture
def opened(new_tab, address):
    def open_analysis(data, tab, **settings):
        link = sdt.document.to_link(sdt.Analysis(data, view={"tab": tab}, **settings))
        app = new_tab().visit(f"{address}#{link}")
        return app, app.page.locator(f"[data-view={tab}]")

    return open_analysis


def test_verdicts_and_downloads_follow_the_inputs(opened):
    labelled = sdt.Counts(DECARLO.noise, DECARLO.signal, [f"<b>{i}</b>" for i in range(6)])
    app, checks = opened(labelled, "checks", model="equal")
    expect(checks.locator(".verdicts .warning").first).to_contain_text("fits poorly")
    expect(checks.locator(".verdicts")).to_contain_text("decisive evidence for unequal variance")
    expect(checks.locator(".verdicts")).to_be_in_viewport()
    expect(checks.locator("td", has_text="<b>0</b>")).to_be_visible()

    publish = app.tab("Publish")
    expect(publish.locator(".paper")).to_contain_text("the model fit poorly")
    app.cell("Noise", 1).fill("many")
    expect(publish.locator("button[data-file='summary.csv']")).to_be_disabled()
    expect(publish.locator("button[data-file]:enabled, button[data-copy]:enabled")).to_have_count(0)

    app.cell("Noise", 1).fill("974")
    expect(publish.locator(".paper")).to_contain_text("1,391 noise")
    name, content = app.download("Summary")
    expected = sdt.fit(sdt.Counts([974, *DECARLO.noise[1:]], DECARLO.signal), "equal").summary()
    assert name == "summary.csv"
    assert pd.read_csv(io.BytesIO(content))["median"].tolist() == pytest.approx(
        expected["median"].tolist()
    )

    app.choose("Figure", "zROC")
    expect(publish.get_by_role("img", name="zROC")).to_be_visible()
    name, content = app.download("PDF")
    assert name.endswith("_zroc.pdf") and content.startswith(b"%PDF")

    app.page.context.grant_permissions(["clipboard-read"])
    app.click("Copy text")
    copied = app.page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Method") and "1,391 noise" in copied and "Green, D. M." in copied


def test_no_download_is_dropped_in_silence(opened):
    app, publish = opened(DECARLO, "publish")
    arrived = []
    app.page.on("download", lambda download: arrived.append(download.suggested_filename))
    with app.page.expect_download(lambda download: download.suggested_filename == "paragraph.txt"):
        app.click("Report (HTML)")
        app.click("Paragraph")
    assert arrived == ["report.html", "paragraph.txt"]
    app.click("Everything (ZIP)")
    app.cell("Noise", 1).fill("99")
    expect(publish).to_contain_text("The inputs changed before sdt_results.zip was ready")


def test_a_studys_slow_checks_run_on_request_and_join_the_text(opened):
    app, checks = opened(sdt.simulate_study(participants=6, trials=30), "checks", model="equal")
    expect(checks.locator(".verdicts")).to_contain_text("the posterior median is")
    expect(checks.get_by_text("Not checked yet")).to_have_count(2)
    app.click("Run the remaining checks")
    expect(app.tab("Publish").locator(".paper")).to_contain_text("When the model was refitted")

    arrived = []
    app.page.on("download", lambda file: arrived.append(file.suggested_filename))
    app.click("Everything")
    app.click("Cancel")
    expect(app.page.get_by_role("button", name="Cancel").locator("visible=true")).to_have_count(0)
    assert "d_prime[deep - shallow]" in app.download("Contrasts")[1].decode()
    assert arrived == ["contrasts.csv"]
    expect(app.tab("Checks").locator(".verdicts")).to_contain_text("The prior matters")
