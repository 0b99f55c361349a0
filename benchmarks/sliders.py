"""Slider to paint in Chromium, beside the same plots rebuilt in `pn.bind`."""

import os
from collections.abc import Iterator

from benchmarks.painting import browser_tabs, settled, slider_to_paint, to_paint
from benchmarks.timing import print_table
from tests.browser.driver import PANEL_SERVE, serving

BASELINE = [*PANEL_SERVE[:-1], "benchmarks/rebuilding_app.py"]


def rows() -> Iterator[list[str]]:
    with (
        browser_tabs() as new_tab,
        serving(os.devnull) as (address, _),
        serving(os.devnull, command=BASELINE) as (other, _),
    ):
        app, baseline = new_tab().visit(address), new_tab()
        to_paint(app, lambda: app.tab("Method"))
        for label, query in ("N_g", ""), ("All widths", "?widths"):
            if query:
                to_paint(app, lambda: app.choose("Method", "Metropolis (Okamoto)"))
            baseline.page.goto(other.replace("/dashboard", f"/rebuilding_app{query}"))
            settled(baseline)
            rebuilt, ours = slider_to_paint(baseline, label), slider_to_paint(app, label)
            yield [label, f"{rebuilt * 1e3:.0f}", f"{ours * 1e3:.0f}", f"{rebuilt / ours:.1f}×"]


if __name__ == "__main__":
    print_table(["Slider", "`pn.bind` ms", "Dashboard ms", "Ratio"], rows())
