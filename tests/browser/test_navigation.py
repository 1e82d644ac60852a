"""Moving about the dashboard: each control shows what the URL says, and what was typed stays."""

from urllib.parse import parse_qs, urlsplit

import pytest
from driving import explorer_ready, open_page, press, settle, type_in
from helpers import wait_for
from playwright.sync_api import expect

from voirdire.core.store.studies import save_study
from voirdire.pages.parts.frame.navigation import ICONS

OUGHT_DEFAULTS = {"depth": "2", "min_judgments": "4", "percentile": "25", "threshold": "50", "floor": "80"}
# What each control that is bound to the URL shows, by its parameter's name.
CONTROLS = """() => Object.fromEntries([...document.querySelectorAll('[class*="st-key-url-"]')].flatMap((node) => {
  const name = node.className.match(/st-key-url-(\\S+)/)[1];
  if (name === "tab") return [[name, node.querySelector("[role=tab][aria-selected=true]")?.innerText.trim()]];
  const buttons = node.querySelector("[role=radiogroup]");
  if (buttons) return [[name, buttons.querySelector("[aria-checked=true]")?.innerText ?? ""]];
  const input = node.querySelector("[data-testid=stNumberInput] input, [data-testid=stSelectbox] input");
  return input ? [[name, input.value]] : [];
}))"""
EXTENT_OF_TEXT = """(node) => {
  const range = document.createRange();
  range.selectNodeContents(document.createTreeWalker(node, NodeFilter.SHOW_TEXT).nextNode());
  return range.getBoundingClientRect().toJSON();
}"""


@pytest.fixture(autouse=True)
def stored_study(workspace, ought):
    save_study(workspace, ought)


def tabs_of(page):
    return page.locator(".st-key-url-tab [role=tablist]").first.get_by_role("tab")


def checked_controls(page):
    """What the controls show, once they are found to agree with the URL."""
    asked = {name: values[-1] for name, values in parse_qs(urlsplit(page.url).query).items()}
    shown = page.evaluate(CONTROLS)
    for name, value in {**OUGHT_DEFAULTS, **asked}.items():
        # A question is shown with its place and its words, and a set with its label.
        assert value in shown.get(name, value).removesuffix(" (synthetic)").split(" · "), (name, page.url)
    assert not page.locator(".vd-notice.error").count(), page.url
    return shown


def test_every_page_and_tab_shows_what_the_url_says_there_and_back(visitor, address):
    page = visitor(f"{address}/judges?study=ought&exclude=J20")
    expect(tabs_of(page).first).to_be_visible()
    settle(page)
    visited = [(page.url, checked_controls(page))]
    for name in ("errors", *(name for name in ICONS if name != "errors")):
        open_page(page, name.capitalize())
        visited.append((page.url, checked_controls(page)))
        if name == "errors":
            assert visited[-1][1].keys() >= {"audited", "tab", *OUGHT_DEFAULTS} - {"floor"}
            press(page, "Leave out (1)")
            expect(page.locator(".st-key-url-exclude")).to_contain_text("J20")
            page.keyboard.press("Escape")
        for tab in [tab for tab in tabs_of(page).all() if tab.get_attribute("aria-selected") != "true"]:
            tab.click()
            settle(page)
            visited.append((page.url, checked_controls(page)))
    assert all("study=ought" in url and "exclude=J20" in url for url, _ in visited) and len(visited) > 25
    for url, controls in reversed(visited[:-1]):
        page.go_back()
        wait_for(lambda controls=controls: page.evaluate(CONTROLS) == controls, 30)
        settle(page)
        assert (page.url, checked_controls(page)) == (url, controls)


def test_plus_moves_the_threshold_by_one_after_a_change_of_page(visitor, address):
    page = visitor(f"{address}/reliability?study=ought&tab=This+setting")
    expect(tabs_of(page).first).to_be_visible()
    settle(page)
    open_page(page, "Errors")
    page.locator(".st-key-url-threshold").get_by_test_id("stNumberInputStepUp").click()
    settle(page)
    assert checked_controls(page)["threshold"] == "51" and "threshold=51" in page.url


def test_on_a_phone_no_page_overflows_and_no_button_covers_the_title(visitor, address):
    page = visitor(f"{address}/data", viewport={"width": 390, "height": 844})
    arrow, main = page.get_by_test_id("stExpandSidebarButton"), page.get_by_test_id("stMain")
    for name in ICONS:
        arrow.click()
        open_page(page, name.capitalize())
        expect(arrow).to_be_visible()  # the menu closes once a page is chosen
        assert main.evaluate("node => node.scrollWidth") <= 390, name
        words = page.locator("h1").evaluate(EXTENT_OF_TEXT)
        left, right = arrow.bounding_box(), page.get_by_test_id("stMainMenu").bounding_box()
        assert left["x"] + left["width"] <= words["left"] and words["right"] <= right["x"], name


def test_back_from_a_page_that_a_chart_opened_returns_to_the_chart(visitor, address):
    page = visitor(f"{address}/?study=ought&all_metrics=yes")
    explorer_ready(page)
    start = page.url
    page.locator("[data-count=fp]").click()
    page.locator(".vd-cell-list a").first.click()
    expect(page.locator(".vd-tree")).to_be_visible()
    settle(page)
    assert "/errors?" in page.url and "tree=" in page.url and "jumping" not in page.url
    page.go_back()
    explorer_ready(page)
    assert page.url == start


def test_what_was_typed_outlasts_another_tab_and_another_page(visitor, address):
    page = visitor(f"{address}/models?tab=Ask")
    type_in(page, "Your question", "Is it kept?")
    press(page, "Run", "tab")
    open_page(page, "Data")
    open_page(page, "Models")
    press(page, "Ask", "tab")
    expect(page.get_by_label("Your question", exact=True)).to_have_value("Is it kept?")
