"""A job's requests as OpenAI batch files, whole or in parts, and the files of replies that come back."""

import io
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.store import batches, jobs
from voirdire.core.store.batches import BatchRequest, Response
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import count, listing
from voirdire.models.backends.chat.completions import ending, field

# What OpenAI's Batch API takes in one file.
_MOST_REQUESTS, _MOST_BYTES = 50_000, 200_000_000


def batch_bytes(requests: Iterable[BatchRequest]) -> bytes:
    """The `requests` as the lines of a batch file. Only ASCII is written, so no reader can split a line wrongly."""
    lines = (
        {"custom_id": r.custom_id, "method": "POST", "url": "/v1/chat/completions", "body": r.body} for r in requests
    )
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def requests_file(workspace: Workspace, job_id: int) -> Path:
    """The file that holds what the job `job_id` awaits."""
    return batches.batch_folder(workspace, job_id) / "requests.jsonl"


def await_replies(workspace: Workspace, job_id: int, requests: Sequence[BatchRequest]) -> str:
    """Store and write the `requests` of the job `job_id`, and say in a sentence what it awaits."""
    distinct: dict[str, BatchRequest] = {}
    for request in requests:
        first = distinct.get(request.custom_id, request)
        distinct[request.custom_id] = replace(first, groups=tuple(dict.fromkeys([*first.groups, *request.groups])))
    sent = batches.request_ids(workspace, job_id)
    batches.set_open_requests(workspace, job_id, list(distinct.values()))
    file = requests_file(workspace, job_id)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(batch_bytes(batches.open_requests(workspace, job_id)))
    awaited = f"Waiting for the replies to {count(len(distinct), 'request')}."
    if sent and (new := [request.stage for request in distinct.values() if request.custom_id not in sent]):
        awaited += f" New, as they build on the last replies: {len(new):,} ({listing(dict.fromkeys(new), 3)})."
    if again := Counter(request.why_again for request in distinct.values() if request.why_again):
        awaited += f" Asked again: {again.total():,} ({again.most_common(1)[0][0].rstrip('.')})."
    return awaited


def awaited_requests(workspace: Workspace, job_id: int) -> list[BatchRequest]:
    """What the job `job_id` awaits. It is an error if that is nothing."""
    job = jobs.load_job(workspace, job_id)
    if not (requests := batches.open_requests(workspace, job_id)):
        raise VoirdireError(f"Job {job_id} is {job.state}, and has no batch requests that await a reply.")
    return requests


def split_requests(
    requests: Sequence[BatchRequest], size: int | None = None, apart: bool = True
) -> list[list[BatchRequest]]:
    """The `requests` in even parts of at most `size`, each for one model and within the caps of a Batch API.

    With `apart`, no part holds two prompts about one item, tree or question, and each holds one stage of
    the work only: whoever reads a part for the detective alone has seen no collaborator's opinion.
    """
    stages = defaultdict(list)
    for request in requests:
        stages[request.body["model"], request.stage if apart else ""].append(request)
    size = min(size or _MOST_REQUESTS, _MOST_REQUESTS)
    return [part for _, stage in sorted(stages.items()) for part in _dealt(stage, size, apart)]


def why_split(requests: Sequence[BatchRequest]) -> str:
    """Why a Batch API would refuse the `requests` in one file; "" if it would not."""
    caps = f"one model, {_MOST_REQUESTS:,} requests and {_MOST_BYTES // 10**6} MB"
    is_too_much = len(split_requests(requests, apart=False)) > 1
    return f"This is too much for one file of OpenAI's Batch API, which takes {caps}." if is_too_much else ""


def _dealt(requests: list[BatchRequest], size: int, apart: bool) -> list[list[BatchRequest]]:
    """Dealt like cards, a group after a group, passing over a part that is full or already holds the group."""
    sizes = Counter(group for request in requests for group in request.groups if apart)
    weights = {request.custom_id: len(batch_bytes([request])) for request in requests}
    fewest = max(ceil(len(requests) / size), ceil(sum(weights.values()) / _MOST_BYTES), *sizes.values())
    parts: list[list[BatchRequest]] = [[] for _ in range(fewest)]
    loads: Counter[int] = Counter()
    holders: dict[str, set[int]] = defaultdict(set)
    turn = 0
    for request in sorted(requests, key=lambda request: request.groups):
        barred = {number for group in request.groups if apart for number in holders[group]}
        turns = ((turn + step) % len(parts) for step in range(len(parts)))
        weight = weights[request.custom_id]
        roomy = (number for number in turns if len(parts[number]) < size and loads[number] + weight <= _MOST_BYTES)
        turn = next((number for number in roomy if number not in barred), len(parts))
        if turn == len(parts):
            parts.append([])
        parts[turn].append(request)
        loads[turn] += weight
        for group in request.groups:
            holders[group].add(turn)
        turn += 1
    return [sorted(part, key=lambda request: request.custom_id) for part in parts if part]


def part_files(parts: Sequence[Sequence[BatchRequest]]) -> dict[str, bytes]:
    """The contents of each of `parts`, by the name of its file."""
    return {f"part-{number:03}.jsonl": batch_bytes(part) for number, part in enumerate(parts, 1)}


@dataclass(frozen=True)
class Received:
    """How many replies were taken, and what was left out."""

    replies: int
    warnings: list[str]


def take_replies(workspace: Workspace, job_id: int, files: Iterable[tuple[str, bytes]]) -> Received:
    """Store the replies to the job `job_id` that `files`, each a name and its contents, hold in any order."""
    job, own = jobs.load_job(workspace, job_id), batches.request_ids(workspace, job_id)
    if job.state in jobs.ACTIVE or not own:
        raise VoirdireError(f"Job {job_id} is {job.state}, and awaits no batch replies.")
    responses: dict[str, Response] = {}
    unreadable, foreign, repeated = [], 0, 0
    for name, data in files:
        for number, line in _lines(name, data):
            custom_id, response = field(line, "custom_id"), _response(line)
            if not isinstance(custom_id, str) or response is None:
                unreadable.append(f"line {number} of {name}")
            elif custom_id not in own:
                foreign += 1
            elif custom_id in responses and _is_complete(responses[custom_id]):
                repeated += 1
            else:
                responses[custom_id] = response
    if not responses:
        why = "Their ids are another job's." if foreign else "Each line must be JSON with a custom_id and a response."
        raise VoirdireError(f"There is no reply to job {job_id} in what was given. {why}")
    new = batches.save_responses(workspace, responses)
    repeated += len(responses) - new
    warnings = [
        unreadable and f"Left out {count(len(unreadable), 'line')} with no readable reply, first {unreadable[0]}.",
        foreign and f"Left out {count(foreign, 'reply', 'replies')} to no request of this job.",
        repeated and f"Left out {count(repeated, 'reply', 'replies')} to requests that were already answered.",
    ]
    return Received(new, [warning for warning in warnings if isinstance(warning, str)])


def _lines(name: str, data: bytes) -> Iterator[tuple[int, Any]]:
    # Half a character in one reply must not decide how the others are read.
    data = Source(name, data).data
    for number, written in enumerate(io.StringIO(data.decode(json.detect_encoding(data), "replace"), None), 1):
        try:
            line = json.loads(written, strict=False)
        except (ValueError, RecursionError):
            line = None
        if field(line, "body", "messages"):
            raise VoirdireError(f"{name} holds the requests. Give the file of replies that came back for it.")
        if written.strip():
            yield number, line


def _response(line: Any) -> Response | None:
    """OpenAI gives a status and a body, or an error. vLLM gives both at once, and once gave the bare completion."""
    response, error = field(line, "response"), field(line, "error")
    status = field(response, "status_code")
    if error:
        return status if isinstance(status, int) else 200, {"error": field(error, "error") or error}
    if not isinstance(response, dict):
        return None
    return status if isinstance(status, int) else 200, response.get("body", response)


def _is_complete(response: Response) -> bool:
    return field(response[1], "choices", 0) is not None and ending(response[1]) == "finished"
