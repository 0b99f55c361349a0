"""The Publish tab: the text, figures and files for a paper, always of the inputs shown."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import NamedTuple

import sdtcore as sdt
from dashboard import markup
from dashboard.checked import is_current, publication_of
from dashboard.components.handout import Handout
from dashboard.controls.widgets import menu
from dashboard.jobs import Latest, Progress
from dashboard.state import Result, Store
from dashboard.task import Task
from dashboard.views.base import View

Publication = sdt.export.Publication
_ARCHIVE = "sdt_results.zip"
# The buttons of each line, by the file that they give.
_FILES = {
    "Write-up": {
        "paragraph.txt": "Paragraph",
        "report.html": "Report (HTML)",
        _ARCHIVE: "Everything (ZIP)",
    },
    "Tables (CSV)": {
        "summary.csv": "Summary",
        "contrasts.csv": "Contrasts",
        "participants.csv": "Participants",
    },
    "Draws": {"draws.csv": "CSV", "draws.nc": "netCDF for ArviZ"},
    "Repeat it": {"analysis.py": "Python script"},
}
_FORMATS = {"svg": "SVG", "pdf": "PDF", "png": "PNG, 300 dpi"}


class _Prepared(NamedTuple):
    publication: Publication
    text: str
    titles: dict[str, str]


class PublishView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._publication: Publication | None = None
        self._previewed: Publication | None = None
        self._making = Task(self._deliver)
        # The files asked for, each with its maker. The first is being made.
        self._wanted: dict[str, Callable[[Progress], bytes]] = {}
        self._drawing = Latest(self._show_figure, self._no_figure)
        self._text = Handout(self._request, css_classes=["card"])
        self._files, self._figure = Handout(self._request), Handout(self._request)
        self._choice = menu("Figure", lambda _: self._preview())
        downloads = markup.box("card", self._files, self._making.layout)
        figure = markup.box("card", self._choice.widget, self._figure)
        self.layout = markup.box(
            "plots pairs dims", self._text, markup.box("stack", downloads, figure)
        )
        store.param.watch(self._follow, ["status", "result"])

    def prepare(self, result: Result) -> _Prepared:
        publication = publication_of(result)
        titles = {make().title: name for name, make in publication.charts.items()}
        return _Prepared(publication, _text(publication), titles)

    def draw(self, prepared: _Prepared) -> None:
        self._publication, text, titles = prepared
        self._text.object, self._files.object = text, _file_buttons(self._publication)
        names, chosen = list(titles.values()), self._choice.widget.value
        self._choice.show(chosen if chosen in names else names[0], options=titles)
        self._preview()

    def _follow(self, *_: object) -> None:
        current = is_current(self._publication, self.store)
        self._text.disabled = self._files.disabled = not current
        self._figure.disabled = not is_current(self._previewed, self.store)
        # Another tab's new result must not be shown with the last one's text.
        self.layout.visible = current or self.store.status != "ready"
        if not current and self._wanted:
            names = sdt.wording.listing(list(self._wanted))
            self._making.abandon(f"The inputs changed before {names} was ready. Ask for it again.")

    def _preview(self) -> None:
        publication, name = self._publication, self._choice.widget.value
        assert publication
        self._previewed = None
        self._follow()
        self._drawing.submit(lambda _: (publication, name, _figure(publication, name)), slow=True)

    def _show_figure(self, drawn: tuple[Publication, str, str]) -> None:
        publication, name, html = drawn
        if publication is self._publication and name == self._choice.widget.value:
            self._previewed, self._figure.object = publication, html
            self._follow()

    def _no_figure(self, problem: str) -> None:
        self._figure.object = markup.note(problem, "error")

    def _request(self, name: str) -> None:
        """The job is stopped if the inputs change, so no file of an earlier fit arrives."""
        publication, figure = self._publication, self._choice.widget.value
        if not (publication and is_current(publication, self.store)):
            return
        if make := _maker(publication, name, figure):
            self._wanted.setdefault(name, make)
            self._make_next()

    def _make_next(self) -> None:
        if self._wanted and not self._making.running:
            name, make = next(iter(self._wanted.items()))
            self._making.start(lambda progress: (name, make(progress)), f"Making {name}")

    def _deliver(self, file: tuple[str, bytes] | None) -> None:
        if file is None:
            self._wanted.clear()
            return
        self._files.deliver(*file)
        del self._wanted[file[0]]
        self._make_next()


def _maker(publication: Publication, name: str, figure: str) -> Callable[[Progress], bytes] | None:
    if name == _ARCHIVE:
        return publication.archive
    if name in publication.files:
        return lambda _: publication.files[name].make()
    formats = {publication.figure_file(figure, format): format for format in _FORMATS}
    return (lambda _: publication.figure(figure, formats[name])) if name in formats else None


def _text(publication: Publication) -> str:
    paragraph = publication.paragraph
    note = ""
    if set(sdt.checks.refits(publication.fit)) - set(publication.checked):
        note = markup.note("Run the remaining checks in the Checks tab to add them to this text.")
    return (
        f'<div class="titled actions">{markup.heading("Text for your paper (APA style)")}'
        '<span role="status"></span><button class="primary" data-copy>Copy text</button></div>'
        f'{note}<div class="paper">{paragraph.html}</div>'
    )


def _buttons(labels: dict[str, str]) -> str:
    buttons = (
        f'<button data-file="{escape(name)}" title="Download {escape(name)}">{label}</button>'
        for name, label in labels.items()
    )
    return f'<div class="actions">{"".join(buttons)}</div>'


def _file_buttons(publication: Publication) -> str:
    offered, lines = {_ARCHIVE, *publication.files}, []
    for title, labels in _FILES.items():
        buttons = _buttons({name: text for name, text in labels.items() if name in offered})
        lines.append(f"<dt>{title}</dt><dd>{buttons}</dd>")
    return f'{markup.heading("Download")}<dl class="files">{"".join(lines)}</dl>'


def _figure(publication: Publication, name: str) -> str:
    chart, picture = publication.chart(name), b64encode(publication.figure(name, "svg")).decode()
    labels = {publication.figure_file(name, format): text for format, text in _FORMATS.items()}
    return (
        f'{_buttons(labels)}<img class="preview" src="data:image/svg+xml;base64,{picture}" '
        f'alt="{escape(chart.title)}">{markup.note(chart.caption)}'
    )
