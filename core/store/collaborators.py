"""Named collaborators: tuned adapters, zero-shot models that were scored, and imported opinions."""

from __future__ import annotations

import io
import json
import shutil
import uuid
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.runs import METHODS
from voirdire.core.store.workspace import Workspace, check_name


@dataclass(frozen=True)
class Collaborator:
    """`adapter` is a folder under the workspace's adapters. `opinions`, by question id, stand in for a model."""

    name: str
    model: str = ""
    set_name: str = ""
    adapter: str = ""
    prompting: str = "multiple"
    with_analysis: bool = True
    opinions: dict[str, dict[str, Any]] = field(default_factory=dict)
    recipe: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)  # dev_before, dev_after, no_reading, gain, samples, …
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def dev_f1(self) -> float | None:
        f1: float | None = self.report.get("dev_after", {}).get("f1_macro")
        return f1

    def describe(self) -> str:
        if self.opinions:
            return "imported opinions"
        how = "zero-shot"
        if self.adapter:
            how = f"LoRA on {self.set_name}, {self.report.get('steps')} steps, seed {self.recipe.get('seed')}"
        return f"{self.model}, {how}, {self.prompting} choice, {'with' if self.with_analysis else 'no'} analysis"


def list_collaborators(workspace: Workspace, set_name: str | None = None) -> list[Collaborator]:
    """Best dev macro F1 first."""
    with workspace.read() as db:
        found = [Collaborator(**json.loads(record)) for (record,) in db.execute("select record from collaborators")]
    chosen = [collaborator for collaborator in found if set_name in (None, collaborator.set_name)]
    return sorted(chosen, key=lambda collaborator: (-(collaborator.dev_f1 or 0), collaborator.name))


def find_collaborator(workspace: Workspace, name: str) -> Collaborator | None:
    with workspace.read() as db:
        row = db.execute("select record from collaborators where name = ?", [name]).fetchone()
    return Collaborator(**json.loads(row[0])) if row else None


def require_free_name(workspace: Workspace, name: str) -> None:
    if check_name(name) != name or name in METHODS:
        raise VoirdireError(f"“{name}” cannot name a collaborator: it is a method's name, or has stray spaces.")
    if find_collaborator(workspace, name):
        raise VoirdireError(f"There is already a collaborator called “{name}”. Choose another name, or delete it.")


def save_collaborators(workspace: Workspace, *collaborators: Collaborator) -> None:
    with workspace.write() as db:
        for collaborator in collaborators:
            require_free_name(workspace, collaborator.name)
            db.table("collaborators").insert({"name": collaborator.name, "record": json.dumps(asdict(collaborator))})


def adapter_folder(workspace: Workspace, collaborator: Collaborator) -> Path | None:
    return workspace.subfolder("adapters") / collaborator.adapter if collaborator.adapter else None


def delete_collaborator(workspace: Workspace, name: str) -> None:
    collaborator = find_collaborator(workspace, name)
    if collaborator is None:
        raise VoirdireError(f"There is no collaborator called “{name}”.")
    with workspace.write() as db:
        db.execute("delete from collaborators where name = ?", [name])
    if folder := adapter_folder(workspace, collaborator):
        shutil.rmtree(folder, ignore_errors=True)


def adapter_archive(workspace: Workspace, collaborator: Collaborator) -> bytes:
    """The adapter's peft folder as a zip file."""
    folder = adapter_folder(workspace, collaborator)
    if folder is None or not folder.is_dir():
        raise VoirdireError(f"The collaborator “{collaborator.name}” has no adapter on disk.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)
    return buffer.getvalue()
