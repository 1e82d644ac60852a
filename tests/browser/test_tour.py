"""docs/demo.md, stop by stop. Each control is found by the words that the tour prints in bold."""

import re

from driving import choose, explorer_ready, matrix, open_page, press, settle, slider, type_in
from playwright.sync_api import expect

from voirdire import ROOT

IN_BOLD = set(re.findall(r"\*\*(.+?)\*\*", " ".join((ROOT / "docs/demo.md").read_text(encoding="utf-8").split())))


class Tourist:
    def __init__(self, page):
        self.page, self.used = page, set()

    def opens(self, name):
        self.used.add(name)
        open_page(self.page, name)

    def presses(self, name, role="button"):
        self.used.add(name)
        press(self.page, name, role)

    def unfolds(self, name):
        self.used.add(name)
        self.page.get_by_text(name).click()
        settle(self.page)

    def types(self, name, text):
        self.used.add(name)
        type_in(self.page, name, text)

    def drags(self, name, value):
        self.used.add(name)
        slider(self.page, name).fill(str(value))
        self.page.wait_for_url(re.compile(f"{name.split()[0].lower()}={value}(&|$)"))
        settle(self.page)

    def sees(self, selector, text=""):
        expect(self.page.locator(selector, has_text=text).first).to_be_visible()
        settle(self.page)
        assert not self.page.locator(".vd-notice.error").count()


def on_the_embedded_data(tourist, page):
    tourist.opens("Explore")
    explorer_ready(page)
    opening, threshold = matrix(page), slider(page, "Threshold").input_value()
    assert all(opening), "the example should open with trees in each cell"
    tourist.drags("Threshold", 100)
    assert matrix(page)[:2] == [0, 0]
    tourist.drags("Threshold", threshold)
    assert matrix(page) == opening

    tourist.presses("False positives")
    page.locator(".vd-cell-list a").first.click()
    tourist.sees(".vd-tree", "False positive")
    tourist.opens("Errors")

    tourist.opens("Reliability")
    tourist.sees(".vd-table", "Leave-one-out")
    tourist.presses("Guarantee", "tab")
    tourist.sees(".vd-notice", "confidence")

    tourist.opens("Judges")
    tourist.sees("figcaption", "Judges compared")
    page.locator("tbody a").first.click()
    tourist.sees("figcaption", "Confusion matrix")
    tourist.presses("Panel", "tab")
    tourist.sees(".vd-findings-list", "best single judge")

    tourist.opens("Models")
    tourist.sees(".vd-verdict", "(A) ✓ The demand is timely.")
    tourist.presses("Rescued", "radio")
    tourist.presses("Next")
    tourist.sees(".vd-verdict", "Detective")
    assert "filter=Rescued" in page.url and "question=" in page.url

    tourist.opens("Results")
    press(page, "The paper's questions", "tab")
    tourist.sees("h3", "RQ1")
    tourist.presses("Methods", "tab")
    tourist.sees(".vd-notice", "majority vote")
    tourist.sees(".vd-notice", "The opinions help the detective on “local deposition”")
    tourist.presses("Audit its members", "link")
    tourist.presses("Slices", "tab")
    tourist.sees("figcaption", "Judges by slice")


def on_real_data(tourist, page):
    tourist.opens("Data")
    tourist.presses("Get Ought")
    tourist.sees(".vd-muted", "49 trees")
    explorer_ready(page)
    tourist.drags("Percentile", 1)
    tourist.drags("Threshold", 23)
    expect(page.locator("[data-metric=precision]")).to_have_text("0.91")
    tourist.opens("Reliability")
    tourist.presses("This setting", "tab")
    tourist.unfolds("Do the post's own figures replicate?")
    tourist.sees(".vd-notice", "published figures agree")

    tourist.opens("Data")
    tourist.presses("Get MMLU-Redux")
    tourist.sees(".vd-muted", "5,700 items")
    explorer_ready(page)
    tourist.drags("Agreement needed", 14)
    tourist.opens("Reliability")
    tourist.presses("Guarantee", "tab")
    tourist.types("Precision at least (%)", "95")
    tourist.sees(".vd-notice", "13 of 14")
    tourist.opens("Errors")
    tourist.presses("Suspect truths", "tab")
    tourist.presses("Correct the key")
    tourist.sees(".vd-text", "You corrected this truth")

    tourist.opens("Data")
    tourist.presses("Get LLMBar")
    tourist.sees("tbody", "GPT-4")
    tourist.presses("Slices", "tab")
    tourist.sees("h3", "The worst slices")

    tourist.opens("Models")
    tourist.presses("Real law questions")
    tourist.sees(".vd-verdict", "gemini")


def where_the_methods_meet(tourist, page):
    choose(page, "Run", "civpro-hard-recorded")
    tourist.used.add("Run")
    tourist.presses("Flawed step", "radio")
    page.get_by_role("combobox", name="Question").fill("local-jury-demand-test-25")
    page.get_by_role("option", name="local-jury-demand-test-25").click()
    tourist.sees(".vd-opinion mark:not(.sound)", "47 is more than 60")
    tourist.presses("Collaborator 1's steps", "link")
    tourist.sees(".first-flagged", "Local Rule 4 allows 60 days")


def test_the_tour(address, visitor, mirror, real_data):
    # The mirror stands in for GitHub, and is empty until the part that needs no network is over.
    tourist = Tourist(page := visitor(address, color_scheme="dark"))
    on_the_embedded_data(tourist, page)
    mirror.symlink_to(real_data("ought").parent)
    on_real_data(tourist, page)
    where_the_methods_meet(tourist, page)
    assert tourist.used == IN_BOLD
