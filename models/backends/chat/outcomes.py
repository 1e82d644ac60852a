"""What a server's response means: an answer, a request to put differently, a passing fault, or a reason to stop."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.words import shorten
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.chat.completions import ending, field, read_completion
from voirdire.models.backends.chat.requests import TOKEN_BUDGETS, Attempt, ChatModel, message_text, parameters
from voirdire.models.backends.chat.usage import fewest_tokens, tokens_read, tokens_written

_FEWEST_TOKENS_FOR_A_REPLY = 64
# Servers count a few tokens more or less than they were allowed.
_NEARLY_ALL = 0.9
_EMPTY_OR_JSON = re.compile(r"\s*(?:```\w*\s*)?(?:[{\[]|\Z)")
# llama.cpp's requests share one cache, and all of them fail when together they fill it.
_OVERLOADED = re.compile(r"context size has been exceeded|out of memory|free space in the kv cache")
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
    try:
        # Gemini wraps its errors in a list. OpenRouter puts them inside a 200, at the top or in the choice.
        payload = payload[0] if isinstance(payload, list) and payload else payload
        error = field(payload, "error") or field(payload, "choices", 0, "error")
        if 200 <= status < 300:
            if not error:
                return _completed(model, prompt, attempt, payload)
            code = str(field(error, "code"))
            status = int(code) if re.fullmatch(r"[45][0-9][0-9]", code) else 502
        return _failed(model, prompt, attempt, status, error or payload)
    except (ValueError, ArithmeticError, RecursionError):  # a number or a nesting beyond Python's limits
        return server_fault("its reply could not be read")


def _completed(model: ChatModel, prompt: Prompt, attempt: Attempt, completion: Any) -> Outcome:
    if ending(completion) == "aborted":
        reason = shorten(str(field(completion, "choices", 0, "finish_reason")), 50)
        return server_fault(f"it broke off its reply ({reason})")
    if (reply := read_completion(prompt, completion)) is None:
        return server_fault("its reply was not a chat completion")
    if (read := tokens_read(completion)) and read < fewest_tokens(sent := message_text(prompt)):
        why = f"the server cut it, and read only {read:,} tokens of {len(sent):,} characters. Widen its context window"
        return Outcome(_too_long(why, reply.tokens))
    if reply.failure and ending(completion) in ("limit", "window"):
        return _ran_out(model, attempt, completion, reply)
    # Nothing but the schema asks for JSON. Prose shows that the server ignored it, and would come again without it.
    is_the_schemas = _EMPTY_OR_JSON.match(reply.raw) and not field(completion, "choices", 0, "message", "refusal")
    if reply.failure_kind == UNUSABLE and is_the_schemas and "response_format" not in attempt.refused:
        return Outcome(
            replace(reply, failure="the server did not keep to the schema"), _without(attempt, ["response_format"])
        )
    return Outcome(reply)


def _ran_out(model: ChatModel, attempt: Attempt, completion: Any, reply: Reply) -> Outcome:
    """A larger budget is of no use where the window ended the `reply` before this one was spent."""
    written = tokens_written(completion)
    room, due = attempt.budget if written is None else written, max(attempt.budget, Attempt.first(model).budget)
    if ending(completion) == "window" or room < _NEARLY_ALL * due:
        return Outcome(_too_long("it left no room for a whole reply. Widen the server's context window", reply.tokens))
    larger = [budget for budget in TOKEN_BUDGETS if budget > attempt.budget and not attempt.is_capped]
    return Outcome(reply, replace(attempt, budget=larger[0]) if larger else None)


def _too_long(why: str, tokens: int = 0) -> Reply:
    return Reply(failure=f"the prompt is too long: {why}", failure_kind=NOT_ASKED, too_long=True, tokens=tokens)


def _failed(model: ChatModel, prompt: Prompt, attempt: Attempt, status: int, error: Any) -> Outcome:
    message = field(error, "message") or field(error, "detail") or error or "no reason given"
    message = " ".join((message if isinstance(message, str) else json.dumps(message)).split())
    # OpenRouter passes on the provider's own words under metadata.
    details = (field(error, "code"), field(error, "type"), field(error, "metadata", "raw"))
    complaint = " ".join([message, *(str(detail) for detail in details if detail)]).lower()
    fault = server_fault(f"error {status}: {shorten(message, 300)}", status >= 500 or status in (408, 409, 425, 429))

    if _OVERLOADED.search(complaint):
        return replace(fault, may_pass=True)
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
    fits = _FEWEST_TOKENS_FOR_A_REPLY <= room < attempt.budget
    return Outcome(_too_long(shorten(message, 200)), replace(attempt, budget=room, is_capped=True) if fits else None)
