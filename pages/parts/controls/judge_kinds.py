"""A control that says which of a study's judges are people, and which are models."""

from collections import Counter

import streamlit as st

from voirdire.core.store.studies import set_judge_kind
from voirdire.core.studies.schema import JUDGE_KINDS
from voirdire.core.studies.study import Study
from voirdire.core.words import listing
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted


def judge_kind_control(study: Study) -> None:
    """A button that opens the form for the stored or embedded `study`."""
    with st.popover("Judges' kinds", icon=":material/badge:", disabled=is_demo() or not study.judges):
        kinds = ", ".join(f"{kind} {number:,}" for kind, number in Counter(study.judges.values()).most_common())
        muted(f"Now: {kinds}. A study with people opens on them alone, and detectives never enter a panel.")
        judges = st.multiselect(
            "These judges",
            list(study.judges),
            format_func=lambda judge: f"{judge} ({study.judges[judge]})",
            **kept("judges-to-change", study.name, kinds),
        )
        kind = st.selectbox("are of the kind", JUDGE_KINDS, JUDGE_KINDS.index("model"), **kept("judge-kind"))
        with explaining_errors():
            if action("Change their kind", primary=True) and judges:
                set_judge_kind(stored.workspace(), study.name, judges, kind)
                flash(f"Now of kind {kind}: {listing(judges)}.")
                st.rerun()
