"""Every step rule with every tree rule, scored on held-out trees."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.auroc import auroc
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import GRID
from voirdire.core.trees.fitting import known_truth, repeats_for_size
from voirdire.core.trees.rules import Rule, step_rules, tree_rules
from voirdire.core.trees.search import Objective, Search
from voirdire.core.trees.thresholds import Thresholds, candidate_thresholds
from voirdire.core.trees.validation import cross_validate
from voirdire.core.words import decimal, plain

_REPEATS = 50
_COLUMNS = ["step_rule", "tree_rule", "percentile", "auroc", "low", "high", "held_out_accuracy"]


@dataclass(frozen=True, eq=False)
class RuleComparison:
    """Accuracies are on held-out trees, at the threshold that is most accurate on the other folds.

    Attributes:
        table: A row a rule. Its AUROC and its accuracy come from the same scores, at the row's percentile.
        refitted_percentile: The default rule's accuracy when each fold chooses the percentile too.
        best_inside_folds: The accuracy when each fold chooses the rule as well.
        incomplete: The rules that could not score every step, such as a detective's who has not finished.
    """

    table: pd.DataFrame
    refitted_percentile: float | None
    best_inside_folds: float | None
    repeats: int
    incomplete: list[str]
    provenance: str
    noun: str

    @property
    def conclusion(self) -> str:
        return (
            f"Choosing the rule and its setting inside each fold gives accuracy {decimal(self.best_inside_folds)} on "
            f"held-out {self.noun}s. Choosing only the default rule's percentile and threshold gives "
            f"{decimal(self.refitted_percentile)}. The best row below is picked with hindsight, so it flatters."
        )

    @property
    def by_label(self) -> pd.DataFrame:
        """`table` by each rule's name and percentile. On flat data all tree rules are alike, so one stands for them."""
        rows = self.table
        labels = rows["step_rule"] + rows["percentile"].map(lambda value: "" if pd.isna(value) else f" {plain(value)}")
        if self.noun == "item":
            return rows.set_axis(labels).drop_duplicates("step_rule")
        return rows.set_axis(labels + ", " + rows["tree_rule"])

    def to_frame(self) -> pd.DataFrame:
        return self.table


def compare_rules(cohort: Cohort, percentile: float, seed: int = 0) -> RuleComparison:
    """Score `cohort` under each rule, at `percentile` where the rule has one, on folds dealt from `seed`."""
    truth = known_truth(cohort)
    repeats = repeats_for_size(len(truth), _REPEATS, 4)

    def held_out(thresholds: Thresholds) -> float | None:
        return cross_validate(Search(thresholds, Objective("accuracy")), truth, repeats, seed, cohort.groups).accuracy

    rows, searched, incomplete = [], [], []
    for rule in (Rule(step, tree) for step in step_rules(cohort.study) for tree in tree_rules()):
        try:
            # The given percentile comes last, so that a tie among all of them still goes to the lowest.
            scores = rule.scores(cohort, [*GRID, percentile])[:, cohort.has_truth]
        except CannotCompute:
            incomplete.append(rule.step.name)
            continue
        searched.append(thresholds := candidate_thresholds(cohort, rule, scores))
        area, accuracy = auroc(scores[-1], truth), held_out(thresholds.row(len(scores) - 1))
        shown = percentile if rule.step.uses_percentile else np.nan
        rows.append((rule.step.name, rule.tree.name, shown, area.value, area.low, area.high, accuracy))
    return RuleComparison(
        table=pd.DataFrame(rows, columns=_COLUMNS),
        refitted_percentile=held_out(searched[0]),
        best_inside_folds=held_out(Thresholds.stacked(searched)),
        repeats=repeats,
        incomplete=list(dict.fromkeys(incomplete)),
        provenance=cohort.study.provenance,
        noun=cohort.study.noun,
    )
