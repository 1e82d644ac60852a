import re
from urllib.parse import parse_qs, urlsplit

from driving import choose, press, settle
from playwright.sync_api import expect


def parameters(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def overflow(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth")


def test_from_the_gallery_to_gpt_4s_reasons_where_the_vote_is_wrong(address, visitor, mirror, real_data):
    mirror.symlink_to(real_data("llmbar").parent)
    page = visitor(f"{address}/data")
    page.get_by_role("button", name="Get LLMBar").click()
    expect(page.locator(".vd-findings-list")).to_contain_text("GPT-4 is right 81% of the time")
    press(page, "Flips", "link")
    expect(page.locator(".vd-linked tbody tr").first).to_contain_text("Falcon")

    press(page, "Slices", "tab")
    expect(page.locator(".heatmaplayer image")).to_be_visible()
    press(page, "subset: Neighbor", "link")
    expect(page.locator(".vd-item")).to_contain_text("subset: Neighbor")
    assert parameters(page)["show"] == "vote-wrong"
    outcome = page.locator(".vd-outcome").inner_text()
    truth, most_voted = re.search(r"Truth: (Output \d)\s+Votes: \d+ for (Output \d)", outcome).groups()
    assert truth != most_voted
    expect(page.locator(".vd-judge")).to_have_count(6)
    reasons = page.locator(".vd-judge", has=page.get_by_text("GPT-4", exact=True)).locator(".vd-reply")
    expect(reasons).to_have_count(2)
    assert all(len(text) > 200 and "Output (" in text for text in reasons.all_inner_texts())

    page.set_viewport_size({"width": 390, "height": 800})
    settle(page)
    assert overflow(page) == 0
    assert page.locator(".vd-judge").first.bounding_box()["width"] > 280
    page.go_back()
    expect(page.locator(".vd-findings-list")).to_contain_text("the vote falls from 89%")
    assert overflow(page) == 0

    page = visitor(f"{address}/judges?study=example&tab=Disputed+steps")
    page.get_by_role("combobox", name="Open one tree").click()
    page.get_by_role("option").first.click()
    expect(page.locator(".vd-tree")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("tab", name="Items")).to_have_attribute("aria-selected", "true")

    press(page, "Agreement", "tab")
    expect(page.locator(".textpoint text").first).to_be_attached()
    judge = max(page.locator(".textpoint text").all_text_contents(), key=lambda name: len(name) * ("…" not in name))
    choose(page, "Calibration of", judge)
    assert parameters(page)["calibration"] == judge
