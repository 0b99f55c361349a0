"""The counts that an import gives, and the choice of what to analyse."""

from html import escape

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import button
from dashboard.state import Store
from dashboard.views.import_form import STYLES, Field, Form, plain

_PARTICIPANT = "participant"


class CountsCard:
    def __init__(self, store: Store) -> None:
        self._store = store
        # What was last sent to be analysed, and who has been excluded from these files.
        self._sent: tuple[sdt.Row, ...] = ()
        self._excluded: set[str] = set()
        self._study: sdt.Study | None = None
        self._chosen: dict[str, str] = {}
        # The selection on show. Building it checks every row, which a slider must not wait for.
        self._part: sdt.Study | None = None
        self._account, self._table, self._notes = (markup.html() for _ in range(3))
        self._notes.stylesheets = STYLES
        self._menus = Form(self._choose)
        self._button = button("Analyse", self._start, primary=True)
        self._pending = markup.html("", "chips")
        start = markup.box("row", self._button, self._pending)
        self.layout = markup.box(
            "card stack", self._account, self._menus, self._table, start, self._notes
        )
        store.param.watch(self._follow, "changed")

    def start_afresh(self) -> None:
        """Other files may use the same IDs for other people."""
        self._sent, self._excluded = (), set()

    def _follow(self, *_: object) -> None:
        before = self._excluded
        if (study := self._store.study) and study.rows == self._sent:
            self._excluded = before - set(study.participants) | set(study.excluded)
        if self._part and not self._button.disabled:
            self._show_pending(self._part if self._excluded == before else self._selection())

    def _show_pending(self, part: sdt.Study) -> None:
        store, self._part = self._store, part
        if store.study:
            analysed = store.study.rows == part.rows
        else:
            table = store.analysis and store.analysis.table
            analysed = len(part.participants) == 1 and [table] == [*part.tables.values()]
        text = "" if analysed else "Not analysed yet: the result above is for other data."
        if part.excluded:
            text += f" Still excluded: {sdt.wording.listing(part.excluded)}."
        self._pending.object = markup.note(text, "warning")

    def show(self, study: sdt.Study | None) -> None:
        self._study, self._chosen = study, {}
        self._button.disabled = study is None
        if study is None or study.account is None:
            waiting = markup.note("They appear here once the columns are settled.")
            self._account.object = markup.heading("Counts") + waiting
            self._table.object = self._notes.object = self._pending.object = ""
            self._button.label = "Analyse"
            self._menus.draw([])
            return
        # Files that are dropped again, as after a reload, are known by their counts.
        if (shown := self._store.study) and shown.rows == study.rows:
            self._sent, self._excluded = study.rows, set(shown.excluded)
        account = study.account
        skipped = ", ".join(f"{rows:,} {reason}" for reason, rows in account.rows_skipped.items())
        people = _counted(len(study.participants), "participant")
        sentence = (
            f"{people}, {_counted(account.rows_used, 'row')} used. Skipped: {skipped or 'none'}."
        )
        self._account.object = markup.heading("Counts") + f"<p>{escape(sentence)}</p>"
        items = "".join(f"<li>{escape(text)}</li>" for text in account.assumptions)
        self._notes.object = items and markup.heading("What was assumed") + f"<ul>{items}</ul>"
        self._draw()

    def hold(self) -> None:
        """New counts are on their way, so these must not be analysed."""
        self._button.disabled = True

    def _choose(self, option: str, values: list[str]) -> None:
        self._chosen.pop(option, None)
        if values:
            self._chosen[option] = values[0]
        self._draw()

    def _selection(self) -> sdt.Study:
        assert self._study
        levels = dict(self._chosen)
        participant = levels.pop(_PARTICIPANT, None)
        part = sdt.readers.subset(self._study, participant, levels) if self._chosen else self._study
        if participant:
            return part
        return part.excluding(who for who in part.participants if who in self._excluded)

    def _draw(self) -> None:
        assert self._study
        menus = {_PARTICIPANT: self._study.participants} | self._study.levels
        self._menus.draw(
            Field(
                name,
                f"Show {name}",
                plain(values),
                [v for v in [self._chosen.get(name)] if v],
                "All",
            )
            for name, values in menus.items()
            if len(values) > 1
        )
        try:
            part = self._selection()
        except sdt.DataError as error:
            self._table.object, self._button.disabled = markup.note(str(error), "error"), True
            return
        single = len(part.participants) == 1 and not part.factors
        rows = (
            [f'<span class="{kind}">{kind.title()}</span>', *(f"{n:,}" for n in part.totals(kind))]
            for kind in ("noise", "signal")
        )
        summed = "These totals are a check. The analysis keeps participants and conditions apart."
        table = markup.table(["Response", *map(escape, part.labels)], rows)
        self._table.object = table + markup.note("" if single else summed)
        what = "these counts" if single else "this selection" if self._chosen else "the whole study"
        self._button.param.update(label=f"Analyse {what}", disabled=False)
        self._show_pending(part)

    def _start(self) -> None:
        try:
            part = self._selection()
            self._sent = part.rows
            chosen = ", ".join(f"{name} {value}" for name, value in self._chosen.items())
            self._store.analyse(part, "result", f"From your files{': ' * bool(chosen)}{chosen}.")
        except sdt.DataError as error:
            self._table.object = markup.note(str(error), "error")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
