"""Each page is opened in Chromium and in Firefox. Any console error or network request fails the test."""

import os
import shutil
from pathlib import Path

import pytest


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


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, given as its text or as the path that a command wrote."""
    problems, pages = [], []

    def open_page(html, **context):
        (path := tmp_path / f"report{len(pages)}.html").write_bytes(
            html.read_bytes() if isinstance(html, Path) else html.encode()
        )
        pages.append(page := browser.new_page(**{"viewport": {"width": 1280, "height": 720}, **context}))
        page.set_default_timeout(20_000)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on(
            "request",
            lambda request: request.url.startswith((tmp_path.as_uri(), "data:")) or problems.append(request.url),
        )
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


@pytest.fixture
def show_run(show, run):
    """Opens the page of a command."""

    def open_page(*arguments, status=0):
        outcome = run(*arguments, "--html", "out.html")
        assert outcome.status == status, outcome.err
        return show(Path("out.html"))

    return open_page
