"""What can be promised: a setting with a guaranteed precision, and the share of true trees."""

import streamlit as st

from voirdire.core.charts.heatmap import certificate_heatmap
from voirdire.core.charts.statistics import share_chart
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.report.tree_tables import share_table
from voirdire.core.trees.certification import LEARNING_SHARE, certify
from voirdire.core.words import decimal, percent
from voirdire.pages.parts.controls.selection import View, controls_row, setting_metrics
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice


def _share(label: str, name: str, default: int, lowest: int) -> float:
    value = url.whole_number(name, default, lowest, 99)
    st.number_input(label, lowest, 99, step=5, width=170, **url.binding(name, value))
    return value / 100


@explaining_errors()
def guarantee(view: View) -> None:
    with controls_row():
        floor = _share("Precision at least (%)", "guaranteed", 90, 1)
        confidence = _share("With confidence (%)", "confidence", 90, 50)
    certificate = remembered(certify, view.cohort, floor, confidence)
    notice(certificate.conclusion, "success" if certificate.setting else "info")
    left, right = st.columns(2, gap="large")
    with left:
        chart("Precision", certificate_heatmap(view.sweep, certificate))
    with right:
        if certificate.setting and certificate.counts:
            recall = ("Recall", decimal(certificate.counts.recall), GLOSSARY["Recall"])
            setting_metrics(view, certificate.setting, recall)
        muted(
            f"The heatmap shows precision on these trees, which flatters its best cells. For the guarantee, a random "
            f"{percent(LEARNING_SHARE)} of the trees choose where to start, and the others test lower and lower "
            "thresholds until one fails (Learn then Test)."
        )
        muted(
            "It holds for trees drawn and judged as these were, and for a floor and a rule that you chose beforehand."
        )


@explaining_errors()
def share_true(view: View) -> None:
    estimate = view.evaluation.share_true()
    notice(estimate.conclusion)
    if estimate.warning:
        notice(estimate.warning, "warning")
    left, right = st.columns(2, gap="large")
    with left:
        chart("Share of true trees", share_chart(estimate))
    with right:
        table(share_table(estimate), "share-true", estimate.provenance)
    muted(
        "Judge many trees, check a random few, and leave the truth of the others blank. The judges' verdicts are then "
        "corrected by their errors on the checked ones (prediction-powered inference)."
    )
