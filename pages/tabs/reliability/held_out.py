"""What a result is worth: on held-out trees, with intervals, against other rules, and against the post."""

import streamlit as st

from voirdire.core.charts.heatmap import heatmap
from voirdire.core.charts.statistics import curve_chart, rules_chart
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.report.tables import rules_table
from voirdire.core.trees import ranking
from voirdire.core.trees.engine import evaluate
from voirdire.core.trees.fitting import fit, known_truth
from voirdire.core.trees.replication import replication_table
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.core.trees.search import OBJECTIVES, Objective
from voirdire.core.words import decimal, listing
from voirdire.pages.parts import navigation, url
from voirdire.pages.parts.components import chart
from voirdire.pages.parts.selection import View, controls_row
from voirdire.pages.parts.stored import remembered
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import explaining_errors, muted, notice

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
        metric = "precision" if goal == "recall" else "accuracy"
        chart(metric.capitalize(), heatmap(view.sweep, metric, fitted.tied, 380))
    with right:
        if setting := fitted.setting:
            with st.container(horizontal=True):
                st.metric("Percentile", f"{setting.percentile:g}", help="Of tied settings, the lowest percentile.")
                st.metric("Threshold", f"{setting.threshold:g}", help="Of tied settings, the lowest threshold.")
                st.metric("Permutation p", f"{fitted.p_value:.2g}", help=GLOSSARY["Permutation p"])
        table(fitted.to_frame(), "best-setting", view.study.provenance)
        muted(
            "A held-out tree is scored at the setting that the whole search finds without it. "
            f"{fitted.permutations:,} permutations, seed {fitted.seed}."
        )
        if setting:
            best = {**view.parameters, "percentile": setting.percentile, "threshold": setting.threshold}
            navigation.link("explore", "Explore at this setting", **best)


@explaining_errors()
def this_setting(view: View) -> None:
    cohort, percentile, note = view.cohort, view.setting.percentile, view.study.provenance
    scores, roc, precision_recall = st.columns([4, 3, 3], gap="medium")
    with scores:
        table(ranking.metric_intervals(evaluate(cohort, view.setting).counts), "intervals", note)
        muted("These intervals hold for a setting that was chosen before seeing the data.")
    truth = known_truth(cohort)
    scores.metric(
        "AUROC",
        str(ranking.auroc(ranking.known_scores(cohort, percentile), truth)),
        help=GLOSSARY["AUROC (95% interval)"],
    )
    curves, share_true = ranking.curves(cohort, percentile), float(truth.mean())
    with roc:
        chart("ROC curve", curve_chart(curves[0], "False positive rate", "Recall", (0, 1), note))
    with precision_recall:
        chart("Precision and recall", curve_chart(curves[1], "Recall", "Precision", (share_true, share_true), note))
    st.subheader("Do deeper trees help?")
    table(remembered(ranking.compare_depths, cohort, view.setting), "depths", note)


@explaining_errors()
def rules(view: View) -> None:
    with st.spinner("Scoring every rule on held-out trees…"):
        compared = remembered(compare_rules, view.cohort, round(view.setting.percentile))
    best = compared.table["held_out_accuracy"].max()
    notice(
        f"Picking the best rule inside each fold gives accuracy {decimal(compared.best_inside_folds)}. "
        f"The best row below, {best:.2f}, was picked with hindsight."
    )
    if compared.incomplete_detectives:
        muted(f"Left out until it has judged every step: {listing(compared.incomplete_detectives)}.")
    left, right = st.columns(2, gap="medium")
    with left:
        chart("AUROC by rule", rules_chart(compared.table, view.study.provenance))
    with right:
        table(rules_table(compared), "rules", view.study.provenance)
    muted(
        f"AUROC uses percentile {view.setting.percentile:g}. Held-out accuracy refits percentile and threshold in "
        f"each of {compared.repeats} × 5 folds."
    )


@explaining_errors()
def replication(view: View) -> None:
    figures = remembered(replication_table, view.study)
    notice(
        f"{figures['Agrees'].sum()} of {len(figures)} published figures agree with those computed from the data now."
    )
    table(figures, "replication")
    muted("Always on the post's own cohort: people only, with at least four judgments a step.")
