"""What version 0.2.0 stored opens whole, as seen through commands, pages and `voirdire.core` alone.

That release wrote everything in workspace-0.2.0, with scripted judges, and gave every value in expected.json. None of
it is ever made anew. Today's results may hold more than the release's did, but not less.
"""

import json
import re
import shutil
import subprocess
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from app_pages import labelled, shown, text_of
from helpers import COMMAND, cli

import voirdire.core as vd
from voirdire import ROOT

RELEASE = ROOT / "tests/fixtures/workspace-0.2.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_bytes())
STUDIES = ["trees", "chains", "categories", "stars", "words", "modelled"]
EXPORTS = [*(f"{name}.{suffix}" for name in STUDIES for suffix in ("json", "csv")), "categories.xlsx", "stars.xlsx"]


@pytest.fixture(autouse=True)
def released_workspace(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_HOME", str(shutil.copytree(RELEASE, tmp_path / "released")))


def cut_to(expected, found):
    """Of `found`, the keys or attributes that `expected` has, at every level."""
    if isinstance(expected, dict):
        inner = found.__getitem__ if hasattr(found, "keys") else found.__getattribute__
        return {key: cut_to(value, inner(key)) for key, value in expected.items()}
    if isinstance(expected, list):
        return [cut_to(*pair) for pair in zip(expected, found, strict=True)]
    return round(found, 9) if isinstance(found, float) else found


def assert_holds(found, expected):
    assert cut_to(expected, found) == cut_to(expected, expected)


def assert_as_released(study, source):
    """A JSON file holds all that the workspace does, and a workbook all that a CSV file does."""
    expected = EXPECTED["loaded"][source.removesuffix(".json").replace(".xlsx", ".csv")]
    for name, columns in expected["frames"].items():
        frame = getattr(study, name)
        cells = frame.astype(object).where(frame.notna(), None)
        assert {c: {"dtype": str(frame[c].dtype), "values": cells[c].tolist()} for c in columns} == columns, name
    assert dict(study.judges) == expected["judges"]
    assert_holds(study, {name: expected[name] for name in ("fingerprint", "about", "plans")})


@pytest.mark.parametrize("name", STUDIES)
def test_a_stored_study_is_as_the_release_loaded_it_and_survives_todays_export(name, tmp_path):
    assert_as_released(vd.load(name), name)
    cli("export", name, "--to", tmp_path / "again.json")
    assert_as_released(vd.load(tmp_path / "again.json"), name)
    cli("export", name, "--to", tmp_path / "again.csv")
    assert vd.load(tmp_path / "again.csv").fingerprint == EXPECTED["loaded"][name]["fingerprint"]


@pytest.mark.parametrize("file", EXPORTS)
def test_an_export_is_as_the_release_loaded_it_and_can_be_stored(file):
    assert_as_released(vd.load(RELEASE / file), file)
    cli("import", RELEASE / file, "--name=again")
    assert vd.load("again").fingerprint == EXPECTED["loaded"][file.partition(".")[0]]["fingerprint"]


@pytest.mark.parametrize("line", EXPECTED["printed"])
def test_a_command_prints_the_releases_figures(line):
    assert_holds(cli(*line.split(), "--json"), EXPECTED["printed"][line])


def test_the_run_keeps_its_questions_and_opinions_and_its_export_loses_nothing(tmp_path):
    assert_holds(vd.load_run("quiz-test-1"), EXPECTED["run"])
    cli("export", "quiz-test-1", "--to", tmp_path / "run.json")
    released, again = (json.loads((folder / "run.json").read_bytes()) for folder in (RELEASE, tmp_path))
    assert_holds(again, {key: value for key, value in released.items() if key != "format"})


def test_replies_that_were_paid_for_are_not_asked_for_again():
    [(line, printed)] = EXPECTED["asked again"].items()
    assert_holds(cli(*line.split(), "--json"), printed)
    assert cli("judge", "modelled", "--model=batch:script", "--name=twin", "--json")["judgments"] == 6
    credences = vd.load("modelled").judgments.groupby("judge")["credence"].agg(list)
    assert credences["twin"] == credences["batch:script"]


def test_a_model_judge_is_still_known_by_its_identity():
    assert cli("judge", "modelled", "--model=batch:script", "--json")["judge"] == "batch:script"
    assert vd.load("modelled").fingerprint == EXPECTED["loaded"]["modelled"]["fingerprint"]


def test_jobs_that_waited_on_a_batch_finish_with_the_replies_to_the_releases_requests():
    finished = EXPECTED["finished"]
    assert_holds(cli("jobs", "--json")["jobs"], EXPECTED["jobs"])
    assert_holds(cli("jobs", "answer", 5, RELEASE / "replies-to-judge.jsonl", "--json"), finished["judge"])
    added = vd.load("trees").keyed_judgments().query("judge == 'batch:late'")
    assert dict(zip(added["tree"], added["credence"], strict=True)) == finished["credences"]
    assert_holds(cli("jobs", "answer", 6, RELEASE / "replies-to-run.jsonl", "--json"), finished["run"])
    assert {job["state"] for job in cli("jobs", "--json")["jobs"]} == {"done"}


def test_the_frozen_plan_is_scored_on_the_trees_that_came_after_it():
    assert "scored on 2 trees" in text_of(shown("reliability", study="trees", tab="Plan a study"))


def test_the_draft_opens_in_the_editor():
    app = shown("data", tab="Write trees", into="trees", tree="ferry", draft="half-written")
    labelled(app.segmented_control, "Version at depth").set_value(1).run()
    assert "Half written" in [box.value for box in (*app.text_input, *app.text_area)]


@pytest.mark.parametrize(
    ("name", "label", "stored"),
    [("trees", None, {"credence": 80}), ("categories", "B", {"choice": "B"}), ("stars", "4", {"credence": 75})],
)
def test_a_judges_link_still_shows_their_open_step_and_takes_the_answer(name, label, stored):
    released = EXPECTED["links"][name]
    with subprocess.Popen([*COMMAND, "collect", name, "--port=0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().split()[-1]
            page = urlopen(link, timeout=60).read().decode()
            assert link.endswith(released["token"]) and released["ticket"] in page and released["claim"] in page
            radios = re.findall(r'type="radio" name="(\w+)" value="([^"]*)"[^>]*>\s*([^<]*?)\s*<', page)
            answer = {field: value for field, value, words in radios if words == label} if label else stored
            urlopen(link, urlencode({"ticket": released["ticket"], "forced_choice": "true", **answer}).encode(), 60)
        finally:
            server.kill()
    judgments = vd.load(name).judgments
    assert len(judgments) == len(EXPECTED["loaded"][name]["frames"]["judgments"]["judge"]["values"]) + 1
    assert_holds(judgments.loc[judgments["arrived"].idxmax()], {"judge": "scripted-4", **stored})
