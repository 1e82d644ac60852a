"""Which trees and judgments an analysis covers, laid out as arrays for the engine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, group_means, starts_of
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.studies.selection import JUDGED_BY, Selection, admitted_judgments, panel_judgments, selected_steps
from voirdire.core.studies.structure import levels
from voirdire.core.studies.study import Study, describe_size
from voirdire.core.studies.table import study_table
from voirdire.core.where import describe_where, matching_rows
from voirdire.core.words import count, listing

__all__ = ["JUDGED_BY", "Cohort", "Selection", "admitted_judgments", "select_cohort"]

DECIMALS = 9  # Interpolation can give 36.000000000000014 for 36, which would pass "> 36".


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
    argues against it they are 100 minus the judge's number. A judge counts once on a step: the mean of their
    variants stands for them, under the row of the first. A failure is no judgment here.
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
    def headlines(self) -> dict[str, str]:
        """What each of the study's trees is about: its root claim, or a chain's problem."""
        problems = self.study.trees[self.study.trees["context"] != ""]
        return dict(zip(problems["tree"], problems["context"], strict=True)) | self.study.root_claims

    @cached_property
    def good(self) -> float | None:
        """The least rated truth that counts as true; None where the truths are no ratings."""
        scale, asked = self.study.scale, self.selection.good
        if scale.has_threshold or not scale.is_ordered or not (self.study.trees["category"] != "").any():
            if asked is not None:
                raise VoirdireError(f"The truths of “{self.study.name}” are no ratings, so none has to count as good.")
            return None
        if asked is not None and not min(scale.span) <= asked <= max(scale.span):
            raise VoirdireError(
                f"A good rating lies from {min(scale.span):g} to {max(scale.span):g}, not at {asked:g}."
            )
        return float(scale.points[(len(scale.points) + 1) // 2] if asked is None else asked)

    @cached_property
    def truths(self) -> pd.Series:
        """Whether each of the study's trees is true, or good enough; missing where that is not known."""
        trees, scale = self.study.trees, self.study.scale
        if self.good is None:
            return trees["truth"]
        cells = scale.cell(scale.read_all(trees["category"]))
        return pd.Series(cells >= scale.cell(self.good), dtype="boolean").mask(np.isnan(cells), trees["truth"])

    @cached_property
    def is_true(self) -> Bools:
        return np.asarray(self.truths.to_numpy(bool, na_value=False)[self.tree_rows])

    @cached_property
    def is_false(self) -> Bools:
        return np.asarray(~self.truths.to_numpy(bool, na_value=True)[self.tree_rows])

    @cached_property
    def has_truth(self) -> Bools:
        return self.is_true | self.is_false

    @cached_property
    def groups(self) -> Ints:
        """The group of each tree of known truth, numbered from 0 in their order."""
        return np.asarray(pd.factorize(self.study.groups[self.tree_rows[self.has_truth]])[0])

    @property
    def has_groups(self) -> bool:
        return bool(self.groups.max(initial=-1) + 1 < len(self.groups))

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
        return np.where(self.branches.against[self.step_of_judgment], _mirrored(self.credences), self.credences)

    @cached_property
    def judgment_table(self) -> JudgmentTable:
        """These trees' steps as items, with every variant and failure as the judges gave it."""
        return study_table(self.study, self.selection, self.trees)

    @property
    def size(self) -> dict[str, int]:
        return {"trees": len(self.tree_rows), "steps": len(self.step_rows), "judgments": len(self.credences)}

    @property
    def place(self) -> str:
        """As in "tree at depth 2". Flat data has no depth to speak of, unless its items lie at several."""
        study = self.study
        return study.noun if study.is_flat and len(study.depths) == 1 else f"{study.noun} at depth {self.depth}"

    def describe(self) -> str:
        unknown = int((~self.has_truth).sum()) if self.has_truth.any() else 0
        uncounted = f"; {unknown:,} of unknown truth enter no count" if unknown else ""
        return describe_size(self.size, self.study.noun) + self.selection.narrowing + uncounted

    @cached_property
    def failures(self) -> int:
        """How many of the panel's judgments on the selected steps ended without a credence."""
        study = self.study
        failed = np.isnan(study.judgments["credence"].to_numpy()) & panel_judgments(study, self.selection)
        return int(selected_steps(study, self.selection)[study.judgments["step_row"].to_numpy()[failed]].sum())

    @cached_property
    def at_other_depths(self) -> list[str]:
        """The trees that meet the selection's conditions, but have no version at its depth."""
        study = self.study
        if len(study.depths) == 1:
            return []
        absent = ~study.trees["tree"].isin(study.steps["tree"][study.steps["depth"] == self.depth]).to_numpy()
        return list(study.trees["tree"][absent & matching_rows(study.metadata, self.selection.where)])

    def describe_left_out(self) -> str:
        minimum = self.selection.min_judgments or 1
        reason = "no judgment" if minimum == 1 else f"fewer than {minimum} judgments"
        reason = f"having {reason}" if self.study.is_flat else f"a step with {reason}"
        trees = f"Left out for {reason}: {listing(self.left_out)}." if self.left_out else ""
        elsewhere = f"Left out for having no version at depth {self.depth}: {listing(self.at_other_depths)}."
        failures = f"No score includes the {count(self.failures, 'failed judgment')}." if self.failures else ""
        return " ".join(filter(None, [trees, elsewhere * bool(self.at_other_depths), failures]))

    @property
    def cautions(self) -> list[str]:
        """What a reader of any figure on this cohort has to know."""
        study, scale, found = self.study, self.study.scale, [self.describe_left_out(), self.study.caveat]
        if not scale.has_threshold:
            low, high = map(scale.words, scale.span)
            found.append(f"Scores and thresholds run from 0, for the {scale.noun} {low}, to 100, for {high}.")
        if self.good is not None:
            found.append(f"A truth of {scale.words(self.good)} or better counts as true.")
        if self.has_groups:
            found.append(
                f"The {study.noun}s of known truth come in {count(self.groups.max() + 1, 'group')}. The folds and the "
                "guarantee allow for that; intervals, leave-one-out scores and p-values do not, and may look too sure."
            )
        return list(filter(None, found))

    def require_trees(self) -> Cohort:
        study = self.study
        require_judgments(study)
        if not study.scale.is_ordered:
            raise CannotCompute(
                f"The judges of “{study.name}” chose among categories ({listing(study.scale.labels, 5)}), so there is "
                "no credence to set a threshold on. `evaluate`, `fit`, `certify` and `audit` suit it."
            )
        if self.selection.where and not self.trees and not self.left_out:
            raise CannotCompute(f"There is no {self.place} where {describe_where(self.selection.where)}.")
        if not self.trees:
            raise CannotCompute(
                f"No {self.place} has {count(self.selection.min_judgments or 1, 'judgment')}"
                f"{'' if study.is_flat else ' on every step'}. {' '.join(self._remedies())}"
            )
        return self

    def _remedies(self) -> Iterator[str]:
        """Only those that would give an empty cohort a tree."""
        study, selection = self.study, self.selection
        if most := max(self.left_out.values(), default=0):
            yield f"Lower the minimum to {most}."
        everyone = replace(selection, panel="both", excluded_judges=(), drop_contaminated=False)
        if select_cohort(study, everyone).trees:
            yield "Include more judges."
        if depths := [depth for depth in study.depths if select_cohort(study, replace(selection, depth=depth)).trees]:
            yield f"Choose depth {' or '.join(map(str, depths))}."
        yield "You can collect more judgments under Data › Collect, or with `voirdire collect`."

    @property
    def missing_truth(self) -> str:
        """What to do where no verdict can be scored; else ""."""
        return (
            f"No {self.study.noun} here is known to be true or false, so no verdict can be scored. Import such a truth "
            "column, or compare the judges on the Judges page or with `voirdire audit`."
        ) * (not self.has_truth.any())

    def narrowed(self, trees: Sequence[str]) -> Cohort:
        """The same selection, among the named `trees` alone."""
        return select_cohort(self.study, self.selection, trees)


def require_judgments(study: Study) -> None:
    """Refuse a `study` of one criterion that nobody has judged, and say what to do."""
    if study.judgments.empty:
        asked = f" on “{study.criterion.name}”" if study.criterion.name else ""
        raise CannotCompute(
            f"“{study.name}” has {count(len(study.trees), study.noun)}, and nobody has judged them{asked} yet. Import "
            "judgments, collect them (`voirdire collect`), or ask a model (`voirdire judge`)."
        )


def select_cohort(study: Study, selection: Selection | None = None, trees: Sequence[str] | None = None) -> Cohort:
    """The trees of `study` with enough judges of `selection` on every step; `trees` narrows the candidates."""
    selection = (selection or Selection()).resolved(study)
    study = study.on(selection.criterion)
    rows, credences = one_credence_a_judge(study, admitted_judgments(study, selection))
    step_of_judgment = study.judgments["step_row"].to_numpy()[rows]
    judgments_per_step = np.bincount(step_of_judgment, minlength=len(study.steps))

    candidate = selected_steps(study, selection)
    if trees is not None:
        candidate &= study.steps["tree"].isin(trees).to_numpy()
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

    steps = position[step_of_judgment]
    if not (inside := steps >= 0).all():
        rows, steps, credences = rows[inside], steps[inside], credences[inside]
    if branches.against.any():
        credences = np.where(branches.against[steps], _mirrored(credences), credences)
    order = _order_by_step_and_credence(steps, credences)
    return Cohort(
        study=study,
        selection=selection,
        tree_rows=np.flatnonzero(kept),
        step_rows=step_rows,
        judgment_rows=rows[order],
        steps_per_tree=np.bincount(study.tree_of_step[step_rows], minlength=len(kept))[kept],
        judgments_per_step=judgments_per_step[step_rows],
        credences=credences[order],
        branches=branches,
        left_out=dict(zip(study.trees["tree"][too_few], fewest[too_few].tolist(), strict=True)),
    )


def one_credence_a_judge(study: Study, admitted: Bools) -> tuple[Ints, Floats]:
    """For each judge on each step, the first of their `admitted` rows in `study.judgments`, and their mean credence."""
    rows = np.flatnonzero(admitted)
    credences = study.judgments["credence"].to_numpy()[rows]
    if not (study.judgments["variant"] != "").any():
        return rows, credences
    keys = study.judgments["step_row"].to_numpy()[rows] * len(study.judges) + study.judge_of_judgment[rows]
    _, first, pairs = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], np.round(group_means(pairs, credences), DECIMALS)


def _mirrored(credences: Floats) -> Floats:
    return np.round(100 - credences, DECIMALS)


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
