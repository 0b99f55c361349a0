"""Work done off the event loop, so that one user's fit never holds up another's page."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import panel as pn
from cachetools import TTLCache, cached

import sdtcore as sdt

Progress = Callable[[float, str], None]
Job = Callable[[Progress], Any]

# Slow jobs have threads of their own, so a slider never queues behind them.
_QUICK = ThreadPoolExecutor(2, "quick")
_SLOW = ThreadPoolExecutor(4, "slow")
_CACHE_BYTES = 128 * 2**20
_CACHE_SECONDS = 600
_PROGRESS_SECONDS = 0.3
UNEXPECTED = "Something went wrong in the program. Your data are unchanged."


def _key(analysis: sdt.Analysis, progress: Progress | None = None) -> tuple:
    # Equal studies can differ in the notes on their import, which name one user's files.
    return analysis, repr(getattr(analysis.data, "account", None))


@cached(
    TTLCache(_CACHE_BYTES, _CACHE_SECONDS, getsizeof=lambda fit: fit.nbytes),
    key=_key,
    condition=threading.Condition(),
)
def fitted(analysis: sdt.Analysis, progress: Progress | None = None) -> Any:
    """Equal requests, from any user, share one computation."""
    return sdt.run(analysis, progress)


def is_slow(analysis: sdt.Analysis) -> bool:
    """Whether the fit could take more than about half a second."""
    table, method = analysis.table, analysis.method
    if table is None:
        return True
    if isinstance(method, sdt.Grid):
        return method.n > 2500
    # Empty cells are what makes the default sampler go on for longer.
    sparse = table.categories > 2 and (*table.noise, *table.signal).count(0) >= table.categories
    values = 4000 if method == "auto" else method.chains * (method.warmup + method.draws)
    return sparse or table.categories > 30 or values * (table.categories + 1) > 500_000


class Latest:
    """One job at a time for one browser tab. A job that is overtaken in the queue never runs."""

    def __init__(
        self,
        show: Callable[[Any], None],
        fail: Callable[[str], None],
        report: Progress | None = None,
    ) -> None:
        """The three callbacks run on the event loop; `fail` gets a message for the user."""
        self._show, self._fail, self._report = show, fail, report
        self._waiting: tuple[Job, bool] | None = None
        self._running = self._stop = False
        self._progress: tuple[float, str] | None = None
        self._document = pn.state.curdoc

    def submit(self, job: Job, slow: bool = False) -> None:
        """`job` runs in a thread, so it must use only values captured now, never a widget.

        It is given a progress callback, which raises `Cancelled` once the job is unwanted.
        """
        self._waiting, self._stop = (job, slow), True
        if not self._running:
            self._running = True
            pn.state.execute(self._work)

    def cancel(self) -> None:
        self._waiting, self._stop = None, True

    def _note(self, done: float, step: str) -> None:
        if self._stop or self._closed:
            raise sdt.Cancelled
        self._progress = done, step

    @property
    def _closed(self) -> bool:
        return self._document is not None and self._document.session_context is None

    async def _work(self) -> None:
        try:
            while self._waiting and not self._closed:
                (job, slow), self._waiting = self._waiting, None
                self._stop, self._progress = False, None
                await self._finish(
                    asyncio.wrap_future((_SLOW if slow else _QUICK).submit(job, self._note))
                )
        finally:
            self._running = False

    async def _finish(self, future: asyncio.Future) -> None:
        while not (await asyncio.wait([future], timeout=_PROGRESS_SECONDS))[0]:
            if self._report and self._progress and not self._stop:
                self._paint(self._report, *self._progress)
        match future.exception():
            case None:
                self._paint(self._show, future.result())
            case sdt.Cancelled():
                pass
            case sdt.DataError() as error:
                self._give_up(str(error))
            case error:
                logging.getLogger("dashboard").error("A job failed", exc_info=error)
                self._give_up(UNEXPECTED)

    def _give_up(self, message: str) -> None:
        # An overtaken job's failure says nothing about the inputs now on show.
        if not self._stop:
            self._paint(self._fail, message)

    def _paint(self, callback: Callable[..., None], *arguments: Any) -> None:
        if not self._closed:
            pn.state.execute(partial(_held, callback, *arguments), schedule=True)


def _held(callback: Callable[..., None], *arguments: Any) -> None:
    with pn.io.hold():
        callback(*arguments)
