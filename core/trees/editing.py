"""Changed copies of a study. A judgment stays with a step only while the step shows the words that it was made on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.trees.outline import Outline
from voirdire.core.trees.step_view import StepView, split_quotes, step_views
from voirdire.core.trees.study import JUDGMENT_KEY, JUDGMENTS, RETIRED, STEP_KEY, STEPS, TREES, Study, conform
from voirdire.core.words import count

_WORDS = ["parent", "claim", "evidence", "rebuttal", "rebuttal_explanation"]


@dataclass(frozen=True)
class Rated:
    step: tuple[str, int, str]
    seen: StepView
    credence: float
    explanation: str


def empty_study(name: str) -> Study:
    return Study(name, [], [], [], {})


def with_judgments(study: Study, judge: str, kind: str, rated: Sequence[Rated]) -> Study:
    """A step that was edited while the judge was at work keeps the judgment among the retired."""
    keys = pd.DataFrame([rating.step for rating in rated], columns=STEP_KEY)
    views, rows = step_views(study), study.step_rows(keys)
    new = keys.assign(
        step_row=rows,
        judge=judge,
        credence=[rating.credence for rating in rated],
        explanation=[rating.explanation for rating in rated],
        seen=[rating.seen.to_json() for rating in rated],
    )
    current = np.array([views.get(row) == rating.seen for row, rating in zip(rows, rated, strict=True)])
    judgments = pd.concat([study.judgments, conform(new[current], JUDGMENTS)]).drop_duplicates(JUDGMENT_KEY)
    retired = pd.concat([study.retired, conform(new[~current], RETIRED)])
    return replace(study, judgments=judgments, retired=retired, judges={**study.judges, judge: kind})


def _with_steps(study: Study, trees: pd.DataFrame, steps: pd.DataFrame, tree: str) -> Study:
    """The study with other steps, which differ from its own in one tree alone."""
    changed = replace(study, trees=trees, steps=steps, judgments=[])
    before, after = step_views(study, tree), step_views(changed, tree)
    new_rows = changed.step_rows(study.steps)
    for row, view in before.items():
        if after.get(int(new_rows[row])) != view:
            new_rows[row] = -1
    moved = new_rows[study.judgments["step_row"]]
    seen = [before[row].to_json() for row in study.judgments["step_row"][moved < 0]]
    retired = conform(study.keyed_judgments()[moved < 0].assign(seen=seen), RETIRED)
    judgments = study.judgments.assign(step_row=moved)[moved >= 0]
    return replace(changed, judgments=judgments, retired=pd.concat([study.retired, retired]))


def with_tree(study: Study, outline: Outline) -> Study:
    """Add the tree, or put it in the place of the one with its name."""
    if faults := outline.faults():
        raise VoirdireError(" ".join(faults))
    is_own = study.steps["tree"] == outline.tree
    old = study.steps[is_own].set_index(STEP_KEY)
    rows = outline.step_rows()
    for row in rows:
        if (key := tuple(row[column] for column in STEP_KEY)) in old.index:
            stored = old.loc[key]
            row["expert_note"] = stored["expert_note"]
            row["rebuttal_known"] = stored["rebuttal_known"] or bool(row["rebuttal"])
            # The editor respells the marks between quotes, which is no change in what a judge sees.
            row |= {c: stored[c] for c in ("evidence", "rebuttal") if split_quotes(stored[c]) == split_quotes(row[c])}
    trees = study.trees
    if not is_own.any():
        trees = pd.concat([trees, conform([{"tree": outline.tree}], TREES)], ignore_index=True)
    trees = trees.copy()
    trees.loc[trees["tree"] == outline.tree, ["truth", "source"]] = [outline.truth, outline.source]
    return _with_steps(study, trees, pd.concat([study.steps[~is_own], conform(rows, STEPS)]), outline.tree)


def without_tree(study: Study, tree: str) -> Study:
    return _with_steps(study, study.trees[study.trees["tree"] != tree], study.steps[study.steps["tree"] != tree], tree)


def appended(study: Study, new: Study) -> Study:
    """New trees, steps and judgments join the old. Nothing that is stored is overwritten."""
    truths = study.trees.merge(new.trees, on="tree")
    if len(clashes := truths[(truths["truth_x"] != truths["truth_y"]).fillna(False)]):
        raise VoirdireError(f"The tree “{clashes['tree'].iloc[0]}” has the opposite truth in “{study.name}”.")
    shared = study.steps.merge(new.steps, on=STEP_KEY)
    for column in _WORDS:
        differs = (shared[f"{column}_y"] != "") & (shared[f"{column}_x"] != shared[f"{column}_y"])
        if differs.any():
            tree, depth, step = shared.loc[differs.idxmax(), STEP_KEY]
            raise VoirdireError(f"The {column} of “{tree}”, depth {depth}, step {step} differs from the stored one.")
    if kinds := [judge for judge, kind in new.judges.items() if study.judges.get(judge, kind) != kind]:
        raise VoirdireError(f"The judge “{kinds[0]}” is of kind {study.judges[kinds[0]]} in “{study.name}”.")
    is_new = study.step_rows(new.steps) < 0
    versions = ["tree", "depth"]
    if len(grown := new.steps[is_new].merge(study.steps[versions].drop_duplicates(), on=versions)):
        tree, depth, step = grown.loc[0, STEP_KEY]
        raise VoirdireError(f"The stored tree “{tree}” has no step “{step}” at depth {depth}. Add it in the editor.")

    trees = pd.concat([study.trees, new.trees]).drop_duplicates("tree").reset_index(drop=True)
    trees["truth"] = trees["truth"].fillna(trees["tree"].map(new.trees.set_index("tree")["truth"]).astype("boolean"))
    joined = replace(study, trees=trees, steps=pd.concat([study.steps, new.steps[is_new]]))
    added = new.judgments.assign(step_row=joined.step_rows(new.steps)[new.judgments["step_row"]])
    judgments = pd.concat([study.judgments, added], ignore_index=True)
    if len(twice := judgments[judgments.duplicated(JUDGMENT_KEY)]):
        tree, _, step = joined.steps.loc[twice["step_row"].iloc[0], STEP_KEY]
        raise VoirdireError(
            f"“{twice['judge'].iloc[0]}” has already judged step {step} of “{tree}” "
            f"({count(len(twice), 'such judgment')}). Nothing was added."
        )
    return replace(
        joined,
        judgments=judgments,
        judges={**study.judges, **new.judges},
        retired=pd.concat([study.retired, new.retired]),
        tags=pd.concat([study.tags, new.tags]).drop_duplicates(),
        plans=(*study.plans, *(plan for plan in new.plans if plan not in study.plans)),
    )
