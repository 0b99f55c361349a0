"""The first screen for one table: the answer, the picture behind it, and every estimate."""

from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.plot import Plot
from dashboard.state import Result, Store
from dashboard.views.base import View


class ResultView(View):
    follows = ("criterion",)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._plots = (
            Plot("posterior"),
            Plot("evidence", self.pick_criterion),
            Plot("roc", self.pick_criterion),
        )
        self._table = markup.html("", "card")
        self.layout = markup.box("stack dims", markup.box("plots", *self._plots), self._table)

    def prepare(self, result: Result) -> Any:
        fit, (level, interval) = result.fit, result.intervals
        charts = (
            sdt.charts.marginal(fit, fit.sensitivity, level, interval),
            sdt.charts.evidence(fit),
            sdt.charts.roc(fit, level),
        )
        return charts, markup.summary(fit.summary(level, interval), level, interval)

    def draw(self, prepared: Any) -> None:
        charts, table = prepared
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.show(chart, self.store.view.criterion)
        self._table.object = markup.heading("All estimates") + table
