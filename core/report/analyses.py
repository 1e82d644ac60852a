"""Each analysis of a cohort in words, figures and a chart, which its page, its command and the report all show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.heatmap import certificate_heatmap, fit_heatmap
from voirdire.core.charts.statistics import chains_chart, conditions_chart, rules_chart
from voirdire.core.judgments.votes.sweep import VoteSetting
from voirdire.core.report.tree_tables import chains_table, conditions_table, intervals, pairs_table
from voirdire.core.trees.certification import LEARNING_SHARE, certify
from voirdire.core.trees.chains import Chains
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.conditions import Conditions
from voirdire.core.trees.engine import Evaluation, Setting, describe_setting, exact
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.core.trees.search import Objective
from voirdire.core.trees.thresholds import drawn_sweep
from voirdire.core.words import decimal, listing, percent, significant


@dataclass(frozen=True, eq=False)
class Analysis:
    """One question about a cohort, answered.

    Attributes:
        method: How the answer was found, and when it holds.
        title: Of the chart that `draw` makes, where there is one.
        figures: What `--json` prints.
        setting: One that was found; `beside` it stands a statistic's name and value.
        details: A wide table, which goes below the rest.
    """

    conclusion: str
    method: str = ""
    title: str = ""
    draw: Callable[[], go.Figure] | None = None
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    figures: Mapping[str, Any] = field(default_factory=dict)
    warning: str = ""
    setting: Setting | VoteSetting | None = None
    beside: tuple[str, str] = ("", "")
    details: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def chart(self) -> go.Figure | None:
        return self.draw() if self.draw else None


def best_setting(cohort: Cohort, objective: Objective, **resampling: int) -> Analysis:
    """The arguments are those of `fit`."""
    fitted, noun = fit(cohort, objective, **resampling), cohort.study.noun
    found, advice = "", "No setting meets the floor. Try a lower one, the best accuracy, or another rule."
    if setting := fitted.setting:
        where = describe_setting(cohort, setting)
        found, advice = f"{str(objective).capitalize()}: {where} ({len(fitted.tied_settings):,} tied). ", ""
    method = (
        f"A held-out {noun} is scored at the setting that the whole search finds without it. Of tied settings, the "
        f"lowest is taken. {fitted.permutations:,} permutations, seed {fitted.seed}."
    )
    chart = fitted.metric.capitalize(), lambda: fit_heatmap(drawn_sweep(cohort), fitted)
    table, luck = fitted.to_frame(), ("Permutation p", significant(fitted.p_value))
    return Analysis(found + fitted.conclusion, method, *chart, table, fitted.to_dict(), advice, setting, luck)


def guarantee(cohort: Cohort, min_precision: float, confidence: float = 0.9, seed: int = 0) -> Analysis:
    """The arguments are those of `certify`."""
    found, noun = certify(cohort, min_precision, confidence, seed), cohort.study.noun
    method = (
        f"The heatmap shows precision on these {noun}s, which flatters its best cells. For the guarantee, a random "
        f"{percent(LEARNING_SHARE)} of them choose where to start, and the others test lower and lower thresholds "
        f"until one fails (Learn then Test). It holds for {noun}s drawn and judged as these were, and for a floor and "
        "a rule that you chose beforehand."
    )
    chart = "Precision", lambda: certificate_heatmap(drawn_sweep(cohort), found)
    recall = "Recall", decimal(found.counts.recall if found.counts else None)
    return Analysis(found.conclusion, method, *chart, figures=found.to_dict(), setting=found.setting, beside=recall)


def conditions(cohort: Cohort, setting: Setting) -> Analysis:
    """The arguments are those of `Conditions`."""
    found = Conditions(cohort, setting)
    method = (
        f"Verdicts are at {describe_setting(cohort, setting)}. Each difference is on the claims that both conditions "
        "cover. Its 95% interval holds for that pair alone, so among many pairs one may stand out by chance."
    )
    table, draw = conditions_table(found.conditions, cohort.study.noun), partial(conditions_chart, found)
    return Analysis(found.conclusion, method, "AUROC by condition", draw, table, details=pairs_table(found.pairs))


def first_errors(evaluation: Evaluation) -> Analysis:
    """How well the panel of `evaluation`, and each of its judges, finds the flawed steps."""
    chains = Chains.of(evaluation)
    method = (
        f"A step is flagged at or below {exact(evaluation.step_threshold)}. "
        "Each judge is scored on the chains that they rated in full."
    )
    draw = partial(chains_chart, chains) if chains.panel.step_auroc else None
    return Analysis(chains.conclusion, method, "Step AUROC", draw, chains_table(chains.judges), chains.to_dict())


def rules(cohort: Cohort, percentile: float, seed: int = 0) -> Analysis:
    """The arguments are those of `compare_rules`."""
    compared = compare_rules(cohort, percentile, seed)
    rows, unfinished = compared.by_label, listing(compared.incomplete)
    accuracies = list(map(decimal, rows["held_out_accuracy"]))
    table = {"Rule": rows.index, "AUROC (95% interval)": intervals(rows, "auroc"), "Held-out accuracy": accuracies}
    method = (
        "Both figures in a row come from the same scores. For held-out accuracy, only the threshold is refitted, in "
        f"each of {compared.repeats} × 5 folds. To use a rule, choose it under Rule, or with --rule."
    )
    warning = unfinished and f"Left out until it has judged every {cohort.study.step_noun}: {unfinished}."
    chart = "AUROC by rule", partial(rules_chart, compared)
    return Analysis(compared.conclusion, method, *chart, pd.DataFrame(table), warning=warning)
