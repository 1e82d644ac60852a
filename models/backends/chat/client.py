"""Put prompts to an endpoint: a few at once, each with a deadline, backing off when the server falters."""

import json
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai
from anyio import fail_after, sleep
from anyio.from_thread import start_blocking_portal

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.failures import SERVER
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.chat.completions import field
from voirdire.models.backends.chat.outcomes import Outcome, read_response, server_fault
from voirdire.models.backends.chat.requests import TOKEN_BUDGETS, Attempt, ChatModel, request_body
from voirdire.models.backends.endpoints import Endpoint, number_setting

_MOST_FAILURES_IN_A_ROW = 8
_LONGEST_PAUSE_SECONDS = 60
# Waiting seldom cures a server that is silent or absent, and each try may take the whole deadline.
_RETRIES_WITHOUT_A_RESPONSE = 2
_SECONDS, _SECONDS_TO_THINK = 120, 600
_JSON_HEADERS = {"accept": "application/json", "content-type": "application/json"}


@dataclass(frozen=True)
class Response:
    """`status` is 0 where none came, and `payload` then says why."""

    status: int
    payload: Any
    retry_after: float | None = None


class Connection:
    """One endpoint's address and key. The client's own retries are off, since it would retry an exhausted quota."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        # Azure's address carries ?api-version=…, and people paste the whole path.
        address = urlsplit(endpoint.url)
        path = address.path.rstrip("/").removesuffix("/chat/completions")
        query = dict(parse_qsl(address.query))
        self.client = openai.AsyncOpenAI(
            base_url=address._replace(path=path, query="", fragment="").geturl(),
            api_key=endpoint.key or "none",
            default_query=query,
            max_retries=0,
            timeout=None,
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )
        self.headers: dict[str, str | openai.Omit] = {}
        if endpoint.name != "openai":
            # The client takes headers from OPENAI_* variables, which were not meant for another server.
            self.headers |= {name.lower(): openai.omit for name in self.client.default_headers} | _JSON_HEADERS
            self.headers |= {"authorization": f"Bearer {self.client.api_key}", "user-agent": self.client.user_agent}
        if "api-version" in query and endpoint.key:
            self.headers["api-key"] = endpoint.key

    async def send(self, body: Mapping[str, Any] | None, seconds: float) -> Response:
        """Post the chat request `body`, or with none list the models. All of it must be over within `seconds`."""
        client = self.client.with_raw_response
        try:
            with fail_after(seconds):
                if body is None:
                    raw = await client.models.list(extra_headers=self.headers)
                else:
                    raw = await client.chat.completions.create(**body, extra_headers=self.headers)
            response = raw.http_response
        except (TimeoutError, openai.APITimeoutError):
            return Response(0, f"the request timed out after {seconds:g} s; VOIRDIRE_TIMEOUT sets that limit")
        except openai.APIConnectionError:
            return Response(0, "it could not be reached; check its address, and that it is running")
        except openai.APIStatusError as error:
            response = error.response
        text = self.endpoint.scrub(response.text)
        try:
            payload = json.loads(text)
        except (ValueError, RecursionError):
            payload = text
        return Response(response.status_code, payload, _retry_after(response.headers))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if headers.get(name, "").replace(".", "", 1).isdecimal():
            return float(headers[name]) * unit
    return None


class Conversation:
    """All the requests of one stage to one model, and what has been learnt of how its server wants them."""

    def __init__(self, endpoint: Endpoint, model: ChatModel, retries: int | None = None) -> None:
        self.endpoint, self.model = endpoint, model
        self.retries = int(number_setting("VOIRDIRE_RETRIES", 5, may_be_zero=True)) if retries is None else retries
        self.attempt = Attempt.first(model)
        self.failures_in_a_row = 0

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        """Replies to `prompts` by their positions, as they arrive."""
        # One request goes alone first, so that a bad key or a refused parameter is met once.
        workers, at_once = math.ceil(number_setting("VOIRDIRE_CONCURRENCY", 4)), 1
        waiting = list(enumerate(prompts))[::-1]
        running: dict[Future[Reply], int] = {}
        fatal: VoirdireError | None = None
        connection = Connection(self.endpoint)
        # Leaving the portal on an error or on Ctrl-C cancels the requests under way.
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection.client):
            while waiting or running:
                while waiting and len(running) < at_once:
                    position, prompt = waiting.pop()
                    running[portal.start_task_soon(self._ask, connection, prompt)] = position
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    position = running.pop(future)
                    if isinstance(error := future.exception(), VoirdireError):
                        fatal, waiting = error, []  # the replies under way are paid for, so they are awaited
                        continue
                    reply = future.result()
                    yield {position: reply}
                    self.failures_in_a_row = self.failures_in_a_row + 1 if reply.failure_kind == SERVER else 0
                    if self.failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                        yield {unsent: reply for unsent, _ in waiting}
                        waiting = []
                at_once = workers
        if fatal:
            raise fatal

    async def _ask(self, connection: Connection, prompt: Prompt) -> Reply:
        attempt, retried, tokens = self.attempt, 0, 0
        while True:
            usual = _SECONDS if attempt.budget <= TOKEN_BUDGETS[0] else _SECONDS_TO_THINK
            body = request_body(self.model, prompt, attempt)
            response = await connection.send(body, number_setting("VOIRDIRE_TIMEOUT", usual))
            if response.status:
                outcome = read_response(self.model, prompt, attempt, response.status, response.payload)
            else:
                outcome = server_fault(response.payload)
            tokens += outcome.reply.tokens
            if outcome.fatal:
                raise VoirdireError(self._why_stopped(outcome, response.status))
            if outcome.next_attempt:
                attempt = outcome.next_attempt
            elif outcome.may_pass and retried < self._patience(response):
                backoff = 2**retried * random.uniform(0.5, 1)
                asked = response.retry_after
                await sleep(min(backoff if asked is None else asked, _LONGEST_PAUSE_SECONDS))
                retried += 1
            else:
                break
        # Only what led to an answer is kept, so that one odd prompt cannot change how the others are asked.
        if not outcome.reply.failure:
            budget = self.attempt.budget if attempt.is_capped else min(attempt.budget, TOKEN_BUDGETS[1])
            self.attempt = replace(self.attempt, budget=budget, refused=attempt.refused)
        return replace(outcome.reply, tokens=tokens)

    def _patience(self, response: Response) -> int:
        if self.failures_in_a_row >= 2:  # other requests have already waited in vain
            return min(self.retries, 1)
        return self.retries if response.status else min(self.retries, _RETRIES_WITHOUT_A_RESPONSE)

    def _why_stopped(self, outcome: Outcome, status: int) -> str:
        said = outcome.reply.failure
        cause = {
            "key": f"refused the key. Check {self.endpoint.key_variable}. It said: {said}",
            "model": f"has no model “{self.model.name}”, or its address is wrong. It said: {said}",
            "quota": f"says that the account's quota is used up ({status}).",
            "redirect": f"redirects elsewhere ({status}), and a key is never sent on. Configure the final address.",
            "effort": f"does not take this reasoning_effort for “{self.model.name}”. It said: {said}",
        }[outcome.fatal]
        return f"The endpoint “{self.endpoint.name}” {cause}"


def list_models(endpoint: Endpoint, seconds: float) -> Response:
    """The `endpoint`'s response within `seconds`, with the sorted names of its models as payload if it gave any."""
    connection = Connection(endpoint)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection.client):
        response: Response = portal.call(connection.send, None, seconds)
    if isinstance(listed := field(response.payload, "data"), list):
        return replace(response, payload=sorted(str(name) for model in listed if (name := field(model, "id"))))
    return response
