"""From a model's name, as a user writes it, to something that can be asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.store.collaborators import Collaborator, find_collaborator
from voirdire.core.store.opinions import stored_opinions
from voirdire.core.store.workspace import Workspace
from voirdire.models.answering import answer_questions
from voirdire.models.backends.base import Backend, Reply
from voirdire.models.backends.cache import Asker
from voirdire.models.backends.endpoints import endpoint_and_model as endpoint_and_model
from voirdire.models.backends.kinds import open_backend
from voirdire.models.backends.registry import Seat
from voirdire.models.backends.spec import WarmModels
from voirdire.models.progress import SILENT, Progress


@dataclass(frozen=True)
class ModelPool:
    """Where models are asked: a workspace for the cache, a place for progress, and the models kept in memory."""

    workspace: Workspace
    progress: Progress = SILENT
    warm: WarmModels = field(default_factory=WarmModels)
    failed: dict[str, Reply] = field(default_factory=dict)

    def member(self, name: str, prompting: str = "multiple", with_analysis: bool = True) -> Collaborator:
        """A stored collaborator, which keeps its own prompting, or else a zero-shot one."""
        if not name.strip():
            raise VoirdireError("Name a model: a collaborator, a Hugging Face id or folder, or ENDPOINT:MODEL.")
        stored = find_collaborator(self.workspace, name)
        return stored or Collaborator(name, name, prompting=prompting, with_analysis=with_analysis)

    def backend(self, member: Collaborator) -> Backend:
        if member.imported:
            raise VoirdireError(f"“{member.name}” is a table of imported opinions, and cannot be asked anything new.")
        return open_backend(Seat(member, self.workspace, self.warm))

    def asker(self, member: Collaborator, repeat: int = 0) -> Asker:
        return Asker(self.workspace, self.backend(member), self.progress, repeat, member.name, self.failed)

    def opinions(
        self, member: Collaborator, questions: Sequence[Question], *, explain: bool = True, repeat: int = 0
    ) -> list[Opinion]:
        if member.imported:
            return stored_opinions(self.workspace, member.name, questions)
        stage = f"{member.name} answers" + (f" {questions[0].split} questions" if questions else "")
        asker = self.asker(member, repeat)
        return answer_questions(asker, questions, member.prompting, explain and member.with_analysis, stage)
