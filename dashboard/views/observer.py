"""An observer with known parameters: see what follows from them, then try to recover them."""

from functools import partial
from typing import Any

import numpy as np
import panel as pn

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import Control, LogSlider, button, menu, tied
from dashboard.examples import SIMULATED_TABLE
from dashboard.plot import SHORT, Plot
from dashboard.state import Result, Store
from dashboard.views.base import View

_TRUTH = ["true_mu", "true_sigma", "true_criteria"]
_INVITATION = (
    "Simulate fills the table with this observer’s responses, to see if the fit finds the truth."
)


def _slider(label: str, start: float, end: float, on_change: Any) -> Control:
    widget = pn.widgets.FloatSlider(label=label, start=start, end=end, step=0.05, tooltips=False)
    return Control(widget, on_change)


def _observer(view: Any) -> sdt.Observer:
    return sdt.Observer(view["true_mu"], view["true_sigma"], sorted(view["true_criteria"]))


class ObserverView(View):
    needs_result = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        view = store.view
        self._size = menu("Response categories", self._resize, list(range(2, 9)))
        self._criteria: list[Control] = []
        self._criteria_box = markup.box("fields sliders")
        controls = markup.box(
            "card stack controls",
            tied(view, "true_mu", partial(_slider, "True d′ (μ)", *view.param.true_mu.bounds)),
            tied(view, "true_sigma", partial(_slider, "True σ", *view.param.true_sigma.bounds)),
            self._size.widget,
            self._criteria_box,
            tied(view, "trials", partial(LogSlider, "Trials of each kind", 4, 100_000, whole=True)),
            markup.box("row", button("Simulate", self._simulate, primary=True)),
        )
        pick = self.pick_criterion
        self._evidence, self._roc = Plot("evidence", pick, SHORT), Plot("roc", pick, SHORT)
        self._rates, self._verdict = markup.html("", "card"), markup.html(markup.note(_INVITATION))
        self._recovery = Plot("posterior", height=SHORT - 40)
        self._recovery.card.visible = False
        recovery = markup.box("stack dims", self._verdict, self._recovery)
        plots = markup.box("plots pairs", self._evidence, self._roc, self._rates, recovery)
        self.layout = markup.box("beside", controls, plots)
        view.param.watch(self._show_truth, [*_TRUTH, "criterion"])
        self._show_truth()

    def _show_truth(self, *_: object) -> None:
        view = self.store.view
        observer, criteria = _observer(view.param.values()), view.true_criteria
        names = [sdt.wording.symbol(f"k{i + 1}") for i in range(len(criteria))]
        with pn.io.hold():
            if len(self._criteria) != len(criteria):
                self._criteria = [
                    _slider(n, -3, 6, partial(self._move, i)) for i, n in enumerate(names)
                ]
                self._criteria_box.objects = [control.widget for control in self._criteria]
            for control, value in zip(self._criteria, criteria, strict=True):
                control.show(value)
            self._size.show(len(criteria) + 1)
            self._evidence.show(sdt.charts.evidence(observer), view.criterion)
            self._roc.show(sdt.charts.observer_roc(observer), view.criterion)
            header = [
                "",
                markup.term("Hit rate", "hit_rate"),
                markup.term("False-alarm rate", "false_alarm_rate"),
            ]
            rows = (
                [n, f"{hit:.3f}", f"{false:.3f}"]
                for n, false, hit in zip(names, *observer.rates, strict=True)
            )
            self._rates.object = markup.heading("True rates") + markup.table(header, rows, "short")

    def _move(self, index: int, value: float) -> None:
        """A criterion pushes its neighbours along, so that they stay in order."""
        self.store.view.true_criteria = [
            round(min(k, value) if i < index else max(k, value) if i > index else value, 2)
            for i, k in enumerate(self.store.view.true_criteria)
        ]

    def _resize(self, categories: int) -> None:
        view = self.store.view
        spread = np.linspace(-2, 2, categories + 1)[1:-1]
        view.true_criteria = (view.true_mu / 2 + spread).round(1).tolist()

    def _simulate(self) -> None:
        view = self.store.view
        view.sample += 1
        table = _observer(view.param.values()).simulate(view.trials, view.sample)
        self.store.analyse(table, origin=SIMULATED_TABLE)

    def prepare(self, result: Result) -> Any:
        view = result.analysis.view
        observer = _observer(view)
        if observer.simulate(view["trials"], view["sample"]) != result.fit.data:
            return None
        return sdt.teaching.recovery(result.fit, observer, *result.intervals)

    def draw(self, prepared: Any) -> None:
        self._recovery.card.visible = prepared is not None
        self._verdict.object = (
            markup.note(prepared[1], "plain") if prepared else markup.note(_INVITATION)
        )
        if prepared:
            self._recovery.show(prepared[0])
