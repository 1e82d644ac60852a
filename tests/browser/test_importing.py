import re
from pathlib import Path

import pandas as pd
from driving import choose, downloaded, explorer_ready, matrix, open_page, press, settle, slider, type_in
from playwright.sync_api import expect

from voirdire.core.store.studies import load_study, study_versions

FIXTURES = Path(__file__).parents[1] / "fixtures"


def upload(page, *files):
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("Columns, scale and other options")).to_be_visible()
    settle(page)


def test_from_upload_to_heatmap_to_a_report_that_works_offline(workspace, address, visitor, tmp_path):
    rows = "a;x;0,9;yes\nb;x;0,7;yes\nc;x;0,6;no\nd;x;0,1;no\n"
    (tmp_path / "pilot.csv").write_text("Pilot\nfilm;rater;probability;gold\n" + rows, encoding="utf-16")
    page = visitor(f"{address}/data?tab=Import")
    page.locator("input[type=file]").set_input_files(tmp_path / "pilot.csv")
    expect(page.get_by_role("alert")).to_contain_text("no column for: item or tree")
    choose(page, "Item or tree", "film")
    choose(page, "Scale", "0:1")
    press(page, "Collect", "tab")
    press(page, "Import", "tab")
    expect(page.get_by_text("not yet imported: pilot.csv")).to_be_visible()
    type_in(page, "Name", "pilot ")
    expect(page.get_by_text("Found 4 items, 4 judgments, 1 judge")).to_be_visible()
    expect(page.locator(".heatmaplayer image")).to_be_visible()
    assert "pilot" not in study_versions(workspace)
    press(page, "Import")
    explorer_ready(page)
    assert matrix(page) == [2, 1, 0, 1]
    open_page(page, "Data")
    report = downloaded(page, "Report", tmp_path / "report.html")

    offline = visitor(report.as_uri(), offline=True)
    offline.wait_for_selector("#explorer[data-ready]")
    slider(offline, "Threshold").fill("65")
    expect(offline.locator("[data-count=fp]")).to_have_text("0")
    for words in (load_study(workspace, "pilot").fingerprint, "voirdire report pilot", "Leave-one-out"):
        expect(offline.locator("body")).to_contain_text(words)


def test_an_inspect_log_goes_from_upload_to_a_result_with_no_option(address, visitor):
    page = visitor(f"{address}/data?tab=Import")
    upload(page, FIXTURES / "inspect/sums.eval")
    expect(page.get_by_text("Found 3 items, 18 judgments (17 answers, 1 failure), 3 judges")).to_be_visible()
    press(page, "Import")
    explorer_ready(page)
    page.goto(f"{address}/judges?study=sums")
    expect(page.get_by_text("model_graded_qa (mockllm/strict)").first).to_be_visible()

    page.goto(f"{address}/data?tab=Import")
    upload(page, FIXTURES / "inspect/quiz-careful.eval", FIXTURES / "inspect/quiz-hasty.json")
    press(page, "Import")
    expect(page).to_have_url(re.compile("/models.*run="))
    expect(page.get_by_role("combobox", name="Run")).to_have_value("quiz-recorded")
    expect(page.get_by_text("It can only be").first).to_be_visible()


def test_a_survey_sheet_goes_from_upload_to_a_result_on_a_phone(address, visitor, tmp_path):
    with pd.ExcelWriter(tmp_path / "survey.xlsx") as book:
        pd.DataFrame({"About": ["A pilot."]}).to_excel(book, sheet_name="Read me", index=False)
        pd.read_csv(FIXTURES / "cases/forms.csv").to_excel(book, sheet_name="Form Responses 1", index=False)
    page = visitor(f"{address}/data?tab=Import", viewport={"width": 390, "height": 844})
    upload(page, tmp_path / "survey.xlsx")
    expect(page.get_by_text("Each row is a judge, named in “Participant”")).to_be_visible()
    expect(page.get_by_role("combobox", name="Sheet")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    press(page, "Import")
    expect(page).to_have_url(re.compile("/judges.*study=survey"))
    expect(page.get_by_text("P4").first).to_be_visible()
    assert not page.locator(".vd-notice.error").count()
