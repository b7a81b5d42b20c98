import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from ranklens.report.page import document

from page_reader import Reader


@pytest.fixture(scope="module")
def chromium(require):
    """Start a Chromium, with these variables added to its environment."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    require(program, "Chromium is not on PATH; on Debian, `make tools` installs it")
    with sync_playwright() as playwright:
        yield lambda **variables: playwright.chromium.launch(
            executable_path=program, env=os.environ | variables
        )


@pytest.fixture(scope="module")
def browser(chromium):
    return chromium()


@pytest.fixture(scope="module")
def desktop(browser):
    """One tab serves a module's tests, because opening one takes longer than most of them."""
    return browser.new_page(viewport={"width": 1280, "height": 720})


@pytest.fixture
def without_charts(monkeypatch):
    """Drawing the charts takes most of the time that a page needs."""
    monkeypatch.setattr(document, "charts_of", lambda *_: {})


@pytest.fixture
def reading(tmp_path):
    """A reader of pages in a tab. Any request, console message or error fails the test."""

    @contextmanager
    def read(page):
        seen, own = [], tmp_path.as_uri()
        listeners = {
            "request": lambda request: request.url.startswith(own) or seen.append(request.url),
            "console": lambda message: seen.append(message.text),
            "pageerror": lambda error: seen.append(str(error)),
        }
        for event, listener in listeners.items():
            page.on(event, listener)
        page.set_default_timeout(15_000)
        yield Reader(page, tmp_path)
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        assert seen == []

    return read


@pytest.fixture
def reader(reading, desktop, without_charts):
    with reading(desktop) as one:
        yield one
