import zipfile

from batch_replies import answer_lines, requests_in, write_lines
from driving import downloaded, press, settle, type_in
from helpers import TREES_YAML, cli
from playwright.sync_api import expect

from voirdire.benchmarks.browser import serving
from voirdire.core.store.studies import load_study


def test_a_batch_goes_out_and_comes_back(visitor, workspace, endpoint, tmp_path):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    cli("import", tmp_path / "trees.yaml")
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text('VOIRDIRE_ENDPOINT_STUB_KEY = "loses to the environment"')
    with serving(folder=tmp_path) as address:
        page = visitor(f"{address}/models?tab=Judge+steps&study=trees")
        model = page.get_by_role("combobox", name="Model").first
        model.click()
        model.fill("batch:big")
        model.press("Enter")
        expect(page.get_by_text("It sends 7 requests and about")).to_be_visible()
        page.get_by_text("Instructions and name").click()
        type_in(page, "Instructions", "Be harsh.")

        press(page, "Endpoints", "tab")
        press(page, "Test")
        expect(page.get_by_text("lists 2 models: one, two")).to_be_visible()
        press(page, "Run", "tab")
        press(page, "A judge, on a study", "radio")
        expect(page.get_by_text("It sends 7 requests and about")).to_be_visible()

        press(page, "Start judging")
        expect(page.get_by_text("Job 1, awaiting")).to_be_visible()
        requests = requests_in(downloaded(page, "Requests", tmp_path / "requests.jsonl"))
        assert [line["body"]["messages"][0]["content"][:9] for line in requests] == ["Be harsh."] * 7
        press(page, "In parts")
        assert len(zipfile.ZipFile(downloaded(page, "6 parts", tmp_path / "parts.zip")).namelist()) == 6
        page.keyboard.press("Escape")
        settle(page)

        replies = answer_lines(requests, lambda _: "It may be so.\nAnswer: 8 out of 10")[::-1]
        files = [write_lines(tmp_path / "a.jsonl", replies[:5]), write_lines(tmp_path / "b.jsonl", replies[5:])]
        page.locator("input[type=file]").set_input_files(files)
        expect(page.get_by_role("button", name="Read the replies")).to_be_visible()
        settle(page)
        press(page, "Read the replies")
        expect(page.get_by_text("added 7 model-labelled judgments to “trees”; 0 failed")).to_be_visible()
    assert load_study(workspace, "trees").judgments["credence"].tolist() == [80] * 7
