"""What was once stored keeps opening. The fixtures and digests here are never made anew: a new format adds its own.

The release itself wrote workspace-0.1.0 and the exports in it, and printed the first three fingerprints. The judges
in all fixtures are scripted.
"""

import json
import shutil
from dataclasses import fields, replace

import pytest
from helpers import cli

from voirdire import ROOT
from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_STUDIES
from voirdire.core.formats.reading import read_study_file
from voirdire.core.formats.study_json import STUDY_FORMAT, fields_of, read_study_json, write_study_json
from voirdire.core.frames import TEXT
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.panels.comparison import method_scores
from voirdire.core.panels.runs import Run
from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.store.drafts import load_drafts
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.links import Site, load_collection
from voirdire.core.store.question_sets import load_set
from voirdire.core.store.runs import load_run
from voirdire.core.store.scheduling import Outcome, next_task, submit
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.about import About
from voirdire.core.studies.plan import Plan
from voirdire.core.studies.schema import TABLES
from voirdire.core.trees.frozen_plans import new_trees

FIXTURES = ROOT / "tests/fixtures"
RELEASE = FIXTURES / "workspace-0.1.0"
PILOT, SIMULATED, OUGHT = "f4f81e9f1bb391ad", "8fbb46dff0624409", "f6851127eb841583"


def opened(fixture, tmp_path):
    shutil.copytree(FIXTURES / fixture, tmp_path / fixture)
    return Workspace(tmp_path / fixture)


def test_fingerprints_are_those_that_the_release_gave(real_data):
    assert EMBEDDED_STUDIES["simulated"]().fingerprint == SIMULATED
    assert read_study_file(real_data("ought") / "data.json").fingerprint == OUGHT
    for suffix in ("json", "csv", "xlsx"):
        assert read_study_file(RELEASE / f"pilot.{suffix}").fingerprint == PILOT


@pytest.mark.parametrize(
    ("fixture", "file", "fingerprint"),
    [
        ("workspace-1", "study-1.json", "d1c237bf9b4775e0"),
        ("workspace-0.1.0", "workspace-0.1.0/pilot.json", PILOT),
        ("workspace-2", "study-2.json", "cc1a5869ebea3937"),
    ],
)
def test_each_workspace_agrees_with_its_export_and_has_todays_schema(workspace, tmp_path, fixture, file, fingerprint):
    old, exported = opened(fixture, tmp_path), read_study_file(FIXTURES / file)
    stored = load_study(old, exported.name)
    assert stored.fingerprint == exported.fingerprint == fingerprint
    assert (stored.about, stored.plans, stored.judges) == (exported.about, exported.plans, exported.judges)
    assert all(getattr(stored, table).equals(getattr(exported, table)) for table in TABLES)
    assert all(len(getattr(stored, table)) for table in (*TABLES, "plans"))
    with old.read() as db, workspace.read() as fresh:
        assert sorted(db.schema.split()) == sorted(fresh.schema.split()), (
            "A migration was edited. Add a new one in its place."
        )
        assert db.execute("pragma foreign_key_check").fetchall() == []


def test_the_releases_workspace_opens_whole_and_its_collection_goes_on(tmp_path, monkeypatch):
    old = opened("workspace-0.1.0", tmp_path)
    monkeypatch.setenv("VOIRDIRE_HOME", str(old.folder))
    result = cli("evaluate", "pilot", "--panel", "both", "--json")
    assert [result[key] for key in ("tp", "fp", "fn", "tn", "steps", "judgments")] == [0, 0, 0, 1, 4, 8]
    assert [question.right for question in load_set(old, "quiz").questions] == [(1,), (0,)]
    assert [collaborator.name for collaborator in list_collaborators(old)] == ["always-a"]
    for run in (load_run(old, "quiz-test-1"), Run.from_dict(json.loads((RELEASE / "run.json").read_bytes()))):
        assert [method_scores(run)[name]["question_accuracy"] for name in ("always-a", "cluedo")] == [0.5, 0.5]
    assert sorted((job.kind, job.state) for job in list_jobs(old)) == [("judge", "done"), ("run", "done")]
    with old.read() as db:
        assert [db.table(name).count for name in ("replies", "opinions", "assignments")] == [8, 2, 8]
    pilot = load_study(old, "pilot")
    assert new_trees(Plan(**pilot.plans[0]), pilot) == ["wet-day"]

    collection = load_collection(old, "pilot")
    task = next_task(old, 1, token := collection.tokens["scripted-1"])
    assert (collection.site, task.ticket) == (Site(port=8611), "YcbkjHu1s9FFtUKg")
    assert submit(old, 1, token, task.ticket, lambda _: Judgment(80)) == Outcome.STORED


def test_the_second_format_keeps_choices_chains_and_drafts(tmp_path):
    old = opened("workspace-2", tmp_path)
    assert load_study(old, "pairs").fingerprint == "a9327161f80b8a2e"
    assert load_study(old, "sums").step_metadata["operation"].tolist() == ["add", "multiply"]
    assert load_drafts(old)["token"].outline.depths[1].claim == "Half written."


def test_the_study_file_names_every_field_that_a_study_has():
    held = {"about": [f.name for f in fields(About)], "plans": [f.name for f in fields(Plan)], **TABLES}
    assert {part: set(names) for part, names in fields_of(STUDY_FORMAT).items()} == {p: set(n) for p, n in held.items()}


def test_a_new_column_neither_damages_an_export_nor_changes_a_fingerprint(monkeypatch):
    written = write_study_json(read_study_file(RELEASE / "pilot.json"))
    for schema in TABLES.values():
        monkeypatch.setitem(schema, "one_more", TEXT)
    study = read_study_json(json.loads(written), "pilot.json", None)
    assert "one_more" in study.trees and (study.fingerprint, write_study_json(study)) == (PILOT, written)


def test_new_fields_enter_the_fingerprint_once_used_but_bookkeeping_never_does():
    study = read_study_file(RELEASE / "pilot.json")
    assert replace(study, judgments=study.judgments.assign(tokens=5, arrived=1.0)).fingerprint == PILOT
    assert replace(study, trees=study.trees.assign(context="A problem.")).fingerprint != PILOT


def test_a_newer_study_file_is_refused_by_name():
    with pytest.raises(VoirdireError, match="from a newer Voirdire"):
        read_study_json({"voirdire_study": STUDY_FORMAT + 1}, "new.json", None)
