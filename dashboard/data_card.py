"""The top left of the page: the table of counts or, for a study, what it holds."""

from dataclasses import replace
from html import escape

import sdtcore as sdt
from dashboard import markup
from dashboard.components.table_editor import TableEditor
from dashboard.controls.widgets import button, menu
from dashboard.examples import (
    EXAMPLES,
    SIMULATED_STUDY,
    SIMULATED_TABLE,
    example_with,
    simulated_study,
)
from dashboard.paste import pasted, scale_labels
from dashboard.state import Store

_OWN_TABLE, _OWN_STUDY, _EMPTY = "Your own table", "Your own study", "A new, empty table"
_EXAMPLES = [*(example.name for example in EXAMPLES), SIMULATED_STUDY]


class DataCard:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._menu = menu("Data", self._choose, options=[_EMPTY, *_EXAMPLES])
        self._menu.widget.css_classes = ["inline"]
        # The user's latest table and study stay in the menu while they look at something else.
        self._own: dict[str, sdt.Analysis] = {}
        self._editor = TableEditor(self._act, cells=store.cells)
        self._study = markup.box("stack")
        self.layout = markup.box("stack", self._menu.widget, self._editor, self._study)
        store.param.watch(self._follow, "changed")

    def _follow(self, *_: object) -> None:
        store = self._store
        name, source = self._identify()
        if name in (_OWN_TABLE, _OWN_STUDY, SIMULATED_TABLE) and not store.problem:
            self._own[name] = store.analysis
        options = dict.fromkeys([*self._own, *[name] * (name not in _EXAMPLES), _EMPTY, *_EXAMPLES])
        self._menu.show(name, options=list(options))
        self._editor.param.update(
            cells=store.cells,
            message="" if store.blank else store.table_problem,
            source=source,
            can_undo=store.can_undo,
            visible=not store.study,
        )
        markup.fill(self._study, *(self._study_parts(store.study) if store.study else []))

    def _identify(self) -> tuple[str, str]:
        """The data's name in the menu, and where a table came from."""
        store = self._store
        if store.study:
            return SIMULATED_STUDY if store.study.rows == simulated_study().rows else _OWN_STUDY, ""
        if store.table_problem or store.analysis is None:
            return _EMPTY if store.blank else _OWN_TABLE, ""
        known, origin = store.origin
        if origin and known == store.analysis.table:
            return (origin, "") if origin == SIMULATED_TABLE else (_OWN_TABLE, origin)
        example = example_with(store.analysis.table)
        return (example.name, example.source) if example else (_OWN_TABLE, "")

    def _study_parts(self, study: sdt.Study) -> list:
        try:
            text = f"<p>{escape(sdt.design_of(study).describe())}</p>"
        except sdt.DataError as error:
            text = markup.note(str(error), "error")
        if study.account and study.account.selection:
            text += f"<p>This analysis covers only {escape(study.account.selection)}.</p>"
        if study.excluded:
            text += markup.note(f"Excluded: {sdt.wording.listing(study.excluded, 12)}.", "warning")
        first, *_, last = study.labels
        scale = f"Responses run from “{first}” (surely noise) to “{last}” (surely signal)."
        back = button("Back to a single table", self._leave_study)
        undo = button("Undo", self._store.undo)
        undo.disabled = not self._store.can_undo
        return [markup.html(text + markup.note(scale)), markup.box("row", back, undo)]

    def _leave_study(self) -> None:
        if self._store.blank:
            self._store.analyse(EXAMPLES[0].table)
        else:
            self._store.replace_data(self._store.cells)

    def _choose(self, name: str) -> None:
        store = self._store
        if name in self._own:
            store.open(replace(self._own[name], view=store.view.changed()))
            return
        if name == _EMPTY:
            size = len(store.cells[0])
            store.replace_data([scale_labels(size), [""] * size, [""] * size])
            return
        tables = {example.name: example.table for example in EXAMPLES}
        data = simulated_study() if name == SIMULATED_STUDY else tables[name]
        store.open(sdt.Analysis(data, view={"tab": store.view.tab}))

    def _act(
        self, action: str, cells: list | None = None, column: int | None = None, text: str = "",
        row: int | None = None,
    ) -> None:  # fmt: skip
        store = self._store
        labels, noise, signal = store.cells
        numbered = labels == scale_labels(len(labels))
        match action:
            case "undo":
                store.undo()
                return
            case "paste":
                try:
                    cells = pasted(text, store.cells, row)
                except sdt.DataError as error:
                    self._editor.message = str(error)
                    return
            case "add":
                cells = [[*labels, str(len(labels) + 1)], [*noise, "0"], [*signal, "0"]]
            case "remove":
                gone = len(labels) - 1 if column is None else column
                cells = [r[:gone] + r[gone + 1 :] for r in store.cells]
            case "reverse":
                cells = [r[::-1] for r in store.cells]
        if not is_table_shaped(cells):
            return
        assert cells is not None
        # Labels that the user did not choose only number the columns, from left to right.
        if numbered and action in ("add", "remove", "reverse"):
            cells[0] = scale_labels(len(cells[0]))
        store.replace_data(cells)


def is_table_shaped(cells: object) -> bool:
    """Whether what a browser sent is three equal rows of short texts."""
    return (
        isinstance(cells, list)
        and len(cells) == 3
        and all(isinstance(row, list) and len(row) == len(cells[0]) for row in cells)
        and 2 <= len(cells[0]) <= sdt.limits.CATEGORIES
        and all(isinstance(cell, str) for row in cells for cell in row)
    )
