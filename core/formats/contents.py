"""What a file can turn out to hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.studies.study import Study, describe_size
from voirdire.core.words import counts

# Model -> a question's key in its set, which is usually its id -> its opinion.
Opinions = Mapping[str, Mapping[str, Opinion]]


@dataclass(frozen=True)
class AnsweredSet:
    """Questions, and any opinions that were recorded on them."""

    questions: QuestionSet
    opinions: Opinions = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


Contents = Study | AnsweredSet


class Use(NamedTuple):
    """What a column was read as, how many of its cells were read, and how many stand for a failure."""

    column: str
    role: str
    read: int
    failed: int = 0


@dataclass(frozen=True)
class Reading:
    """What was found in a file, and how.

    Attributes:
        contents: A study, or questions with opinions.
        described: A few sentences on the format, on which column plays which role, and on the scale.
        roles: Role -> its column, where the file is a table.
        depth_given: Whether the file states its steps' depths. If not, an append puts them where they are stored.
        uses: Of the columns that were read, where the file is a table.
        cells: That table, with all that was left out.
    """

    contents: Contents
    described: str = ""
    roles: Mapping[str, str] = field(default_factory=dict)
    depth_given: bool = True
    uses: Sequence[Use] = ()
    cells: pd.DataFrame | None = None

    def account(self) -> pd.DataFrame:
        """A row for each column of `cells`: its role, and how many cells were read, blank, failed or left out."""
        cells = pd.DataFrame() if self.cells is None else self.cells
        uses = pd.DataFrame(self.uses, columns=Use._fields).groupby("column")
        found = uses.agg({"role": "first", "read": "sum", "failed": "sum"}).reindex(cells.columns.rename("column"))
        found = found.fillna({"role": "not used", "read": 0, "failed": 0}).astype({"read": int, "failed": int})
        # A failure's cell is usually blank, and counts once.
        blank = ((cells == "").sum() - found["failed"]).clip(lower=0)
        return found.assign(blank=blank, left_out=len(cells) - found["read"] - found["failed"] - blank).reset_index()

    @property
    def name(self) -> str:
        return self.contents.name if isinstance(self.contents, Study) else self.contents.questions.name

    @property
    def warnings(self) -> list[str]:
        return self.contents.about.warnings if isinstance(self.contents, Study) else self.contents.warnings

    @property
    def size(self) -> dict[str, int]:
        """Counts by their plural noun."""
        if isinstance(self.contents, Study):
            return self.contents.size
        found = self.contents.questions
        opinions = sum(map(len, self.contents.opinions.values()))
        sizes = {"questions": len(found.questions), "candidates": found.candidates}
        return sizes | ({"opinions": opinions} if opinions else {})

    @property
    def outcomes(self) -> dict[str, int]:
        """How many of the judgments or opinions in `size` are answers, and how many are failures."""
        if isinstance(found := self.contents, Study):
            failed = (found.judgments["failure"] != "").tolist()
        else:
            failed = [opinion.answer is None for own in found.opinions.values() for opinion in own.values()]
        return {"answers": len(failed) - sum(failed), "failures": sum(failed)}

    def describe_size(self, *nouns: str) -> str:
        """`size` in words, or only its `nouns`, with the `outcomes` if any is a failure."""
        words = describe_size({noun: self.size.get(noun, 0) for noun in nouns or self.size})
        return f"{words} ({counts(self.outcomes)})" if self.outcomes["failures"] else words
