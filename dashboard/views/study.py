"""The first screen for a study: contrasts, then the conditions and every estimate."""

from functools import partial
from html import escape
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import menu
from dashboard.plot import Plot
from dashboard.state import Result, Store
from dashboard.views.base import View

_MOST_ROWS = 300


class StudyView(View):
    follows = ("quantity",)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._measure = menu("Measure", partial(setattr, store.view, "quantity"))
        self._plots = Plot("contrast"), Plot("pooling"), Plot("study_roc")
        self._contrasts, self._summary = markup.html("", "card"), markup.html("", "card")
        results = markup.box("plots", *self._plots), self._contrasts, self._summary
        menus = markup.box("row menus", self._measure.widget)
        self.layout = markup.box("stack", menus, markup.box("stack dims", *results))

    def prepare(self, result: Result) -> Any:
        fit, intervals = result.fit, result.intervals
        measures = measures_of(fit)
        measure = result.analysis.view["quantity"]
        measure = measure if measure in measures.values() else fit.sensitivity
        compared = measure in sdt.charts.study.compared(fit)
        first = sdt.charts.study.contrasts if compared else sdt.charts.marginal
        charts = (
            first(fit, measure, *intervals),
            sdt.charts.study.conditions(fit, measure, *intervals),
            sdt.charts.study.rocs(fit, result.analysis.level),
        )
        names = [name for name in fit.draws if " - " not in name]
        names.sort(key=lambda name: name.partition("[")[0] != measure)
        summary = markup.summary(fit.summary(*intervals, names[:_MOST_ROWS]), *intervals)
        summary = markup.heading("Population estimates") + summary + _more(len(names))
        return measures, measure, charts, _contrast_table(result, measure) * compared, summary

    def draw(self, prepared: Any) -> None:
        measures, measure, charts, contrasts, summary = prepared
        self._measure.show(measure, options=measures)
        height = max(270, *(42 * len(chart.y.ticks or ()) + 60 for chart in charts))
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.height = 270 if chart.square else height
            plot.show(chart)
        self._contrasts.param.update(object=contrasts, visible=bool(contrasts))
        self._summary.object = summary


def measures_of(fit: Any) -> dict[str, str]:
    """The measures that a menu offers for a study."""
    names = {"Sensitivity": fit.sensitivity, "Bias": fit.bias}
    names |= {"Variability": "sigma"} if fit.model == "unequal" else {}
    return {f"{label} ({sdt.wording.symbol(name)})": name for label, name in names.items()}


def _contrast_table(result: Result, measure: str) -> str:
    every = result.fit.contrasts(*result.intervals)
    found = every[every["measure"] == measure]
    rows = []
    for row in found.head(_MOST_ROWS).to_dict("records"):
        text = sdt.wording.readable_row(row, ["median"], fewest=2).values()
        certainty = sdt.wording.probability(row["probability_of_direction"]).removeprefix("= ")
        limited = row["data_bounds"] == "both"
        rows.append(
            [escape(row["contrast"]), *text, escape(certainty if limited else f"({certainty})")]
        )
    ends = (markup.term(end, "interval") for end in ("Lower", "Upper"))
    header = [
        "",
        markup.term("Median", "median"),
        *ends,
        markup.term("Probability of direction", "direction"),
    ]
    title = markup.heading(f"Differences in {sdt.wording.symbol(measure)}", "contrast")
    open_ends = markup.note(sdt.wording.OPEN_END_NOTE) * int((found["data_bounds"] != "both").any())
    return title + markup.table(header, rows) + open_ends + _more(len(found))


def _more(rows: int) -> str:
    text = f"These are the first {_MOST_ROWS} of {rows:,} rows. The Publish tab exports the rest."
    return markup.note(text) if rows > _MOST_ROWS else ""
