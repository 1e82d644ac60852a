"""The explorer on choices, and what every page owes a hasty hand, a finger and a tired eye."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from driving import explorer_ready, open_page, press, settle, slider
from PIL import Image
from playwright.sync_api import expect

from voirdire import core as vd
from voirdire.core.store.studies import load_study, save_study
from voirdire.core.trees.simulation import simulate

RUN = "civpro-small-panel"
# Whatever the page sends reaches the server late.
SLOW = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 600); };"""
TEXTS = """[...document.querySelectorAll('.vd-plot text')].flatMap((text) => {
  const { x, y, width, height } = text.getBoundingClientRect(), centre = [x + width / 2, y + height / 2];
  const isShown = width && text.textContent.trim() && centre[1] < innerHeight;
  return isShown ? [[text.textContent, getComputedStyle(text).fill, ...centre]] : [];
})"""


def counts(page):
    return {name: int(page.locator(f"[data-count={name}]").inner_text()) for name in ("right", "wrong", "escalated")}


def test_the_sliders_and_heatmaps_of_a_run_lead_to_its_mistakes(address, visitor):
    def agrees_with_the_engine(judges, agreement):
        due = vd.evaluate(RUN, judges=judges, agreement=agreement).counts
        expect(page.locator("[data-count=escalated]")).to_have_text(str(due["escalated"]))
        return counts(page).items() <= due.items()

    page = visitor(f"{address}/?run={RUN}")
    explorer_ready(page)
    assert agrees_with_the_engine(3, 2)
    box = slider(page, "Judges asked").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 3, middle, steps=4)
    assert agrees_with_the_engine(1, 1) and "judges=3" in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile("judges=1&agreement=1"))

    cells = page.locator(".vd-heatmaps .nsewdrag").first.bounding_box()
    page.mouse.click(cells["x"] + cells["width"] * 5 / 6, cells["y"] + cells["height"] / 2)
    expect(page).to_have_url(re.compile("judges=3&agreement=2"))
    wrong = counts(page)["wrong"]
    settle(page)
    press(page, "Wrong")
    expect(page.locator(".vd-links a")).to_have_count(wrong)
    expect(page.get_by_text("this is decided wrongly")).to_be_visible()
    expect(page.locator(".vd-judge").first).to_contain_text("Detective")


def test_the_address_names_the_view_and_back_is_not_trapped(workspace, address, visitor):
    page = visitor(address)
    explorer_ready(page)
    expect(page).to_have_url(re.compile("threshold="))
    opened = page.url
    assert page.evaluate("history.length") == 2  # the blank tab, and this
    assert (
        all(f"{name}=" in opened for name in ("study", "depth", "percentile", "threshold")) and "naming" not in opened
    )
    open_page(page, "Models")
    assert "run=civpro" in page.url and "question=" in page.url
    page.go_back()
    expect(page).to_have_url(opened)
    save_study(workspace, replace(simulate(trees=5), name="newer"))
    expect(visitor(opened).get_by_role("combobox", name="Study")).to_have_value("example")


def test_a_click_acts_on_what_was_just_typed_though_the_server_is_slow(workspace, address, visitor):
    page = visitor(f"{address}/reliability?study=simulated&tab=Plan+a+study")
    expect(page.get_by_role("button", name="Freeze this plan")).to_be_visible()
    settle(page)
    page.evaluate(f"() => {{ {SLOW} }}")
    page.get_by_label("Threshold", exact=True).fill("63")
    page.get_by_role("button", name="Freeze this plan").click()
    expect(page.get_by_text("Frozen on")).to_be_visible()
    assert [plan["threshold"] for plan in load_study(workspace, "simulated").plans] == [63]

    page.get_by_label("Threshold", exact=True).fill("63.3")
    page.get_by_test_id("stSidebar").get_by_role("link", name="Explore").click()
    explorer_ready(page)
    reading = page.locator(".vd-sliders output").last
    expect(reading).to_have_text("63.3")
    slider(page, "Threshold").press("ArrowRight")
    expect(page).to_have_url(re.compile("threshold=64(&|$)"))
    explorer_ready(page)
    page.keyboard.press("ArrowRight")
    expect(reading).to_have_text("65")


def test_a_finger_scrolls_over_a_chart_and_taps_a_heatmap(address, visitor):
    page = visitor(address, viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    explorer_ready(page)
    (cells := page.locator(".vd-heatmaps .nsewdrag").first).scroll_into_view_if_needed()
    box, main = cells.bounding_box(), page.get_by_test_id("stMain")
    page.touchscreen.tap(x := box["x"] + box["width"] * 75.5 / 101, y := box["y"] + box["height"] / 2)
    expect(page).to_have_url(re.compile("percentile=75&threshold=50"))
    before, finger = main.evaluate("main => main.scrollTop"), page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), *(("touchMove", 20 * step) for step in range(1, 6)), ("touchEnd", None)):
        finger.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [] if rise is None else [{"x": x, "y": y - rise}]}
        )
    page.wait_for_function("([main, before]) => main.scrollTop > before + 40", arg=[main.element_handle(), before])

    page.goto(
        f"{address}/judges?run={RUN}&tab=Slices&where="
        + "&where=".join(f"family={name}" for name in ("amount", "appeal", "removal", "service", "venue"))
    )
    expect(page.locator(".heatmap-label").first).to_be_visible()
    assert (
        max(label.bounding_box()["x"] + label.bounding_box()["width"] for label in page.locator(".heatmap-label").all())
        < 390
    )


def luminance(colour):
    parts = np.array(colour[:3]) / 255
    return np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_charts_text_stands_out_from_the_pixels_behind_it(address, visitor, theme):
    page = visitor("data:,", color_scheme=theme, viewport={"width": 1366, "height": 2400})
    views = (
        *("", f"?run={RUN}&escalate_to=Detective", "reliability", "reliability?tab=This+setting", "results"),
        *(f"results?run={RUN}", "judges?depth=2&tab=Agreement", f"judges?run={RUN}&judge=flan-t5-base"),
        *(f"judges?run={RUN}&tab={tab}" for tab in ("Overview", "Slices", "Fewer+judges")),
    )
    for view in views:
        page.goto(f"{address}/{view}")
        page.wait_for_selector(".vd-plot text")
        settle(page)
        page.wait_for_function(
            "[...document.querySelectorAll('.vd-plot')].every((plot) => !plot.offsetWidth || plot._fullLayout)"
        )
        texts = page.evaluate(TEXTS)
        behind = Image.open(io.BytesIO(page.screenshot(style=".vd-plot text { visibility: hidden }")))
        for words, fill, x, y in texts:
            darker, lighter = sorted(
                map(luminance, (list(map(float, re.findall(r"[\d.]+", fill))), behind.getpixel((x, y))))
            )
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (view, words)
        assert texts
