"""One route: a judge's link shows their next step, and takes their answer.

Each step has an address of its own, `?step=TICKET`, so that the Back button returns to the step that was answered.
"""

import math
import secrets
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

import anyio
import pandas as pd
import uvicorn
from jinja2 import Environment, FileSystemLoader
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.tables.columns import numbers
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.judgments.scales import Scale
from voirdire.core.store.links import is_collected
from voirdire.core.store.scheduling import Outcome, Task, UnknownLink, last_ticket, next_task, submit, task_of
from voirdire.core.store.workspace import CannotStore, Workspace
from voirdire.core.studies.step_view import split_quotes

Form = Mapping[str, str]

_LONGEST_FORM_BYTES = 200_000
_TICKS_A_SECOND = 10
_PAGE = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True).get_template("page.html")
_NEWS: Mapping[str, str] = {
    Outcome.CORRECTED: "Your last answer has been corrected.",
    Outcome.RETIRED: "The last one was changed while you judged it. Your answer is kept with the words that you saw.",
    Outcome.TAKEN: "Somebody else had labelled the last one meanwhile, and their label stands.",
}
_DROPPED = "This answer was not stored: you had answered this one already, and only your last answer can be changed."


def _page(status: int = 200, **shown: Any) -> Response:
    nonce = secrets.token_urlsafe(12)
    policy = (
        f"default-src 'none'; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; img-src data:; "
        "form-action 'self'; connect-src 'self'"
    )
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
    return HTMLResponse(
        _PAGE.render({"typed": {}, **shown}, nonce=nonce, quotes=split_quotes, cell=_cell), status, headers
    )


def _redirect(token: str, **query: str) -> Response:
    """Relative, so that it holds under whatever name and path a proxy serves the page."""
    asked = urlencode({name: value for name, value in query.items() if value})
    return RedirectResponse(f"{token}?{asked}" if asked else token, 303, {"Cache-Control": "no-store"})


def _answer(form: Form, scale: Scale) -> Judgment:
    """The form holds the answer as a study's table does."""
    cell = pd.Series([form.get(scale.column, "")])
    [value] = scale.values(numbers(cell) if scale.is_ordered else cell).tolist()
    explanation, note = (form.get(name, "").replace("\r\n", "\n").strip() for name in ("explanation", "note"))
    return Judgment(
        None if math.isnan(value) else value,
        explanation,
        contaminated="contaminated" in form,
        contamination_note=note,
        forced_choice={"true": True, "false": False}.get(form.get("forced_choice", "")),
    )


def _cell(scale: Scale, value: float | None) -> str:
    return "" if value is None else str(scale.cell(value)).removesuffix(".0" * scale.is_ordered)


def _as_typed(task: Task) -> Form:
    if (answer := task.answer) is None:
        return {}
    return {
        task.criterion.scale.column: _cell(task.criterion.scale, answer.value),
        "explanation": answer.explanation,
        "contaminated": "on" if answer.contaminated else "",
        "note": answer.contamination_note,
        "forced_choice": "" if answer.forced_choice is None else "true" if answer.forced_choice else "false",
    }


@dataclass(frozen=True)
class _Visit:
    workspace: Workspace
    study: int
    token: str

    def show(self, query: Form) -> Response:
        link, news = (self.workspace, self.study, self.token), query.get("news", "")
        try:
            task = task_of(*link, query["step"]) if "step" in query else None
            if task and (task.answer or not task.can_change):
                return _page(task=task, typed=_as_typed(task), token=self.token)
            if (due := next_task(*link)) and due != task:
                return _redirect(self.token, step=due.ticket, news=news if news in _NEWS else "")
            return _page(task=due, news=_NEWS.get(news), last=last_ticket(*link), token=self.token)
        except UnknownLink as error:
            return _page(404, error=str(error))
        except VoirdireError:
            return _page(503, error="Nothing can be handed out just now. Your answers are stored; reload in a moment.")

    def take(self, form: Form) -> Response:
        try:
            outcome = submit(self.workspace, self.study, self.token, form.get("ticket", ""), partial(_answer, form))
        except UnknownLink as error:
            return _page(404, error=f"{error} Your answer was not stored.", unsent=form)
        except CannotStore:
            return self._again(503, "Your answer could not be stored just now. Submit it again in a moment.", form)
        except VoirdireError as error:
            return self._again(400, str(error), form)
        if outcome is Outcome.DROPPED:
            return _page(409, error=_DROPPED, unsent=form, token=self.token)
        return _redirect(self.token, news=outcome if outcome in _NEWS else "")

    def _again(self, status: int, error: str, form: Form) -> Response:
        """What was typed comes back, so that neither a slip nor a full disk loses it."""
        with suppress(VoirdireError):
            if task := task_of(self.workspace, self.study, self.token, form.get("ticket", "")):
                return _page(status, error=error, task=task, typed=form, token=self.token)
        return _page(status, error=error, unsent=form, may_retry=True)


def judging_app(workspace: Workspace, study_key: int, public_url: str = "") -> Starlette:
    """The page for one study. It also answers under the path of `public_url`, for a proxy that passes that on."""
    # Requests take milliseconds and SQLite has one writer. Waiting in line is quicker than its sleeping and retrying.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def judge(request: Request) -> Response:
        if request.method == "HEAD":  # the form asks whether anyone is there, before it is sent
            return Response(headers={"Cache-Control": "no-store"})
        visit = _Visit(workspace, study_key, request.path_params["token"])
        if request.method != "POST":
            return await anyio.to_thread.run_sync(visit.show, request.query_params, limiter=one_at_a_time)
        async with request.form(max_files=0, max_fields=10, max_part_size=_LONGEST_FORM_BYTES) as sent:
            form = {name: str(value) for name, value in sent.items()}
        return await anyio.to_thread.run_sync(visit.take, form, limiter=one_at_a_time)

    prefixes = {"", unquote(urlsplit(public_url).path)}
    return Starlette(routes=[Route(prefix + "/judge/{token}", judge, methods=["GET", "POST"]) for prefix in prefixes])


def serve(workspace: Workspace, study_key: int, listener: socket.socket, public_url: str) -> bool:
    """Serve `judging_app` on `listener` until it is interrupted, or until the study is deleted, and then say True."""

    def is_deleted() -> bool:
        with suppress(VoirdireError):
            return not is_collected(workspace, study_key)
        return False

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            is_due = counter % _TICKS_A_SECOND == 0
            return await super().on_tick(counter) or (is_due and await anyio.to_thread.run_sync(is_deleted))

    # No access log: the links are the judges' passwords.
    app = judging_app(workspace, study_key, public_url)
    Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])
    return is_deleted()
