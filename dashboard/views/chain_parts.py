"""The Method tab for a sampler: a verdict, then the trace and the diagnostics behind it."""

from functools import partial
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import menu, tied
from dashboard.plot import SHORT, Plot
from dashboard.state import Result, Store

_WINDOWS = {"The whole run": 0, "The first 200": 200, "The first 2,000": 2000}
_ADVICE = {
    "too narrow": "Nearly all steps are accepted, but the chains crawl. Widen them.",
    "too wide": "Most steps are rejected, so the chains stand still. Narrow them.",
    "good": "The steps are sizeable, and enough are accepted.",
}


class ChainParts:
    def __init__(self, store: Store) -> None:
        self._parameter = menu("Parameter", partial(setattr, store.view, "parameter"))
        window = tied(store.view, "window", partial(menu, "Iterations", options=_WINDOWS))
        self._verdict, self._table = markup.html("", "grow"), markup.html("", "card")
        self._plots = [
            Plot(term, height=SHORT) for term in ("trace", "autocorrelation", "posterior")
        ]
        self.output = markup.box(
            "stack",
            markup.box("row menus", self._verdict, self._parameter.widget, window),
            markup.box("plots pairs", *self._plots[:2], self._table, self._plots[2]),
        )

    @staticmethod
    def prepare(result: Result) -> tuple:
        fit, view = result.fit, result.analysis.view
        name = view["parameter"] if view["parameter"] in fit.parameters else fit.parameters[0]
        charts = (
            sdt.charts.trace(fit, name, view["window"] or None),
            sdt.charts.autocorrelation(fit, name),
            sdt.charts.marginal(fit, name, *result.intervals),
        )
        return name, _verdict(fit), _diagnostics(fit), charts

    def draw(self, fit: Any, name: str, verdict: str, table: str, charts: tuple) -> None:
        self._parameter.show(name, options={sdt.wording.symbol(p): p for p in fit.parameters})
        self._verdict.object, self._table.object = verdict, table
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.show(chart)


def _verdict(fit: Any) -> str:
    if not isinstance(fit.method, sdt.Metropolis):
        failed = any(warning.code == "not-converged" for warning in fit.warnings)
        words = f"The chains have {'not ' * failed}converged. {fit.describe_method()}"
        return markup.note(words, "warning" if failed else "good")
    verdicts = fit.run.verdicts
    worst = max(("too narrow", "too wide"), key=verdicts.count)
    if worst not in verdicts:
        return markup.note(f"The widths are good. {_ADVICE['good']}", "good")
    names = [
        sdt.wording.symbol(p) for p, v in zip(fit.parameters, verdicts, strict=True) if v == worst
    ]
    subject = (
        "The widths are"
        if len(names) == len(verdicts)
        else f"For {sdt.wording.listing(names)}, the width is"
    )
    return markup.note(f"{subject} {worst}. {_ADVICE[worst]}", "warning")


def _diagnostics(fit: Any) -> str:
    checks, decimal = fit.convergence, sdt.wording.decimal
    columns = {
        "": [markup.term(sdt.wording.symbol(p), sdt.wording.stem(p)) for p in fit.parameters],
        markup.term("ESS", "ess"): [decimal(value, 0) for value in checks.ess],
        markup.term("R-hat", "rhat"): [decimal(value, 3) or "none" for value in checks.rhat],
    }
    if isinstance(fit.method, sdt.Metropolis):
        columns[markup.term("Accepted", "acceptance")] = [f"{r:.0%}" for r in fit.run.acceptance]
        columns[markup.term("Width is", "width")] = fit.run.verdicts
    return markup.table(list(columns), zip(*columns.values(), strict=True), "short")
