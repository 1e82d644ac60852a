"""Using the dashboard as a person does."""

import re

from playwright.sync_api import expect

from voirdire.pages.parts.frame.navigation import ICONS

BACKGROUNDS = {"light": "rgb(255, 255, 255)", "dark": "rgb(17, 22, 29)"}


def settle(page):
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)  # stands in while a widget's script is fetched
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)


def explorer_ready(page):
    page.wait_for_selector(".vd-explorer[data-ready]")
    settle(page)


def matrix(page):
    return [int(page.locator(f"[data-count={cell}]").inner_text()) for cell in ("tp", "fp", "fn", "tn")]


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def open_page(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    settle(page)


def type_in(page, label, text, nth=0):
    box = page.get_by_label(label, exact=True).nth(nth)
    box.fill(text)
    box.blur()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def downloaded(page, name, path):
    with page.expect_download() as pending:
        page.get_by_role("button", name=name).first.click()
    pending.value.save_as(path)
    return path


def visit_every_page(page, theme):
    explorer_ready(page)
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", BACKGROUNDS[theme])
    for name in ICONS:
        open_page(page, name.capitalize())
        expect(page).to_have_title(re.compile(name.capitalize()))
        expect(page.locator(".vd-explorer[data-ready], [role=tabpanel] :is(.vd-text, .vd-table)").first).to_be_visible()
        assert not page.locator(".vd-notice.error").count()
