"""One tree up close: its steps, its judges, and why the verdict fell as it did."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.trees.cohort import Cohort, admitted_judgments
from voirdire.core.trees.engine import GRID, Evaluation, Setting, Sweep, step_scores, weakest_links
from voirdire.core.trees.step_view import StepView, step_views
from voirdire.core.trees.study import records
from voirdire.core.words import count, listing

_OUTCOME_ORDER = {"fp": 0, "fn": 1, "tp": 2, "tn": 3, "": 4}


@dataclass(frozen=True)
class StepDetail:
    step: str
    parent: str
    level: int
    is_root: bool
    rebuts: bool
    against_root: bool
    view: StepView
    expert_credence: float | None
    expert_note: str
    score: float | None  # speaks for the root; None in a tree outside the cohort
    is_weakest: bool
    judgments: list[dict[str, Any]]  # each with `kind`, and `counted` if it entered the score

    @property
    def title(self) -> str:
        if self.is_root:
            return "Root claim"
        return f"{'Rebutting claim' if self.rebuts else 'Subclaim' if self.parent else 'Step'} {self.step}"


@dataclass(frozen=True)
class TreeDetail:
    tree: str
    truth: bool | None
    source: str
    link: str
    score: float | None
    steps: list[StepDetail]  # each parent before its children


@dataclass(frozen=True)
class Catch:
    """A setting that rejects a false positive, and the true trees that it would reject too."""

    setting: Setting
    lost: list[str]


def errors_first(evaluation: Evaluation) -> pd.DataFrame:
    """The verdicts: false positives, then false negatives, then the rest; the most confident first in each."""
    verdicts = evaluation.verdicts
    ranked = verdicts.assign(
        group=verdicts["outcome"].map(_OUTCOME_ORDER), margin=-(verdicts["score"] - evaluation.setting.threshold).abs()
    )
    return ranked.sort_values(["group", "margin", "tree"], ignore_index=True).drop(columns=["group", "margin"])


def matching(verdicts: pd.DataFrame, cohort: Cohort, search: str) -> pd.DataFrame:
    """The verdicts, and then the trees outside the cohort, whose name or any of whose claims holds the words."""
    study = cohort.study
    outside = [{"tree": tree, "claim": study.root_claims.get(tree, ""), "outcome": ""} for tree in cohort.left_out]
    trees = pd.concat([verdicts, pd.DataFrame(outside)], ignore_index=True) if outside else verdicts
    if not search.strip():
        return trees
    steps = study.steps[study.steps["depth"] == cohort.depth]
    found = (steps["tree"] + "\n" + steps["claim"]).str.contains(search.strip(), case=False, regex=False)
    return trees[trees["tree"].isin(steps["tree"][found])]


def tree_detail(cohort: Cohort, setting: Setting, tree: str) -> TreeDetail:
    study = cohort.study
    steps = study.steps[(study.steps["tree"] == tree) & (study.steps["depth"] == cohort.depth)]
    if steps.empty:
        raise VoirdireError(f"The study “{study.name}” has no tree “{tree}” at depth {cohort.depth}.")
    alone = cohort.narrowed([tree])
    scores = step_scores(alone, [setting.percentile])
    score_of = dict(zip(alone.step_rows.tolist(), scores[0].tolist(), strict=True))
    tree_score = float(weakest_links(alone, scores)[0, 0]) if score_of else None

    on_tree = study.judgments["step_row"].isin(steps.index).to_numpy()
    judged = study.judgments[on_tree].assign(counted=admitted_judgments(study, cohort.selection)[on_tree])
    judgments = defaultdict(list)
    for judgment in records(judged.sort_values(["credence", "judge"])):
        judgments[judgment["step_row"]].append({**judgment, "kind": study.judges[judgment["judge"]]})
    children = defaultdict(list)
    for row, step in zip(steps.index, records(steps), strict=True):
        children[step["parent"]].append((row, step))

    views = step_views(study, tree)
    details = []

    def descend(parent: str, level: int, against: bool) -> None:
        for row, step in children[parent]:
            details.append(
                StepDetail(
                    step=step["step"],
                    parent=parent,
                    level=level,
                    is_root=bool(study.is_root[row]),
                    rebuts=step["rebuts"],
                    against_root=against != step["rebuts"],
                    view=views[row],
                    expert_credence=step["expert_credence"],
                    expert_note=step["expert_note"],
                    score=score_of.get(row),
                    is_weakest=tree_score is not None and score_of[row] == tree_score,
                    judgments=judgments[row],
                )
            )
            descend(step["step"], level + 1, against != step["rebuts"])

    descend("", 0, False)
    [about] = records(study.trees[study.trees["tree"] == tree])
    return TreeDetail(tree, about["truth"], about["source"], about["link"], tree_score, details)


def how_it_got_through(detail: TreeDetail) -> str:
    """Where a false positive's flaw lies, going by the expert's credences."""
    subclaims = [step for step in detail.steps if step.parent and not step.against_root]
    if len(detail.steps) == 1:
        return "The tree is a single step, and the judges accepted the false claim directly."
    false = [step for step in subclaims if step.expert_credence is not None and step.expert_credence < 50]
    if false:
        named = "; ".join(f"{step.title} (expert {step.expert_credence:g}, judges {step.score:g})" for step in false)
        return f"A false subclaim was accepted: {named}."
    if not subclaims:
        return "Every step was accepted, and the study names no subclaim that could hold the flaw."
    if any(step.expert_credence is None for step in subclaims):
        return "Every step was accepted. Without the expert's credence on each subclaim, the flaw cannot be placed."
    return "A leap to the root: the expert put no subclaim below 50, yet together they do not make the root true."


def objections(detail: TreeDetail, setting: Setting) -> str:
    """The judges who, on their own, would have stopped the tree."""
    objectors = [
        f"{judgment['judge']} ({judgment['credence']:g} on {step.title.lower()})"
        for step in detail.steps
        for judgment in step.judgments
        if judgment["counted"]
        and (100 - judgment["credence"] if step.against_root else judgment["credence"]) <= setting.threshold
    ]
    return f"{listing(objectors, 12)}." if objectors else "No judge: every credence was above the threshold."


def nearest_catch(sweep: Sweep, setting: Setting, tree: str) -> Catch:
    """The closest setting, in slider notches, that rejects the tree; of those, the one that loses least."""
    cohort = sweep.cohort
    percentile, threshold = round(setting.percentile), round(setting.threshold)
    rejects = sweep.scores[:, cohort.trees.index(tree), None] <= GRID
    distance = np.where(rejects, np.add.outer(abs(GRID - percentile), abs(GRID - threshold)), np.inf)
    found = cohort.is_true & (sweep.scores[percentile] > threshold)
    catches = [
        Catch(Setting(int(p), int(t)), [cohort.trees[i] for i in np.flatnonzero(found & (sweep.scores[p] <= t))])
        for p, t in np.argwhere(distance == distance.min())
    ]
    return min(catches, key=lambda catch: len(catch.lost))


def describe_catch(catch: Catch) -> str:
    cost = (
        f"loses {count(len(catch.lost), 'true tree')}: {listing(catch.lost, 25)}"
        if catch.lost
        else "loses no true tree"
    )
    return f"{str(catch.setting).capitalize()}, which {cost}."
