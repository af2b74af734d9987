"""A browser, and the built site on a local server."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from built.edition import SITE
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    path = os.environ.get("CHROMIUM") or next(found, None)
    assert path, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser, address):
    """Open a page. An error, or a request that would leave the site, fails the test."""
    contexts, faults = [], []

    def open_page(name, width=1300, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.route(
            lambda url: not url.startswith((f"{address}/", "file:")),
            lambda route: (faults.append(f"outside request: {route.request.url}"), route.abort()),
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: m.type == "error" and faults.append(f"{m.text} {m.location}"))
        page.goto(name if name.startswith("file:") else f"{address}/{name}")
        page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
