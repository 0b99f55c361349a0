"""The top right of the page: the result in a sentence, its warnings, and the settings in force."""

import re
from collections.abc import Callable
from dataclasses import replace
from html import escape

import panel as pn

import sdtcore as sdt
from dashboard import markup
from dashboard.examples import example_with
from dashboard.state import Result, Store

# An estimate or an interval, which stands out and is never broken across lines.
_NUMBERS = re.compile(r"[^\s:]+ = −?\d+\.\d+|\[[−\d.]+, [−\d.]+\]")
CANCELLED = "The fit was cancelled."
_METHODS = {
    "Hamiltonian": "fast sampler",
    "Hierarchical": "hierarchical",
    "Metropolis": "Metropolis",
}


def in_words(result: Result) -> str:
    """Runs off the event loop, as the warnings need the diagnostics."""
    words = escape(result.fit.sentence(*result.intervals))
    sentence = '<p class="sentence">' + _NUMBERS.sub(r"<b>\g<0></b>", words) + "</p>"
    return sentence + "".join(markup.note(w.message, "warning") for w in result.fit.warnings)


class Headline:
    def __init__(
        self, store: Store, toggle_settings: Callable, cancel: Callable, retry: Callable
    ) -> None:
        self._store, self._words, self._progress = store, "", ""
        self._text = markup.html("", "words")
        self._in_force = markup.html("", "chips")
        self._okamoto = pn.widgets.Button(visible=False, margin=0, on_click=self._switch)
        self.settings = pn.widgets.Button(label="Settings ▾", margin=0, on_click=toggle_settings)
        self._cancel = pn.widgets.Button(label="Cancel", visible=False, margin=0, on_click=cancel)
        self._retry = pn.widgets.Button(label="Fit again", visible=False, margin=0, on_click=retry)
        buttons = self._cancel, self._retry, self._okamoto, self.settings
        self.layout = markup.box("spread", self._text, markup.box("row", self._in_force, *buttons))
        store.param.watch(self._follow, ["status", "problem"])

    def show(self, words: str) -> None:
        self._words = words
        self._follow()

    def report(self, done: float, step: str) -> None:
        if self._store.status == "working":
            self._progress = markup.progress(done, step)
            self._follow()

    def _follow(self, *_: object) -> None:
        store, lead, words = self._store, "", self._words
        if store.status != "working":
            self._progress = ""
        if store.status == "stale" and store.blank and not store.study:
            lead, words = markup.note("Type or paste your counts to see a result."), ""
        elif store.status == "stale":
            reason = "Correct the table to update it." if store.table_problem else store.problem
            if not self._words:
                reason = "Fill in the table to see a result." if store.table_problem else reason
            lead = markup.note(f"Out of date. {reason}" if self._words else reason, "error")
        elif store.status == "empty":
            lead = markup.note("Type your counts, choose an example, or import files.")
        self._text.object = (
            f'{lead}{self._progress}<div class="dims" aria-live="polite">{words}</div>'
        )
        self._cancel.visible = bool(self._progress)
        self._retry.visible = store.problem == CANCELLED
        if store.result is not None:
            self._show_in_force(store.result)

    def _show_in_force(self, result: Result) -> None:
        fit, analysis, original = result.fit, result.analysis, self._original(result.analysis)
        his = bool(
            original and original == analysis and result.intervals == (0.95, original.interval)
        )
        method = _METHODS.get(type(fit.method).__name__) or f"grid, N_g = {fit.method.n:,}"
        chips = [
            markup.term(f"{fit.model} variance", "model"),
            markup.term(f"{fit.prior.name} prior", "prior"),
            markup.term(method, "grid" if isinstance(fit.method, sdt.Grid) else ""),
            markup.term(
                sdt.wording.interval_name(*result.intervals).removesuffix(" interval"), "interval"
            ),
            *[markup.term("2AFC", "task")] * (fit.task == "2afc"),
        ]
        flag = '<strong class="chip his">Okamoto’s settings</strong>' * his
        self._in_force.object = flag + "".join(
            f'<span class="chip">{chip}</span>' for chip in chips
        )
        label = "Back to defaults" if his else "Use Okamoto’s settings"
        offered = original is not None and not self._store.table_problem
        self._okamoto.param.update(label=label, visible=offered)

    @staticmethod
    def _original(analysis: sdt.Analysis) -> sdt.Analysis | None:
        example = example_with(analysis.table)
        if example is None or not example.original:
            return None
        return sdt.Analysis(analysis.data, seed=analysis.seed, **example.original)

    def _switch(self, _: object) -> None:
        analysis = self._store.analysis
        target = self._original(analysis) if self._okamoto.label.startswith("Use") else None
        self._store.open(
            replace(target or sdt.Analysis(analysis.data), view=self._store.view.changed())
        )
