"""A frozen plan: the analysis is fixed before the data that will test it exists."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date

from voirdire.core.errors import CannotCompute
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.rules import Rule
from voirdire.core.trees.study import Study


@dataclass(frozen=True)
class Plan:
    """`seen_trees` had any judgment when the plan was frozen, so they can never confirm it."""

    study: str
    date: str
    fingerprint: str
    depth: int
    min_judgments: int
    panel: str
    excluded_judges: list[str]
    drop_contaminated: bool
    step_rule: str
    tree_rule: str
    percentile: float
    threshold: float
    seen_trees: list[str]
    study_id: str = ""
    frozen_at: float | None = None
    where: list[list[str]] = field(default_factory=list)
    withdrawn: str = ""

    def describe(self) -> str:
        percentile = f" {self.percentile:g}" if self.step_rule == "percentile" else ""
        return (
            f"Frozen on {self.date}: depth {self.depth}, at least {self.min_judgments} judgments a step, "
            f"{self.step_rule}{percentile}, {self.tree_rule}, threshold {self.threshold:g} (data {self.fingerprint})"
        )


def freeze(cohort: Cohort, rule: Rule, setting: Setting) -> Plan:
    study, selection = cohort.study, cohort.selection
    judged = study.steps["tree"].take(study.judgments["step_row"].unique())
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
        seen_trees=sorted(set(judged)),
    )


def confirm(plan: Plan, study: Study) -> Counts:
    """The plan's verdicts on those of the study's trees that were unseen when it was frozen."""
    excluded = tuple(judge for judge in plan.excluded_judges if judge in study.judges)
    selection = Selection(study.name, plan.depth, plan.min_judgments, plan.panel, excluded, plan.drop_contaminated)
    cohort = select_cohort(study, selection, sorted(set(study.trees["tree"]) - set(plan.seen_trees)))
    if not cohort.has_truth.any():
        raise CannotCompute(
            f"“{study.name}” has no tree that is new since the plan, fully judged by its panel, and of known truth. "
            "Trees that were judged before the freeze cannot confirm it."
        )
    scores = Rule.named(plan.step_rule, plan.tree_rule).scores(cohort, [plan.percentile])[0]
    return Counts.of(scores > plan.threshold, cohort.is_true, cohort.is_false)
