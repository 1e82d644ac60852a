"""Using the dashboard as a person does."""

import re
from pathlib import Path
from weakref import WeakKeyDictionary

from helpers import wait_for
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from voirdire.pages.parts.frame.navigation import ICONS

BACKGROUNDS = {"light": "rgb(255, 255, 255)", "dark": "rgb(17, 22, 29)"}


class _Runs:
    """Follows a page's socket, since the page itself does not show that it has asked for a run until that starts."""

    def __init__(self):
        self.state, self.finished = "asked", 0

    def follow(self, socket):
        self.state = "asked"
        socket.on("framesent", self.sent)
        socket.on("framereceived", self.received)

    def sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.state = "asked"

    def received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session") and self.state == "asked":
            self.state = "running"
        is_last = message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if is_last and self.state == "running":
            self.state, self.finished = "idle", self.finished + 1


_runs = WeakKeyDictionary()


def watch(page):
    """Lets `settle` know what the page is waiting for. Call it before the page opens."""
    page.add_init_script(path=Path(__file__).with_name("quiet.js"))
    _runs[page] = runs = _Runs()
    page.on("websocket", runs.follow)


def settle(page):
    """Waits until the page has sent what was done to it, and has drawn the answer."""
    runs = _runs[page]

    def is_at_rest():
        finished = runs.finished
        return page.evaluate("isQuiet()") and (runs.state, runs.finished) == ("idle", finished)

    wait_for(is_at_rest)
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
