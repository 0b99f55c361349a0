"""Each participant of a study, pooled beside separate, and the place to exclude one."""

from functools import partial
from html import escape
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import button, menu
from dashboard.jobs import Latest, Progress, fitted
from dashboard.plot import Plot
from dashboard.state import Result, Store
from dashboard.views.base import View
from dashboard.views.study import measures_of


class ParticipantsView(View):
    follows = ("quantity", "cell", "participant")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        choose = partial(setattr, store.view)
        self._measure = menu("Measure", partial(choose, "quantity"))
        self._cell = menu("Condition", partial(choose, "cell"))
        self._who = menu("Participant", partial(choose, "participant"))
        self._exclude = button("Exclude", self._toggle_exclusion)
        self._excluded, self._progress = markup.html("", "grow"), markup.html()
        self._forest = Plot("pooling", lambda who: choose("participant", who or ""))
        self._about, self._roc = markup.html("", "card"), Plot("roc", height=250)
        self._separate = Latest(self._separate_arrived, self._separate_failed, self._report)
        # The separate fits, and the result that they belong to.
        self._alone: tuple[Result | None, Any] = None, None
        self._shown: Any = None
        menus = self._measure, self._cell, self._who
        self.layout = markup.box(
            "stack",
            markup.box("row menus", *(m.widget for m in menus), self._exclude, self._excluded),
            markup.box(
                "plots pairs dims",
                markup.box("stack", self._progress, self._forest),
                markup.box("stack", self._about, self._roc),
            ),
        )
        store.param.watch(self._show_exclusions, "changed")
        store.view.param.watch(self._show_exclusions, "participant")
        self._show_exclusions()

    def _show_exclusions(self, *_: object) -> None:
        study, who = self.store.study, self.store.view.participant
        if study is None:
            self._separate.cancel()
            return
        options = {f"{p}{' (excluded)' * (p in study.excluded)}": p for p in study.participants}
        known = who in study.participants
        self._who.show(who if known else "", options={"Choose…": ""} | options)
        label = "Include again" if who in study.excluded else "Exclude and refit"
        self._exclude.param.update(label=label, disabled=not known)
        names = sdt.wording.listing(study.excluded, 12)
        self._excluded.object = markup.note(
            names and f"Excluded, and reported as such: {names}.", "warning"
        )

    def _toggle_exclusion(self) -> None:
        study, who = self.store.study, self.store.view.participant
        others = [name for name in study.excluded if name != who]
        self.store.replace_data(
            self.store.cells, study.excluding(others + [who] * (who not in study.excluded))
        )

    def prepare(self, result: Result) -> Any:
        fit, view = result.fit, result.analysis.view
        measures = measures_of(fit)
        measure = view["quantity"] if view["quantity"] in measures.values() else fit.sensitivity
        pooled = fit.participants(*result.intervals, [measure])
        own = pooled[pooled["participant"] == view["participant"]]
        cells = list(own["cell"]) or list(fit.cells)
        cell = view["cell"] if view["cell"] in fit.cells else cells[0]
        return (
            result,
            measures,
            measure,
            cell,
            pooled[pooled["cell"] == cell],
            _one_person(result, own, cell),
        )

    def draw(self, prepared: Any) -> None:
        result, measures, measure, cell, pooled, (about, roc) = prepared
        self._measure.show(measure, options=measures)
        self._cell.show(cell, options=list(result.fit.cells), visible=len(result.fit.cells) > 1)
        self._about.object, self._roc.card.visible = about, roc is not None
        if roc:
            self._roc.show(roc)
        self._shown = result, measure, pooled
        earlier = self._alone[0]
        if not (earlier and earlier.fit is result.fit and earlier.intervals == result.intervals):
            self._alone = result, None

            def job(progress: Progress) -> tuple:
                names = list(measures.values())
                return result, result.fit.separate(*result.intervals, progress, names)

            self._separate.submit(job, slow=True)
        self._draw_forest()

    def _draw_forest(self) -> None:
        result, measure, pooled = self._shown
        alone = self._alone[1]
        alone = None if alone is None else alone[alone["quantity"] == measure]
        self._forest.height = min(max(270, 17 * len(pooled) + 60), 1080)
        if len(pooled) > sdt.charts.study.MOST_NAMED_ROWS:
            self._forest.height = 560
        chart = sdt.charts.study.participants(pooled, alone, *result.intervals)
        self._forest.show(chart, self.store.view.participant)

    def _separate_arrived(self, outcome: tuple) -> None:
        if outcome[0] is self._alone[0]:
            self._alone, self._progress.object = outcome, ""
            self._draw_forest()

    def _separate_failed(self, message: str) -> None:
        self._progress.object = markup.note(message, "error")

    def _report(self, done: float, step: str) -> None:
        self._progress.object = markup.progress(done, step)


def _one_person(result: Result, own: Any, cell: str) -> tuple[str, sdt.charts.Chart | None]:
    """A participant's counts and pooled estimates, and the ROC of their own table alone."""
    fit, who = result.fit, result.analysis.view["participant"]
    study = fit.data
    if who not in study.participants:
        return markup.note(
            "Click a participant in the plot, or choose one, to see their data."
        ), None
    rows = (
        [escape(", ".join([row.stimulus, *filter(None, row.cell)])), *map(str, row.counts)]
        for row in study.rows
        if row.participant == who
    )
    text = markup.heading(f"Participant {who}") + markup.table(
        ["", *map(escape, study.labels)], rows
    )
    for row in own.to_dict("records"):
        where = f" in “{row['cell']}”" * bool(row["cell"])
        text += markup.note(
            f"Pooled{where}: {sdt.wording.estimate(sdt.wording.symbol(row['quantity']), row)}."
        )
    tables = {", ".join(c): table for (p, c), table in study.tables.items() if p == who}
    if not tables:
        return text, None
    label = cell if cell in tables else next(iter(tables))
    alone = fitted(sdt.Analysis(tables[label], fit.model, seed=fit.seed, task=fit.task))
    where = f" in “{label}”" * bool(label)
    text += markup.note(
        f"Fitted separately{where}, as in the ROC below. {alone.sentence(*result.intervals)}"
    )
    return text, sdt.charts.roc(alone, result.analysis.level)
