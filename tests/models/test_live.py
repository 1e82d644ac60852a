import pytest

from voirdire.core.panels.questions import Question
from voirdire.core.store.jobs import log_tail
from voirdire.models import live
from voirdire.models.backends.kinds.endpoint import EndpointBackend
from voirdire.models.jobs.control import machine_lock
from voirdire.models.panel import PanelSpec


@pytest.fixture
def ask(workspace, endpoint, monkeypatch):
    monkeypatch.setattr(live, "spawn", lambda *_: None)  # each test runs the worker itself
    question = Question("live", "Which tree?", ("oak", "elm"))
    return lambda model="stub:one": live.request_verdict(workspace, question, PanelSpec([model], "stub:boss"))


def served(workspace, request):
    live.serve_verdicts(workspace, idle_seconds=0.3)
    return live.live_verdict(workspace, request)


def test_endpoints_answer_while_a_job_has_the_machine_and_say_how_far_they_are(workspace, endpoint, ask):
    request, seen = ask(), []
    endpoint.reply = lambda _: seen.append(live.live_verdict(workspace, request)) or "Answer: B"
    with machine_lock(workspace):
        assert served(workspace, request).answers["cluedo"][0].answer == 1
    assert (seen[0].state, seen[0].done, seen[0].total) == ("working", 0, 1) and "stub:one" in seen[0].stage


def test_a_request_that_killed_the_worker_does_not_run_again(workspace, endpoint, ask):
    request = ask()
    with workspace.write() as db:
        db.execute("update live_requests set state = 'working'")
    live.log_file(workspace, "live").write_text("Fatal Python error: Segmentation fault")
    verdict = served(workspace, request)
    assert (verdict.state, endpoint.requests) == ("failed", []) and "Segmentation fault" in verdict.details


def test_the_traceback_of_an_unexpected_fault_is_kept(workspace, ask, monkeypatch):
    monkeypatch.setattr(EndpointBackend, "respond", lambda *_: 1 / 0)
    verdict = served(workspace, ask())
    assert "ZeroDivisionError" in verdict.error and "Traceback" in verdict.details
    assert verdict.details in log_tail(workspace, "live")


def test_a_batch_cannot_answer_live(workspace, ask):
    assert "answers later" in served(workspace, ask("batch:big")).error
