import os
import re

import pytest
from browser.driver import CHROMIUM, QUIET_FLAGS, App, serving
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("NO BROWSER TESTS RAN: there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_FLAGS)


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log.txt"


@pytest.fixture(scope="session")
def address(chromium, server_log):
    with serving(server_log) as (url, _):
        yield url


@pytest.fixture
def new_tab(chromium, address, server_log):
    """Opens blank tabs, each in a browser profile of its own. Any error in one fails the test."""
    logged, apps = len(server_log.read_text()), []

    def open_tab(width=1366, height=768):
        context = chromium.new_context(viewport={"width": width, "height": height})
        apps.append(App(context.new_page()))
        return apps[-1]

    yield open_tab
    for app in apps:
        app.page.context.close()
    assert [app.errors + app.outside for app in apps] == [[]] * len(apps)
    # Panel logs a closed socket when a tab closes with an update on its way, which is harmless.
    raised = re.findall(r"^[\w.]+(?:Error|Exception)\b.*", server_log.read_text()[logged:], re.M)
    assert [error for error in raised if "ClosedError" not in error] == []


@pytest.fixture
def app(new_tab, address):
    """The dashboard, open on its first example."""
    return new_tab().visit(address)
