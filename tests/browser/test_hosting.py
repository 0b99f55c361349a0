"""The product as a host meets it: installed from a wheel, behind a proxy, and left running."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile

import pytest
from browser.driver import ROOT, free_port, serving
from playwright.sync_api import expect

COUNT_LIVE_PAGES = """
import gc, pathlib, threading, time

def count():
    while True:
        gc.collect()
        kinds = [type(thing).__name__ for thing in gc.get_objects()]
        pathlib.Path("live.txt").write_text(f"{kinds.count('Store')} {kinds.count('figure')}")
        time.sleep(1)

threading.Thread(target=count, daemon=True).start()
"""


def wait_for(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_a_wheel_runs_from_elsewhere_behind_the_manuals_proxy(new_tab, tmp_path):
    if not (nginx := shutil.which("nginx")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no nginx on PATH")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    # Root can write anywhere, so a file stands in the way of each cache folder.
    for package in site.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    env = os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    sdt = [sys.executable, "-c", "from sdtcore.cli import main; main()"]

    port, public, log = free_port(), free_port(), tmp_path / "log.txt"
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    folders = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log access.log;"
        + "".join(f"{name}_temp_path {tmp_path / name};" for name in folders)
        + f"server {{ listen 127.0.0.1:{public}; {block.replace('5006', str(port))} }} }}"
    )
    (tmp_path / "count.py").write_text(COUNT_LIVE_PAGES)
    options = [
        "--prefix",
        "sdt",
        "--allow-websocket-origin",
        f"127.0.0.1:{public}",
        "--setup",
        "count.py",
    ]
    options += ["--unused-session-lifetime", "3000", "--check-unused-sessions", "500"]
    proxy = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"])
    try:
        with serving(log, *options, command=[*sdt, "serve"], port=port, cwd=tmp_path, env=env):
            app = new_tab().visit(f"http://127.0.0.1:{public}/sdt/dashboard")
            app.cell("Signal", 2).fill("225")
            expect(app.sentence).to_contain_text("d′ = 1.9")
            link = app.link()
            assert link.startswith(f"http://127.0.0.1:{public}/sdt/dashboard#sdt=")
            other = new_tab().visit(link)
            expect(other.sentence).to_contain_text("d′ = 1.9")
            other.tab("Method")

            wait_for(lambda: re.fullmatch(r"2 [1-9]\d*", (tmp_path / "live.txt").read_text()))
            app.page.close()
            other.page.close()
            wait_for(lambda: (tmp_path / "live.txt").read_text() == "0 0")
    finally:
        proxy.terminate()
        proxy.wait()
    assert "sdt=" not in (tmp_path / "access.log").read_text()
    assert "Compiling" in log.read_text()

    fit = [*sdt, "fit", "--noise", "75,25", "--signal", "25,75", "--json"]
    result = subprocess.run(fit, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout)["summary"]["d_prime"]["median"] == pytest.approx(
        1.34, abs=0.01
    )
    assert result.stderr == ""
