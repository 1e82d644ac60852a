"""Live verdicts: the dashboard leaves a request in the workspace, and a worker with warm models answers it."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from filelock import FileLock, Timeout

from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.runs import Answers
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.spec import WarmModels
from voirdire.models.jobs.control import machine_lock, spawn
from voirdire.models.jobs.worker import cause_of
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec, seat_panel

IDLE_SECONDS = 600
_POLL_SECONDS = 0.2
_STARTUP_SECONDS = 30


@dataclass(frozen=True)
class LiveVerdict:
    """`state` is queued, waiting (a job has the machine), working, done or failed."""

    state: str
    question: Question
    panel: PanelSpec
    answers: Answers
    seconds: float
    error: str


def _worker_lock(workspace: Workspace) -> FileLock:
    return FileLock(workspace.folder / "live.lock", timeout=0)


def _worker_is_alive(workspace: Workspace) -> bool:
    try:
        with _worker_lock(workspace):
            return False
    except Timeout:
        return True


def request_verdict(workspace: Workspace, question: Question, panel: PanelSpec) -> int:
    request = json.dumps({"question": asdict(question), "panel": asdict(panel), "asked": time.time()})
    with workspace.write() as db:
        statement = "insert into live_requests (request, state) values (?, 'queued') returning id"
        [request_id] = db.execute(statement, [request]).fetchone()
    if not _worker_is_alive(workspace):
        spawn(workspace, "live", "jobs", "live")
    return int(request_id)


def live_verdict(workspace: Workspace, request_id: int) -> LiveVerdict:
    is_alive = _worker_is_alive(workspace)
    with workspace.read() as db:
        row = db.table("live_requests").get(request_id)
    request, result, state = json.loads(row["request"]), json.loads(row["result"] or "{}"), row["state"]
    if state not in ("done", "failed") and not is_alive and time.time() - request["asked"] > _STARTUP_SECONDS:
        state, result = "failed", {"error": "The worker stopped, perhaps for lack of memory. Ask again."}
    answers = {name: [Opinion.from_dict(opinion)] for name, [opinion] in result.get("answers", {}).items()}
    question, panel = Question.from_dict(request["question"]), PanelSpec.from_dict(request["panel"])
    return LiveVerdict(state, question, panel, answers, result.get("seconds", 0), result.get("error", ""))


def serve_verdicts(workspace: Workspace, idle_seconds: float = IDLE_SECONDS) -> None:
    """Answer requests until none has come for a while. A second worker leaves at once."""
    lock, pool = _worker_lock(workspace), ModelPool(workspace, warm=WarmModels())
    try:
        lock.acquire(timeout=1)
    except Timeout:
        return
    last_active = time.monotonic()
    while time.monotonic() - last_active < idle_seconds and workspace.file.exists():
        with workspace.read() as db:
            unanswered = "select id, request from live_requests where result is null order by id desc"
            pending = db.execute(unanswered).fetchone()
        if pending:
            _serve(pool, pending[0], json.loads(pending[1]))
            last_active = time.monotonic()
        time.sleep(_POLL_SECONDS)
    lock.release()


def _serve(pool: ModelPool, request_id: int, request: Mapping[str, Any]) -> None:
    def note(state: str, **result: Any) -> None:
        with pool.workspace.write() as db:
            db.table("live_requests").update(
                request_id, {"state": state, "result": json.dumps(result) if result else None}
            )

    try:
        with machine_lock(pool.workspace).acquire(timeout=1):
            note("working")
            started, questions = time.monotonic(), [Question.from_dict(request["question"])]
            panel = seat_panel(pool, PanelSpec.from_dict(request["panel"]), "")
            pool.warm.capacity = len(panel.members) + 1
            answers = panel.with_reasons(questions, panel.decide(questions, panel.collaborate(questions)))
            stored = {name: [asdict(opinion)] for name, [opinion] in answers.items()}
            note("done", answers=stored, seconds=time.monotonic() - started)
    except Timeout:
        pool.warm.clear()  # the job may need the memory
        note("waiting")
    except Exception as error:
        note("failed", error=cause_of(error) or f"An unexpected {type(error).__name__}: {error}")
