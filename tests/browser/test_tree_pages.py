"""Explore, Errors, Reliability and the report: rules, filters, chains, what is typed, and how they look."""

import re
from dataclasses import astuple, replace

import pandas as pd
import pytest
from driving import choose, downloaded, explorer_ready, matrix, open_page, press, settle, slider, type_in
from helpers import study_of
from playwright.sync_api import expect

import voirdire.core as vd
from voirdire.core.report.documents import study_report
from voirdire.core.store.studies import load_study, save_study
from voirdire.core.studies.schema import metadata_text
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.simulation import simulate

PHONE = {"viewport": {"width": 390, "height": 844}}


def chains():
    steps = [(1, r"Half is $\frac{1}{2}$.", True, 90), (2, "So it is 5.", False, 70), (3, "Done.", None, 20)]
    rows = [("halves", False, "What is <b>half</b> of $8$?", *step, "ann") for step in steps]
    columns = ["tree", "truth", "context", "step", "claim", "step_truth", "credence", "judge"]
    return replace(vd.load(pd.DataFrame(rows, columns=columns)), name="chains")


@pytest.fixture(autouse=True)
def stored_studies(workspace):
    topics = simulate(trees=24, name="topics")
    topics = replace(topics, trees=topics.trees.assign(metadata=[metadata_text({"topic": t}) for t in "ab" * 12]))
    # 15 of the 120 true trees stand above 99.9: a recall of 0.125.
    scores = [99.95] * 15 + [99.6 + i / 1000 for i in range(105)] + [99.1 + i / 1000 for i in range(40)]
    crowded = replace(study_of({f"t{i}": (score > 99.5, [score]) for i, score in enumerate(scores)}), name="crowded")
    for study in (topics, crowded, chains()):
        save_study(workspace, study)


def test_a_rule_and_a_filter_follow_to_errors_and_leave_with_the_study(workspace, address, visitor):
    page = visitor(f"{address}/?study=topics&threshold=40")
    explorer_ready(page)
    press(page, "Rule")
    choose(page, "Score each step by", "mean")
    page.keyboard.press("Escape")
    press(page, "Filter")
    choose(page, "Only those with", "topic: a (12)")
    page.keyboard.press("Escape")
    expect(page.get_by_text("12 trees, 48 steps, 336 judgments where topic is a")).to_be_visible()
    expect(slider(page, "Percentile")).to_have_count(0)
    slider(page, "Threshold").fill("70")
    expect(page).to_have_url(re.compile("threshold=70"))
    expected = vd.evaluate(load_study(workspace, "topics"), threshold=70, rule="mean", where="topic=a")
    explorer_ready(page)
    assert tuple(matrix(page)) == astuple(expected.counts)

    open_page(page, "Errors")
    expect(page.locator(".vd-links a")).to_have_count(12)
    expect(page.locator(".vd-links h5").last).to_have_text(f"True negatives ({expected.counts.tn})")
    choose(page, "Study", "crowded")
    expect(page).not_to_have_url(re.compile("threshold=70|where|rule"))
    expect(page.locator(".vd-links h5").first).not_to_have_text("False positives (40)")


def test_crowded_scores_can_be_explored_and_certified_and_round_alike(address, visitor):
    page = visitor(f"{address}/reliability?study=crowded&tab=This setting&threshold=99.9")
    expect(page.get_by_role("row", name="Recall")).to_contain_text("0.13 (")
    press(page, "Guarantee", "tab")
    expect(page.get_by_text("precision on new items like these is at least 0.9")).to_be_visible()
    expect(page.locator(".legend")).to_contain_text("with the most recall")
    cut = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth).length"
    assert not page.locator("[data-testid=stMetricValue], [data-testid=stMetricValue] *").evaluate_all(cut)
    press(page, "Explore at this setting", "link")
    explorer_ready(page)
    assert matrix(page) == [120, 0, 0, 40]
    page.go_back()
    settle(page)
    open_page(page, "Explore")
    expect(page.locator("[data-metric=recall]")).to_have_text("0.13")
    slider(page, "Threshold").fill("50")
    expect(page).to_have_url(re.compile(r"threshold=99\.6"))


def test_a_search_is_in_the_url_and_a_note_outlasts_another_tree(workspace, address, visitor):
    page = visitor(f"{address}/errors?study=topics&tree=sim-01")
    page.get_by_text("Tag this tree with reasons").click()
    type_in(page, "Note", "half a thought")
    type_in(page, "Search", "sim-17")
    expect(page.locator(".vd-tree h3")).to_have_text("sim-17")
    expect(page.get_by_label("Note", exact=True)).to_have_value("")
    assert "search=sim-17" in page.url
    type_in(page, "Search", "sim-0")
    press(page, "sim-01", "link")
    expect(page.get_by_label("Note", exact=True)).to_have_value("half a thought")
    press(page, "Save tags")
    expect(page.get_by_text("Saved your tags")).to_be_visible()
    assert load_study(workspace, "topics").tags["note"].tolist() == ["half a thought"]
    page.reload()
    expect(page.locator(".vd-links a")).to_have_count(9)


def test_a_chain_reads_downwards_and_is_typeset_on_request(address, visitor):
    page = visitor(f"{address}/errors?study=chains")
    error, flag = page.locator(".first-error"), page.locator(".first-flagged")
    expect(error).to_contain_text("So it is 5.")
    assert error.bounding_box()["y"] < flag.bounding_box()["y"] and not page.locator("math").count()
    page.get_by_text("Typeset mathematics").click()
    expect(page.locator(".vd-chain mfrac")).to_be_visible()
    expect(page.locator(".vd-claim")).to_contain_text("What is <b>half</b> of 8?")
    press(page, "First errors", "tab")
    expect(page.get_by_text("locates the first error in 0 of 1 flawed chain")).to_be_visible()


def test_on_a_phone(address, visitor):
    page = visitor(f"{address}/?study=topics&threshold=0", **PHONE)
    explorer_ready(page)
    assert page.locator(".vd-heatmaps .nsewdrag").first.bounding_box()["width"] > 220
    page.goto(f"{address}/errors?study=topics&threshold=0")
    expect(page.locator(".vd-findings")).to_be_visible()
    settle(page)
    assert page.locator(".vd-tree h3").bounding_box()["y"] < 700
    assert page.locator(".vd-findings dd").first.bounding_box()["width"] > 300
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_a_saved_image_keeps_its_whole_legend(address, visitor, tmp_path):
    page = visitor(f"{address}/reliability?study=crowded&tab=Guarantee")
    expect(page.locator(".legend")).to_be_visible()
    # The PNG is this same drawing, made where the page's fonts do not reach.
    image = visitor(downloaded(page, "Save Precision as SVG", tmp_path / "chart.svg").as_uri())
    frame, texts = image.locator(".legend .bg").bounding_box(), image.locator(".legendtext").all()
    assert len(texts) == 2
    assert all((box := text.bounding_box())["x"] + box["width"] <= frame["x"] + frame["width"] for text in texts)


def test_a_report_has_no_dead_link_and_no_empty_chart(visitor, tmp_path):
    evaluation = vd.evaluate(simulate(trees=16, judges=3))
    (file := tmp_path / "report.html").write_bytes(study_report(evaluation.cohort, Setting()))
    page = visitor(file.as_uri())
    page.wait_for_selector("#explorer[data-ready]")
    for chart in page.locator("[id^=chart-]").all():
        expect(chart.locator(".point, .js-line, .hm image").first).to_be_attached()
    page.get_by_role("button", name="True negatives").click()
    expect(page.locator(".vd-cell-list div")).to_have_count(evaluation.counts.tn)
    assert not page.locator(".vd-cell-list a").count()
    page.get_by_role("button", name="False negatives").click()
    link = page.locator(".vd-cell-list a").last
    link.click()
    expect(page.locator(link.get_attribute("href")).locator("h3")).to_be_in_viewport()
