"""What a server's response means: an answer, a request to put differently, a passing fault, or a reason to stop."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from voirdire.core.judgments.failures import NOT_ASKED, SERVER
from voirdire.core.words import shorten
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.chat.completions import field, read_completion
from voirdire.models.backends.chat.requests import TOKEN_BUDGETS, Attempt, ChatModel, parameters

_FEWEST_TOKENS_FOR_A_REPLY = 64
_MODERATED = re.compile(r"moderation|flagged|content[ _](?:filter|policy|management)|content exists risk")
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window|limit)|maximum context|(?:prompt|input|request|message)s?(?: is| are)? too "
    r"(?:long|large)|input token count|maximum model length|tokens must be at least 1|tokens['`]? is too large|"
    r"`inputs` tokens"
)
_LIMIT = re.compile(r"context length is (?:only )?(\d+)")
_PROMPT_TOKENS = re.compile(r"(\d+) (?:input tokens|in the messages|in your prompt|of text input)")
_MOST_WRITTEN = re.compile(r"at most (\d+) completion tokens")
# Gemini and llama.cpp have their own names for some parameters.
_ALIASES = {
    "response_format": r"response_?format|json[ _]schema|response_(?:schema|mime)|structured output|grammar",
    "logprobs": r"(?<!top_)log_?probs",
}


@dataclass(frozen=True)
class Outcome:
    """`reply` stands if nothing more is tried.

    Attributes:
        next_attempt: The request should be put again like this.
        may_pass: The same request may work later.
        fatal: No request will work, for this reason: "key", "model", "quota", "redirect" or "effort".
    """

    reply: Reply
    next_attempt: Attempt | None = None
    may_pass: bool = False
    fatal: str = ""


def server_fault(cause: str, may_pass: bool = True) -> Outcome:
    """A failure of the server or the line, for this `cause`, which `may_pass`."""
    return Outcome(Reply(failure=cause, failure_kind=SERVER), may_pass=may_pass)


def read_response(model: ChatModel, prompt: Prompt, attempt: Attempt, status: int, payload: Any) -> Outcome:
    """What the HTTP `status` and the JSON `payload` mean for this `attempt` to put `prompt` to `model`."""
    # Gemini wraps its errors in a list. OpenRouter puts them inside a 200, at the top or in the choice.
    payload = payload[0] if isinstance(payload, list) and payload else payload
    error = field(payload, "error") or field(payload, "choices", 0, "error")
    if 200 <= status < 300:
        if not error and field(payload, "choices", 0, "finish_reason") != "error":
            return _completed(prompt, attempt, payload)
        code = str(field(error, "code"))
        status = int(code) if re.fullmatch(r"[45][0-9][0-9]", code) else 502
        error = error or "the provider broke off its reply"
    return _failed(model, prompt, attempt, status, error or payload)


def _completed(prompt: Prompt, attempt: Attempt, completion: Any) -> Outcome:
    reply = read_completion(prompt, completion)
    if reply is None:
        return server_fault("its reply was not a chat completion")
    larger = [budget for budget in TOKEN_BUDGETS if budget > attempt.budget]
    if reply.failure and reply.cut_off and larger and not attempt.is_capped:
        return Outcome(reply, replace(attempt, budget=larger[0]))
    return Outcome(reply)


def _failed(model: ChatModel, prompt: Prompt, attempt: Attempt, status: int, error: Any) -> Outcome:
    message = field(error, "message") or field(error, "detail") or error or "no reason given"
    message = " ".join((message if isinstance(message, str) else json.dumps(message)).split())
    # OpenRouter passes on the provider's own words under metadata.
    details = (field(error, "code"), field(error, "type"), field(error, "metadata", "raw"))
    complaint = " ".join([message, *(str(detail) for detail in details if detail)]).lower()
    fault = server_fault(f"error {status}: {shorten(message, 300)}", status >= 500 or status in (408, 409, 425, 429))

    if status == 402 or "insufficient_quota" in complaint:
        return replace(fault, fatal="quota")
    if status in (400, 403) and (_MODERATED.search(complaint) or field(error, "metadata", "flagged_input")):
        failure = f"the provider's moderation stopped the prompt: {shorten(message, 200)}"
        return Outcome(Reply(failure=failure, failure_kind=NOT_ASKED))
    # Before refused parameters, since vLLM's overflow names max_tokens.
    if status == 413 or (status in (400, 422, 500) and _OVERFLOW.search(complaint)):
        return _overflowed(attempt, complaint, message)
    if status in (400, 403, 404, 422, 500, 501):
        sent = parameters(model, prompt, attempt)
        refused = _named(sent, str(field(error, "param") or "")) or _named(sent, complaint)
        if refused == ["reasoning_effort"]:
            return replace(fault, fatal="effort")
        if not refused and status in (400, 422) and "response_format" in sent:
            refused = ["response_format"]  # the likeliest cause, where the server names none
        if refused:
            return replace(fault, next_attempt=_without(attempt, [n for n in refused if n != "reasoning_effort"]))
    # Gemini calls a wrong key a bad request.
    if status in (401, 403) or (status == 400 and re.search(r"api[ _]key", complaint)):
        return replace(fault, fatal="key")
    return replace(fault, fatal="model" if status == 404 else "redirect" if status < 400 else "")


def _named(sent: dict[str, Any], complaint: str) -> list[str]:
    return [name for name in sent if re.search(_ALIASES.get(name, name), complaint)]


def _without(attempt: Attempt, refused: list[str]) -> Attempt:
    # Only reasoning models refuse max_tokens, and they need room to think.
    thinks = "max_tokens" in refused and not attempt.is_capped
    budget = max(attempt.budget, TOKEN_BUDGETS[1]) if thinks else attempt.budget
    return replace(attempt, budget=budget, refused=(*attempt.refused, *refused))


def _overflowed(attempt: Attempt, complaint: str, message: str) -> Outcome:
    """Where only the budget for the reply does not fit, the prompt is put again with the room that is left."""
    limit, used, most = (pattern.search(complaint) for pattern in (_LIMIT, _PROMPT_TOKENS, _MOST_WRITTEN))
    room = attempt.budget // 4 if attempt.budget > TOKEN_BUDGETS[0] else 0
    if most:
        room = int(most[1])
    elif limit and used:
        room = int(limit[1]) - int(used[1])
    reply = Reply(failure=f"the prompt is too long: {shorten(message, 200)}", failure_kind=NOT_ASKED, too_long=True)
    fits = _FEWEST_TOKENS_FOR_A_REPLY <= room < attempt.budget
    return Outcome(reply, replace(attempt, budget=room, is_capped=True) if fits else None)
