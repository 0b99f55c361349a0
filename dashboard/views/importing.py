"""From a lab's own files to checked counts."""

from html import escape

import sdtcore as sdt
from dashboard import markup
from dashboard.jobs import Latest, Progress
from dashboard.state import Store
from dashboard.upload import LIMIT, Dropper, Uploads
from dashboard.views.base import View
from dashboard.views.import_counts import CountsCard
from dashboard.views.import_form import STYLES, Field, Form
from dashboard.views.import_mapping import Draft, Options

_INTRODUCTION = (
    "<p>Drop one file, or one for each participant: CSV or other text, Excel, SPSS or jsPsych "
    "JSON, as PsychoPy, E-Prime, Gorilla or a spreadsheet saved it. The rows can be single trials "
    "or counts of hits, misses, false alarms and correct rejections.</p>"
)
_PRIVACY = (
    f"Up to {LIMIT}. Files stay in the server's memory and are never saved. "
    "Your current analysis stays until you press Analyse."
)


class ImportView(View):
    needs_result = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._draft: Draft | None = None
        self._given: Options = {}
        self._loading = False
        self._latest = Latest(self._show, self._fail, self._report)
        self._dropper = Dropper(self._load, self._report, self._refuse, stylesheets=STYLES)
        self._status, self._problem = markup.html(), markup.html()
        introduction = markup.heading("Import your files") + _INTRODUCTION + markup.note(_PRIVACY)
        self._preview = markup.html(introduction)
        self._preview.stylesheets = STYLES
        self._form = Form(self._edit)
        self._counts = CountsCard(store)
        dropping = markup.box("stack controls", self._dropper, self._status)
        mapping = markup.box("card stack", self._problem, self._form)
        self._steps = markup.box("beside", mapping, self._counts.layout)
        self._steps.visible = False
        first = markup.box("card", markup.box("beside", dropping, self._preview))
        self.layout = markup.box("stack", first, self._steps)

    def _load(self, uploads: Uploads, adding: bool) -> None:
        given: Options = {}
        if adding and self._draft:
            uploads, given = self._draft.uploads + uploads, self._given

        def job(progress: Progress) -> tuple:
            files = sdt.readers.Files(uploads, progress)
            return _described(Draft.of(uploads, files, given, progress))

        self._loading = True
        self._report(0, "Reading")
        self._latest.submit(job, slow=True)

    def _edit(self, option: str, values: list[str]) -> None:
        # The menus on show belong to the files that are about to be replaced.
        if self._loading or not (draft := self._draft):
            return
        self._given = given = draft.edited(self._given, option, values)
        self._counts.hold()
        self._latest.submit(
            lambda progress: _described(Draft.of(draft.uploads, draft.files, given, progress)),
            slow=True,
        )

    def _report(self, done: float, step: str) -> None:
        self._counts.hold()
        bar = f'<progress value="{done:.2f}"></progress>'
        self._status.object = f'<div class="progress" role="status">{bar}{escape(step)}</div>'

    def _show(self, outcome: tuple[Draft, list[Field]]) -> None:
        draft, fields = outcome
        if not self._draft or draft.files is not self._draft.files:
            self._loading, self._given = False, draft.given
            added = self._draft and draft.uploads[0] is self._draft.uploads[0]
            if not added:
                self._counts.start_afresh()
        elif self._loading or draft.given is not self._given:
            return
        self._draft = draft
        self._preview.object = _preview(draft)
        self._status.object = markup.note(_listing(draft.files.names))
        self._problem.object = markup.heading("Which column is which") + _verdict(draft)
        self._form.draw(fields)
        self._counts.show(draft.study)
        self._steps.visible = self._dropper.holding = True

    def _refuse(self, message: str) -> None:
        self._latest.cancel()
        self._fail(message)

    def _fail(self, message: str) -> None:
        """The earlier files, if any, stay as they were."""
        self._loading = False
        self._status.object = markup.note(message, "error")
        if self._draft:
            self._given = self._draft.given
            self._status.object += markup.note(f"Still open: {_listing(self._draft.files.names)}")
            self._counts.show(self._draft.study)


def _described(draft: Draft) -> tuple[Draft, list[Field]]:
    """Listing a column's values may parse it, which is no work for the event loop."""
    return draft, draft.fields()


def _preview(draft: Draft) -> str:
    """The columns in use come first, as PsychoPy writes dozens before the response."""
    rows = draft.files.preview()
    used = {value for values in draft.shown.values() for value in values}
    rows = rows[sorted(rows.columns, key=lambda name: name not in used)]
    return f'<div class="preview">{markup.frame(rows.map(lambda cell: cell[:100]))}</div>'


def _listing(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    return f"{len(names):,} files, from {min(names)} to {max(names)}"


def _verdict(draft: Draft) -> str:
    if draft.study:
        return markup.note("Check these choices, and change any that are wrong.")
    if draft.question:
        return markup.note(draft.question.problem, "warning")
    return markup.note(str(draft.proposal.result), "error")
