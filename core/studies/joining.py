"""One study added to another. Nothing that is stored is overwritten, except a failure by a later attempt."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.studies.study import JUDGMENT_KEY, STEP_KEY, About, Study, metadata_text
from voirdire.core.words import count, listing

# What an append may supply where the study has it blank. No judge sees any of these.
FILLED = {"trees": ("truth", "category", "metadata"), "steps": ("step_truth", "metadata")}
_WORDS = ("parent", "claim", "evidence", "rebuttal", "rebuttal_explanation")


def appended(study: Study, new: Study) -> Study:
    """The trees, steps and judgments of `study`, and then those of `new`. A contradiction is an error."""
    _refuse_contradictions(study, new)
    is_new = study.step_rows(new.steps) < 0
    versions = ["tree", "depth"]
    if len(grown := new.steps[is_new].merge(study.steps[versions].drop_duplicates(), on=versions)):
        tree, depth, step = grown.loc[0, STEP_KEY]
        raise VoirdireError(f"The stored tree “{tree}” has no step “{step}” at depth {depth}. Add it in the editor.")
    joined = replace(
        with_judges(study, new.judges, new.about.identities),
        trees=_joined_rows(study.trees, new.trees, ["tree"], FILLED["trees"]),
        steps=_joined_rows(study.steps, new.steps, STEP_KEY, FILLED["steps"]),
    )
    added = new.judgments.assign(step_row=joined.step_rows(new.steps)[new.judgments["step_row"]])
    judgments = without_replaced_failures(pd.concat([study.judgments, added], ignore_index=True))
    if len(twice := judgments[judgments.duplicated(JUDGMENT_KEY)]):
        tree, _, step = joined.steps.loc[twice["step_row"].iloc[0], STEP_KEY]
        raise VoirdireError(
            f"“{twice['judge'].iloc[0]}” has already judged step {step} of “{tree}” "
            f"({count(len(twice), 'such judgment')}). Nothing was added."
        )
    tags = pd.concat([study.tags, new.tags], ignore_index=True)
    return replace(
        joined,
        judgments=judgments,
        about=_joined_about(joined.about, study, new),
        retired=pd.concat([study.retired, new.retired]),
        tags=tags[~tags.duplicated() | (tags.index < len(study.tags))],
        plans=(*study.plans, *(plan for plan in new.plans if plan not in study.plans)),
    )


def without_replaced_failures(judgments: pd.DataFrame) -> pd.DataFrame:
    """`judgments`, oldest first, less each failure for which there is an answer or a later failure."""
    failed = judgments["failure"] != ""
    if not failed.any():
        return judgments
    answered = (~failed).groupby([judgments[column] for column in JUDGMENT_KEY]).transform("any")
    return judgments[~(failed & (answered | judgments.duplicated(JUDGMENT_KEY, keep="last")))]


def with_judges(study: Study, kinds: Mapping[str, str], identities: Mapping[str, Mapping[str, Any]]) -> Study:
    """`study` with the judges in `kinds` and their `identities`. One name never stands for two different judges."""
    if clashes := [judge for judge, kind in kinds.items() if study.judges.get(judge, kind) != kind]:
        raise VoirdireError(f"The judge “{clashes[0]}” is of kind {study.judges[clashes[0]]} in “{study.name}”.")
    given = json.loads(json.dumps(identities))  # as they will read once stored
    for judge, identity in given.items():
        stored = study.about.identities.get(judge, identity)
        if differing := [part for part in stored | identity if stored.get(part) != identity.get(part)]:
            raise VoirdireError(
                f"“{study.name}” already has a judge called “{judge}”, who differs in: {listing(differing)}. "
                "Give this one another name."
            )
    about = replace(study.about, identities=study.about.identities | given)
    return replace(study, judges={**study.judges, **kinds}, about=about)


def _refuse_contradictions(study: Study, new: Study) -> None:
    trees = study.trees.merge(new.trees, on="tree")
    clashes = {
        "the opposite truth": (trees["truth_x"] != trees["truth_y"]).fillna(False),
        "another true category": (trees["category_x"] != "") & _differs(trees, "category"),
        "another context": _differs(trees, "context"),
    }
    for clash, found in clashes.items():
        if found.any():
            raise VoirdireError(f"The tree “{trees['tree'][found].iloc[0]}” has {clash} in “{study.name}”.")
    steps = study.steps.merge(new.steps, on=STEP_KEY)
    truths = (steps["step_truth_x"] != steps["step_truth_y"]).fillna(False)
    for column, found in ({column: _differs(steps, column) for column in _WORDS} | {"truth": truths}).items():
        if found.any():
            tree, depth, step = steps.loc[found, STEP_KEY].iloc[0]
            raise VoirdireError(f"The {column} of “{tree}”, depth {depth}, step {step} differs from the stored one.")


def _differs(pairs: pd.DataFrame, column: str) -> pd.Series:
    return (pairs[f"{column}_y"] != "") & (pairs[f"{column}_x"] != pairs[f"{column}_y"])


def _joined_rows(old: pd.DataFrame, new: pd.DataFrame, key: list[str], filled: tuple[str, ...]) -> pd.DataFrame:
    given, changes = old[key].merge(new, how="left", on=key), {}
    for column in filled:
        if column == "metadata":
            changes[column] = list(map(_joined_metadata, old[column], given[column].fillna("")))
        else:
            known = old[column] if old[column].dtype == "boolean" else old[column].mask(old[column] == "")
            changes[column] = known.fillna(given[column])
    is_new = ~pd.MultiIndex.from_frame(new[key]).isin(pd.MultiIndex.from_frame(old[key]))
    return pd.concat([old.assign(**changes), new[is_new]], ignore_index=True)


def _joined_metadata(old: str, new: str) -> str:
    if not old or not new or old == new:
        return old or new
    stored = json.loads(old)
    return metadata_text(stored | {name: value for name, value in json.loads(new).items() if name not in stored})


def _joined_about(about: About, study: Study, new: Study) -> About:
    """Choices cannot be averaged with credences. Ratings on any scale can: they are all held on 0 to 100."""
    if not new.judges:
        return about
    if not study.judges:
        return replace(about, measure=new.about.measure, categories=new.about.categories, scale=new.about.scale)
    if (about.measure == "choice") != (new.about.measure == "choice"):
        held, given = ("choices", "numbers") if about.measure == "choice" else ("numbers", "choices")
        raise VoirdireError(f"The judges of “{study.name}” gave {held}, and those in the file gave {given}.")
    if about.measure == "choice":
        return replace(about, categories=list(dict.fromkeys([*about.categories, *new.about.categories])))
    return about
