"""Each page is opened in Chromium and in Firefox. Any console error or network request fails the test."""

import itertools
import os
import shutil
from pathlib import Path

import pytest

from pages import DESK


@pytest.fixture(scope="module")
def driver(need):
    with need("playwright.sync_api").sync_playwright() as started:
        yield started


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, driver):
    program = shutil.which(request.param) or shutil.which(f"{request.param}-esr")
    if not program and not os.environ.get("CI"):
        pytest.skip(f"{request.param} is not installed")
    if request.param == "chromium":
        started = driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])
    else:
        started = driver.firefox.launch(executable_path=program, channel="moz-firefox")
    yield started
    started.close()


@pytest.fixture(scope="module")
def tab(browser):
    """One serves many tests, since opening a tab takes longer than loading a page."""
    page = browser.new_page()
    page.set_default_timeout(20_000)
    return page


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page, given as its text or as the path that a command wrote, in place of the last one."""
    problems, numbers, allowed = [], itertools.count(), (tmp_path.as_uri(), "data:")
    listeners = {
        "console": lambda message: message.type == "error" and problems.append(message.text),
        "pageerror": lambda error: problems.append(error.message),
        "request": lambda request: request.url.startswith(allowed) or problems.append(request.url),
    }

    def open_page(html, viewport=DESK, color_scheme="light"):
        path = tmp_path / f"report{next(numbers)}.html"
        path.write_bytes(html.read_bytes() if isinstance(html, Path) else html.encode())
        tab.set_viewport_size(viewport)
        tab.emulate_media(media="null", color_scheme=color_scheme)
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    tab.mouse.move(0, 0)  # or it would point at the next test's page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


@pytest.fixture
def show_run(show, run):
    """Opens the page of a command."""

    def open_page(*arguments, status=0):
        outcome = run(*arguments, "--html", "out.html")
        assert outcome.status == status, outcome.err
        return show(Path("out.html"))

    return open_page
