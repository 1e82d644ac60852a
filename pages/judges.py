"""Judges: whom to trust, whether the panel helps, and where it fails, for a study, a run or a set with opinions."""

from functools import partial

import streamlit as st

from voirdire.core.studies.study import Study
from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.judges import agreement, items, overview, panel, slices, trees
from voirdire.pages.tabs.judges.subject import select_subject


def show() -> None:
    st.title("Whom can you trust, and on what?")
    subject = select_subject()
    tabs = {
        "Overview": partial(overview.show, subject),
        "Panel": partial(panel.aggregators, subject),
        "Fewer judges": partial(panel.fewer_judges, subject),
        "Slices": partial(slices.show, subject),
        "Items": partial(items.show, subject),
        "Agreement": partial(agreement.show, subject),
    }
    if not subject.audit.counts_hits:
        del tabs["Fewer judges"]
    if isinstance(subject.source, Study):  # only a study has people
        tabs["People and models"] = partial(agreement.people_and_models, subject, subject.source)
    if subject.view:
        tabs[f"Disputed {subject.view.study.step_noun}s"] = partial(trees.disputed_steps, subject.view)
        tabs["Without one judge"] = partial(trees.without_one_judge, subject.view)
    otherwise = {
        "Disputed steps": "Disputed items" if "Disputed items" in tabs else "Items",
        "Disputed items": "Items",
        "People and models": "Agreement",
        "Fewer judges": "Panel",
    }
    url.tabs(tabs, renamed={**otherwise, "Without one judge": "Fewer judges" if "Fewer judges" in tabs else "Panel"})
