"""Links and saved files, in and out. The server stores none of them."""

from dataclasses import replace
from typing import Any

import sdtcore as sdt
from dashboard.components.shell import Shell
from dashboard.data_card import is_table_shaped
from dashboard.examples import FIRST
from dashboard.state import Store
from dashboard.view_state import TABS


class Sharing:
    """Connects the bar across the top to the store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.shell = Shell(self._act)
        self._show_tabs()
        store.param.watch(self._keep, "changed")
        store.param.watch(lambda event: setattr(self.shell, "status", event.new), "status")
        store.view.param.watch(self._keep, [name for name in store.view.param if name != "name"])
        self.shell.param.watch(lambda event: setattr(store.view, "tab", event.new), "tab")

    def _show_tabs(self) -> None:
        tabs = [(tab, TABS[tab][0]) for tab in self._store.tabs]
        self.shell.param.update(tabs=tabs, tab=self._store.view.tab)

    def _current(self) -> sdt.Analysis:
        return replace(self._store.analysis, view=self._store.view.changed())

    def _keep(self, *_: object) -> None:
        self._show_tabs()
        store = self._store
        if store.status == "empty":
            return
        try:
            link = sdt.document.to_link(self._current()) if store.analysis else ""
        except sdt.DataError:
            link = ""
            self.shell.notice = "This study is too large to survive a reload. Save it as a file."
        unfinished = store.cells if store.problem and not store.study else None
        shown = bool(link) and store.analysis.table is not None
        self.shell.kept = {"link": link, "cells": unfinished, "shown": shown}

    def _act(self, action: str, **details: Any) -> dict[str, Any] | None:
        actions: dict[str, Any] = {
            "open_link": self._open_link,
            "open_file": self._open_file,
            "link": self._link,
            "save": self._save,
        }
        self.shell.notice = ""
        try:
            reply = actions[action](**details)
        except sdt.DataError as error:
            outcome = " Nothing from it was loaded." if action.startswith("open") else ""
            self.shell.notice = f"{error}{outcome}"
            return None
        return reply and {"action": action, **reply}

    def _open_link(self, link: str, cells: Any = None) -> None:
        self._store.open(sdt.document.from_link(link) if link else sdt.Analysis(FIRST.table))
        if is_table_shaped(cells):
            self._store.replace_data(cells)

    def _open_file(self, text: str) -> None:
        self._store.open(sdt.document.from_json(text))

    def _shareable(self) -> sdt.Analysis:
        if self._store.analysis is None or self._store.table_problem or self._store.faults:
            raise sdt.DataError(
                "Complete the table and settings first: they do not yet make an analysis."
            )
        return self._current()

    def _save(self) -> dict[str, str]:
        return {"text": sdt.document.to_json(self._shareable())}

    def _link(self, anonymous: bool) -> dict[str, Any]:
        analysis, study = self._shareable(), self._store.study
        holds = "The link holds the counts, labels, prior, settings, seed and this view."
        if study:
            holds = (
                f"The link holds the counts of {len(study.participants):,} participants by "
                "condition, the names of the conditions and your settings, but no single trials. "
                "Anyone who has it can read them."
            )
        if anonymous:
            hidden = sdt.document.anonymous(study) if study else None
            names = (
                dict(zip(study.participants, hidden.participants, strict=True)) if hidden else {}
            )
            view = {**analysis.view, "participant": names.get(self._store.view.participant, "")}
            analysis = replace(analysis, data=hidden or analysis.data, view=view)
        link = sdt.document.to_link(analysis)
        return {"link": link, "holds": f"{holds} The server stores nothing.", "study": bool(study)}
