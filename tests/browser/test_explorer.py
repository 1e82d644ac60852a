import re
from dataclasses import astuple

import pandas as pd
from driving import choose, downloaded, explorer_ready, matrix, open_page, press, settle, slider
from helpers import AWKWARD
from playwright.sync_api import expect

from voirdire.benchmarks.browser import serving
from voirdire.core.formats.reading import read_study
from voirdire.core.store.studies import save_study
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.engine import Setting, evaluate


def test_from_a_cold_deep_link_to_a_false_positive(workspace, ought, visitor, tmp_path):
    def agrees_with_the_engine():
        setting = Setting(*(int(slider(page, name).input_value()) for name in ("Percentile", "Threshold")))
        return tuple(matrix(page)) == astuple(evaluate(select_cohort(ought), setting).counts)

    save_study(workspace, ought)
    with serving() as address:
        page = visitor(f"{address}/reliability?depth=2&percentile=1&threshold=23", has_touch=True)
        expect(page.get_by_text("could be luck")).to_be_visible()
        open_page(page, "Explore")
        explorer_ready(page)
        assert matrix(page) == [10, 1, 14, 24]

        box, dot = slider(page, "Percentile").bounding_box(), page.locator(".vd-dots .point").first
        before = dot.get_attribute("transform")
        page.mouse.move(box["x"] + 9, middle := box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * 0.7, middle, steps=8)
        expect(page.locator("[data-count=fp]")).not_to_have_text("1")
        expect(dot).not_to_have_attribute("transform", before)
        assert agrees_with_the_engine() and "percentile=1&" in page.url
        page.mouse.up()
        expect(page).to_have_url(re.compile(f"percentile={slider(page, 'Percentile').input_value()}"))

        slider(page, "Threshold").tap(position={"x": 2, "y": 10})
        slider(page, "Threshold").press("ArrowRight")
        expect(page).to_have_url(re.compile("threshold=1(&|$)"))

        cells = page.locator(".vd-heatmaps .nsewdrag").first.bounding_box()
        page.mouse.click(cells["x"] + cells["width"] * 25.5 / 101, cells["y"] + cells["height"] / 2)
        expect(page).to_have_url(re.compile("percentile=25.*threshold=50|threshold=50.*percentile=25"))
        settle(page)
        assert matrix(page) == [12, 8, 12, 17]
        assert downloaded(page, "Save Precision as SVG", tmp_path / "a").read_text().startswith("<svg")
        assert downloaded(page, "Save Precision as PNG", tmp_path / "b").read_bytes().startswith(b"\x89PNG")

        press(page, "False positives")
        expect(page.locator(".vd-cell-list a")).to_have_count(8)
        press(page, "the-east-2013", "link")
        expect(page.locator(".vd-tree h3")).to_have_text("the-east-2013")
        for words in ("Where it got through", "Nearest setting that catches it", "Reasons given by Saunders"):
            expect(page.locator(".vd-findings")).to_contain_text(words)
        press(page, "cyborg-1989", "link")
        page.reload()
        expect(page.locator(".vd-tree h3")).to_have_text("cyborg-1989")
        page.go_back()
        expect(page.locator(".vd-tree h3")).to_have_text("the-east-2013")

        press(page, "Leave out")
        choose(page, "Judges", "J01")
        page.keyboard.press("Escape")
        open_page(page, "Judges")
        expect(page.get_by_role("cell", name="J02", exact=True)).to_be_visible()
        assert "exclude=J01" in page.url and not page.get_by_role("cell", name="J01", exact=True).count()


def test_one_click_fetches_the_real_study(real_data, mirror, address, visitor):
    mirror.symlink_to(real_data("ought"))
    page = visitor(address)
    explorer_ready(page)
    expect(page.get_by_text("model-written, model-labelled").first).to_be_visible()
    press(page, "Get the real Ought study")
    expect(page.get_by_text("49 trees, 207 steps, 1,552 judgments")).to_be_visible()
    expect(page.locator("[data-count=tn]")).to_have_text("17")
    press(page, "Heatmaps")
    page.get_by_text("Compare the depths").click()
    expect(page.locator(".vd-heatmaps figure")).to_have_count(6)


def test_users_text_is_literal(workspace, address, visitor):
    texts = dict.fromkeys(("tree", "judge", "claim", "explanation"), AWKWARD)
    save_study(workspace, read_study(pd.DataFrame([{**texts, "credence": 80, "truth": False}]), AWKWARD))
    page = visitor(address)
    explorer_ready(page)
    dot = page.locator(".vd-dots .point").first.bounding_box()
    page.mouse.move(*(centre := (dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)), steps=2)
    expect(page.locator(".hovertext")).to_contain_text(AWKWARD)
    page.mouse.click(*centre)
    expect(page.locator(".vd-tree h3")).to_have_text(AWKWARD)
    expect(page.locator(".vd-judgments")).to_contain_text(f"{AWKWARD} {AWKWARD}")
    for name in ("Errors", "Judges", "Data"):
        open_page(page, name)
        expect(page.get_by_test_id("stMain")).to_contain_text(AWKWARD)
        assert not page.get_by_test_id("stMain").locator("img, .katex, b:text-is('bold')").count()
