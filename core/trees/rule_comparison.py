"""Every step rule with every tree rule, scored on held-out trees."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import GRID
from voirdire.core.trees.fitting import known_truth, repeats_for_size
from voirdire.core.trees.ranking import auroc
from voirdire.core.trees.rules import Rule, StepRule, step_rules, tree_rules
from voirdire.core.trees.search import Objective, Search
from voirdire.core.trees.validation import cross_validate

_REPEATS = 50
_ACCURACY = Objective("accuracy")


@dataclass(frozen=True, eq=False)
class RuleComparison:
    table: pd.DataFrame  # step_rule, tree_rule, auroc, low, high, held_out_accuracy
    best_inside_folds: float | None
    repeats: int
    incomplete_detectives: list[str]


def detective_credences(cohort: Cohort) -> dict[str, Floats]:
    """Each detective's credence on the cohort's steps, speaking for the root; NaN where it gave none."""
    study, found = cohort.study, {}
    for name in (judge for judge, kind in study.judges.items() if kind == "detective"):
        own = study.judgments[study.judgments["judge"] == name]
        credences = own.set_index("step_row")["credence"].reindex(cohort.step_rows).to_numpy()
        found[name] = np.where(cohort.branches.against, 100 - credences, credences)
    return found


def _detective_rule(name: str, credences: Floats) -> StepRule:
    return StepRule(f"detective: {name}", "Its own credence, after reading the judges.", lambda *_: credences)


def compare_rules(cohort: Cohort, percentile: int, seed: int = 0) -> RuleComparison:
    """AUROC is at the given percentile. Held-out accuracy refits percentile and threshold in each fold."""
    truth = known_truth(cohort)
    repeats = repeats_for_size(len(truth), _REPEATS, 4)
    detectives = detective_credences(cohort)
    incomplete = [name for name, credences in detectives.items() if np.isnan(credences).any()]
    steps = step_rules() + [_detective_rule(name, c) for name, c in detectives.items() if name not in incomplete]
    rows, every_score = [], []
    for rule in (Rule(step, tree) for step in steps for tree in tree_rules()):
        scores = rule.scores(cohort, GRID)[:, cohort.has_truth]
        area = auroc(scores[percentile if rule.step.uses_percentile else 0], truth)
        held_out = cross_validate(Search(scores, _ACCURACY), truth, repeats, seed)
        rows.append((rule.step.name, rule.tree.name, area.value, area.low, area.high, held_out.accuracy))
        every_score.append(scores)
    overall = cross_validate(Search(np.concatenate(every_score), _ACCURACY), truth, repeats, seed)
    table = pd.DataFrame(rows, columns=["step_rule", "tree_rule", "auroc", "low", "high", "held_out_accuracy"])
    return RuleComparison(table, overall.accuracy, repeats, incomplete)
