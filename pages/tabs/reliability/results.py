"""What a result is worth: on held-out items, with intervals, against other rules, guaranteed, and against the post."""

from functools import partial

import streamlit as st

from voirdire.core.charts.statistics import curve_chart
from voirdire.core.judgments.auroc import auroc
from voirdire.core.report import analyses, votes
from voirdire.core.report.analyses import Analysis
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.report.tree_tables import metrics_table
from voirdire.core.trees import ranking
from voirdire.core.trees.conditions import has_conditions
from voirdire.core.trees.fitting import known_truth
from voirdire.core.trees.replication import replication_table
from voirdire.core.trees.search import Objective
from voirdire.core.words import interval
from voirdire.pages.parts.analysis import show_analysis
from voirdire.pages.parts.controls.selection import View, controls_row
from voirdire.pages.parts.controls.views import VoteView
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice


def _show(view: View | VoteView, found: Analysis, name: str) -> None:
    if isinstance(view, VoteView):
        show_analysis(view.parameters, found, name, view.sweep.table.provenance)
    else:
        idle = () if view.rule.step.uses_percentile else ("percentile",)
        show_analysis(view.parameters, found, name, view.study.provenance, idle)


def best_setting(view: View | VoteView) -> None:
    most, usual = ("coverage", 90) if isinstance(view, VoteView) else ("recall", 80)
    goals = {"recall": f"Most {most} above a precision floor", "accuracy": "Best accuracy"}
    with controls_row():
        goal = url.select("Find the best setting for", "objective", goals, width=310)
        floor = url.number("Precision floor (%)", "floor", usual, 0, 99, step=5, disabled=goal != "recall", width=150)
    objective = Objective(goal, floor / 100)
    if isinstance(view, VoteView):
        _show(view, remembered(votes.best_setting, view.sweep, objective.floor), "best-setting")
        return
    with explaining_errors():
        _show(view, remembered(analyses.best_setting, view.cohort, objective), "best-setting")
    url.section("Would another rule do better?", "Rules", partial(_rules, view))


def this_setting(view: View | VoteView) -> None:
    if isinstance(view, VoteView):
        _show(view, remembered(votes.this_setting, view.decisions), "intervals")
        return
    with explaining_errors():
        _intervals(view)
    if view.study.about.origin == "ought":
        url.section("Do the post's own figures replicate?", "Replication", partial(_replication, view))


def _intervals(view: View) -> None:
    cohort, percentile, note, noun = view.cohort, view.setting.percentile, view.study.provenance, view.study.noun
    known_truth(cohort, fewest=0)
    scores, roc, precision_recall = st.columns([4, 3, 3], gap="medium")
    with scores:
        table(metrics_table(view.evaluation.counts, noun), "intervals", note)
        muted("These intervals hold for a setting that was chosen before seeing the data.")
    truth = known_truth(cohort)
    area = auroc(ranking.known_scores(cohort, percentile), truth)
    scores.metric("AUROC", interval(area.value, area.low, area.high), help=GLOSSARY["AUROC (95% interval)"])
    curves, share_true = ranking.curves(cohort, percentile), float(truth.mean())
    with roc:
        chart("ROC curve", curve_chart(curves[0], "False positive rate", "Recall", (0, 1), note))
    with precision_recall:
        chart("Precision and recall", curve_chart(curves[1], "Recall", "Precision", (share_true, share_true), note))
    if remembered(has_conditions, view.study):
        st.subheader("Which way of judging the same claims does best?")
        _show(view, remembered(analyses.conditions, cohort, view.setting), "conditions")


def _rules(view: View) -> None:
    with st.spinner(f"Scoring every rule on held-out {view.study.noun}s…"):
        found = remembered(analyses.rules, view.cohort, round(view.setting.percentile))
    _show(view, found, "rules")


def guarantee(view: View | VoteView) -> None:
    with controls_row():
        floor = url.number("Precision at least (%)", "guaranteed", 90, 1, 99, step=5, width=170)
        confidence = url.number("With confidence (%)", "confidence", 90, 50, 99, step=5, width=170)
    if isinstance(view, VoteView):
        _show(view, remembered(votes.guarantee, view.sweep, floor / 100, confidence / 100), "guarantee")
    else:
        _show(view, remembered(analyses.guarantee, view.cohort, floor / 100, confidence / 100), "guarantee")


def _replication(view: View) -> None:
    figures = remembered(replication_table, view.study)
    notice(f"{figures['Agrees'].sum()} of {len(figures)} published figures agree with those computed from the data.")
    table(figures, "replication")
    muted("Always on the post's own trees and judges, with at least four judgments a step, whatever was added.")
