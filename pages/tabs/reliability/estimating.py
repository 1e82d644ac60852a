"""The raw, the checked and the corrected figure, overall and by slice."""

from dataclasses import replace

import streamlit as st

from voirdire.core.auditing import as_claims, audit_of
from voirdire.core.judgments.estimation import estimate
from voirdire.core.judgments.quantities import Quantity, categories_on_offer, quantity_of
from voirdire.core.judgments.slices import sliceable
from voirdire.core.report import corrected
from voirdire.core.studies.samples import outgrown
from voirdire.pages.parts.analysis import show_analysis
from voirdire.pages.parts.controls.selection import View, controls_row
from voirdire.pages.parts.controls.views import VoteView
from voirdire.pages.parts.frame import navigation, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import notice

_OF_RATINGS = {"mean": "The mean rating", "good": "The share that is good"}


def _quantity(view: View | VoteView) -> Quantity:
    if isinstance(view, VoteView):
        scoring = view.sweep.audit.scoring
        return remembered(
            quantity_of, scoring, url.select("The share of", "category", categories_on_offer(scoring), width=200)
        )
    selection = replace(view.cohort.selection, good=None)
    if as_claims(view.study, selection) or (
        view.cohort.good is not None and url.select("Estimate", "of", _OF_RATINGS, width=220) == "good"
    ):
        return view.evaluation.quantity
    return remembered(quantity_of, remembered(audit_of, view.study, selection).scoring)


def show(view: View | VoteView) -> None:
    study = view.source.study if isinstance(view, VoteView) else view.study
    with controls_row():
        quantity = _quantity(view)
        columns = sliceable(quantity.metadata)
        column = url.select("Slice by", "by", columns, width=200) if columns else ""
        if study and not study.is_checked.all() and not is_demo():
            st.space("stretch")
            navigation.link("data", "Check a sample", study=study.name, tab="Collect", task="sample")
    if study and outgrown(study):
        notice(outgrown(study), "warning")
    found = remembered(estimate, quantity)
    show_analysis({}, corrected.estimate(found), "share-true", quantity.provenance)
    if column:
        show_analysis({}, corrected.by_slice(found, column), "estimate-by-slice", quantity.provenance)
