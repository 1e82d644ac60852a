"""What is stored of questions, opinions, collaborators and runs, in today's formats and in released ones."""

import json
import shutil
from dataclasses import replace

import pytest

from voirdire import ROOT
from voirdire.core.download import download
from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.panels.comparison import method_scores
from voirdire.core.panels.opinions import UNASKED, Opinion
from voirdire.core.panels.questions import Question, QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.store import runs
from voirdire.core.store.collaborators import Collaborator, delete_collaborator, find_collaborator, save_collaborators
from voirdire.core.store.importing import store_answered_set
from voirdire.core.store.opinions import add_opinions, collaborators_for, default_panel, opinions_on, opinions_version
from voirdire.core.store.question_sets import delete_set, load_set, save_set
from voirdire.core.store.workspace import Workspace
from voirdire.models.prompts import multiple_choice

FIXTURES = ROOT / "tests" / "fixtures"
QUESTION = Question(
    "q", "Is it {late}?", ("Yes", "No"), (0,), "The rule.", "It is.", "dev", (), "time", ("late", "timely")
)


def fixture(name):
    return json.loads((FIXTURES / name).read_text())


def set_of(name, *texts):
    return QuestionSet(name, tuple(Question(str(n), text, ("x", "y"), (0,)) for n, text in enumerate(texts)))


def answers(workspace, question_set):
    return {name: [o.answer for o in own] for name, own in opinions_on(workspace, question_set).items()}


def test_what_adapters_cached_replies_and_opinions_hang_on_is_pinned():
    with_metadata = replace(QUESTION, metadata={"year": "2020"})
    assert {QuestionSet("s", (q,)).fingerprint for q in (QUESTION, with_metadata)} == {"6b6cd979a7b342e2"}
    prompt = multiple_choice(QUESTION, explain=True)
    assert prompt.text == "\x00context\x00\n\nQuestion: Is it {late}?\nOptions:\n(A) Yes\n(B) No"
    assert prompt.stem == "\x00context\x00\n\nQuestion: Is it {late}?"
    assert QUESTION.content_key == replace(with_metadata, id="other").content_key == "32513ee3ed53effbb5cec699"


def test_a_run_of_format_1_opens_whole_with_its_failures_told_apart():
    stored = fixture("run-1.json")
    run = Run.from_dict(stored)
    again = json.loads(json.dumps(run.to_dict()))
    for kind in ("repeats", "shuffles"):
        for opinion in (opinion for one in again[kind] for own in one.values() for opinion in own):
            opinion.pop("failure_kind", None)
    assert {key for key in stored if again[key] != stored[key]} == {"format", "questions", "command"}
    assert all(old.items() <= new.items() for old, new in zip(stored["questions"], again["questions"], strict=True))
    assert run.command == stored["command"] + " --prompt prompt.txt"
    failures = [run.answers[name][i].failure_kind for name, i in (("cluedo", 1), ("stub:one", 2), ("always-a", 3))]
    assert failures == ["server", "unusable", "not_asked"] and run.server_failures == 2
    assert run.answers["best_collaborator"][0].answer == run.answers["stub:one"][0].answer


def test_a_run_of_format_2_comes_back_as_it_was_and_a_newer_one_is_refused():
    stored = fixture("run-2.json")
    assert json.loads(json.dumps(Run.from_dict(stored).to_dict())) == stored
    with pytest.raises(VoirdireError, match="newer version"):
        Run.from_dict({**stored, "format": 3})


def test_a_released_workspaces_opinions_move_to_their_questions_content(tmp_path):
    old = Workspace(shutil.copytree(FIXTURES / "workspace-1", tmp_path / "old"))
    assert answers(old, load_set(old, "quiz")) == {"always-a": [0, 0], "always-b": [1, 1]}
    collaborator = find_collaborator(old, "always-a")
    assert collaborator.imported and collaborator.id == "b16663400902450997fad621955dc620"


def test_opinions_belong_to_content_and_not_to_a_name_or_a_row(workspace):
    first = save_set(workspace, set_of("quiz", "Sky?", "Grass?"))
    add_opinions(workspace, first, {"m": {"0": Opinion(0), "1": Opinion(1)}})
    delete_set(workspace, "quiz")
    assert opinions_on(workspace, set_of("quiz", "Sea?", "Sand?")) == {}
    assert opinions_on(workspace, set_of("other", "Grass?", "Sea?", "Sky?"))["m"] == [Opinion(1), UNASKED, Opinion(0)]


def test_opinions_can_be_added_to_and_replaced_on_several_sets(workspace):
    one, two = set_of("one", "Sky?", "Sky?"), set_of("two", "Sea?")
    versions = [opinions_version(workspace)]
    for question_set, new in ((one, {"0": Opinion(0)}), (two, {"0": Opinion(1)}), (one, {"1": Opinion(1)})):
        assert add_opinions(workspace, question_set, {"m": new}) == []
        versions.append(opinions_version(workspace))
    assert (answers(workspace, one), answers(workspace, two)) == ({"m": [0, 1]}, {"m": [1]})
    assert "1 earlier opinion" in add_opinions(workspace, two, {"m": {"0": Opinion(0)}})[0]
    assert len({*versions, opinions_version(workspace)}) == 5
    delete_collaborator(workspace, "m")
    assert opinions_version(workspace) == ""


def test_a_second_models_log_joins_the_recorded_run_and_a_refusal_stores_nothing(workspace):
    quiz = set_of("quiz", "Sky?", "Grass?")
    for model in ("first", "second"):
        store_answered_set(workspace, AnsweredSet(quiz, {model: {"0": Opinion(0), "1": Opinion(1)}}, []))
    assert runs.load_run(workspace, "quiz-recorded").collaborators == ["first", "second"]
    save_collaborators(workspace, Collaborator("tuned", "some/model", "quiz"))
    with pytest.raises(VoirdireError, match="already a collaborator"):
        store_answered_set(workspace, AnsweredSet(set_of("new", "Sea?"), {"tuned": {"0": Opinion(0)}}, []))
    with pytest.raises(VoirdireError, match="no question set"):
        load_set(workspace, "new")


def test_the_default_panel_is_the_best_three_of_different_base_models(workspace):
    scores = {"t5-1": 0.9, "t5-2": 0.85, "t5-3": 0.8, "smol-1": 0.7}
    for name, f1 in scores.items():
        save_collaborators(workspace, Collaborator(name, name[:-2], "quiz", report={"dev_after": {"f1_macro": f1}}))
    assert default_panel(collaborators_for(workspace, set_of("quiz", "Sky?"))) == ["smol-1", "t5-1", "t5-2"]


def test_a_run_is_renamed_and_deleted_but_never_over_another(workspace):
    run = replace(Run.from_dict(fixture("run-2.json")), name="")
    assert [runs.save_run(workspace, run).name for _ in range(2)] == ["sums-test-1", "sums-test-2"]
    runs.rename_run(workspace, "sums-test-1", " final ")
    for taken in ("final", "civpro-recorded"):
        with pytest.raises(VoirdireError, match="already a run"):
            runs.rename_run(workspace, "sums-test-2", taken)
    runs.delete_run(workspace, "sums-test-2")
    assert list(runs.run_versions(workspace)) == ["final", *EMBEDDED_RUNS]
    assert runs.load_run(workspace, "final").name == "final"


def test_the_law_questions_open_with_five_models_and_seat_those_that_explain(workspace, real_data):
    found = download(workspace, "mmlu-pro-law", str(real_data("mmlu-pro").parent))
    run = runs.load_run(workspace, "mmlu-pro-law-recorded")
    right = {name: sum(map(Opinion.is_right, run.answers[name], run.questions)) for name in run.collaborators}
    assert sorted(right.values()) == [386, 417, 470, 517, 607] and len(run.questions) == 1100
    assert len(run.compared.questions) == 1098 and run.detective == "calibrated"
    scores = {name: found["question_accuracy"] for name, found in method_scores(run).items()}
    assert scores["best_collaborator"] == scores["gemini-1.5-pro"] and scores["cluedo"] > scores["majority"]
    seated = default_panel(collaborators_for(workspace, found.questions))
    assert seated == ["Llama-3.1-70B", "Qwen1.5-72B", "gemini-1.5-flash"]
