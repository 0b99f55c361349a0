"""One user's page: the store, the fit that follows it, and the view that is open."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import panel as pn
from bokeh.models import CustomJS

from dashboard import markup
from dashboard.controls.settings import Settings
from dashboard.data_card import DataCard
from dashboard.headline import CANCELLED, Headline, in_words
from dashboard.jobs import Latest, Progress, fitted, is_slow
from dashboard.sharing import Sharing
from dashboard.state import Result, Store
from dashboard.view_state import TABS
from dashboard.views import view_class
from dashboard.views.base import View

_TEMPLATE = Path(__file__).with_name("page.html").read_text(encoding="utf-8")


class Page:
    def __init__(self) -> None:
        pn.extension(css_files=["dashboard/static/app.css"])
        self.store = store = Store()
        self._views: dict[type[View], View] = {}
        self._slots = {tab: markup.box("stack") for tab in TABS}
        self._settings = markup.box("stack")
        self._latest = Latest(self._show, self._fail, lambda *step: self._headline.report(*step))
        self._headline = Headline(store, self._toggle_settings, self._cancel, self._retry)
        self._request = 0

        self.template = pn.Template(_TEMPLATE)
        self.template.add_variable("tabs", list(TABS))
        self.template.add_panel("shell", Sharing(store).shell)
        self.template.add_panel("data", DataCard(store).layout)
        self.template.add_panel("headline", self._headline.layout)
        self.template.add_panel("settings", self._settings)
        for tab, slot in self._slots.items():
            self.template.add_panel(f"view_{tab}", slot)

        store.param.watch(self._refresh, "changed")
        store.view.param.watch(self._view_changed, [n for n in store.view.param if n != "name"])
        if document := pn.state.curdoc:
            document.js_on_event("connection_lost", CustomJS(code="reloadWhenOnline()"))

    def view(self, tab: str) -> View:
        """Built when first opened: joining is what a full classroom waits for."""
        kind = view_class(tab, study=self.store.study is not None)
        if kind not in self._views:
            self._views[kind] = kind(self.store)
        return self._views[kind]

    def _view_changed(self, *events: Any) -> None:
        store = self.store
        followed = {"tab", *self.view(store.view.tab).follows}
        # While a slow fit runs it is left alone; its arrival brings the view up to date.
        if followed & {event.name for event in events}:
            if self._busy:
                self._mount_early()
            else:
                self._refresh()

    def _mount_early(self) -> None:
        """What the open tab can show before a result arrives."""
        view, slot = self.view(self.store.view.tab), self._slots[self.store.view.tab]
        if not view.needs_result:
            markup.fill(slot, view.layout)
        elif not slot.objects and (self.store.problem or self._busy):
            markup.fill(slot, markup.html(markup.note("This view needs a result first."), "card"))

    @property
    def _busy(self) -> bool:
        store = self.store
        return bool(store.status == "working" and store.analysis and is_slow(store.analysis))

    def _refresh(self, *_: object) -> None:
        store = self.store
        self._mount_early()
        if store.problem or store.analysis is None:
            self._request += 1
            self._latest.cancel()
            return
        tab, earlier = store.view.tab, store.result
        view, analysis = self.view(tab), replace(store.analysis, view=store.view.param.values())
        known = (
            earlier.fit
            if earlier and earlier.analysis.data is analysis.data and earlier.analysis == analysis
            else None
        )
        self._request = request = self._request + 1

        def job(progress: Progress) -> tuple:
            result = Result(analysis, known or fitted(analysis, progress))
            return request, result, in_words(result), tab, view, view.prepare(result)

        self._latest.submit(job, slow=is_slow(analysis))

    def _show(self, outcome: tuple) -> None:
        request, result, words, tab, view, prepared = outcome
        store, newest = self.store, request == self._request
        if store.problem:
            return
        store.param.update(result=result, status="ready" if newest else store.status)
        self._headline.show(words)
        view.draw(prepared)
        markup.fill(self._slots[tab], view.layout)
        seen = result.analysis.view
        if newest and any(
            seen[name] != getattr(store.view, name) for name in ("tab", *view.follows)
        ):
            self._refresh()

    def _fail(self, message: str) -> None:
        self.store.param.update(problem=message, status="stale")
        self._mount_early()

    def _cancel(self, _: object) -> None:
        self._latest.cancel()
        self._fail(CANCELLED)

    def _retry(self, _: object) -> None:
        self.store.param.trigger("faults")

    def _toggle_settings(self, _: object) -> None:
        self._settings.visible = opened = not (self._settings.visible and self._settings.objects)
        if not self._settings.objects:
            self._settings.objects = [Settings(self.store).layout]
        self._headline.settings.label = "Settings ▴" if opened else "Settings ▾"
