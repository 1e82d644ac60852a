"""A demo with a room full of visitors."""

import re

from playwright.sync_api import Browser, Page, expect

from voirdire.benchmarks.browser import DASHBOARD, serving
from voirdire.core.store.workspace import Workspace

_PATIENCE = 600_000
_PAGES = ("Errors", "Reliability", "Judges", "Models", "Results", "Data")


def _open(page: Page, name: str) -> None:
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()


def crowded_demo(browser: Browser, workspace: Workspace, visitors: int) -> list[str]:
    """So many `visitors` open a demo of `workspace` in `browser`. Returns what went wrong.

    Each sets a threshold of their own, goes to another page and comes back.
    """
    faults: list[str] = []
    with serving([*DASHBOARD[:-1], "--demo", "--port"], VOIRDIRE_HOME=str(workspace.folder)) as address:
        pages = [browser.new_page() for _ in range(visitors)]
        for page in pages:
            page.set_default_timeout(_PATIENCE)
            page.on("pageerror", lambda error: faults.append(error.message))
            page.goto(address, wait_until="commit")
        for number, page in enumerate(pages):
            page.get_by_role("slider", name="Threshold").fill(str(number))
        detours = [_PAGES[number % len(_PAGES)] for number in range(visitors)]
        for number, page in enumerate(pages):
            link = page.get_by_test_id("stSidebar").get_by_role("link", name=detours[number])
            expect(link).to_have_attribute("href", re.compile("threshold="), timeout=_PATIENCE)
            link.click()
        for page in pages:
            page.wait_for_selector("[data-test-script-state=notRunning] .st-key-url-tab")
            faults += page.locator("[data-testid=stException], .vd-notice.error").all_inner_texts()
            _open(page, "Explore")
        for number, page in enumerate(pages):
            if (threshold := page.get_by_role("slider", name="Threshold").input_value()) != str(number):
                faults.append(f"Visitor {number} came back to threshold {threshold}.")
            page.close()
    return faults
