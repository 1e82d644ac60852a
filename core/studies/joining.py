"""One study added to another. Nothing that is stored is overwritten, except a failure by a later attempt."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.studies.about import About
from voirdire.core.studies.labels import label_scale, with_truths_on
from voirdire.core.studies.schema import JUDGMENT_KEY, STEP_KEY, TRUTH_KEY, metadata_text
from voirdire.core.studies.study import Study
from voirdire.core.words import count, listing

WHOLE_TREES = "sees whole trees"  # in the identity of a judge who answers for the root alone
RUBRIC_PART = "rubric for "
_WORDS = ("parent", "claim", "evidence", "rebuttal", "rebuttal_explanation")


def appended(study: Study, new: Study) -> Study:
    """The trees, steps and judgments of `study`, and then those of `new`. A contradiction is an error."""
    new = _with_labels_as_stored(study, _on_stored_criteria(study, new))
    _refuse_contradictions(study, new)
    is_new = study.step_rows(new.steps) < 0
    versions = ["tree", "depth"]
    if len(grown := new.steps[is_new].merge(study.steps[versions].drop_duplicates(), on=versions)):
        tree, depth, step = grown.loc[0, STEP_KEY]
        raise VoirdireError(
            f"The stored {study.noun} “{tree}” has no step “{step}” at depth {depth}. Add it in the editor."
        )
    joined = replace(
        with_judges(study, new.judges, new.about.identities),
        trees=_joined_rows(study.trees, new.trees, ["tree"]),
        steps=_joined_rows(study.steps, new.steps, STEP_KEY),
        truths=pd.concat([study.truths, new.truths]).drop_duplicates(TRUTH_KEY),
    )
    added = new.judgments.assign(step_row=joined.step_rows(new.steps)[new.judgments["step_row"]])
    judgments = without_replaced_failures(pd.concat([study.judgments, added], ignore_index=True))
    if len(twice := judgments[judgments.duplicated(JUDGMENT_KEY)]):
        tree, _, step = joined.steps.loc[twice["step_row"].iloc[0], STEP_KEY]
        raise VoirdireError(
            f"“{twice['judge'].iloc[0]}” has already judged {f'step {step} of ' * (not joined.is_flat)}“{tree}” "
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


def differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """The parts in which `one` judge's identity departs from an `other`. A judge may take on a further rubric."""
    parts = [part for part in {**one, **other} if not part.startswith(RUBRIC_PART) or (part in one and part in other)]
    return [part for part in parts if one.get(part) != other.get(part)]


def with_judges(study: Study, kinds: Mapping[str, str], identities: Mapping[str, Mapping[str, Any]]) -> Study:
    """`study` with the judges in `kinds` and their `identities`. One name never stands for two different judges."""
    if clashes := [judge for judge, kind in kinds.items() if study.judges.get(judge, kind) != kind]:
        raise VoirdireError(f"The judge “{clashes[0]}” is of kind {study.judges[clashes[0]]} in “{study.name}”.")
    given = json.loads(json.dumps(identities))  # as they will read once stored
    for judge, identity in given.items():
        stored = study.about.identities.get(judge, identity)
        given[judge] = stored | identity
        if differing := differences(stored, identity):
            raise VoirdireError(
                f"“{study.name}” already has a judge called “{judge}”, who differs in: {listing(differing)}. "
                "Give this one another name."
            )
    about = replace(study.about, identities=study.about.identities | given)
    return replace(study, judges={**study.judges, **kinds}, about=about)


def _refuse_contradictions(study: Study, new: Study) -> None:
    truths = study.truths.merge(new.truths, on=TRUTH_KEY)
    truths = truths[(truths["step"] == "") | (truths["source"] == "key")]  # a stored expert's credence simply stands
    opposite, trees = (truths["credence_x"] - truths["credence_y"]).abs() > 0, study.trees.merge(new.trees, on="tree")
    clashes = {
        "the opposite truth": truths["tree"][opposite],
        "another true category": truths["tree"][(truths["choice_x"] != "") & _differs(truths, "choice")],
        "another context": trees["tree"][_differs(trees, "context")],
    }
    for clash, names in clashes.items():
        if len(names):
            raise VoirdireError(f"The {study.noun} “{names.iloc[0]}” has {clash} in “{study.name}”.")
    steps = study.steps.merge(new.steps, on=STEP_KEY)
    for column in _WORDS:
        if (found := _differs(steps, column)).any():
            tree, depth, step = steps.loc[found, STEP_KEY].iloc[0]
            place = "" if study.is_flat else f", depth {depth}, step {step}"
            raise VoirdireError(f"The {column} of “{tree}”{place} differs from the stored one.")


def _differs(pairs: pd.DataFrame, column: str) -> pd.Series:
    return (pairs[f"{column}_y"] != "") & (pairs[f"{column}_x"] != pairs[f"{column}_y"])


def _joined_rows(old: pd.DataFrame, new: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """Of a row that is stored, only metadata is filled in: no judge sees that."""
    given = old[key].merge(new, how="left", on=key)["metadata"].fillna("")
    is_new = ~pd.MultiIndex.from_frame(new[key]).isin(pd.MultiIndex.from_frame(old[key]))
    return pd.concat([old.assign(metadata=list(map(_joined_metadata, old["metadata"], given))), new[is_new]])


def _joined_metadata(old: str, new: str) -> str:
    if not old or not new or old == new:
        return old or new
    stored = json.loads(old)
    return metadata_text(stored | {name: value for name, value in json.loads(new).items() if name not in stored})


def _on_stored_criteria(study: Study, new: Study) -> Study:
    """Where either names no criterion, and both have but one, it is the same."""
    names = [one.name for one in study.about.criteria]
    if len(new.about.criteria) > 1 or new.criterion.name in names or (new.criterion.name and names != [""]):
        return new
    if len(names) > 1 and (len(new.judgments) or len(new.truths)):
        raise VoirdireError(f"“{study.name}” has the criteria {listing(names)}. Add a criterion column to the file.")
    return new.with_criterion(replace(new.criterion, name=names[0]))


def _with_labels_as_stored(study: Study, new: Study) -> Study:
    """A file with no judges does not know the scale: its "pass" may be a category, and its 1 a rating."""
    is_sheet, names = new.steps.empty and len(new.trees) > 0, [one.name for one in study.about.criteria]
    if is_sheet and len(unknown := new.trees["tree"][~new.trees["tree"].isin(study.trees["tree"])]):
        raise VoirdireError(f"“{study.name}” has no item {listing(unknown, 4)}, so the sheet is not one of its own.")
    if is_sheet and new.criterion.name not in names:
        raise VoirdireError(f"“{study.name}” has no criterion “{new.criterion.name}”, which the sheet is about.")
    if new.judges or len(new.about.criteria) > 1 or new.criterion.name not in names:
        return new
    held = study.on(new.criterion.label)
    if not is_sheet and (held.scale.is_ordered or not held.scale.labels):
        return new
    labelled = with_truths_on(new, label_scale(held), strict=is_sheet)
    return labelled.with_criterion(held.criterion) if is_sheet or new.scale.is_ordered else labelled


def _joined_about(about: About, study: Study, new: Study) -> About:
    """A study that nobody has judged takes the scale of the first who do."""
    criteria = {one.name: one for one in about.criteria}
    for given in new.about.criteria:
        held = criteria.setdefault(given.name, given)
        scale = held.scale.joined(given.scale)
        if new.judges and not study.judges:
            scale = given.scale.joined(held.scale) or given.scale
        elif scale is None and new.judges:
            raise VoirdireError(
                f"The judges of “{study.name}” gave {held.scale.noun}s, and those in the file gave {given.scale.noun}s."
            )
        criteria[given.name] = replace(held, scale=scale or held.scale)
    variants, group = new.about.variants | about.variants, about.group or new.about.group
    samples = new.about.samples | {
        name: replace(own, chances=own.chances | new.about.samples.get(name, own).chances | own.chances)
        for name, own in about.samples.items()
    }
    joined = {"variants": variants, "group": group, "samples": samples, "headers": new.about.headers | about.headers}
    return replace(about, criteria=tuple(criteria.values()), **joined)  # type: ignore[arg-type]
