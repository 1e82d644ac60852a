"""A frozen plan: the analysis is fixed before the data that will test it exists."""

from __future__ import annotations

import time
from datetime import date, datetime

import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.studies.plan import Plan
from voirdire.core.studies.schema import UNRECORDED_ARRIVAL
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.trees.rules import Rule
from voirdire.core.words import count

UNSCORED = "To be scored, each needs a known truth, the plan's depth and filter, and enough judgments by its panel."


def _judged(study: Study) -> pd.DataFrame:
    """The tree and the arrival of every judgment. A retired one was seen as well."""
    return pd.concat([rows[["tree", "arrived"]] for rows in (study.keyed_judgments(), study.retired)])


def freeze(cohort: Cohort, rule: Rule, setting: Setting) -> Plan:
    """A plan that fixes, as of now, the selection behind `cohort`, the `rule` and the `setting`."""
    study, selection = cohort.study, cohort.selection
    return Plan(
        study=study.name,
        date=date.today().isoformat(),
        fingerprint=study.fingerprint,
        depth=cohort.depth,
        min_judgments=selection.min_judgments or 1,
        panel=selection.panel or "both",
        excluded_judges=list(selection.excluded_judges),
        drop_contaminated=selection.drop_contaminated,
        step_rule=rule.step.name,
        tree_rule=rule.tree.name,
        percentile=setting.percentile,
        threshold=setting.threshold,
        seen_trees=sorted(set(_judged(study)["tree"])),
        study_id=study.about.id,
        frozen_at=time.time(),
        where=[list(condition) for condition in selection.where],
        criterion=study.criterion.name,
        good=cohort.good,
    )


def new_trees(plan: Plan, study: Study, older: pd.DataFrame | None = None) -> list[str]:
    """The trees of `study` that can confirm `plan`: it had not seen them, and all their judgments arrived later.

    Where the time of a judgment is not known, only the plan's own study can vouch for it, through `seen_trees`.
    `older` are judgments that other studies held before the freeze. A tree that only repeats them is not new.
    """
    holds_plan = any((held["fingerprint"], held["date"]) == (plan.fingerprint, plan.date) for held in study.plans)
    is_own = holds_plan or plan.study == study.name or plan.study_id == study.about.id
    judged = _judged(study)
    arrived = judged["arrived"]
    # Since plans have had a time, so has every judgment that a workspace took in: one without is older than the plan.
    unknown = arrived.isna() if plan.frozen_at else arrived.isna() | (arrived == UNRECORDED_ARRIVAL)
    is_later = arrived > (plan.frozen_at or datetime.fromisoformat(plan.date).timestamp())
    earlier = set(judged["tree"][~(is_later | (unknown & is_own))])
    if older is not None and len(older):
        said = study.keyed_judgments()[list(older)]
        is_copy = said.merge(older.drop_duplicates(), how="left", indicator=True)["_merge"] == "both"
        earlier |= {tree for tree, copied in is_copy.groupby(said["tree"]).all().items() if copied}
    return sorted(set(study.trees["tree"]) - earlier - set(plan.seen_trees))


def confirm(plan: Plan, study: Study, older: pd.DataFrame | None = None) -> Counts:
    """The verdicts of `plan` on the `new_trees` of `study`, given the `older` judgments of other studies."""
    if not (trees := new_trees(plan, study, older)):
        raise CannotCompute(
            f"“{study.name}” has no {study.noun} that is new since the plan. Those that were judged before the freeze, "
            "or at an unrecorded time, cannot confirm it."
        )
    selection = Selection(
        study=study.name,
        criterion=plan.criterion if len(study.about.criteria) > 1 else None,
        depth=plan.depth,
        min_judgments=plan.min_judgments,
        panel=plan.panel,
        excluded_judges=tuple(judge for judge in plan.excluded_judges if judge in study.judges),
        drop_contaminated=plan.drop_contaminated,
        where=tuple((column, value) for column, value in plan.where),
        rule=plan.step_rule,
        tree_rule=plan.tree_rule,
        good=plan.good,
    )
    cohort = select_cohort(study, selection, trees)
    if not cohort.has_truth.any():
        raise CannotCompute(
            f"“{study.name}” has {count(len(trees), study.noun)} new since the plan, and none can be scored yet. "
            f"{UNSCORED}"
        )
    return evaluate(cohort, Setting(plan.percentile, plan.threshold)).counts
