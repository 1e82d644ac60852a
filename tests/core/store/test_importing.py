"""Opinions land on the questions that they are about, and an import spoils nothing that is stored."""

from dataclasses import replace

import pandas as pd
import pytest
from helpers import cli, cli_error

import voirdire.core as vd
from voirdire import ROOT
from voirdire.core.report.findings import cautions, does_the_detective_help
from voirdire.core.store.opinions import collaborators_for, default_panel
from voirdire.core.store.question_sets import load_set, save_set
from voirdire.models.members import ModelPool
from voirdire.models.training.collaborator import planned
from voirdire.models.training.recipes import PRESETS

CASES = ROOT / "tests/fixtures/cases/panels"


def imported(name, *opinions):
    cli("questions", "import", CASES / f"{name}.csv")
    return [cli("questions", "opinions", name, CASES / f"{file}.csv", "--json")["warnings"] for file in opinions]


@pytest.fixture
def quiz():
    for split in ("train", "dev", "test"):
        cli("questions", "import", CASES / f"quiz-{split}.csv")


def test_ids_that_start_again_in_each_split_are_kept_and_asked_about(quiz, tmp_path):
    stop = cli_error("questions", "opinions", "quiz", CASES / "quiz-ops.csv")
    assert "could be a question in train or in dev or in test" in stop and "--split" in stop
    cli("questions", "opinions", "quiz", CASES / "quiz-ops.csv", "--split", "test")
    run = vd.load_run("quiz-recorded")
    assert (run.split, vd.audit(run).judges["accuracy"].tolist()) == ("test", [1, 1, 1])
    cli("predictions", "quiz-recorded", "--to", tmp_path / "out.csv")
    own = pd.read_csv(CASES / "quiz-test.csv")["id"]
    assert pd.read_csv(tmp_path / "out.csv")["idx"].tolist() == [f"{id}-{letter}" for id in own for letter in "ABCD"]


def test_one_file_may_hold_opinions_on_the_same_id_in_two_splits(quiz, tmp_path):
    (file := tmp_path / "both.csv").write_text("question,split,model,answer\n1,dev,m,A\n1,test,m,B\n")
    cli("questions", "opinions", "quiz", file)
    frame = vd.audit("quiz").to_frame()
    assert frame[["item", "choice", "truth"]].to_numpy().tolist() == [["dev/1", "A", "A"], ["test/1", "B", "D"]]


def test_a_set_whose_ids_an_earlier_version_changed_asks_too(quiz, workspace):
    stored = load_set(workspace, "quiz")
    marks = {"train": "", "dev": "~2", "test": "~3"}
    as_released = tuple(replace(question, id=question.id + marks[question.split]) for question in stored.questions)
    save_set(workspace, replace(stored, questions=as_released), overwrite=True)
    assert "--split" in cli_error("questions", "opinions", "quiz", CASES / "quiz-ops.csv")
    cli("questions", "opinions", "quiz", CASES / "quiz-ops.csv", "--split", "test")
    assert vd.audit("quiz-recorded").judges["accuracy"].tolist() == [1, 1, 1]


def test_a_few_opinions_of_a_newcomer_leave_the_comparison_and_the_panel_alone(workspace):
    imported("sums", "ops")
    before = vd.compare_methods("sums-recorded")
    seated = default_panel(collaborators_for(workspace, load_set(workspace, "sums")))
    [warning] = cli("questions", "opinions", "sums", CASES / "ops-devonly.csv", "--json")["warnings"]
    assert "Left out of this comparison" in warning and "newcomer" in warning
    pd.testing.assert_frame_equal(vd.compare_methods("sums-recorded"), before)
    ranked = collaborators_for(workspace, load_set(workspace, "sums"))
    assert default_panel(ranked) == seated and ranked[0].name in seated


def test_imported_opinions_do_not_take_over_a_models_name(workspace, endpoint, tmp_path):
    imported("sums", "ops", "ops-hf")
    assert "beats the best" not in does_the_detective_help(vd.load_run("sums-recorded"))
    sums, pool = load_set(workspace, "sums"), ModelPool(workspace)
    assert planned(pool, sums, "tuned", "google/flan-t5-small", PRESETS["quick"]).model == "google/flan-t5-small"
    assert pool.member("google/flan-t5-small", on=sums.questions).imported
    (file := tmp_path / "stub.csv").write_text("question,model,answer\nq37,stub:one,A\n")
    cli("questions", "opinions", "sums", file)
    assert cli("run", "sums", "--detective", "stub:one", "--json")["compared"] == len(sums.split("test"))
    assert endpoint.requests


def test_a_tie_on_dev_is_named_and_no_win_is_claimed_over_one_of_the_two():
    imported("tie", "tie-ops")
    run = vd.load_run("tie-recorded")
    assert f"{' and '.join(run.ranking[:2])} tied on dev" in " ".join(cautions(run))
    best = vd.audit(run).judges.iloc[0]
    assert f"the best collaborator, {best['judge']}" in does_the_detective_help(run)
    assert "beats the best" not in does_the_detective_help(run)
