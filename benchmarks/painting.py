"""How long Chromium takes from a user's action to the last stroke that it causes."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, QUIET_FLAGS, App

_WATCH = """
window.marks = {acted: 0, painted: 0}
for (const type of ["mousedown", "keydown", "input", "change"])
  addEventListener(type, () => marks.acted ||= performance.now(), true)
for (const name of ["stroke", "fill", "drawImage"]) {
  const original = CanvasRenderingContext2D.prototype[name]
  CanvasRenderingContext2D.prototype[name] = function (...rest) {
    marks.painted = performance.now()
    return original.apply(this, rest)
  }
}
"""
_SETTLED = """marks.painted > marks.acted && performance.now() - marks.painted > 700
    && document.body.dataset.status !== "working" """
# Positions along a slider, no two alike, so that no fit comes from a cache.
SHARES = (0.31, 0.74, 0.22, 0.58, 0.43, 0.81, 0.37, 0.66, 0.52)


@contextmanager
def browser_tabs() -> Iterator[Callable[[], Any]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_FLAGS)

        def new_tab() -> Any:
            context = browser.new_context(viewport={"width": 1366, "height": 900})
            context.add_init_script(_WATCH)
            context.set_default_timeout(300_000)
            return App(context.new_page())

        yield new_tab


def settled(app: Any) -> float:
    """Seconds from the first action since the marks were cleared, or from navigation."""
    app.page.wait_for_function(_SETTLED, polling=100)
    return app.page.evaluate("(marks.painted - marks.acted) / 1000")


def to_paint(app: Any, action: Callable[[], Any]) -> float:
    app.page.evaluate("marks.acted = marks.painted = 0")
    action()
    return settled(app)


def slider_to_paint(app: Any, label: str) -> float:
    moves = [to_paint(app, lambda share=share: app.slide(label, share)) for share in SHARES]  # type: ignore[misc]
    return statistics.median(moves[1:])
