"""A slow job that a view runs for itself, with its progress bar and its Cancel button."""

from collections.abc import Callable
from typing import Any

from dashboard import markup
from dashboard.controls.widgets import button
from dashboard.jobs import Job, Latest


class Task:
    def __init__(self, on_end: Callable[[Any], None]) -> None:
        """`on_end` gets the job's result, or None if the job failed or the user cancelled it."""
        self._on_end = on_end
        self._job: Job | None = None
        self._latest = Latest(self._finished, self.abandon, self._report)
        self._text = markup.html("", "chips")
        self._cancel = button("Cancel", self.abandon)
        self.layout = markup.box("row", self._text, self._cancel)
        self.stop()

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(self, job: Job, step: str) -> None:
        self._job = job
        self._report(0, step)
        self.layout.visible = self._cancel.visible = True
        self._latest.submit(lambda progress: (job, job(progress)), slow=True)

    def stop(self) -> None:
        self._latest.cancel()
        self._job, self.layout.visible = None, False

    def _report(self, done: float, step: str) -> None:
        self._text.object = markup.progress(done, step)

    def _finished(self, outcome: tuple[Job, Any]) -> None:
        job, result = outcome
        if job is self._job:
            self.stop()
            self._on_end(result)

    def abandon(self, message: str = "") -> None:
        self.stop()
        self._text.object = markup.note(message, "error")
        self.layout.visible, self._cancel.visible = bool(message), False
        self._on_end(None)
