import json

import pytest
from click.testing import CliRunner
from helpers import TREES_YAML, cli, cli_error
from stub_endpoint import prompt_of

from voirdire import STARTING_ENVIRONMENT
from voirdire.cli import main
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.runs import load_run
from voirdire.core.store.studies import load_study
from voirdire.models.backends.endpoints import environment, find_endpoint
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.kinds.run import RunJob
from voirdire.models.panel import PanelSpec

RUN = ["run", "civpro", "--split=dev", "--collaborator=stub:one"]


def first_opinion(workspace, result):
    return load_run(workspace, result["run"]).answers["stub:one"][0]


def test_five_repeats_make_five_calls_and_a_rerun_none(workspace, endpoint):
    opinion = first_opinion(workspace, cli(*RUN, "--limit=1", "--repeats=5", "--json"))
    assert (opinion.answer, opinion.analysis, opinion.tokens, opinion.probabilities) == (0, "Stubbed.", 17, ())
    assert len(endpoint.requests) == 5
    cli(*RUN, "--limit=1", "--repeats=5")
    assert len(endpoint.requests) == 5


def test_a_run_resumes_after_its_last_answered_question(workspace, endpoint, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_CONCURRENCY", "1")
    endpoint.reply = lambda _: "A" if len(endpoint.requests) <= 4 else (401, {})
    cli_error(*RUN, "--limit=6")
    endpoint.reply = lambda _: "A"
    assert cli("jobs", "resume", 1, "--json")["methods"]["stub:one"]["failed"] == 0
    assert len(endpoint.requests) == 4 + 1 + 2


def test_a_key_goes_only_to_its_own_endpoint(endpoint, monkeypatch):
    monkeypatch.delenv("VOIRDIRE_ENDPOINT_STUB_KEY")
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "meant-for-openai")
    stray = ("X-Gateway", "Authorization", "authorization", "user-agent", "Accept", "api-key")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "\n".join(f"{name}: meant-for-openai" for name in stray))
    cli(*RUN, "--limit=1")
    assert "meant-for-openai" not in str(endpoint.headers) and "Bearer none" in str(endpoint.headers)
    assert "VOIRDIRE_ENDPOINT_OTHER_URL" in cli_error(*RUN, "--detective=other:model")


def test_single_choice_asks_of_each_candidate_and_the_experiment_compares(endpoint):
    endpoint.reply = lambda body: "Yes" if "Proposed answer" in prompt_of(body) else "A"
    rows = cli("experiment", "prompting", "civpro", "--model=stub:one", "--dev-limit=5", "--json")["rows"]
    assert [row["condition"] for row in rows[:2]] == ["zero-shot, multiple choice", "zero-shot, single choice"]
    assert rows[1]["recall_macro"] == 0.5 and rows[1]["f1_difference"]


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [
        (401, "", "Check VOIRDIRE_ENDPOINT_STUB_KEY"),
        (402, "", "quota is used up"),
        (404, "", "has no model “one”"),
        (429, "insufficient_quota", "quota is used up"),
        (307, "", "redirects elsewhere"),
    ],
)
def test_a_lasting_fault_stops_the_job_and_names_its_cause_but_never_the_key(workspace, endpoint, status, code, cause):
    endpoint.reply = lambda _: (status, {"message": f"Trouble with {endpoint.key}", "code": code})
    message = cli_error(*RUN, "--limit=3")
    assert cause in message and cause in list_jobs(workspace)[0].error and len(endpoint.requests) == 1
    stored = b"".join(file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file())
    assert endpoint.key not in message and endpoint.key.encode() not in stored


@pytest.fixture
def left_incomplete(workspace, endpoint, tmp_path):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    endpoint.reply = lambda body: (429, {"message": "Slow down."}) if "rained" in prompt_of(body) else "Answer: 70"
    return CliRunner().invoke(main, ["judge", str(tmp_path / "trees.yaml"), "--model=stub:one", "--json"])


def test_a_job_with_server_failures_is_incomplete_until_it_is_resumed(workspace, endpoint, left_incomplete):
    assert (left_incomplete.exit_code, json.loads(left_incomplete.stdout)["state"]) == (1, "incomplete")
    assert "left 1 request unanswered: error 429: Slow down. To go on: voirdire jobs resume 1" in left_incomplete.stderr
    assert load_study(workspace, "trees").judges == {}
    endpoint.requests.clear()
    endpoint.reply = lambda _: "Answer: 30"
    assert cli("jobs", "resume", 1, "--json")["judgments"] == 7 and len(endpoint.requests) == 1


def test_an_incomplete_job_can_finish_without_what_the_server_still_fails(workspace, left_incomplete):
    result = cli("jobs", "resume", 1, "--skip-failed", "--json")
    assert (result["judgments"], result["failures"], list_jobs(workspace)[0].state) == (6, {"server": 1}, "done")


def test_the_cache_can_be_cleared_for_one_model_or_for_all(endpoint):
    run = [*RUN, "--collaborator=stub:two", "--limit=2"]
    cli(*run)
    assert cli("cache", "--json")["replies"] == {"stub:one": 2, "stub:two": 2}
    assert cli("cache", "clear", "--model=stub:two", "--json")["cleared"] == 2
    cli(*run)
    assert [body["model"] for body in endpoint.requests[4:]] == ["two", "two"]
    assert "no replies of “three”" in cli_error("cache", "clear", "--model=three")
    assert cli("cache", "clear", "--json")["cleared"] == 4


def test_the_environment_wins_even_after_streamlit_has_copied_the_secrets_over_it(monkeypatch, tmp_path):
    name = "VOIRDIRE_ENDPOINT_LAB_URL"
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text(f'{name} = "http://file.invalid/v1"')
    monkeypatch.chdir(tmp_path)
    assert find_endpoint("lab").url == "http://file.invalid/v1"
    monkeypatch.setitem(STARTING_ENVIRONMENT, name, "http://environment.invalid/v1")
    for now in ("http://environment.invalid/v1", "http://file.invalid/v1"):
        monkeypatch.setenv(name, now)
        assert find_endpoint("lab").url == environment()[name] == "http://environment.invalid/v1"


def test_an_endpoint_is_listed_without_its_secrets_and_can_be_tested(endpoint, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_ENDPOINT_LAB_URL", "https://me:secret@lab.invalid/v1?key=secret")
    assert cli("endpoints", "--json")["endpoints"] == {"stub": endpoint.url, "lab": "https://lab.invalid/v1"}
    assert cli("endpoints", "--test=stub", "--json")["models"] == ["one", "two"]
    assert "answered in" in cli("endpoints", "--test=stub:one")
    monkeypatch.setenv("VOIRDIRE_ENDPOINT_STUB_KEY", "wrong")
    refused = CliRunner().invoke(main, ["endpoints", "--test=stub"])
    assert refused.exit_code == 1 and "Check VOIRDIRE_ENDPOINT_STUB_KEY" in refused.stdout


def test_the_estimate_counts_the_requests_that_a_run_then_makes(workspace, endpoint):
    spec = PanelSpec(["stub:one"], "stub:boss", split="dev", limit=3, repeats=2)

    def estimate():
        RunJob("civpro", spec).rehearse(pool := Rehearsal(workspace))
        return pool.estimate

    before = estimate()
    assert not endpoint.requests
    cli(*RUN, "--detective=stub:boss", "--limit=3", "--repeats=2")
    assert len(before.tokens) == len(endpoint.requests) == len(estimate().cached) and not estimate().tokens
