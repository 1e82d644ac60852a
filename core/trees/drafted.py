"""What an arguer is set to write, and how its trees enter a study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.studies.joining import appended
from voirdire.core.studies.schema import CONDITION, DRAFTED_BY, metadata_text
from voirdire.core.studies.study import Study
from voirdire.core.trees.outline import Outline
from voirdire.core.words import listing

_GROUP = "group"


@dataclass(frozen=True)
class Brief:
    """A `claim` to argue for from a `source` text. No model is told its `truth`."""

    tree: str
    source: str
    claim: str
    truth: bool | None = None


@dataclass(frozen=True)
class Drafted:
    """A tree that `writers` made for the brief called `group`. Trees of one brief differ in their `condition`."""

    outline: Outline
    writers: str
    group: str
    condition: str = ""


def require_room(study: Study, names: Sequence[str]) -> None:
    """Refuse a `study` that cannot take trees with these `names`."""
    if not study.scale.has_threshold or study.has_chains:
        raise VoirdireError(f"“{study.name}” holds no claims to be judged true or false. Choose another study.")
    every = pd.concat([study.trees["tree"], pd.Series(names, dtype="str")])
    if len(taken := every[every.duplicated()]):
        raise VoirdireError(
            f"“{study.name}” already has {listing(f'“{name}”' for name in taken)}. Choose another name."
        )


def with_drafted(study: Study, drafts: Sequence[Drafted], budget: int) -> Study:
    """The `study` with the trees in `drafts`. One that had no tree takes their `budget`."""
    require_room(study, [draft.outline.tree for draft in drafts])
    trees = [
        {
            **{name: getattr(draft.outline, name) for name in ("tree", "source", "truth")},
            "metadata": metadata_text(
                {DRAFTED_BY: draft.writers, CONDITION: draft.condition, _GROUP: draft.group * bool(draft.condition)}
            ),
        }
        for draft in drafts
    ]
    about = replace(
        study.about,
        budget=study.about.budget if len(study.trees) else budget,
        group=study.about.group or _GROUP * any(draft.condition for draft in drafts),
    )
    steps = [row for draft in drafts for row in draft.outline.step_rows()]
    return appended(replace(study, about=about), Study(study.name, trees, steps, [], {}, about))
