"""The Metropolis sampler, one proposal at a time, over the exact posterior."""

from dataclasses import replace
from typing import Any

import panel as pn

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import button, menu
from dashboard.controls.widths import Widths
from dashboard.examples import FIRST
from dashboard.jobs import fitted
from dashboard.plot import Plot
from dashboard.state import Result, Store
from dashboard.views.base import View

_SPEEDS = {"Slow": 1, "Medium": 10, "Fast": 100}
_TICK_MS = 350


class ReplayView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._replay: sdt.teaching.Replay | None = None
        self._timer: Any = None
        self._widths = Widths(store)
        self._play = button("Play", self._toggle, primary=True)
        self._speed = menu("Speed", lambda _: None, _SPEEDS).widget
        self._words = markup.html("", "narration")
        self._walk, self._histogram = Plot("walk", height=330), Plot("histogram", height=330)
        buttons = button("Step", lambda: self._advance(1)), button("Restart", self._restart)
        controls = markup.box(
            "card stack controls",
            markup.box("row", self._play, *buttons),
            self._speed,
            self._widths.layout,
            self._widths.start,
        )
        plots = markup.box(
            "stack dims", self._words, markup.box("plots", self._walk, self._histogram)
        )
        self._stage = markup.box("beside", controls, plots)
        self._other_data = markup.box(
            "card stack",
            markup.html(
                markup.note("Stepping needs yes/no data, whose two parameters fit in one picture.")
            ),
            markup.box(
                "row", button("Load the yes/no example", lambda: store.analyse(FIRST.table), True)
            ),
        )
        self.layout = markup.box("stack")
        store.view.param.watch(self._show_step, "step")
        store.view.param.watch(lambda _: self._pause(), "tab")

    def prepare(self, result: Result) -> Any:
        if result.fit.data.categories != 2:
            return None
        # The settings are frozen, so reading them from this thread is safe.
        fit = fitted(replace(result.analysis, method=self.store.metropolis))
        return fit, sdt.teaching.Replay.of(fit)

    def draw(self, prepared: Any) -> None:
        self._replay = prepared and prepared[1]
        if prepared:
            self._widths.show(prepared[0])
            self._show_step()
        else:
            self._pause()
        markup.fill(self.layout, self._stage if prepared else self._other_data)

    def _show_step(self, *_: object) -> None:
        if self._replay:
            step = min(self.store.view.step, self._replay.length)
            with pn.io.hold():
                self._words.object = markup.note(self._replay.narrate(step), "plain")
                self._walk.show(self._replay.walk(step))
                self._histogram.show(self._replay.histogram(step))

    def _advance(self, proposals: int) -> None:
        last = self._replay.length if self._replay else 0
        self.store.view.step = min(self.store.view.step + proposals, last)
        if self.store.view.step == last:
            self._pause()

    def _restart(self) -> None:
        self.store.view.step = 0

    def _toggle(self) -> None:
        if self._timer:
            self._pause()
            return
        self._play.label = "Pause"
        self._timer = pn.state.add_periodic_callback(
            lambda: self._advance(self._speed.value), _TICK_MS
        )

    def _pause(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer, self._play.label = None, "Play"
