import os

import pytest
from playwright.sync_api import expect

from voirdire.benchmarks.browser import chromium, find_chromium

PATIENCE = int(os.environ.get("BROWSER_PATIENCE_SECONDS", 120)) * 1000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("There is no Chromium on PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitor(browser):
    """Opens a page in a browser profile of its own. A script error, or a request beyond loopback, fails the test."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(request.url)

    def visit(address, **options):
        contexts.append(context := browser.new_context(**{"viewport": {"width": 1366, "height": 900}, **options}))
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
