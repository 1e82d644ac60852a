"""A model behind an OpenAI-compatible endpoint."""

import json
import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cached_property
from typing import Any

import openai

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import digest
from voirdire.core.words import shorten
from voirdire.models.backends.base import Backend, Prompt, Reply
from voirdire.models.backends.endpoints import Endpoint
from voirdire.models.parsing import parse_choice, parse_credence
from voirdire.models.prompts import reply_format

_PARAMETERS = {"temperature": 0, "max_tokens": 700, "logprobs": True, "top_logprobs": 10}
# A reasoning model's limit covers its thinking too.
_REASONING_TOKENS = 8000
_MOST_FAILURES_IN_A_ROW = 8


def _number(variable: str, default: int) -> float:
    try:
        if 0 < (value := float(os.environ.get(variable, default))) < math.inf:
            return value
    except ValueError:
        pass
    raise VoirdireError(f"{variable} must be a number above zero.")


class RemoteBackend(Backend):
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self.endpoint, self.model = endpoint, model
        self._refused: set[str] = set()

    @property
    def identity(self) -> str:
        return digest([self.endpoint.url, self.model, _PARAMETERS])

    @cached_property
    def _client(self) -> openai.OpenAI:
        client = openai.OpenAI(
            base_url=self.endpoint.url,
            api_key=self.endpoint.key or "none",
            timeout=_number("VOIRDIRE_TIMEOUT", 120),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        if self.endpoint.name != "openai":
            # The client fills these from OPENAI_* variables, which were not meant for another server.
            client.organization = client.project = client.admin_api_key = None
            client._custom_headers = {}
        return client

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        # One request goes alone first, so that a bad key or a refused parameter is met once.
        workers, at_once = math.ceil(_number("VOIRDIRE_CONCURRENCY", 4)), 1
        waiting = list(enumerate(prompts))[::-1]
        running: dict[Future[Reply], int] = {}
        failures = 0
        with ThreadPoolExecutor(workers) as pool:
            while waiting or running:
                while waiting and len(running) < at_once:
                    position, prompt = waiting.pop()
                    running[pool.submit(self._ask, prompt)] = position
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    reply = future.result()
                    yield {running.pop(future): reply}
                    failures = failures + 1 if reply.failure_kind == "server" else 0
                    if failures >= min(_MOST_FAILURES_IN_A_ROW, max(2, len(prompts))):
                        raise VoirdireError(f"The endpoint “{self.endpoint.name}” keeps failing: {reply.failure}")
                at_once = workers

    def _ask(self, prompt: Prompt) -> Reply:
        parameters: dict[str, Any] = {name: value for name, value in _PARAMETERS.items() if name not in self._refused}
        if "max_tokens" in self._refused:
            parameters["max_completion_tokens"] = _REASONING_TOKENS
        content = f"{prompt.filled()}\n\n{reply_format(prompt)}"
        try:
            completion = self._client.chat.completions.create(
                model=self.model, messages=[{"role": "user", "content": content}], **parameters
            )
        except openai.APITimeoutError:
            return Reply(failure="the request timed out", failure_kind="server")
        except openai.APIConnectionError:
            return Reply(
                failure="it could not be reached; check its address, and that it is running", failure_kind="server"
            )
        except openai.APIStatusError as error:
            if error.status_code in (400, 403, 422) and (refused := _refused_in(error, parameters)):
                self._refused |= refused
                return self._ask(prompt)
            return self._failure(error)
        except (openai.OpenAIError, json.JSONDecodeError):
            completion = None
        return self._read(completion, prompt)

    def _failure(self, error: openai.APIStatusError) -> Reply:
        name, status = self.endpoint.name, error.status_code
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = shorten(self.endpoint.scrub(str(body)), 300)
        if status in (401, 403):
            cause = f"refused the key ({status}). Check {self.endpoint.key_variable}."
        elif status == 404:
            cause = f"has no model “{self.model}”, or its address is wrong (404): {said}"
        elif error.code == "insufficient_quota":
            cause = "says that the account's quota is used up (429)."
        elif status < 400:
            cause = f"redirects elsewhere ({status}), and a key is never sent on. Configure the final address."
        else:
            too_long = status == 400 and any(word in said.lower() for word in ("context", "too long", "content"))
            return Reply(failure=f"error {status}: {said}", failure_kind="not_asked" if too_long else "server")
        raise VoirdireError(f"The endpoint “{name}” {cause}") from None

    def _read(self, completion: Any, prompt: Prompt) -> Reply:
        try:
            first = completion.choices[0]
            raw = self.endpoint.scrub(first.message.content or "")
        except (AttributeError, IndexError, TypeError):
            return Reply(failure="its reply was not a chat completion", failure_kind="server")
        reply = parse_credence(raw) if prompt.graded else parse_choice(raw, prompt.labels, prompt.options)
        if reply.failure and first.finish_reason in ("length", "content_filter"):
            reply = replace(reply, failure=f"{reply.failure} (stopped by {first.finish_reason.replace('_', ' ')})")
        if reply.choice is not None and not prompt.graded:
            reply = replace(reply, probabilities=_label_probabilities(first, prompt.labels, reply.choice))
        return replace(reply, tokens=getattr(completion.usage, "total_tokens", 0) or 0)


def _refused_in(error: openai.APIStatusError, sent: dict[str, Any]) -> set[str]:
    complaint = str(error.param or error.body)
    refused = {name for name in _PARAMETERS if name in sent and name in complaint}
    return refused | {"logprobs", "top_logprobs"} if "logprobs" in refused else refused


def _label_probabilities(completion: Any, labels: Sequence[str], choice: int) -> tuple[float, ...]:
    """From the alternatives at the answer's token. Empty where the server gave none."""
    for token in (getattr(completion.logprobs, "content", None) or [])[:8]:
        if token.token.strip(" (*") == labels[choice] and token.top_logprobs:
            odds = [
                sum(math.exp(other.logprob) for other in token.top_logprobs if other.token.strip(" (*") == label)
                for label in labels
            ]
            return tuple(round(value / sum(odds), 6) for value in odds) if sum(odds) else ()
    return ()
