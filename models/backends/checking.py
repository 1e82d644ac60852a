"""Try an endpoint with one small request, before a job depends on it."""

import time
from dataclasses import dataclass

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.failures import UNUSABLE
from voirdire.core.store.endpoints import save_endpoint
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import count, decimal, listing, shorten
from voirdire.models.backends.chat.requests import ChatModel
from voirdire.models.backends.endpoints import Endpoint, find_endpoint
from voirdire.models.messages import Prompt

_SECONDS_TO_LIST = 10
_QUESTION = Prompt("Which is a colour?\n(A) seven\n(B) green", ("A", "B"), ("seven", "green"))


@dataclass(frozen=True)
class Check:
    """`models` are those that the server lists, where it was asked for them."""

    works: bool
    message: str
    models: tuple[str, ...] = ()


def check_endpoint(name: str, model: str = "", workspace: Workspace | None = None) -> Check:
    """Put one question to `model` on the endpoint `name`, past the cache. With no model, ask which it has.

    The endpoint is one of the settings, or of the `workspace`.
    """
    try:
        endpoint = find_endpoint(name, workspace)
        return _ask(endpoint, ChatModel.parse(model)) if model else _list(endpoint)
    except VoirdireError as error:
        return Check(False, str(error))


def connect(workspace: Workspace, endpoint: Endpoint) -> Check:
    """Ask the `endpoint` for its models. If it answers, the `workspace` keeps it and offers them."""
    if (check := _list(endpoint)).works:
        save_endpoint(workspace, endpoint.name, check.models, endpoint.url if endpoint.is_added else "")
    return check


def _list(endpoint: Endpoint) -> Check:
    from voirdire.models.backends.chat.client import list_models

    response = list_models(endpoint, _SECONDS_TO_LIST)
    if response.status == 200 and isinstance(models := response.payload, list):
        served = f": {listing(models)}" if models else ""
        return Check(
            True, f"“{endpoint.name}” answers, and lists {count(len(models), 'model')}{served}.", tuple(models)
        )
    cause = f"it gave no list of models ({response.status}). Check that its address ends in /v1, or name a model to try"
    if response.status in (401, 403):
        cause = f"it refused the key ({response.status}). Check {endpoint.key_variable}"
        if endpoint.is_added:
            cause = f"it wants a key ({response.status}). Set up a server that needs one in the secrets file"
    return Check(False, f"“{endpoint.name}” failed: {cause if response.status else response.payload}.")


def _ask(endpoint: Endpoint, model: ChatModel) -> Check:
    from voirdire.models.backends.chat.client import Conversation

    started = time.monotonic()
    [answered] = Conversation(endpoint, model, retries=0).respond([_QUESTION])
    reply, name = answered[0], f"“{endpoint.name}:{model.name}”"
    if reply.failure_kind == UNUSABLE:
        return Check(False, f"{name} replied, but not usably ({reply.failure}). It wrote: {shorten(reply.raw, 200)}")
    if reply.failure:
        return Check(False, f"{name} failed: {reply.failure.rstrip('.')}.")
    seconds = decimal(time.monotonic() - started, 1)
    odds = "It gives log-probabilities." if reply.probabilities else "It gives no log-probabilities, so no confidences."
    return Check(True, f"{name} answered in {seconds} s. {odds}")
