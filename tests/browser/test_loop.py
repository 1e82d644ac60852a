import re

import pandas as pd
from driving import choose, press, settle, type_in
from helpers import SEQ2SEQ
from playwright.sync_api import expect

import voirdire.core as vd

CAPITALS = {"France": "Paris", "Italy": "Rome", "Spain": "Madrid", "Japan": "Tokyo", "Egypt": "Cairo", "Peru": "Lima"}
CAPITALS |= {"Kenya": "Nairobi", "Norway": "Oslo", "Cuba": "Havana", "Greece": "Athens"}


def outputs():
    """One system is wrong once, and the other on all but three."""
    rows = [
        (
            f"{system}-{country}",
            system,
            f"What is the capital of {country}?",
            city,
            city if place < right else "Atlantis",
        )
        for system, right in (("careful", 9), ("hasty", 3))
        for place, (country, city) in enumerate(CAPITALS.items())
    ]
    return pd.DataFrame(rows, columns=["item", "system", "question", "reference", "output"])


def test_from_a_file_of_outputs_round_the_whole_loop(workspace, address, visitor, tmp_path):
    outputs().to_csv(tmp_path / "capitals.csv", index=False)
    page = visitor(f"{address}/data?tab=Import")
    page.locator("input[type=file]").set_input_files(tmp_path / "capitals.csv")
    expect(page.get_by_text("Columns, scale and other options")).to_be_visible()
    settle(page)
    press(page, re.compile("^Import"))
    press(page, "Have a model judge it", "link")

    choose(page, "What it is asked", "Rubric: correct against a reference")
    choose(page, "Model", SEQ2SEQ)
    page.get_by_text("Ask for explanations").click()
    settle(page)
    expect(page.get_by_test_id("stCode")).to_contain_text("Reference answer: Paris")
    press(page, "Try it on 5 items")
    expect(page.get_by_text("Job 1, done")).to_be_visible()
    assert len(vd.load("capitals").judgments) == 5
    press(page, "Start judging")
    expect(page.get_by_text("Job 2, done")).to_be_visible()

    press(page, "Check a sample", "link")
    type_in(page, "Items to draw", "14")
    press(page, "Draw the sample")
    for done in range(14):
        expect(page.get_by_text(f"{done} of 14 labelled")).to_be_visible()
        settle(page)
        page.keyboard.press("2" if "Atlantis" in page.locator(".st-key-to-label").inner_text() else "1")
    expect(page.get_by_text("The whole sample has its truths.")).to_be_visible()
    study, found = vd.load("capitals"), vd.estimate("capitals")
    assert (len(study.truths), list(study.judges)) == (14, ["flan-t5-small"])
    assert found.rate.low < 0.6 < found.rate.high
    press(page, "See the estimate", "link")
    expect(page.get_by_text(found.conclusion)).to_be_visible()

    page.goto(f"{address}/models?tab=Run&on=study&study=capitals")
    settle(page)
    choose(page, "Model", SEQ2SEQ)
    page.get_by_text("Ask for explanations").click()
    type_in(page, "Question", 'Are "{output}" and "{reference}" the same word?')
    press(page, "Start judging")
    expect(page.get_by_text("Job 3, done")).to_be_visible()
    press(page, "Compare with the version before", "link")
    expect(page.get_by_text(vd.compare("capitals", "flan-t5-small", "flan-t5-small v2").conclusion)).to_be_visible()

    press(page, "Systems", "tab")
    expect(page.get_by_text("careful scores highest of 2 systems")).to_be_visible()
