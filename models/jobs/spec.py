"""A kind of job: a typed spec that knows its title, its work and its result. A new kind is a file in `kinds/`."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from voirdire.core.documents import typed
from voirdire.core.store.references import SUBJECTS, Kind, id_of, name_of
from voirdire.core.store.workspace import Workspace, naming_damage
from voirdire.models.estimates import Rehearsal
from voirdire.models.members import ModelPool

Result = TypeVar("Result", bound=Mapping[str, Any])
KINDS: dict[str, type[JobSpec[Any]]] = {}


@dataclass(frozen=True)
class JobSpec(ABC, Generic[Result]):
    """A subclass is a frozen dataclass of what the user asked for. Its Result is what `--json` prints.

    Specs are stored, so a field is never renamed, and a new one has a default that means what older jobs meant.
    A job stops at the first server failure that outlasts its retries, unless it `keeps_partial_results`.
    Either way it is then incomplete. A partial result is discarded at the next attempt, unless the job `supersedes` it.
    """

    job_kind: ClassVar[str]
    keeps_partial_results: ClassVar[bool] = False
    supersedes: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "job_kind" in vars(cls):
            KINDS[cls.job_kind] = cls

    @property
    @abstractmethod
    def title(self) -> str:
        """One line for the list of jobs."""

    @abstractmethod
    def work(self, pool: ModelPool) -> Result:
        """Do the job, asking models through `pool`. Work that trains calls `pool.progress.need_machine()` first."""

    def rehearse(self, pool: Rehearsal) -> None:
        """Ask the `pool` what the job would ask, and tell it what would be trained. Nothing may be stored."""
        pool.estimate.is_known = False

    def pinned(self, workspace: Workspace) -> Self:
        """With the id of its set or run in the `workspace`, so that no renaming can turn it to another."""
        return self._referring(workspace, id_of)

    def named(self, workspace: Workspace) -> Self:
        """With the name that its set or run now has in the `workspace`, for people to read."""
        return self._referring(workspace, name_of)

    def _referring(self, workspace: Workspace, by: Callable[[Workspace, Kind, str], str]) -> Self:
        fields: dict[str, Any] = {
            kind: by(workspace, kind, getattr(self, kind)) for kind in SUBJECTS if hasattr(self, kind)
        }
        return replace(self, **fields)

    def describe(self, result: Result) -> str:
        """What the command prints of `result`."""
        return json.dumps(result)

    def discard(self, workspace: Workspace, result: Result) -> None:
        """Remove the partial `result` of an incomplete attempt from the `workspace`, before the job is tried again."""

    def supersede(self, workspace: Workspace, partial: Result, result: Result) -> Result:
        """Have a later attempt's `result` take the place of a `partial` one in the `workspace`, and return it."""
        return result

    def repeats_job(self, stored: Mapping[str, Any]) -> bool:
        """Whether it asks for what a `stored` spec did, which lacks the newer fields if an earlier version made it."""
        return self.from_dict(stored).to_dict() == self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """As it is stored."""
        stored: dict[str, Any] = json.loads(json.dumps(asdict(self)))
        return stored

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """From the `stored` fields."""
        with naming_damage("job"):
            return typed(cls, stored)
