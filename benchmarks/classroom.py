"""A class on one server process, over loopback. Each user moves N_g every 2 s.

The users speak Bokeh's websocket protocol directly: thirty browsers would need the cores.
"""

import asyncio
import json
import math
import random
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

import sdtcore as sdt
from benchmarks.timing import print_table
from dashboard.examples import FIRST
from dashboard.view_state import TABS
from tests.browser.driver import serving

SDT_SERVE = [str(Path(sys.executable).with_name("sdt")), "serve"]
MOVES, PAUSE, PATIENCE = 10, 2.0, 180
HEAVIEST = sdt.Analysis(
    sdt.Observer(1.5, 1.3, np.linspace(-2, 4, 127).tolist()).simulate(200),
    method=sdt.Metropolis(widths=0.001, chains=4, draws=10_500),
)


class User:
    def __init__(self, address: str) -> None:
        self.address, self.heard = address, ""

    async def join(self, analysis: sdt.Analysis, wait: bool = True) -> "User":
        page = await AsyncHTTPClient().fetch(self.address, request_timeout=PATIENCE)
        token = re.findall(r'"token":"([^"]+)"', page.body.decode())[0]
        url = self.address.replace("http", "ws", 1) + "/ws"
        request = HTTPRequest(url, connect_timeout=PATIENCE, request_timeout=PATIENCE)
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token])
        assert self.socket.protocol
        self.socket.protocol.set_nodelay(True)  # As browsers do.
        await self.until("ACK")
        await self.send("PULL-DOC-REQ", {})
        await self.until('"roots"')
        self.shell = re.findall(r'"id":"(p\d+)","attributes":\{"name":"shell"', self.heard)[0]
        await self.event("document_ready", [])
        await self.open(analysis, wait)
        return self

    async def open(self, analysis: sdt.Analysis, wait: bool = True) -> None:
        entries = [["action", "open_link"], ["link", sdt.document.to_link(analysis)]]
        data = {"type": "map", "entries": entries}
        await self.event("data_event", [["model", {"id": self.shell}], ["data", data]])
        if wait:
            await self.until('"attr":"status","new":"ready"')

    async def send(self, kind: str, content: dict) -> None:
        for part in {"msgid": str(random.random()), "msgtype": kind}, {}, content:
            await self.socket.write_message(json.dumps(part))

    async def event(self, name: str, entries: list) -> None:
        data = {"type": "event", "name": name, "values": {"type": "map", "entries": entries}}
        message = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}
        await self.send("PATCH-DOC", {"events": [message]})

    async def until(self, text: str) -> None:
        while True:
            message = await asyncio.wait_for(self.socket.read_message(), PATIENCE)
            if message is None or (isinstance(message, str) and '"ERROR"' in message[:80]):
                raise ConnectionError
            if isinstance(message, str):
                self.heard += message
                if text in message:
                    return

    async def slide(self, sizes: list[int]) -> list[float]:
        slider = re.findall(r'"name":"Slider","id":"(p\d+)"', self.heard)[0]
        await asyncio.sleep(random.uniform(0, PAUSE))
        times = []
        for n in sizes:
            start, self.heard = time.perf_counter(), ""
            move = {"kind": "ModelChanged", "model": {"id": slider}, "attr": "value"}
            await self.send("PATCH-DOC", {"events": [move | {"new": math.log10(n)}]})
            await self.until(f"N_g = {n:,}<")
            times.append(time.perf_counter() - start)
            await asyncio.sleep(max(0, PAUSE - times[-1]))
        return times


def on_tab(tab: str, table: sdt.Counts = FIRST.table) -> sdt.Analysis:
    return sdt.Analysis(table, view={"tab": tab})


def cpu(server: psutil.Process) -> float:
    return sum(server.cpu_times()[:2])


async def class_of(size: int, address: str, server: psutil.Process, heavy: bool = False) -> list:
    memory, start = server.memory_info().rss, time.perf_counter()
    # Each has a table of their own, so that nobody is served from another's cached fit.
    tables = [sdt.Counts([75 + i, 25], [25, 75]) for i in range(size)]
    users = await asyncio.gather(*(User(address).join(on_tab("method", t)) for t in tables))
    joined, per_user = time.perf_counter() - start, (server.memory_info().rss - memory) / size
    if heavy:
        users.append(await User(address).join(HEAVIEST, wait=False))
    positions = np.unique(np.geomspace(3, 5000, 101).round()).astype(int).tolist()
    # The largest grids set the p95, and ten moves would often miss them all.
    count = MOVES if size > 1 else len(positions)
    moves = (user.slide(random.sample(positions, count)) for user in users[:size])
    outcomes = await asyncio.gather(*moves, return_exceptions=True)
    times = [t for outcome in outcomes if isinstance(outcome, list) for t in outcome]
    errors = sum(not isinstance(outcome, list) for outcome in outcomes)
    median, p95 = np.quantile(times, [0.5, 0.95]) * 1e3
    name = f"{size}{' and the heaviest table' * heavy}"
    return [name, f"{joined:.1f}", f"{median:.0f}", f"{p95:.0f}", errors, f"{per_user / 2**20:.1f}"]


async def join_cost(address: str, server: psutil.Process, tabs: list[str]) -> float:
    start = cpu(server)
    for _ in range(5):
        user = await User(address).join(on_tab(tabs[0]))
        for tab in tabs[1:]:
            await user.open(on_tab(tab))
    return (cpu(server) - start) / 5


def measure(job: Any) -> Any:
    """On a new server, which one visitor has warmed."""

    async def warmed(address: str, server: psutil.Process) -> Any:
        await User(address).join(on_tab("method"))
        return await job(address, server)

    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.txt")
        with serving(log, command=SDT_SERVE) as (address, process):
            result = asyncio.run(warmed(address, psutil.Process(process.pid)))
        assert "A job failed" not in log.read_text()
        return result


def main() -> None:
    random.seed(1)
    AsyncHTTPClient.configure(None, max_clients=200)
    classes = (1, False), (30, False), (30, True), (100, False)
    rows = (measure(lambda a, s, n=n, h=h: class_of(n, a, s, h)) for n, h in classes)
    print_table(["Users", "All joined s", "Median ms", "p95 ms", "Errors", "MB a user"], rows)
    every = [tab for tab, (_, needs) in TABS.items() if needs != "study"]
    one, all_views = (
        measure(lambda a, s, t=tabs: join_cost(a, s, t)) for tabs in (every[:1], every)
    )
    print(f"\nCPU for a join: {one:.2f} s. With every view opened: {all_views:.2f} s.")


if __name__ == "__main__":
    main()
