"""Which trees and judgments an analysis covers, laid out as arrays for the engine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, starts_of
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.trees.structure import levels
from voirdire.core.trees.study import Study
from voirdire.core.where import Where, matching_rows
from voirdire.core.words import count, counts, listing

# Detectives are in no panel: they read the other judges, so they are not independent of them.
JUDGED_BY = {"people": ("person",), "models": ("model",), "both": ("person", "model", "simulated")}


@dataclass(frozen=True)
class Selection:
    """The choices behind every page, URL and command. None stands for the study's own default."""

    study: str = ""
    depth: int | None = None
    min_judgments: int | None = None
    panel: str | None = None
    excluded_judges: tuple[str, ...] = ()
    drop_contaminated: bool = False
    where: Where = ()  # on the trees' metadata

    def resolved(self, study: Study) -> Selection:
        minimum = study.about.min_judgments if self.min_judgments is None else self.min_judgments
        if minimum < 1:
            raise VoirdireError(f"The minimum of judgments must be at least 1, not {minimum}.")
        panel = self.panel or ("people" if "person" in study.judges.values() else "both")
        if panel not in JUDGED_BY:
            raise VoirdireError(f"“{panel}” is not a kind of panel. Choose one of: {listing(JUDGED_BY)}.")
        if unknown := [judge for judge in self.excluded_judges if judge not in study.judges]:
            raise VoirdireError(f"The study “{study.name}” has no judge called {listing(unknown)}.")
        depth = study.require_depth(self.depth)
        return replace(self, study=study.name, depth=depth, min_judgments=minimum, panel=panel)


@dataclass(frozen=True)
class RebuttalBranches:
    """The steps that hang under a rebutting claim, as positions among a cohort's steps."""

    against: Bools  # under an odd number of rebuttals, so a high credence speaks against the root
    links: list[tuple[int, int]]  # (child, parent) inside a branch, children before their parents
    on_main_line: Bools  # the root, its supporters, and the head of each branch


@dataclass(frozen=True, eq=False)
class Cohort:
    """Steps lie tree by tree, and judgments step by step in rising order of credence.

    The `*_rows` arrays are positions in the study's frames. `credences` speak for the root: on a step that
    argues against it they are 100 minus the judge's number.
    """

    study: Study
    selection: Selection
    tree_rows: Ints
    step_rows: Ints
    judgment_rows: Ints
    steps_per_tree: Ints
    judgments_per_step: Ints
    credences: Floats
    branches: RebuttalBranches
    left_out: dict[str, int]  # tree -> judgments on its least judged step

    @property
    def depth(self) -> int:
        return self.study.require_depth(self.selection.depth)

    @cached_property
    def trees(self) -> list[str]:
        return list(self.study.trees["tree"].take(self.tree_rows))

    @cached_property
    def is_true(self) -> Bools:
        return np.asarray(self.study.trees["truth"].to_numpy(bool, na_value=False)[self.tree_rows])

    @cached_property
    def is_false(self) -> Bools:
        return np.asarray(~self.study.trees["truth"].to_numpy(bool, na_value=True)[self.tree_rows])

    @cached_property
    def has_truth(self) -> Bools:
        return self.is_true | self.is_false

    @cached_property
    def step_starts(self) -> Ints:
        return starts_of(self.judgments_per_step)

    @cached_property
    def tree_of_step(self) -> Ints:
        return np.repeat(np.arange(len(self.tree_rows)), self.steps_per_tree)

    @cached_property
    def step_of_judgment(self) -> Ints:
        return np.repeat(np.arange(len(self.step_rows)), self.judgments_per_step)

    @cached_property
    def judge_of_judgment(self) -> Ints:
        return self.study.judge_of_judgment[self.judgment_rows]

    @cached_property
    def stated_credences(self) -> Floats:
        """The judges' own numbers, in the order of `credences`."""
        return np.asarray(self.study.judgments["credence"].to_numpy()[self.judgment_rows])

    @property
    def size(self) -> dict[str, int]:
        return {"trees": len(self.tree_rows), "steps": len(self.step_rows), "judgments": len(self.credences)}

    def describe(self) -> str:
        unknown = int((~self.has_truth).sum())
        return counts(self.size) + (f"; {unknown:,} of unknown truth enter no count" if unknown else "")

    def describe_left_out(self) -> str:
        if not self.left_out:
            return ""
        minimum = self.selection.min_judgments or 1
        reason = "an unjudged step" if minimum == 1 else f"a step with fewer than {minimum} judgments"
        return f"Left out for {reason}: {listing(self.left_out)}."

    def require_trees(self) -> Cohort:
        if not self.trees:
            raise CannotCompute(
                f"No tree at depth {self.depth} has {count(self.selection.min_judgments or 1, 'judgment')} on "
                "every step. Lower the minimum, include more judges, or collect more judgments."
            )
        return self

    def narrowed(self, trees: Sequence[str]) -> Cohort:
        return select_cohort(self.study, self.selection, trees)


def admitted_judgments(study: Study, selection: Selection) -> Bools:
    """Which of the study's judgments the selection lets in, at any depth."""
    kinds = JUDGED_BY[selection.resolved(study).panel or ""]
    judges = [kind in kinds and judge not in selection.excluded_judges for judge, kind in study.judges.items()]
    admitted = np.array(judges, dtype=bool)[study.judge_of_judgment]
    if selection.drop_contaminated:
        admitted &= ~study.judgments["contaminated"].to_numpy()
    return admitted


def select_cohort(study: Study, selection: Selection | None = None, trees: Sequence[str] | None = None) -> Cohort:
    """The trees with enough judgments on every step; `trees` narrows the candidates."""
    selection = (selection or Selection()).resolved(study)
    admitted = admitted_judgments(study, selection)
    step_of_judgment = study.judgments["step_row"].to_numpy()
    judgments_per_step = np.bincount(step_of_judgment[admitted], minlength=len(study.steps))

    candidate = study.steps["depth"].to_numpy() == selection.depth
    if trees is not None:
        candidate &= study.steps["tree"].isin(trees).to_numpy()
    if selection.where:
        candidate &= matching_rows(study.metadata, selection.where)[study.tree_of_step]
    absent = np.iinfo(np.int64).max
    fewest = np.full(len(study.trees), absent)
    np.minimum.at(fewest, study.tree_of_step[candidate], judgments_per_step[candidate])
    too_few = fewest < (selection.min_judgments or 1)
    kept = (fewest != absent) & ~too_few

    step_rows = np.flatnonzero(candidate & kept[study.tree_of_step])
    step_rows = step_rows[np.argsort(study.tree_of_step[step_rows], kind="stable")]
    position = np.full(len(study.steps), -1)
    position[step_rows] = np.arange(len(step_rows))
    branches = _rebuttal_branches(study, step_rows, position)

    judgment_rows = np.flatnonzero(admitted & (position[step_of_judgment] >= 0))
    steps = position[step_of_judgment[judgment_rows]]
    credences = study.judgments["credence"].to_numpy()[judgment_rows]
    if branches.against.any():
        credences = np.where(branches.against[steps], 100 - credences, credences)
    order = _order_by_step_and_credence(steps, credences)
    return Cohort(
        study=study,
        selection=selection,
        tree_rows=np.flatnonzero(kept),
        step_rows=step_rows,
        judgment_rows=judgment_rows[order],
        steps_per_tree=np.bincount(study.tree_of_step[step_rows], minlength=len(kept))[kept],
        judgments_per_step=judgments_per_step[step_rows],
        credences=credences[order],
        branches=branches,
        left_out=dict(zip(study.trees["tree"][too_few], fewest[too_few].tolist(), strict=True)),
    )


def _order_by_step_and_credence(steps: Ints, credences: Floats) -> Ints:
    # One integer key sorts several times faster than np.lexsort's two.
    ranks, distinct = pd.factorize(credences, sort=True)
    return np.argsort(steps * len(distinct) + ranks)


def _rebuttal_branches(study: Study, step_rows: Ints, position: Ints) -> RebuttalBranches:
    rebuts = study.steps["rebuts"].to_numpy()[step_rows]
    rebuttals_above = np.zeros(len(step_rows), dtype=int)
    if not rebuts.any():
        return RebuttalBranches(rebuts, [], ~rebuts)
    parent_rows = study.parent_rows[step_rows]
    parents = np.where(parent_rows >= 0, position[parent_rows], -1)
    ancestors = parents.copy()
    while (climbing := ancestors >= 0).any():
        rebuttals_above += climbing & rebuts[ancestors]
        ancestors = np.where(climbing, parents[ancestors], -1)
    inside = np.flatnonzero(rebuttals_above)
    links = [(int(child), int(parents[child])) for child in inside[np.argsort(-levels(parents)[inside])]]
    return RebuttalBranches((rebuttals_above + rebuts) % 2 == 1, links, rebuttals_above == 0)
