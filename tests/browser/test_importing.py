from driving import choose, downloaded, explorer_ready, matrix, open_page, press, slider
from playwright.sync_api import expect

from voirdire.benchmarks.browser import serving
from voirdire.core.store.studies import load_study, study_versions


def test_from_upload_to_heatmap_to_a_report_that_works_offline(workspace, visitor, tmp_path):
    rows = "a;x;0,9;yes\nb;x;0,7;yes\nc;x;0,6;no\nd;x;0,1;no\n"
    (tmp_path / "pilot.csv").write_text("Pilot\nfilm;rater;probability;gold\n" + rows, encoding="utf-16")
    with serving() as address:
        page = visitor(f"{address}/data?tab=Import")
        page.locator("input[type=file]").set_input_files(tmp_path / "pilot.csv")
        expect(page.get_by_role("alert")).to_contain_text("no column for: tree")
        choose(page, "Tree", "film")
        choose(page, "Scale", "0:1")
        expect(page.get_by_text("Found 4 trees, 4 steps, 4 judgments, 1 judge")).to_be_visible()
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
