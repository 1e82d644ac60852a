"""One tree up close: its steps, its judges and its scores."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.frames import records
from voirdire.core.studies.selection import admitted_judgments
from voirdire.core.studies.step_view import StepView, step_views
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import Evaluation
from voirdire.core.trees.rules import Rule

_SAYS_ONLY_NO = re.compile(r"\W*((n/?a|no|none|nope)\b\W*)*", re.IGNORECASE)
_OUTCOME_ORDER = {"fp": 0, "fn": 1, "tp": 2, "tn": 3, "": 4}


@dataclass(frozen=True)
class StepDetail:
    step: str
    parent: str
    position: int  # 1, 2, … in a chain, else 0
    is_root: bool
    rebuts: bool
    against_root: bool
    view: StepView
    truth: bool | None
    expert_credence: float | None
    expert_note: str
    score: float | None  # speaks for the root; None in a tree outside the cohort
    is_weakest: bool
    credences: dict[str, float]  # by judge, as they entered the score
    judgments: list[dict[str, Any]]  # each with `kind`, its `value` on the scale, and `counted` if it entered the score

    @property
    def title(self) -> str:
        if self.is_root:
            return "Root claim"
        if self.position:
            return f"Step {self.position}"
        return f"{'Rebutting claim' if self.rebuts else 'Subclaim' if self.parent else 'Step'} {self.step}"

    @property
    def holds(self) -> bool | None:
        """The step's own truth, or else what the expert's credence says of it."""
        if self.truth is None and self.expert_credence is not None:
            return self.expert_credence >= 50
        return self.truth

    @property
    def is_flaw(self) -> bool:
        """Whether this is a known reason for the root to be false: a false support, or a true rebuttal."""
        return not self.is_root and self.holds == self.against_root


@dataclass(frozen=True)
class TreeDetail:
    tree: str
    truth: bool | None
    category: str  # a truth that is one of the scale's own answers
    source: str
    link: str
    context: str
    metadata: dict[str, str]
    score: float | None
    outcome: str  # as in `Evaluation.verdicts`; empty outside the cohort
    threshold: float
    step_threshold: float
    steps: list[StepDetail]  # each parent before its children, and a chain in its order

    @property
    def is_chain(self) -> bool:
        return all(step.position for step in self.steps)

    @property
    def quotes(self) -> list[str]:
        return [quote for step in self.steps for quote in step.view.all_quotes]

    @property
    def flagged(self) -> list[StepDetail]:
        """The steps whose score is at or below the threshold for steps."""
        return [step for step in self.steps if step.score is not None and step.score <= self.step_threshold]

    @property
    def flaws(self) -> list[StepDetail]:
        return [step for step in self.steps if step.is_flaw]


def errors_first(evaluation: Evaluation) -> pd.DataFrame:
    """The verdicts of `evaluation`: false positives, false negatives, then the rest; most confident first."""
    verdicts = evaluation.verdicts
    ranked = verdicts.assign(
        group=verdicts["outcome"].map(_OUTCOME_ORDER), margin=-(verdicts["score"] - evaluation.setting.threshold).abs()
    )
    return ranked.sort_values(["group", "margin", "tree"], ignore_index=True).drop(columns=["group", "margin"])


def matching(verdicts: pd.DataFrame, cohort: Cohort, search: str) -> pd.DataFrame:
    """The `verdicts`, and then the trees outside `cohort`, whose name, context or claims hold the words of `search`."""
    study = cohort.study
    outside = [{"tree": tree, "claim": cohort.headlines.get(tree, ""), "outcome": ""} for tree in cohort.left_out]
    trees = pd.concat([verdicts, pd.DataFrame(outside)], ignore_index=True) if outside else verdicts
    if not search.strip():
        return trees
    steps = study.steps[study.steps["depth"] == cohort.depth]
    found = (steps["tree"] + "\n" + steps["claim"]).str.contains(search.strip(), case=False, regex=False)
    in_context = study.trees["context"].str.contains(search.strip(), case=False, regex=False)
    return trees[trees["tree"].isin({*steps["tree"][found], *study.trees["tree"][in_context]})]


def _credences_by_judge(cohort: Cohort, step: int) -> dict[str, float]:
    own = slice(cohort.step_starts[step], cohort.step_starts[step] + cohort.judgments_per_step[step])
    judges = cohort.study.judgments["judge"].take(cohort.judgment_rows[own])
    return dict(zip(judges, cohort.credences[own].tolist(), strict=True))


def tree_detail(evaluation: Evaluation, tree: str) -> TreeDetail:
    """`tree` with its scores in `evaluation`. One that is outside the cohort has none."""
    cohort, study = evaluation.cohort, evaluation.cohort.study
    steps = study.steps[(study.steps["tree"] == tree) & (study.steps["depth"] == cohort.depth)]
    if steps.empty:
        raise VoirdireError(f"The study “{study.name}” has no {cohort.place} called “{tree}”.")
    places = np.flatnonzero(np.isin(cohort.step_rows, steps.index))
    place_of = dict(zip(cohort.step_rows[places].tolist(), places.tolist(), strict=True))
    score, weakest, outcome = None, None, ""
    if place_of:
        position = cohort.tree_of_step[places[0]]
        score, outcome = float(evaluation.scores[position]), evaluation.verdicts.at[position, "outcome"]
        weakest = Rule.named().combine(cohort, evaluation.step_scores[None])[0, position]

    on_tree = study.judgments["step_row"].isin(steps.index).to_numpy()
    judged = study.judgments[on_tree].assign(counted=admitted_judgments(study, cohort.selection)[on_tree])
    judged = judged.assign(kind=judged["judge"].map(study.judges), value=study.scale.values(judged["credence"]))
    judgments = defaultdict(list)
    for judgment in records(judged.sort_values(["credence", "judge"])):
        exposure = "" if _SAYS_ONLY_NO.fullmatch(judgment["contamination_note"]) else judgment["contamination_note"]
        judgments[judgment["step_row"]].append(judgment | {"contamination_note": exposure})
    children = defaultdict(list)
    steps = steps.sort_values("position", kind="stable")
    for row, step in zip(steps.index, records(steps), strict=True):
        children[step["parent"]].append((row, step))

    views = step_views(study, tree)
    details = []

    def descend(parent: str, against: bool) -> None:
        for row, step in children[parent]:
            own_score = float(evaluation.step_scores[place_of[row]]) if place_of else None
            details.append(
                StepDetail(
                    step=step["step"],
                    parent=parent,
                    position=step["position"],
                    is_root=bool(study.is_root[row]) and not step["position"],
                    rebuts=step["rebuts"],
                    against_root=against != step["rebuts"],
                    view=views[row],
                    truth=step["step_truth"],
                    expert_credence=step["expert_credence"],
                    expert_note=step["expert_note"],
                    score=own_score,
                    is_weakest=own_score is not None and own_score == weakest,
                    credences=_credences_by_judge(cohort, place_of[row]) if place_of else {},
                    judgments=judgments[row],
                )
            )
            descend(step["step"], against != step["rebuts"])

    descend("", False)
    [about] = records(study.trees.assign(truth=cohort.truths)[study.trees["tree"] == tree])
    return TreeDetail(
        tree=tree,
        **{name: about[name] for name in ("truth", "category", "source", "link", "context")},
        metadata={name: value for name, value in study.metadata.loc[tree].items() if value},
        score=score,
        outcome=outcome,
        threshold=evaluation.setting.threshold,
        step_threshold=evaluation.step_threshold,
        steps=details,
    )
