"""From a model's name, as a user writes it, to something that can be asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.store.collaborators import Collaborator, find_collaborator
from voirdire.core.store.opinions import stored_opinions
from voirdire.core.store.workspace import Workspace
from voirdire.models.answering import answer_questions
from voirdire.models.backends.base import Backend, Reply
from voirdire.models.backends.cache import Asker
from voirdire.models.backends.kinds import open_backend
from voirdire.models.backends.registry import Seat
from voirdire.models.backends.spec import WarmModels
from voirdire.models.progress import SILENT, Progress


@dataclass(frozen=True)
class ModelPool:
    """Where models are asked: a workspace for the cache, a place for progress, and the models kept in memory.

    `failed` holds this pool's failures by cache key. They are never stored, so a pool should last for one job only.
    """

    workspace: Workspace
    progress: Progress = SILENT
    warm: WarmModels = field(default_factory=WarmModels)
    failed: dict[str, Reply] = field(default_factory=dict)

    def member(
        self, name: str, prompting: str = "multiple", with_analysis: bool = True, on: Sequence[Question] = ()
    ) -> Collaborator:
        """The stored collaborator called `name`, or else a zero-shot one with this `prompting` and `with_analysis`.

        Opinions that were imported under a model's name stand for it only where they answer a question that it is `on`.
        """
        if not name.strip():
            raise VoirdireError(
                "Name a model: a collaborator, a Hugging Face id or folder, ENDPOINT:MODEL or batch:NAME."
            )
        stored = find_collaborator(self.workspace, name)
        if stored and stored.imported and ("/" in name or ":" in name):
            stored = stored if any(not o.failure for o in stored_opinions(self.workspace, name, on)) else None
        return stored or Collaborator(name, name, prompting=prompting, with_analysis=with_analysis)

    def backend(self, member: Collaborator) -> Backend:
        """The back end that claims the `member`'s model."""
        if member.imported:
            raise VoirdireError(f"“{member.name}” is a table of imported opinions, and cannot be asked anything new.")
        return open_backend(Seat(member, self.workspace, self.warm))

    def step_judge(self, backend: Backend) -> Backend:
        """The `backend`, set up to judge steps."""
        return backend.as_step_judge()

    def asker(self, member: Collaborator, repeat: int = 0) -> Asker:
        """The `member` behind the cache. Each `repeat` of a model that may vary is a real call."""
        return Asker(self.workspace, self.backend(member), self.progress, repeat, member.name, self.failed)

    def writer(self, member: Collaborator) -> Asker:
        """The `member`, set up for prompts that have a form."""
        asker = self.asker(member)
        return replace(asker, backend=asker.backend.as_writer())

    def opinions(
        self, member: Collaborator, questions: Sequence[Question], *, explain: bool = True, repeat: int = 0
    ) -> list[Opinion]:
        """The `member`'s opinion on each of `questions` in this `repeat`. With `explain`, it gives its analyses."""
        if member.imported:
            return stored_opinions(self.workspace, member.name, questions)
        stage = f"{member.name} answers" + (f" {questions[0].split} questions" if questions else "")
        asker = self.asker(member, repeat)
        return answer_questions(asker, questions, member.prompting, explain and member.with_analysis, stage)
