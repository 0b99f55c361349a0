import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import pytest
from bokeh.document import Document
from panel.io import document

import sdtcore as sdt
from dashboard import outbox
from dashboard.jobs import Latest, fitted
from sdtcore.study import Account


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


def on_a_loop(coroutine):
    # Playwright may already be running an event loop on the main thread.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_only_the_latest_waiting_job_runs_and_not_on_the_event_loop():
    ran, shown, release = [], [], threading.Event()

    def job(number):
        def work(progress):
            ran.append((number, threading.get_ident()))
            release.wait(30)
            return number

        return work

    async def drag():
        latest = Latest(shown.append, shown.append)
        latest.submit(job(0))
        await until(lambda: ran)
        for number in range(1, 20):
            latest.submit(job(number))
        release.set()
        await until(lambda: 19 in shown)
        return threading.get_ident()

    loop_thread = on_a_loop(drag())
    assert loop_thread not in [thread for _, thread in ran]
    assert [number for number, _ in ran] == [0, 19]


def test_an_overtaken_jobs_failure_is_not_shown():
    shown, started, release = [], threading.Event(), threading.Event()

    def failing(progress):
        started.set()
        release.wait(30)
        raise RuntimeError

    async def overtake():
        latest = Latest(shown.append, shown.append)
        latest.submit(failing)
        await until(started.is_set)
        latest.submit(lambda progress: "newer")
        release.set()
        await until(lambda: "newer" in shown)

    on_a_loop(overtake())
    assert shown == ["newer"]


@pytest.mark.skipif(not hasattr(document, "_WRITE_MSGS"), reason="only Panel 1.9 has this queue")
def test_an_update_queued_while_another_is_being_sent_arrives(monkeypatch):
    doc, connection, sent = Document(), Mock(_socket=object()), []
    connection.protocol.create = lambda _, events: events

    def write(_, msg):
        sent.append(msg)
        if msg == "first":
            document.schedule_write_events(doc, [connection], "second")
        return []

    async def update():
        document.schedule_write_events(doc, [connection], "first")
        await asyncio.sleep(0.1)

    monkeypatch.setitem(document.extra_socket_handlers, object, write)
    monkeypatch.setattr(document, "_dispatch_msgs", document._dispatch_msgs)
    outbox.repair()
    on_a_loop(update())
    assert sent == ["first", "second"]


def test_equal_requests_share_one_computation():
    def request(level):
        return fitted(
            sdt.Analysis(sdt.Counts([9, 8, 7], [1, 2, 3]), method="metropolis", level=level)
        )

    with ThreadPoolExecutor(4) as pool:
        assert len({id(fit) for fit in pool.map(request, [0.5, 0.8, 0.9, 0.95])}) == 1


def test_notes_on_one_users_files_never_reach_another():
    study = sdt.simulate_study(participants=4)
    for name in "mine.csv", "yours.csv":
        fit = fitted(sdt.Analysis(replace(study, account=Account(1, {}, (name,)))))
        assert fit.data.account.assumptions == (name,)
