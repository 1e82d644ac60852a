import math
import re
import threading
import time

import pytest
from helpers import TREES_YAML, cli, cli_error
from stub_endpoint import prompt_of

from voirdire.core.panels.comparison import stability_table
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.runs import load_run
from voirdire.core.store.studies import load_study
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.rule_comparison import compare_rules

RUN = ["run", "civpro", "--split=dev", "--collaborator=stub:one"]


def first_opinion(workspace, result):
    return load_run(workspace, result["run"]).answers["stub:one"][0]


def test_five_repeats_make_five_calls_and_a_rerun_none(workspace, endpoint):
    opinion = first_opinion(workspace, cli(*RUN, "--limit=1", "--repeats=5", "--json"))
    assert (opinion.answer, opinion.analysis, opinion.tokens, opinion.probabilities) == (0, "Stubbed.", 17, ())
    assert len(endpoint.requests) == 5
    cli(*RUN, "--limit=1", "--repeats=5")
    assert len(endpoint.requests) == 5


def test_a_refused_parameter_is_dropped_once(workspace, endpoint):
    def reasoning_model(body):
        refused = [name for name in ("temperature", "max_tokens", "logprobs") if name in body]
        return (400, {"message": "Unsupported.", "param": refused[0]}) if refused else "Answer: B"

    endpoint.reply = reasoning_model
    assert cli(*RUN, "--limit=4", "--json")["methods"]["stub:one"]["failed"] == 0
    assert len(endpoint.requests) == 3 + 4 and "max_completion_tokens" in endpoint.requests[-1]


def test_log_probabilities_become_confidence(workspace, endpoint):
    top = [{"token": token, "logprob": math.log(share)} for token, share in ((" A", 0.6), (" B", 0.2))]
    endpoint.reply = lambda _: {"message": {"content": "A"}, "logprobs": {"content": [{**top[0], "top_logprobs": top}]}}
    assert first_opinion(workspace, cli(*RUN, "--limit=1", "--json")).confidence == 0.75


@pytest.mark.parametrize("status", [429, 500])
def test_a_passing_fault_is_retried(endpoint, status):
    endpoint.reply = lambda _: (status, {"message": "Busy."}) if len(endpoint.requests) < 3 else "A"
    assert cli(*RUN, "--limit=1", "--json")["methods"]["stub:one"]["failed"] == 0


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [
        (400, "", "keeps failing: error 400"),
        (401, "", "Check VOIRDIRE_ENDPOINT_STUB_KEY"),
        (404, "", "has no model “one”"),
        (429, "", "keeps failing: error 429"),
        (429, "insufficient_quota", "quota is used up"),
        (500, "", "keeps failing: error 500"),
    ],
)
def test_a_lasting_fault_names_its_cause_and_never_the_key(workspace, endpoint, status, code, cause):
    endpoint.reply = lambda _: (status, {"message": f"Trouble with {endpoint.key}", "code": code})
    message = cli_error(*RUN, "--limit=3")
    assert cause in message and cause in list_jobs(workspace)[0].error
    stored = b"".join(file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file())
    assert endpoint.key not in message and endpoint.key.encode() not in stored


def test_a_timeout_is_a_counted_failure_that_is_asked_again(workspace, endpoint, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_TIMEOUT", "0.2")
    endpoint.reply = lambda _: time.sleep(1) or "A"
    assert "timed out" in first_opinion(workspace, cli(*RUN, "--limit=1", "--json")).failure
    monkeypatch.setenv("VOIRDIRE_TIMEOUT", "30")
    assert first_opinion(workspace, cli(*RUN, "--limit=1", "--json")).answer == 0


def test_a_run_resumes_after_its_last_answered_question(workspace, endpoint, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_CONCURRENCY", "1")
    endpoint.reply = lambda _: "A" if len(endpoint.requests) <= 4 else (401, {})
    cli_error(*RUN, "--limit=6")
    endpoint.reply = lambda _: "A"
    assert cli("jobs", "resume", 1, "--json")["methods"]["stub:one"]["failed"] == 0
    assert len(endpoint.requests) == 4 + 1 + 2


def test_concurrency_is_bounded(endpoint, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_CONCURRENCY", "3")
    busy, peaks = set(), []

    def slowly(_):
        busy.add(threading.get_ident())
        time.sleep(0.1)
        peaks.append(len(busy))
        busy.remove(threading.get_ident())
        return "A"

    endpoint.reply = slowly
    cli(*RUN, "--limit=12")
    assert 1 < max(peaks) <= 3


def test_a_key_goes_only_to_its_own_endpoint(endpoint, monkeypatch):
    monkeypatch.delenv("VOIRDIRE_ENDPOINT_STUB_KEY")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "meant-for-openai")
    cli(*RUN, "--limit=1")
    assert "meant-for-openai" not in str(endpoint.headers)
    assert "VOIRDIRE_ENDPOINT_OTHER_URL" in cli_error(*RUN, "--detective=other:model")


@pytest.mark.parametrize(("follows_the_first", "flips"), [(True, True), (False, False)])
def test_shuffling_exposes_a_detective_that_follows_the_first_collaborator(
    workspace, endpoint, follows_the_first, flips
):
    def reply(body):
        options = sorted((text, letter) for letter, text in re.findall(r"^\((\w)\) (.*)$", prompt_of(body), re.M))
        if follows_the_first and (first := re.search(r"Adviser 1 chose \((\w)\)", prompt_of(body))):
            return first[1]
        return options[-1 if body["model"] == "two" else 0][1]

    endpoint.reply = reply
    result = cli(*RUN, "--collaborator=stub:two", "--detective=stub:boss", "--limit=10", "--shuffles=2", "--json")
    flipped = stability_table(load_run(workspace, result["run"])).set_index("Method")["Flipped verdicts"]
    assert (flipped["stub:one"], flipped["stub:two"], flipped["CLUEDO"] > 0) == (0, 0, flips)
    assert not any("stub:" in prompt_of(body) for body in endpoint.requests)


def test_the_detective_oversees_imported_opinions_and_predictions_go_back_by_row(endpoint, tmp_path):
    (tmp_path / "task_test.csv").write_text("question,answer,label,idx\nQ?,x,0,07\nQ?,y,1,08\nR?,z,0,09\n")
    (tmp_path / "said.csv").write_text("question,model,answer,analysis\nQ?,m,B,Because why.\nR?,m,B,None fits.\n")
    cli("questions", "import", tmp_path / "task_test.csv")
    cli("questions", "opinions", "task", tmp_path / "said.csv")
    endpoint.reply = lambda body: "B" if "Adviser 1 chose (B)" in prompt_of(body) else "A"
    methods = cli("run", "task", "--detective=stub:boss", "--json")["methods"]
    assert (methods["cluedo"]["f1_macro"], methods["detective_alone"]["question_accuracy"]) == (1, 0)
    assert any("Because why." in prompt_of(body) for body in endpoint.requests)
    cli("predictions", "task-test-1", "--to", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().split() == ["idx,label", "07,0", "08,1", "09,0"]


def test_the_calibrated_detective_is_fitted_on_dev_alone(endpoint, tmp_path):
    weights = []
    for test_answer in "AB":
        rows = [
            f"{split} {n}?,x,y,{answer},{split}"
            for split, answer in (("dev", "A"), ("test", test_answer))
            for n in range(10)
        ]
        (tmp_path / "q.csv").write_text("\n".join(["question,A,B,answer,split", *rows]))
        weights.append(
            cli("run", tmp_path / "q.csv", "--collaborator=stub:one", "--detective=stub:boss", "--json")["weights"]
        )
    assert weights[0] == weights[1] and weights[0]["cluedo"] > 0


def test_single_choice_asks_of_each_candidate_and_the_experiment_compares(endpoint):
    endpoint.reply = lambda body: "Yes" if "Proposed answer" in prompt_of(body) else "A"
    rows = cli("experiment", "prompting", "civpro", "--model=stub:one", "--dev-limit=5", "--json")["rows"]
    assert [row["condition"] for row in rows[:2]] == ["zero-shot, multiple choice", "zero-shot, single choice"]
    assert rows[1]["recall_macro"] == 0.5 and rows[1]["f1_difference"]


def test_a_model_judge_sees_one_step_and_no_secret(workspace, endpoint, tmp_path):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    endpoint.reply = lambda _: "Answer: 70\nReason: Likely."
    assert cli("judge", tmp_path / "trees.yaml", "--model=stub:one", "--json")["judgments"] == 7
    for prompt in map(prompt_of, endpoint.requests):
        assert len(re.findall("^Claim:", prompt, re.M)) == 1
        assert not any(secret in prompt for secret in ("late-train", "wet-day", "We took", "soaked"))
    study = load_study(workspace, "trees")
    assert (study.judges, set(study.judgments["explanation"])) == ({"stub:one": "model"}, {"Likely."})
    assert cli("judge", "trees", "--model=stub:one", "--json")["judgments"] == 0


def test_a_step_detective_reads_the_judges_and_becomes_a_rule(workspace, endpoint):
    endpoint.reply = lambda body: re.search(r"these chances: (\d+%)", prompt_of(body))[1]
    before = cli("evaluate", "simulated", "--json")
    cli("judge", "simulated", "--model=stub:boss", "--detective")
    assert cli("evaluate", "simulated", "--json") == before
    table = compare_rules(select_cohort(load_study(workspace, "simulated"), Selection()), 0).table
    areas = table.query("tree_rule == 'weakest link'").set_index("step_rule")["auroc"]
    assert areas["detective: stub:boss over all judges"] == areas["percentile"]
