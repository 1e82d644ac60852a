"""One route: a judge's link shows their next step, and takes their answer."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from voirdire.core.errors import VoirdireError
from voirdire.core.store.scheduling import Answer, UnknownLink, next_task, submit
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.step_view import split_quotes

_LONGEST_FORM_BYTES = 200_000
_PAGE = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True).get_template("page.html")


def _page(status: int = 200, **shown: Any) -> Response:
    nonce = secrets.token_urlsafe(12)
    policy = (
        f"default-src 'none'; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; img-src data:; form-action 'self'"
    )
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
    return HTMLResponse(_PAGE.render({"typed": {}, **shown}, nonce=nonce, quotes=split_quotes), status, headers)


def _answer(form: Mapping[str, str]) -> Answer:
    try:
        credence = float(form.get("credence", "").replace(",", "."))
    except ValueError as error:
        raise VoirdireError("Give a number from 0 to 100.") from error
    explanation, note = (form.get(name, "").replace("\r\n", "\n").strip() for name in ("explanation", "note"))
    forced_choice = {"true": True, "false": False}.get(form.get("forced_choice", ""))
    return Answer(credence, explanation, "contaminated" in form, note, forced_choice)


def judging_app(workspace: Workspace, study_key: int) -> Starlette:
    def respond(token: str, form: Mapping[str, str] | None) -> Response:
        try:
            if form is None:
                return _page(task=next_task(workspace, study_key, token))
            try:
                submit(workspace, study_key, token, form.get("ticket", ""), _answer(form))
            except VoirdireError as error:
                # What was typed comes back, so that a slip loses nothing.
                return _page(400, task=next_task(workspace, study_key, token), error=str(error), typed=form)
            return RedirectResponse(token, 303)
        except UnknownLink as error:
            return _page(404, error=str(error))
        except VoirdireError:
            return _page(503, error="Nothing can be stored just now. Go back, and try again in a moment.")

    async def judge(request: Request) -> Response:
        form = None
        if request.method == "POST":
            async with request.form(max_files=0, max_fields=10, max_part_size=_LONGEST_FORM_BYTES) as sent:
                form = {name: str(value) for name, value in sent.items()}
        return await run_in_threadpool(respond, request.path_params["token"], form)

    return Starlette(routes=[Route("/judge/{token}", judge, methods=["GET", "POST"])])
