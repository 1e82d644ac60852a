"""What a result is worth: on held-out trees, with intervals, against other rules, and against the post."""

import streamlit as st

from voirdire.core.charts.heatmap import fit_heatmap
from voirdire.core.charts.statistics import curve_chart, rules_chart
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.report.tree_tables import depths_table, metrics_table, rules_table
from voirdire.core.trees import ranking
from voirdire.core.trees.fitting import fit, known_truth
from voirdire.core.trees.replication import replication_table
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.core.trees.search import OBJECTIVES, Objective
from voirdire.core.words import interval, listing, significant
from voirdire.pages.parts.controls.selection import View, controls_row, setting_metrics
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice

_GOALS = {"recall": "Most recall above a precision floor", "accuracy": "Best accuracy"}


@explaining_errors()
def best_setting(view: View) -> None:
    with controls_row():
        goal = url.select("Find the best setting for", "objective", OBJECTIVES, format_func=_GOALS.get, width=290)
        floor = url.whole_number("floor", 80, 0, 99)
        st.number_input(
            "Precision floor (%)", 0, 99, step=5, disabled=goal != "recall", width=150, **url.binding("floor", floor)
        )
    fitted = remembered(fit, view.cohort, Objective(goal, floor / 100))
    notice(fitted.conclusion)
    left, right = st.columns(2, gap="large")
    with left:
        chart(fitted.metric.capitalize(), fit_heatmap(view.sweep, fitted))
    with right:
        if fitted.setting:
            luck = ("Permutation p", significant(fitted.p_value), GLOSSARY["Permutation p"])
            setting_metrics(view, fitted.setting, luck)
        table(fitted.to_frame(), "best-setting", view.study.provenance)
        muted(
            "A held-out tree is scored at the setting that the whole search finds without it. Of tied settings, the "
            f"lowest is taken. {fitted.permutations:,} permutations, seed {fitted.seed}."
        )


@explaining_errors()
def this_setting(view: View) -> None:
    cohort, percentile, note = view.cohort, view.setting.percentile, view.study.provenance
    scores, roc, precision_recall = st.columns([4, 3, 3], gap="medium")
    with scores:
        table(metrics_table(view.evaluation.counts), "intervals", note)
        muted("These intervals hold for a setting that was chosen before seeing the data.")
    truth = known_truth(cohort)
    area = ranking.auroc(ranking.known_scores(cohort, percentile), truth)
    scores.metric("AUROC", interval(area.value, area.low, area.high), help=GLOSSARY["AUROC (95% interval)"])
    curves, share_true = ranking.curves(cohort, percentile), float(truth.mean())
    with roc:
        chart("ROC curve", curve_chart(curves[0], "False positive rate", "Recall", (0, 1), note))
    with precision_recall:
        chart("Precision and recall", curve_chart(curves[1], "Recall", "Precision", (share_true, share_true), note))
    if len(view.study.depths) > 1:
        st.subheader("Do deeper trees help?")
        table(depths_table(remembered(ranking.compare_depths, cohort, view.setting)), "depths", note)


@explaining_errors()
def rules(view: View) -> None:
    with st.spinner("Scoring every rule on held-out trees…"):
        compared = remembered(compare_rules, view.cohort, round(view.setting.percentile))
    notice(compared.conclusion)
    if compared.incomplete:
        muted(f"Left out until it has judged every step: {listing(compared.incomplete)}.")
    left, right = st.columns(2, gap="medium")
    with left:
        chart("AUROC by rule", rules_chart(compared))
    with right:
        table(rules_table(compared), "rules", view.study.provenance)
    muted(
        "Both figures in a row come from the same scores. For held-out accuracy, only the threshold is refitted, in "
        f"each of {compared.repeats} × 5 folds. To use a rule on every page, choose it under Rule above."
    )


@explaining_errors()
def replication(view: View) -> None:
    figures = remembered(replication_table, view.study)
    notice(
        f"{figures['Agrees'].sum()} of {len(figures)} published figures agree with those computed from the data now."
    )
    table(figures, "replication")
    muted("Always on the post's own trees and judges, with at least four judgments a step, whatever was added.")
