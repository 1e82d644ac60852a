"""Named collaborators: tuned adapters, zero-shot models that were scored, and imported opinions."""

from __future__ import annotations

import io
import json
import shutil
import uuid
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from voirdire.core.documents import typed
from voirdire.core.errors import VoirdireError
from voirdire.core.panels.aggregating import FEWEST_QUESTIONS
from voirdire.core.panels.opinions import IMPORTED
from voirdire.core.panels.runs import is_method
from voirdire.core.store.workspace import Workspace, check_name, naming_damage

# Format 1 held imported opinions in the record. Migration m006 moved them out, and left the rest as it was.
_FORMAT = 2


@dataclass(frozen=True)
class Collaborator:
    """`adapter` is a folder under the workspace's adapters.

    One that is `imported` has stored opinions in place of a model, on any number of sets. Its `set_name` and `report`
    are those of its latest import.
    """

    name: str
    model: str = ""
    set_name: str = ""
    adapter: str = ""
    prompting: str = "multiple"
    with_analysis: bool = True
    recipe: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)  # dev_before, dev_after, no_reading, gain, samples, …
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    imported: bool = False

    @property
    def dev_f1(self) -> float | None:
        f1: float | None = self.report.get("dev_after", {}).get("f1_macro")
        return f1

    @property
    def dev_rank(self) -> tuple[bool, float]:
        """Sorts the best on dev first. A score on a handful of questions comes after all the others."""
        return self.report.get("dev_questions", 0) < FEWEST_QUESTIONS, -(self.dev_f1 or 0)

    def describe(self) -> str:
        """What it is, in words."""
        if self.imported:
            return IMPORTED
        how = "zero-shot"
        if self.adapter:
            how = f"LoRA on {self.set_name}, {self.report.get('steps')} steps, seed {self.recipe.get('seed')}"
        analysis = "with analysis" if self.with_analysis else "no analysis"
        if self.adapter and self.with_analysis:
            analysis = self.recipe.get("order", "answer first").replace("-", " ")
        return f"{self.model}, {how}, {self.prompting} choice, {analysis}"

    def to_record(self) -> str:
        """The stored form."""
        return json.dumps({"format": _FORMAT, **vars(self)})

    @classmethod
    def from_record(cls, record: str) -> Collaborator:
        """From a `record` as `to_record` gives it, in this or an earlier format."""
        with naming_damage("record of a collaborator"):
            fields = json.loads(record)
            if fields.get("format", 1) > _FORMAT:
                raise VoirdireError("A collaborator was stored by a newer version of Voirdire. Upgrade to use it.")
            return typed(cls, fields)


def list_collaborators(workspace: Workspace, set_name: str | None = None) -> list[Collaborator]:
    """All collaborators, or those made for the set called `set_name`, best dev macro F1 first."""
    with workspace.read() as db:
        found = [Collaborator.from_record(record) for (record,) in db.execute("select record from collaborators")]
    chosen = [collaborator for collaborator in found if set_name in (None, collaborator.set_name)]
    return sorted(chosen, key=lambda collaborator: (collaborator.dev_rank, collaborator.name))


def find_collaborator(workspace: Workspace, name: str) -> Collaborator | None:
    """The collaborator with this `name`, if there is one."""
    with workspace.read() as db:
        row = db.execute("select record from collaborators where name = ?", [name]).fetchone()
    return Collaborator.from_record(row[0]) if row else None


def require_free_name(workspace: Workspace, name: str) -> None:
    """Refuse a `name` that a new collaborator cannot have."""
    if check_name(name) != name or is_method(name):
        raise VoirdireError(f"“{name}” cannot name a collaborator: it is a method's name, or has stray spaces.")
    if find_collaborator(workspace, name):
        raise VoirdireError(f"There is already a collaborator called “{name}”. Choose another name, or delete it.")


def save_collaborators(workspace: Workspace, *collaborators: Collaborator) -> None:
    """Store new `collaborators`: all of them, or none."""

    with workspace.write() as db:
        for collaborator in collaborators:
            require_free_name(workspace, collaborator.name)
            db.table("collaborators").insert({"name": collaborator.name, "record": collaborator.to_record()})


def adapter_folder(workspace: Workspace, collaborator: Collaborator) -> Path | None:
    """Where the `collaborator`'s adapter is kept, if it has one."""
    return workspace.subfolder("adapters") / collaborator.adapter if collaborator.adapter else None


def delete_collaborator(workspace: Workspace, name: str) -> None:
    """Delete the collaborator with this `name`, with its adapter or its imported opinions."""
    collaborator = find_collaborator(workspace, name)
    if collaborator is None:
        raise VoirdireError(f"There is no collaborator called “{name}”.")
    with workspace.write() as db:
        db.execute("delete from collaborators where name = ?", [name])
    if folder := adapter_folder(workspace, collaborator):
        shutil.rmtree(folder, ignore_errors=True)


def adapter_archive(workspace: Workspace, collaborator: Collaborator) -> bytes:
    """The `collaborator`'s peft folder as a zip file."""
    folder = adapter_folder(workspace, collaborator)
    if folder is None or not folder.is_dir():
        raise VoirdireError(f"The collaborator “{collaborator.name}” has no adapter on disk.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)
    return buffer.getvalue()
