"""The top left of the page: the table of counts or, for a study, what it holds."""

from html import escape

import panel as pn

import sdtcore as sdt
from dashboard import markup
from dashboard.components.table_editor import TableEditor
from dashboard.controls.widgets import button
from dashboard.examples import EXAMPLES, SIMULATED_STUDY, example_with, simulated_study
from dashboard.paste import pasted, scale_labels
from dashboard.state import Store

_OWN = "Your own data"


class DataCard:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._menu = pn.widgets.Select(
            label="Data", options=[_OWN, *(e.name for e in EXAMPLES), SIMULATED_STUDY], margin=0,
            css_classes=["inline"],
        )  # fmt: skip
        self._menu.param.watch(self._chosen, "value")
        self._shown = _OWN
        self._editor = TableEditor(self._act, cells=store.cells)
        self._study = markup.box("stack")
        self.layout = markup.box("stack", self._menu, self._editor, self._study)
        store.param.watch(self._follow, "changed")

    def _follow(self, *_: object) -> None:
        store = self._store
        valid = store.analysis is not None and not store.table_problem
        example = example_with(store.analysis.table) if valid and not store.study else None
        self._shown = example.name if example else _OWN
        if store.study and store.study.rows == simulated_study().rows:
            self._shown = SIMULATED_STUDY
        self._menu.value = self._shown
        self._editor.param.update(
            cells=store.cells,
            message=store.table_problem,
            source=example.source if example else "",
            can_undo=store.can_undo,
            visible=not store.study,
        )
        markup.fill(self._study, *(self._study_parts(store.study) if store.study else []))

    def _study_parts(self, study: sdt.Study) -> list:
        try:
            text = f"<p>{escape(sdt.design_of(study).describe())}</p>"
        except sdt.DataError as error:
            text = markup.note(str(error), "error")
        first, *_, last = study.labels
        scale = f"Responses run from “{first}” (surely noise) to “{last}” (surely signal)."
        back = button("Back to a single table", self._leave_study)
        undo = button("Undo", self._store.undo)
        undo.disabled = not self._store.can_undo
        return [markup.html(text + markup.note(scale)), markup.box("row", back, undo)]

    def _leave_study(self) -> None:
        blank = not any(self._store.cells[1])
        if blank:
            self._store.analyse(EXAMPLES[0].table)
        else:
            self._store.replace_data(self._store.cells)

    def _chosen(self, event: object) -> None:
        name, store = self._menu.value, self._store
        if name == self._shown:
            return
        if name == _OWN:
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
