import re
import zipfile

from driving import choose, downloaded, press, type_in
from helpers import SEQ2SEQ
from playwright.sync_api import expect


def test_from_train_to_a_verdict(address, visitor, tmp_path):
    page = visitor(f"{address}/models?tab=Train")
    choose(page, "Base model", SEQ2SEQ)
    page.get_by_text("Training settings").click()
    type_in(page, "Steps", "4")
    type_in(page, "Dev questions at most", "4")
    page.get_by_role("button", name="Train", exact=True).dblclick()
    expect(page.get_by_text(re.compile("Job 1, (waiting|running)"))).to_be_visible()
    page.reload()
    expect(page.get_by_text("Job 1, done")).to_be_visible()
    expect(page.get_by_text("Training loss")).to_be_visible()
    expect(page.get_by_role("cell", name="flan-t5-small-1", exact=True)).to_be_visible()
    expect(page.locator(".vd-opinion h5")).to_have_text(["Before tuning", "After tuning"])
    assert "adapter_config.json" in zipfile.ZipFile(downloaded(page, "Adapter", tmp_path / "a.zip")).namelist()

    press(page, "Run", "tab")
    choose(page, "Detective", SEQ2SEQ)
    type_in(page, "Questions at most", "4")
    press(page, "Run this panel")
    expect(page.get_by_text("Job 2, done")).to_be_visible()
    press(page, "Read the verdicts", "link")
    expect(page.locator(".vd-opinion").first).to_contain_text("flan-t5-small-1")
    expect(page.locator(".vd-opinion.detective")).to_contain_text("% confident")
