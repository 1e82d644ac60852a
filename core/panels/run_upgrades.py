"""Lift a stored run to today's format, by one function a version. A released function is never edited."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import digest

Stored = dict[str, Any]

_SERVER_FAILURE_1 = re.compile(r"error \d{3}|the request timed out|it could not be reached|its reply was not a chat")
_NEVER_ASKED_1 = re.compile(
    r"no imported opinion|the question and candidates alone|error 400:(?is:.*(context|too long))"
)
_DEFAULT_PROMPT_1 = "3a795043241cf521"  # a digest of the detective's prompt when nobody had edited it


def _with_failure_kind(opinion: Stored) -> Stored:
    failure = opinion.get("failure", "")
    if _NEVER_ASKED_1.match(failure):
        return {**opinion, "failure_kind": "not_asked"}
    if _SERVER_FAILURE_1.match(failure):
        return {**opinion, "failure_kind": "server"}
    return opinion


def _from_1(run: Stored) -> Stored:
    """Format 1 told failures apart only in words, and seated collaborators by rank even where dev gave none."""
    passes = {
        kind: [{name: list(map(_with_failure_kind, own)) for name, own in answers.items()} for answers in run[kind]]
        for kind in ("repeats", "shuffles")
    }
    unranked = [note for note in run["notes"] if note.startswith("There are no answered dev questions")]
    prompt = run["settings"].get("settings", {}).get("prompts", {}).get("with_panel")
    is_edited = prompt is not None and digest(prompt)[:16] != _DEFAULT_PROMPT_1
    return {
        **run,
        **passes,
        "ranking": [] if unranked or run["split"] == "dev" else run["collaborators"],
        "imported": [name for name, what in run["models"].items() if what == "imported opinions"],
        "notes": [note for note in run["notes"] if note not in unranked and not note.startswith("On dev, the")],
        "command": run["command"] + " --prompt prompt.txt" * is_edited,
    }


_UPGRADES: Mapping[int, Callable[[Stored], Stored]] = {1: _from_1}
RUN_FORMAT = len(_UPGRADES) + 1


def upgraded(stored: Mapping[str, Any]) -> Stored:
    """The `stored` run in the format RUN_FORMAT."""
    if stored["format"] > RUN_FORMAT:
        raise VoirdireError("This run was stored by a newer version of Voirdire. Upgrade to open it.")
    run = dict(stored)
    for version in range(stored["format"], RUN_FORMAT):
        run = _UPGRADES[version](run)
    return run
