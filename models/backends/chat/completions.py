"""Read a chat completion that succeeded, in each provider's way of writing one."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from voirdire.core.judgments.failures import NOT_ASKED
from voirdire.core.words import shorten
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.parsing import parse_reply

_BEFORE_THE_ANSWER = re.compile(r"(?:\A|answer\W*(?:is\b)?)\W*\Z", re.IGNORECASE)
_MARKS = " \n(*\"'"
# What a `finish_reason` means. Any other, such as vLLM's "abort", is the server's breaking off.
_ENDINGS = {
    "finished": r"|(?:stop|eos|end_|complete|finish|normal|tool_|function_call|refusal).*",
    "limit": r"length|max_\w*tokens",
    "loop": r"repetition",
    "window": r"model_length|model_context_window_exceeded",
    "filter": r"content_filter.*|safety|recitation|sensitive",
}


def field(value: Any, *path: str | int) -> Any:
    """What lies at `path` in a server's JSON `value`, or None, whatever shape that has."""
    for step in path:
        try:
            value = None if isinstance(value, str) else value[step]
        except (LookupError, TypeError):
            return None
    return value


def ending(completion: Any) -> str:
    """Why the `completion` ended: "finished", "limit" (of tokens), "loop", "window", "filter" or "aborted"."""
    reason = str(field(completion, "choices", 0, "finish_reason") or "").lower()
    return next((name for name, pattern in _ENDINGS.items() if re.fullmatch(pattern, reason)), "aborted")


def reread(prompt: Prompt, cached: Reply) -> Reply:
    """The `cached` reply to `prompt` as today's parser reads it. Log-probabilities go with the choice they were of."""
    reply = replace(parse_reply(prompt, cached.raw, cached.cut_off), tokens=cached.tokens)
    keeps_odds = prompt.wants_odds and reply.choice == cached.choice
    return replace(reply, probabilities=cached.probabilities) if keeps_odds else reply


def read_completion(prompt: Prompt, completion: Any) -> Reply | None:
    """The reply to `prompt` in a server's `completion`, or None if that is no chat completion."""
    first = field(completion, "choices", 0)
    message, stopped_by = field(first, "message"), ending(completion)
    if not isinstance(message, dict) and stopped_by == "finished":
        return None
    reply = parse_reply(prompt, _text(field(message, "content")), stopped_by != "finished")
    if reply.failure and stopped_by == "filter":
        reply = replace(reply, failure="the provider's filter withheld it", failure_kind=NOT_ASKED, cut_off=False)
    elif reply.failure and (refusal := field(message, "refusal")):
        reply = replace(reply, failure=f"refused: {shorten(str(refusal), 200)}")
    elif reply.choice is not None and prompt.wants_odds:
        tokens = field(first, "logprobs", "content")
        reply = replace(reply, probabilities=_label_probabilities(tokens, prompt.labels, reply.choice))
    used = field(completion, "usage", "total_tokens")
    return replace(reply, tokens=used if isinstance(used, int) else 0)


def _text(content: Any) -> str:
    """Mistral gives a list of chunks, its thinking among them."""
    if isinstance(content, list):
        texts = [chunk.get("text") for chunk in content if field(chunk, "type") in ("text", "output_text")]
        content = "".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _label_probabilities(tokens: Any, labels: Sequence[str], choice: int) -> tuple[float, ...]:
    """From the alternatives at the answer's token, not at a label in the reasons. Empty where the server gave none."""
    written, odds = "", [0.0]
    try:
        for token in tokens or []:
            if token["token"].strip(_MARKS) == labels[choice] and _BEFORE_THE_ANSWER.search(written[-40:]):
                others = [(other["token"].strip(_MARKS), math.exp(other["logprob"])) for other in token["top_logprobs"]]
                odds = [sum(chance for text, chance in others if text == label) for label in labels]
            written += token["token"]
    except (LookupError, TypeError, AttributeError, OverflowError):
        return ()
    return tuple(round(value / sum(odds), 6) for value in odds) if 0 < sum(odds) < math.inf else ()
