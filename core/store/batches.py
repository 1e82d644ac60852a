"""The requests that jobs have written to batch files, and the replies that came back."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class BatchRequest:
    """`body` is a chat completion request. `stage` and `groups` only guide splitting, and are never written out."""

    custom_id: str
    body: dict[str, Any]
    groups: tuple[str, ...] = ()
    stage: str = ""
