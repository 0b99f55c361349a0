"""Starting the real server, and driving its page as a user would."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
PANEL_SERVE = [sys.executable, "-m", "panel", "serve", "dashboard"]
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
expect.set_options(timeout=30_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(log, *options, command=PANEL_SERVE, port=None, cwd=ROOT, env=None):
    """Yields the dashboard's address and the server's process, whose output goes to `log`."""
    port = port or free_port()
    arguments = [*command, "--address", "127.0.0.1", "--port", str(port), *options]
    with Path(log).open("a") as output:
        process = subprocess.Popen(arguments, cwd=cwd, env=env, stdout=output, stderr=output)
    try:
        for _ in range(600):
            assert process.poll() is None, Path(log).read_text()
            try:
                # Any answer will do: it comes only once the server has warmed up.
                with closing(HTTPConnection("127.0.0.1", port, timeout=240)) as connection:
                    connection.request("GET", "/favicon.ico")
                    connection.getresponse()
                break
            except OSError:
                time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/dashboard", process
    finally:
        process.terminate()
        process.wait()


class App:
    """One browser tab on the dashboard. `page` is Playwright's."""

    def __init__(self, page):
        self.page = page
        self.sentence = page.locator(".sentence")
        self.errors, self.outside = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", self._note_request)

    def _note_request(self, request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1"):
            self.outside.append(request.url)

    def visit(self, address):
        self.page.goto(address)
        return self.ready()

    def ready(self):
        expect(self.page.locator("body")).to_have_attribute("data-status", "ready", timeout=120_000)
        return self

    def tab(self, title):
        """Open a tab, and return the section that holds its view."""
        button = self.page.locator("nav button", has_text=title)
        button.click()
        view = self.page.locator(f"[data-view={button.get_attribute('data-tab')}]")
        expect(view.locator(".card").first).to_be_visible()
        return view

    def click(self, label):
        self.page.get_by_role("button", name=label).locator("visible=true").first.click()

    def field(self, label):
        """The visible input or menu of the Panel widget with this label."""
        group = self.page.locator(f".bk-input-group:has(> label:text-is('{label}')):visible")
        return group.locator("input, select")

    def choose(self, label, option):
        self.field(label).select_option(label=option)

    def enter(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def cell(self, row, category):
        return self.page.get_by_label(f"{row} count, category {category}", exact=True)

    def paste(self, text):
        self.click("Paste…")
        self.page.get_by_label("Rows of counts").fill(text)
        self.click("Use these counts")

    def slider(self, label):
        return self.page.locator(
            f".bk-input-group:has(> .bk-slider-title:has-text('{label}:')):visible"
        ).first

    def slide(self, label, share):
        """Click a slider's track at this share of its length."""
        track = self.slider(label).locator(".noUi-base")
        box = track.bounding_box()
        track.click(
            position={"x": max(1, min(share * box["width"], box["width"] - 1)), "y": 2}, force=True
        )

    def download(self, label):
        """The name and content of the file that this button gives."""
        with self.page.expect_download() as arriving:
            self.click(label)
        return arriving.value.suggested_filename, arriving.value.path().read_bytes()

    def link(self):
        self.click("Copy link")
        expect(self.page.get_by_label("Link", exact=True)).to_be_visible()
        address = self.page.get_by_label("Link", exact=True).input_value()
        self.click("Close")
        return address

    def plot(self, title):
        """The card of the visible plot whose title holds this text."""
        return self.page.locator(".plot:visible", has=self.page.locator("h2", has_text=title)).first

    def picture(self, title):
        return self.plot(title).locator(".bk-Figure").screenshot()
