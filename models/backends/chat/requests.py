"""What a chat model is sent."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.base import Prompt
from voirdire.models.backends.endpoints import setting

# Each is tried when the one before ran out. A reasoning model's limit covers its thinking too.
TOKEN_BUDGETS = (700, 8000, 32000)
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class ChatModel:
    """A model's name on its server, and the user's settings for it. A `max_tokens` that is set is never exceeded."""

    name: str
    max_tokens: int | None = None
    reasoning_effort: str | None = None

    @classmethod
    def parse(cls, written: str) -> ChatModel:
        """From a model that is `written` as NAME or NAME@max_tokens=N,reasoning_effort=E.

        What it leaves out comes from VOIRDIRE_MAX_TOKENS and VOIRDIRE_REASONING_EFFORT.
        """
        given = {name: setting(f"VOIRDIRE_{name.upper()}") for name in ("max_tokens", "reasoning_effort")}
        if found := re.fullmatch(r"(.+)@(\w+=.*)", written):
            written = found[1]
            for name, _, value in (pair.strip().partition("=") for pair in found[2].split(",")):
                if name not in given:
                    raise VoirdireError(f"A model has no setting “{name}”. It has max_tokens and reasoning_effort.")
                given[name] = value
        tokens, effort = given["max_tokens"], given["reasoning_effort"].lower()
        if tokens and not re.fullmatch(r"[1-9][0-9]{0,8}", tokens):
            raise VoirdireError(f"max_tokens must be a whole number above zero, and is “{tokens}”.")
        if effort and effort not in _EFFORTS:
            raise VoirdireError(f"reasoning_effort must be one of {', '.join(_EFFORTS)}, and is “{effort}”.")
        return cls(written, int(tokens) if tokens else None, effort or None)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that are set."""
        both = {"max_tokens": self.max_tokens, "reasoning_effort": self.reasoning_effort}
        return {name: value for name, value in both.items() if value}


@dataclass(frozen=True)
class Attempt:
    """How one request is put, after what the server has said of earlier ones.

    `refused` are parameters that it does not take. With `is_capped`, the `budget` of tokens cannot grow.
    """

    budget: int
    is_capped: bool = False
    refused: tuple[str, ...] = ()

    @classmethod
    def first(cls, model: ChatModel, budget: int = TOKEN_BUDGETS[0], refused: tuple[str, ...] = ()) -> Attempt:
        """With the `model`'s own limit if it has one, and else with `budget`."""
        return cls(model.max_tokens or budget, model.max_tokens is not None, refused)


def message_text(prompt: Prompt) -> str:
    """The `prompt`, and how to reply in words that leave nothing to copy. Reasons come first, so they can be used."""
    if prompt.form:
        return prompt.filled()
    wanted = prompt.scale.reply_wanted
    how = f"Reply with “Answer:” and {wanted}. Write nothing else."
    if prompt.explain:
        how = f"First give your reasons in a few sentences. Then write a last line with “Answer:” and {wanted}."
    return f"{prompt.filled()}\n\n{how}"


def _schema(prompt: Prompt) -> dict[str, Any]:
    if prompt.form:
        return prompt.form.model_json_schema()
    # A server writes the properties in the order in which they are given.
    properties = {**({"reasons": {"type": "string"}} if prompt.explain else {}), "answer": prompt.scale.reply_schema}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _response_format(prompt: Prompt) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": _schema(prompt)}}


def parameters(model: ChatModel, prompt: Prompt, attempt: Attempt) -> dict[str, Any]:
    """What this `attempt` sends of `prompt` to `model`, besides the model's name and the message."""
    limit = "max_completion_tokens" if "max_tokens" in attempt.refused else "max_tokens"
    wanted = {"temperature": 0, limit: attempt.budget, "response_format": _response_format(prompt)}
    if prompt.wants_odds and "logprobs" not in attempt.refused:
        wanted |= {"logprobs": True, "top_logprobs": 10}
    if model.reasoning_effort:
        wanted["reasoning_effort"] = model.reasoning_effort
    return {name: value for name, value in wanted.items() if name not in attempt.refused}


def request_body(model: ChatModel, prompt: Prompt, attempt: Attempt) -> dict[str, Any]:
    """The whole request with which this `attempt` puts `prompt` to `model`."""
    messages = [{"role": "user", "content": message_text(prompt)}]
    return {"model": model.name, "messages": messages, **parameters(model, prompt, attempt)}
