"""Runs of a panel, against a loopback endpoint and imported opinions."""

import json
import re
import shlex

import pytest
from batch_replies import answer_lines, requests_in, write_lines
from click.testing import CliRunner
from helpers import cli, cli_error
from stub_endpoint import prompt_of

from voirdire.cli import main
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.comparison import stability_frame
from voirdire.core.store.jobs import load_job
from voirdire.core.store.question_sets import delete_set, rename_set
from voirdire.core.store.runs import load_run, rename_run, run_versions
from voirdire.models.backends.base import Backend, Capabilities, Reply
from voirdire.models.jobs.control import start_job
from voirdire.models.jobs.kinds.reasons import ReasonsJob
from voirdire.models.jobs.kinds.stability import StabilityJob
from voirdire.models.jobs.worker import work_job
from voirdire.models.members import ModelPool


@pytest.fixture
def quiz(tmp_path):
    """Stores a set whose right answer is always the candidate "right", and gives a way to import opinions on it."""

    def store(dev=12, test=12, choices=("right", "wrong", "worse")):
        rows = [
            {"id": f"{split}{n}", "question": f"{split} {n}?", "split": split, "answer": "right"}
            | {"choices": list(choices[n % 2 :] + choices[: n % 2])}
            for split, size in (("dev", dev), ("test", test))
            for n in range(size)
        ]
        (tmp_path / "quiz.jsonl").write_text("\n".join(map(json.dumps, rows)))
        cli("questions", "import", tmp_path / "quiz.jsonl")

        def add_opinions(model, split, answer="right", analysis=""):
            said = [
                {"question": row["id"], "model": model, "answer": answer, "analysis": analysis}
                for row in rows
                if row["split"] == split
            ]
            (tmp_path / "said.jsonl").write_text("\n".join(map(json.dumps, said)))
            cli("questions", "opinions", "quiz", tmp_path / "said.jsonl")

        return add_opinions

    return store


def letter_of(text, prompt):
    return re.search(rf"^\((\w)\) {text}$", prompt, re.M)[1]


def rightly(body):
    return f"Answer: {letter_of('right', prompt_of(body))}"


def asked(endpoint, model):
    return [prompt_of(body) for body in endpoint.requests if body["model"] == model]


class SmallModel(Backend):
    """Behaves as a local model does, and finds a prompt of more than `room` characters too long."""

    capabilities = Capabilities(uses_machine=True, deterministic=True, scores_options=True, explains_on_demand=True)
    identity, room = "small", 1500

    def __init__(self):
        self.prompts, self.members = [], []

    def respond(self, prompts):
        self.prompts += prompts
        for position, prompt in enumerate(prompts):
            choice = prompt.options.index("right")
            shares = tuple(float(option == "right") for option in prompt.options)
            reply = Reply(choice, shares, "It holds." * prompt.explain)
            too_long = Reply(failure="too long", failure_kind="not_asked", too_long=True)
            yield {position: too_long if len(prompt.filled()) > self.room else reply}


@pytest.fixture
def small(monkeypatch):
    model, usual = SmallModel(), ModelPool.backend

    def backend(pool, member):
        return usual(pool, member) if ":" in member.model else model.members.append(member) or model

    monkeypatch.setattr(ModelPool, "backend", backend)
    return model


def test_a_hosted_detective_can_be_spared_dev_while_a_local_one_stands_beside_it(workspace, endpoint, quiz, small):
    quiz()
    endpoint.reply = rightly
    flags = ["--detective=stub:boss", "--beside=small", "--no-hosted-on-dev", "--describe=stub:boss=a large model"]
    result = cli("run", "quiz", "--collaborator=stub:one", *flags, "--json")
    prompts = asked(endpoint, "boss")
    assert len(prompts) == 24 and not any("Question: dev" in prompt for prompt in prompts)
    assert not any("stub:" in prompt for prompt in prompts)
    assert list(result["weights"]) == ["stub:one", "detective:small"]
    assert {"cluedo", "detective_alone", "detective:small", "calibrated"} < set(result["methods"])
    run = load_run(workspace, result["run"])
    assert run.models["stub:boss"] == "a large model" and run.answers["detective:small"][0].analysis == "It holds."
    assert cli(*shlex.split(run.command)[1:], "--json")["methods"] == result["methods"]
    assert len(asked(endpoint, "boss")) == 24


def test_the_default_detective_is_chosen_on_dev_and_named(workspace, quiz, small):
    add_opinions = quiz()
    for split in ("dev", "test"):
        add_opinions("m", split, "wrong")
    assert cli("run", "quiz", "--json")["detective"] == "weighted" and not small.prompts  # it bets against m
    assert "cluedo" not in cli("run", "quiz", "--detective=none", "--json")["methods"]
    result = cli("run", "quiz", "--detective=auto", "--no-reasons", "--json")
    assert (result["detective"], result["methods"]["cluedo"]["question_accuracy"]) == ("google/flan-t5-base", 1)
    assert load_run(workspace, result["run"]).models["google/flan-t5-base"].endswith("chosen on 12 dev questions")
    work_job(workspace, start_job(workspace, ReasonsJob(result["run"], 3), here=True))
    verdicts = load_run(workspace, result["run"]).answers["cluedo"]
    assert [position for position, verdict in enumerate(verdicts) if verdict.analysis] == [3]


def test_the_calibrated_detective_is_fitted_on_dev_alone(endpoint, tmp_path):
    weights = []
    for test_answer in "AB":
        splits = (("dev", "A"), ("test", test_answer))
        rows = [f"{split} {n}?,x,y,{answer},{split}" for split, answer in splits for n in range(10)]
        (tmp_path / "q.csv").write_text("\n".join(["question,A,B,answer,split", *rows]))
        result = cli("run", tmp_path / "q.csv", "--collaborator=stub:one", "--detective=stub:boss", "--json")
        weights.append(result["weights"])
    assert weights[0] == weights[1] and weights[0]["cluedo"] > 0


def test_analyses_are_read_whole_where_they_fit_and_a_cut_is_counted(workspace, endpoint, quiz, small):
    analysis = f"It begins. {'It goes on. ' * 300}It ends."
    quiz(dev=0, test=2)("m", "test", analysis=analysis)
    result = cli("run", "quiz", "--detective=stub:boss", "--beside=small", "--json")
    assert sum(analysis in prompt for prompt in asked(endpoint, "boss")) == 2
    assert all(words in small.prompts[-1].text for words in ("It begins.", "[...]", "It ends."))
    run = load_run(workspace, result["run"])
    assert [run.answers[key][0].analyses_cut for key in ("cluedo", "detective:small")] == [0, 1]
    assert result["warnings"] == ["The analyses did not fit small on 2 questions, and were shortened there."]


def test_untuned_models_keep_the_preset_and_its_changes(workspace, quiz, small):
    quiz(dev=0, test=2)
    result = cli("run", "quiz", "one", "--detective=boss", "--preset=paper", "--context-tokens=2048", "--json")
    loading = {"eight_bit": True, "context_tokens": 2048, "analysis_tokens": 512}
    assert {member.name for member in small.members} == {"one", "boss"}
    assert all(member.recipe == loading for member in small.members)
    assert "--context-tokens 2048 --analysis-tokens 512 --8bit" in load_run(workspace, result["run"]).command


@pytest.mark.parametrize(("last", "analysis"), [("Both A and B", ""), ("worse", "The answer is (A).")])
def test_no_shuffle_moves_options_that_are_cited_by_letter(quiz, small, last, analysis):
    quiz(dev=0, test=1, choices=("right", "wrong", last))("m", "test", analysis=analysis)
    cli("run", "quiz", "--detective=small", "--no-alone", "--shuffles=4")
    assert {prompt.options for prompt in small.prompts} == {("right", "wrong", last)}


@pytest.mark.parametrize("follows_the_first", [True, False])
def test_shuffling_exposes_a_detective_that_follows_the_first_collaborator(
    workspace, endpoint, quiz, follows_the_first
):
    def reply(body):
        if follows_the_first and (first := re.search(r"Collaborator 1 chose \((\w)\)", prompt_of(body))):
            return first[1]
        return letter_of("wrong" if body["model"] == "two" else "right", prompt_of(body))

    quiz(dev=0, test=6)
    endpoint.reply = reply
    name = cli("run", "quiz", "stub:one", "stub:two", "--detective=stub:boss", "--no-alone", "--json")["run"]
    work_job(workspace, start_job(workspace, StabilityJob(name, 1, 2), here=True))
    run = load_run(workspace, name)
    flipped = stability_frame(run).set_index("method")["flipped"]
    assert (flipped["stub:one"], flipped["stub:two"], flipped["cluedo"] > 0) == (0, 0, follows_the_first)
    assert "--shuffles 2" in run.command and list(run_versions(workspace)) == [name, *EMBEDDED_RUNS]


def test_a_servers_fault_leaves_the_run_incomplete_until_it_is_resumed(workspace, endpoint, quiz):
    quiz(dev=0, test=6)
    endpoint.reply = lambda body: (
        (400, {"message": "Down."}) if body["model"] == "one" and "test 3?" in prompt_of(body) else rightly(body)
    )
    done = CliRunner().invoke(main, ["run", "quiz", "stub:one", "--detective=stub:boss", "--no-alone", "--json"])
    result = json.loads(done.stdout)
    assert (done.exit_code, result["compared"], result["methods"]["stub:one"]["failed"]) == (1, 5, 0)
    assert result["finding"].startswith("This run is incomplete") and len(asked(endpoint, "boss")) == 5
    endpoint.reply = rightly
    assert cli("jobs", "resume", result["job"], "--json")["compared"] == 6
    assert list(run_versions(workspace)) == ["quiz-test-1", *EMBEDDED_RUNS] and len(asked(endpoint, "boss")) == 6


def test_a_split_without_opinions_is_refused_until_they_are_added(quiz):
    add_opinions = quiz()
    add_opinions("m", "test")
    assert "“m” has opinions on 12 test questions" in cli_error("run", "quiz", "--split=dev")
    add_opinions("m", "dev")
    assert [cli("run", "quiz", f"--split={split}", "--json")["compared"] for split in ("dev", "test")] == [12, 12]


def test_predictions_go_back_by_row_and_say_what_they_cover(endpoint, tmp_path):
    (tmp_path / "task_test.csv").write_text("question,answer,label,idx\nQ?,x,0,07\nQ?,y,1,08\nR?,z,0,09\nS?,w,1,10\n")
    (tmp_path / "said.csv").write_text("question,model,answer,analysis\nQ?,m,B,Because why.\nR?,m,B,None fits.\n")
    cli("questions", "import", tmp_path / "task_test.csv")
    cli("questions", "opinions", "task", tmp_path / "said.csv")
    endpoint.reply = lambda body: "B" if "Collaborator 1 chose (B)" in prompt_of(body) else "A"
    methods = cli("run", "task", "--detective=stub:boss", "--json")["methods"]
    assert (methods["cluedo"]["f1_macro"], methods["detective_alone"]["question_accuracy"]) == (1, 0)
    said = cli("predictions", "task-test-1", "--label-column=baseline", "--to", tmp_path / "out.csv")
    assert "cover 2 of 3 questions" in said
    assert (tmp_path / "out.csv").read_text().split() == ["idx,baseline", "07,0", "08,1", "09,0"]


def test_the_command_names_an_edited_prompt(workspace, endpoint, quiz, tmp_path):
    quiz(dev=0, test=1)
    (tmp_path / "mine.txt").write_text("Decide. {question} {candidates} {opinions}")
    result = cli("run", "quiz", "stub:one", "--detective=stub:boss", "--prompt", tmp_path / "mine.txt", "--json")
    assert "--prompt prompt.txt" in load_run(workspace, result["run"]).command
    assert any(prompt.startswith("Decide.") for prompt in asked(endpoint, "boss"))


def test_a_panel_that_answers_in_batches_takes_two_rounds_and_no_needless_request(quiz, tmp_path):
    quiz(dev=10, test=3)
    state = cli("run", "quiz", "batch:one", "--detective=batch:boss", "--no-hosted-on-dev", "--json")
    sizes = []
    while "methods" not in state:
        requests = requests_in(state["requests"])
        sizes.append(len(requests))
        replies = write_lines(tmp_path / "replies.jsonl", answer_lines(requests, rightly))
        state = cli("jobs", "answer", state["job"], replies, "--json")
    # First the collaborator on dev and test with the detective alone, and then the detective with the opinions.
    assert sizes == [10 + 3 + 3, 3] and state["methods"]["cluedo"]["question_accuracy"] == 1


def answered(state, tmp_path, *flags, lost=lambda prompt: False):
    requests = [request for request in requests_in(state["requests"]) if not lost(prompt_of(request["body"]))]
    replies = write_lines(tmp_path / "replies.jsonl", answer_lines(requests, rightly))
    return cli("jobs", "answer", state["job"], replies, *flags, "--json")


def test_what_one_round_does_without_is_not_asked_in_the_next(workspace, quiz, tmp_path):
    quiz(dev=0, test=4)
    state = cli("run", "quiz", "batch:one", "--detective=batch:boss", "--no-alone", "--json")
    state = answered(state, tmp_path, "--skip-failed", lost=lambda prompt: "test 3?" in prompt)
    assert "build on the last replies: 3 (The detective weighs the opinions)" in load_job(workspace, 1).stage
    result = answered(state, tmp_path)
    assert (result["compared"], result["methods"]["batch:one"]["failed"]) == (3, 0)
    assert "incomplete" not in result["finding"]


def test_a_run_can_be_finished_with_no_reply_at_all(quiz):
    quiz(dev=0, test=2)
    state = cli("run", "quiz", "batch:one", "--detective=batch:boss", "--json")
    assert cli("jobs", "resume", state["job"], "--skip-failed", "--json")["compared"] == 0


def test_a_batch_outlasts_a_renamed_set_and_a_collaborator_that_would_now_answer(workspace, endpoint, quiz, tmp_path):
    quiz(dev=0, test=4)
    endpoint.reply = lambda body: "Who can say?" if "test 3?" in prompt_of(body) else rightly(body)
    state = cli("run", "quiz", "stub:one", "--detective=batch:boss", "--json")
    rename_set(workspace, "quiz", "exam")
    endpoint.reply = rightly
    cli("run", "exam", "stub:one", "--detective=none")
    result = answered(state, tmp_path)
    assert (result["run"], result["methods"]["stub:one"]["failed"]) == ("exam-test-2", 1)


def test_an_incomplete_run_stays_until_a_later_attempt_replaces_it(workspace, endpoint, quiz):
    quiz(dev=0, test=4)
    endpoint.reply = lambda body: (400, {"message": "Down."}) if "test 3?" in prompt_of(body) else rightly(body)
    assert CliRunner().invoke(main, ["run", "quiz", "stub:one"]).exit_code == 1
    rename_run(workspace, "quiz-test-1", "mine")
    endpoint.reply = lambda _: (401, {"message": "Expired."})
    assert "refused the key" in cli_error("jobs", "resume", 1)
    assert load_run(workspace, "mine").server_failures == 1
    endpoint.reply = rightly
    assert cli("jobs", "resume", 1, "--json")["run"] == "mine"
    assert list(run_versions(workspace)) == ["mine", *EMBEDDED_RUNS] and not load_run(workspace, "mine").server_failures


def test_the_detective_reads_the_confidence_that_the_run_stores(workspace, endpoint, quiz):
    quiz(dev=30, test=4)

    def reply(body):
        """The collaborator is all but sure of A, which is right on every other question."""
        tops = [{"token": " A", "logprob": -0.001}, {"token": " B", "logprob": -7}]
        tokens = [{"token": "Answer:", "logprob": 0, "top_logprobs": []}, {**tops[0], "top_logprobs": tops}]
        return {"message": {"content": "Answer: A"}, "finish_reason": "stop", "logprobs": {"content": tokens}}

    endpoint.reply = reply
    panel = ["run", "quiz", "--collaborator=stub:sure", "--detective=stub:boss", "--no-hosted-on-dev", "--no-alone"]
    run = load_run(workspace, cli(*panel, "--json")["run"])
    assert [one["confidence"] for one in run.to_dict()["repeats"][0]["stub:sure"]] == pytest.approx([0.5] * 4, abs=0.01)
    assert all("Collaborator 1 is 50% confident." in prompt for prompt in asked(endpoint, "boss"))

    work_job(workspace, start_job(workspace, StabilityJob(run.name, 2, 0), here=True))
    assert len(asked(endpoint, "boss")) == 8 and len(set(asked(endpoint, "boss"))) == 4

    cli(*panel, "--limit=5")
    assert "Collaborator 1 is 100% confident, uncalibrated." in asked(endpoint, "boss")[-1]


def test_a_job_keeps_to_its_set_when_another_takes_the_name(workspace, quiz, tmp_path):
    quiz()
    waiting = cli("run", "quiz", "--collaborator=batch:a", "--split=dev", "--json")
    rename_set(workspace, "quiz", "first")
    quiz(dev=2)
    assert cli("jobs", "--json")["jobs"][0]["spec"]["set"] == "first"
    assert "dev split, 12 questions" in cli("jobs", "resume", waiting["job"], "--skip-failed")

    waiting = cli("run", "quiz", "--collaborator=batch:b", "--split=dev", "--json")
    delete_set(workspace, "quiz")
    quiz(dev=3)
    assert "The set that this job was for has been deleted" in cli_error("jobs", "resume", waiting["job"])


def test_escalating_asks_the_detective_only_where_the_collaborators_disagree(workspace, endpoint, quiz):
    quiz(dev=0)("sure", "test")
    endpoint.reply = lambda body: rightly(body) if body["model"] == "boss" else "Answer: A"
    result = cli("run", "quiz", "--collaborator", "sure", "stub:first", "--detective=stub:boss", "--escalate", "--json")
    assert len(asked(endpoint, "boss")) == 6 and result["methods"]["cluedo"]["question_accuracy"] == 1
    assert "It was asked only 6 of 12 questions" in result["finding"]
    assert "--escalate" in load_run(workspace, result["run"]).command
