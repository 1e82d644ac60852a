"""Changed copies of a study. A judgment stays with a step only while the step shows the words that it was made on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.frames import conform
from voirdire.core.studies.adding import with_truth
from voirdire.core.studies.joining import without_replaced_failures
from voirdire.core.studies.schema import JUDGMENT_KEY, JUDGMENTS, RETIRED, STEP_KEY, STEPS, TREES
from voirdire.core.studies.step_view import StepView, split_quotes, step_views
from voirdire.core.studies.study import Study
from voirdire.core.trees.outline import Outline, outline_of

# What the editor does not show of a step, and so leaves as it is.
_UNEDITED = ("expert_note", "position", "metadata")


def empty_study(name: str) -> Study:
    """A study called `name`, with no trees."""
    return Study(name, [], [], [], {})


@dataclass(frozen=True)
class Edit:
    """A changed study, and how many judgments the change retired and brought back."""

    study: Study
    retired: int = 0
    restored: int = 0


def _with_steps(study: Study, trees: pd.DataFrame, steps: pd.DataFrame, tree: str) -> Edit:
    """The study with other steps, which differ from its own in one tree alone."""
    changed = replace(study, trees=trees, steps=steps, judgments=[])
    truths = study.truths
    remains = truths["tree"].isin(trees["tree"]) & ((truths["step"] == "") | (changed.step_rows(truths) >= 0))
    before, after = step_views(study, tree), step_views(changed, tree)
    new_rows = changed.step_rows(study.steps)
    for row, view in before.items():
        if after.get(int(new_rows[row])) != view:
            new_rows[row] = -1
    moved = new_rows[study.judgments["step_row"]]
    leaving = (moved < 0) & (study.judgments["failure"] == "")  # a failure on other words says nothing more
    seen = [before[row].to_json() for row in study.judgments["step_row"][leaving]]
    retired = conform(study.keyed_judgments()[leaving].assign(seen=seen), RETIRED)
    judgments = study.judgments.assign(step_row=moved)[moved >= 0]
    changed = replace(changed, judgments=judgments, retired=pd.concat([study.retired, retired]), truths=truths[remains])
    back = _restorable(changed, tree, after)
    judgments = pd.concat([changed.judgments, conform(back, JUDGMENTS)], ignore_index=True)
    restored = replace(
        changed, judgments=without_replaced_failures(judgments), retired=changed.retired.drop(back.index)
    )
    only_moved = int((back.index >= len(study.retired)).sum())
    return Edit(restored, len(retired) - only_moved, len(back) - only_moved)


def _restorable(study: Study, tree: str, views: Mapping[int, StepView]) -> pd.DataFrame:
    """The retired judgments whose words a step of the tree shows again, each with that step's row."""
    showing: dict[tuple[int, StepView], dict[str, int]] = {}
    for row, view in views.items():
        showing.setdefault((study.steps.at[row, "depth"], view.as_read()), {})[study.steps.at[row, "step"]] = row

    def row_for(depth: int, step: str, seen: str) -> int:
        # A step that was removed and written again may have another id. One without a claim has only its id.
        view = StepView.from_json(seen)
        rows = showing.get((depth, view.as_read()), {})
        return rows.get(step, next(iter(rows.values())) if len(rows) == 1 and view.claim else -1)

    own = study.retired[study.retired["tree"] == tree]
    own = own.assign(step_row=np.array(list(map(row_for, own["depth"], own["step"], own["seen"])), dtype="int64"))
    answered = pd.MultiIndex.from_frame(study.judgments.loc[study.judgments["failure"] == "", JUDGMENT_KEY])
    is_free = ~pd.MultiIndex.from_frame(own[JUDGMENT_KEY]).isin(answered)
    return own[(own["step_row"] >= 0) & is_free].drop_duplicates(JUDGMENT_KEY, keep="last")


def edit_tree(study: Study, outline: Outline) -> Edit:
    """Add the tree in `outline`, or put it in the place of the one with its name."""
    is_own, trees = study.steps["tree"] == outline.tree, study.trees
    is_stored = bool((trees["tree"] == outline.tree).any())
    stored = outline_of(study, outline.tree) if is_stored else None
    if not is_stored:
        trees = pd.concat([trees, conform([{"tree": outline.tree}], TREES)], ignore_index=True)
    trees = trees.copy()
    trees.loc[trees["tree"] == outline.tree, "source"] = outline.source
    study = replace(study, trees=trees)
    if outline.truth != (stored and stored.truth):
        study = with_truth(study, outline.tree, outline.truth)
    if stored and stored.depths == outline.depths:
        return Edit(study)
    if faults := outline.faults(stored):
        raise VoirdireError(" ".join(faults))
    old = study.steps[is_own].set_index(STEP_KEY)
    rows = outline.step_rows()
    for row in rows:
        if (key := tuple(row[column] for column in STEP_KEY)) in old.index:
            step = old.loc[key]
            row |= {column: step[column] for column in _UNEDITED}
            row["rebuttal_known"] = step["rebuttal_known"] or bool(row["rebuttal"])
            # The editor respells the marks between quotes, which is no change in what a judge sees.
            row |= {c: step[c] for c in ("evidence", "rebuttal") if split_quotes(step[c]) == split_quotes(row[c])}
    of_expert = {"criterion": study.criterion.name, "source": "people"}
    study = study.with_truths([row | of_expert | {"credence": row["expert_credence"]} for row in rows])
    return _with_steps(study, trees, pd.concat([study.steps[~is_own], conform(rows, STEPS)]), outline.tree)


def without_tree(study: Study, tree: str) -> Study:
    """`study` less `tree`, whose judgments are retired."""
    trees, steps = (rows[rows["tree"] != tree] for rows in (study.trees, study.steps))
    return _with_steps(study, trees, steps, tree).study
