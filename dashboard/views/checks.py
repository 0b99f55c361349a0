"""The Checks tab: what a reviewer will ask, each answer first and its detail below."""

from html import escape
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.checked import is_current, publication_of
from dashboard.controls.widgets import button
from dashboard.plot import Plot
from dashboard.state import Result, Store
from dashboard.task import Task
from dashboard.views.base import View

Publication = sdt.export.Publication
_KINDS = {"passed": "good", "caution": "warning", "neutral": "neutral"}
_ASKED = [name for name in sdt.checks.TITLES if name != "conventions"]
_MOST_ROWS = 300


class ChecksView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._publication: Publication | None = None
        self._task = Task(self._ended)
        self._verdicts = _styled()
        self._run = button(
            "Run the remaining checks", lambda: self._start(refit=True), primary=True
        )
        self._plot = Plot(height=240)
        self._details = {name: _styled("card") for name in sdt.checks.TITLES}
        answers = markup.box("card", self._verdicts, self._task.layout, self._run)
        answers.styles = {"height": "auto"}  # As tall as the plot beside it.
        self.layout = markup.box(
            "stack dims",
            markup.box("plots pairs", answers, self._plot),
            *self._details.values(),
        )
        store.param.watch(self._follow, ["status", "result"])

    def prepare(self, result: Result) -> Publication:
        publication = publication_of(result)
        # A study's checks take seconds, so they follow with a progress bar.
        if result.analysis.table is not None:
            publication.checks()
        return publication

    def draw(self, prepared: Publication) -> None:
        self._publication, self.layout.visible = prepared, True
        quick = set(sdt.checks.TITLES) - set(sdt.checks.refits(prepared.fit))
        if not self._task.running and quick - set(prepared.checked):
            self._start(refit=False)
        self._show()

    def _follow(self, *_: object) -> None:
        if not is_current(self._publication, self.store):
            self._task.stop()
            # Another tab's new result must not be shown with the last one's verdicts.
            self.layout.visible = self.store.status != "ready"
        self._show_actions()

    def _start(self, refit: bool) -> None:
        if (publication := self._publication) and is_current(publication, self.store):
            self._task.start(
                lambda step: publication.checks(refit=refit, progress=step), "Checking"
            )
            self._show_actions()

    def _ended(self, _: object) -> None:
        self._show()
        if self.store.view.tab == "publish":
            self.store.view.param.trigger("tab")  # Its text reports these checks.

    def _show(self) -> None:
        assert self._publication
        checked = dict(self._publication.checked)
        answers = "".join(self._answer(name, checked.get(name)) for name in _ASKED)
        self._verdicts.object = f'<div class="verdicts">{answers}</div>'
        for name, card in self._details.items():
            shown = name in checked and bool(checked[name].tables or checked[name].explanation)
            card.param.update(visible=shown, object=_detail(checked[name]) if shown else "")
        chart = checked["predictive"].chart if "predictive" in checked else None
        self._plot.card.visible = chart is not None
        if chart:
            self._plot.show(chart)
        self._show_actions()

    def _show_actions(self) -> None:
        left = self._publication and set(_ASKED) - set(self._publication.checked)
        self._run.param.update(
            visible=bool(left) and not self._task.running,
            disabled=not is_current(self._publication, self.store),
        )

    def _answer(self, name: str, check: sdt.checks.Check | None) -> str:
        assert self._publication
        if check:
            answer = markup.note(check.verdict, _KINDS[check.status])
        elif name in sdt.checks.refits(self._publication.fit):
            answer = markup.note("Not checked yet. This takes longer, as it fits the study again.")
        else:
            answer = markup.note("Not checked yet.")
        return f"<div>{markup.heading(sdt.checks.TITLES[name])}{answer}</div>"


def _styled(*classes: str) -> Any:
    component = markup.html("", *classes)
    component.stylesheets = ["dashboard/static/publishing.css"]
    return component


def _detail(check: sdt.checks.Check) -> str:
    tables = "".join(
        f'<h3>{escape(table.caption)}</h3><div class="scroll" tabindex="0">'
        f"{table.grid(_MOST_ROWS)}</div>{markup.note(table.footnote(_MOST_ROWS))}"
        for table in check.tables.values()
    )
    words = f"{markup.heading(check.title)}<p>{escape(check.explanation)}</p>"
    return f'<div class="detail"><div>{words}</div><div>{tables}</div></div>'
