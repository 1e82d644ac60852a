"""What a file can turn out to hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.trees.study import Study

# Model -> question id -> its opinion.
Opinions = Mapping[str, Mapping[str, Opinion]]


@dataclass(frozen=True)
class AnsweredSet:
    """Questions, and any opinions that were recorded on them."""

    questions: QuestionSet
    opinions: Opinions = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


Contents = Study | AnsweredSet
