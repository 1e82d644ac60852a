"""Live verdicts: the dashboard leaves a request in the workspace, and a worker with warm models answers it."""

import faulthandler
import json
import sys
import time
import traceback
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from filelock import FileLock, Timeout

from voirdire.core.documents import typed
from voirdire.core.panels.opinions import Answers, Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.store.jobs import log_file, log_tail
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.rounds import AwaitingReplies
from voirdire.models.backends.spec import WarmModels
from voirdire.models.jobs.control import machine_lock, spawn
from voirdire.models.jobs.worker import cause_of
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec, seat_panel
from voirdire.models.progress import Progress

IDLE_SECONDS = 600
_POLL_SECONDS = 0.2
_STARTUP_SECONDS = 30
_LOG = "live"


@dataclass(frozen=True)
class LiveVerdict:
    """`state` is queued, waiting (a job has the machine), working, done or failed.

    While it is working, `stage` says at what, and `done` of `total` how far. `details` of a failure are its traceback,
    or the last that a worker wrote before it died.
    """

    state: str
    question: Question
    panel: PanelSpec
    answers: Answers
    seconds: float = 0
    error: str = ""
    details: str = ""
    stage: str = ""
    done: int = 0
    total: int = 0


def _worker_lock(workspace: Workspace) -> FileLock:
    return FileLock(workspace.folder / "live.lock", timeout=0)


def _worker_is_alive(workspace: Workspace) -> bool:
    try:
        with _worker_lock(workspace):
            return False
    except Timeout:
        return True


def request_verdict(workspace: Workspace, question: Question, panel: PanelSpec) -> int:
    """Have the `panel` answer the `question`, and return the id under which `live_verdict` tells how that goes."""
    request = json.dumps({"question": question.to_dict(), "panel": asdict(panel), "asked": time.time()})
    with workspace.write() as db:
        statement = "insert into live_requests (request, state) values (?, 'queued') returning id"
        [request_id] = db.execute(statement, [request]).fetchone()
    if not _worker_is_alive(workspace):
        spawn(workspace, _LOG, "jobs", "live")
    return int(request_id)


def live_verdict(workspace: Workspace, request_id: int) -> LiveVerdict:
    """Where the request `request_id` stands."""
    is_alive = _worker_is_alive(workspace)
    with workspace.read() as db:
        row = db.table("live_requests").get(request_id)
    request, result = json.loads(row["request"]), json.loads(row["result"] or "{}")
    if not result and not is_alive and time.time() - request["asked"] > _STARTUP_SECONDS:
        _abandon(workspace, "id = ?", request_id)
        return live_verdict(workspace, request_id)
    answers = {name: [Opinion.from_dict(opinion)] for name, [opinion] in result.pop("answers", {}).items()}
    question, panel = typed(Question, request["question"]), typed(PanelSpec, request["panel"])
    return LiveVerdict(row["state"], question, panel, answers, **result, **json.loads(row["progress"]))


def _abandon(workspace: Workspace, condition: str, value: object) -> None:
    """A request that was under way when its worker died would most likely kill the next one too."""
    error = "The worker stopped, perhaps for lack of memory. Ask again, or choose smaller models."
    result = json.dumps({"error": error, "details": log_tail(workspace, _LOG)})
    with workspace.write() as db:
        statement = f"update live_requests set state = 'failed', result = ? where result is null and {condition}"
        db.execute(statement, [result, value])


def serve_verdicts(workspace: Workspace, idle_seconds: float = IDLE_SECONDS) -> None:
    """Answer requests until none has come for `idle_seconds`. A second worker leaves at once."""
    lock, warm = _worker_lock(workspace), WarmModels()
    try:
        lock.acquire(timeout=1)
    except Timeout:
        return
    if not faulthandler.is_enabled():
        faulthandler.enable(sys.stderr)  # a crash inside a model's native code leaves its traceback in the log
    _abandon(workspace, "state = ?", "working")
    last_active = time.monotonic()
    while time.monotonic() - last_active < idle_seconds and workspace.file.exists():
        with workspace.read() as db:
            unanswered = "select id, request from live_requests where result is null order by id desc"
            pending = db.execute(unanswered).fetchone()
        if pending:
            _serve(_LiveProgress(workspace, pending[0]), warm, json.loads(pending[1]))
            last_active = time.monotonic()
        time.sleep(_POLL_SECONDS)
    lock.release()


class _LiveProgress(Progress):
    def __init__(self, workspace: Workspace, request_id: int) -> None:
        self.workspace, self.request_id = workspace, request_id
        self.machine = machine_lock(workspace)
        self.name, self.done, self.total = "", 0, 0

    def note(self, state: str, **result: Any) -> None:
        progress = json.dumps({"stage": self.name, "done": self.done, "total": self.total})
        changes = {"state": state, "result": json.dumps(result) if result else None, "progress": progress}
        with self.workspace.write() as db:
            db.table("live_requests").update(self.request_id, changes)

    def stage(self, name: str, total: int = 0, done: int = 0) -> None:
        self.name, self.done, self.total = name, done, total
        self.note("working")

    def advance(self, units: int = 1) -> None:
        self.stage(self.name, self.total, self.done + units)

    def need_machine(self) -> None:
        if not self.machine.is_locked:
            self.machine.acquire(timeout=1)


def _serve(progress: _LiveProgress, warm: WarmModels, request: Mapping[str, Any]) -> None:
    started, workspace = time.monotonic(), progress.workspace
    try:
        spec = typed(PanelSpec, request["panel"])
        panel = seat_panel(ModelPool(workspace, progress, warm), spec, "")
        warm.capacity = len(panel.members) + len(panel.detectives)
        answers = panel.answer([typed(Question, request["question"])])
        stored = {name: [opinion.to_dict()] for name, [opinion] in answers.items()}
        progress.note("done", answers=stored, seconds=time.monotonic() - started)
    except Timeout:
        warm.clear()  # the job may need the memory
        progress.note("waiting")
    except AwaitingReplies:
        progress.note("failed", error="A batch model answers later, in a file, so it cannot give a live verdict.")
    except Exception as error:
        cause, details = cause_of(error), traceback.format_exc()
        if not cause:
            with log_file(workspace, _LOG).open("a", encoding="utf-8") as log:
                log.write(details)
        message = cause or f"An unexpected {type(error).__name__}: {error}"
        progress.note("failed", error=message, details="" if cause else details)
    finally:
        progress.machine.release()
