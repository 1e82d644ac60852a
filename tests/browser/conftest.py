import os
import shutil

import pytest
from driving import watch
from playwright.sync_api import expect

from voirdire.benchmarks.browser import chromium, find_chromium, serving

PATIENCE = int(os.environ.get("BROWSER_PATIENCE_SECONDS", 120)) * 1000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("dashboard")


@pytest.fixture
def home(shared_folder):
    """The workspace's folder is the shared dashboard's, emptied for each test."""
    shutil.rmtree(shared_folder / "workspace", ignore_errors=True)
    return shared_folder / "workspace"


@pytest.fixture
def mirror(shared_folder):
    """Where the shared dashboard downloads from. Nothing is there until a test makes it a link."""
    yield shared_folder / "mirror"
    (shared_folder / "mirror").unlink(missing_ok=True)


@pytest.fixture(scope="session")
def address(shared_folder):
    """One dashboard for all the tests that need no settings of their own."""
    with serving(VOIRDIRE_HOME=f"{shared_folder}/workspace", VOIRDIRE_MIRROR=f"{shared_folder}/mirror") as served:
        yield served


@pytest.fixture(scope="module")  # Playwright's event loop must end before another file's tests start their own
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
        watch(page)
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
