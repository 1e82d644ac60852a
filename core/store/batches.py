"""What a job keeps between the rounds of a batch: its requests, their responses, and what has failed so far."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voirdire.core.store.workspace import Workspace

# An HTTP status and the JSON that came with it.
Response = tuple[int, Any]


@dataclass(frozen=True)
class BatchRequest:
    """Only `custom_id` and `body`, a chat completion request, are written to a batch file.

    `attempt` is the back end's note of how the body was made. `groups` and `stage` guide splitting.
    `why_again` says what was wrong with an earlier response.
    """

    custom_id: str
    body: dict[str, Any]
    attempt: dict[str, Any]
    groups: tuple[str, ...] = ()
    stage: str = ""
    why_again: str = ""
    response: Response | None = None


def batch_folder(workspace: Workspace, job_id: int) -> Path:
    """Where the job `job_id` writes its files."""
    return workspace.subfolder("batches") / f"job-{job_id}"


def _select(workspace: Workspace, condition: str, value: object) -> list[BatchRequest]:
    columns = "custom_id, body, attempt, group_names, stage, why_again, response"
    with workspace.read() as db:
        rows = db.execute(f"select {columns} from batch_requests where {condition} order by 1", [value]).fetchall()
    return [
        BatchRequest(
            custom_id, json.loads(body), json.loads(attempt), tuple(json.loads(groups)), stage, why, _response(response)
        )
        for custom_id, body, attempt, groups, stage, why, response in rows
    ]


def _response(stored: str | None) -> Response | None:
    if stored is None:
        return None
    try:
        status, payload = json.loads(stored)
    except RecursionError:  # it was first read with more of the stack to spare
        return 200, None
    return status, payload


def known_requests(workspace: Workspace, custom_ids: Sequence[str]) -> dict[str, BatchRequest]:
    """Those of `custom_ids` that any job has asked for. Jobs that share a request share its response."""
    found = _select(workspace, "custom_id in (select value from json_each(?))", json.dumps(list(custom_ids)))
    return {request.custom_id: request for request in found}


def open_requests(workspace: Workspace, job_id: int) -> list[BatchRequest]:
    """The requests of the job `job_id` that have no response, in the order of their ids, which tells nothing."""
    return _select(workspace, "job = ? and response is null", job_id)


def request_ids(workspace: Workspace, job_id: int) -> set[str]:
    """Of all the requests of the job `job_id`, answered or not."""
    with workspace.read() as db:
        return {
            custom_id for (custom_id,) in db.execute("select custom_id from batch_requests where job = ?", [job_id])
        }


def set_open_requests(workspace: Workspace, job_id: int, requests: Sequence[BatchRequest]) -> None:
    """Make `requests` all that the job `job_id` awaits. A response that one of them had is dropped."""
    with workspace.write() as db:
        db.execute("delete from batch_requests where job = ? and response is null", [job_id])
        for request in requests:
            put = [json.dumps(request.body), json.dumps(request.attempt), request.why_again, request.custom_id]
            db.execute(
                "update batch_requests set body = ?, attempt = ?, why_again = ?, response = null where custom_id = ?",
                put,
            )
            db.execute(
                """insert or replace into batch_requests (body, attempt, why_again, custom_id, job, stage, group_names)
                   values (?, ?, ?, ?, ?, ?, ?)""",
                [*put, job_id, request.stage, json.dumps(request.groups)],
            )


def save_responses(workspace: Workspace, responses: Mapping[str, Response]) -> int:
    """Store `responses` by their requests' ids, and return how many were new. A request keeps its first."""
    statement = "update batch_requests set response = ? where custom_id = ? and response is null"
    with workspace.write() as db:
        return sum(db.execute(statement, [json.dumps(r), custom_id]).rowcount > 0 for custom_id, r in responses.items())


def held_failures(workspace: Workspace, job_id: int) -> dict[str, dict[str, Any]]:
    """The fields of the failed replies on which the job `job_id` built its last round, by their cache keys."""
    with workspace.read() as db:
        rows = db.execute("select digest, reply from job_failures where job = ?", [job_id])
        return {key: json.loads(reply) for key, reply in rows}


def hold_failures(workspace: Workspace, job_id: int, failures: Mapping[str, Mapping[str, Any]]) -> None:
    """Keep the fields of `failures`, by their cache keys, until the job `job_id` is done."""
    with workspace.write() as db:
        rows = [(job_id, key, json.dumps(reply)) for key, reply in failures.items()]
        db.conn.executemany("insert or replace into job_failures values (?, ?, ?)", rows)


def forget_requests(workspace: Workspace, job_id: int) -> None:
    """The job `job_id` is done: its answers are in the cache, and its failures must not outlive it."""
    with workspace.write() as db:
        db.execute("delete from batch_requests where job = ?", [job_id])
        db.execute("delete from job_failures where job = ?", [job_id])
