"""A researcher's own reasons and note on a tree."""

import streamlit as st

from voirdire.core.store.studies import Conflict, set_tags
from voirdire.core.studies.study import Study
from voirdire.core.trees.reasons import usual_reasons
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import flash, muted, notice


def tag_editor(study: Study, depth: int, tree: str) -> None:
    """Tags `tree` of `study` at `depth`. What is typed and not yet saved waits while other trees are open."""
    tags, owner = study.tags, (study.about.id, study.name, depth, tree)
    own = tags[(tags["tree"] == tree) & (tags["depth"] == depth) & (tags["author"] == "")]
    saved = [reason for reason in own["reason"] if reason], next(iter(own["note"]), "")
    # What this visitor started from, so that a save cannot overwrite what another browser tab has stored since.
    starts = st.session_state.setdefault("tags-started-from", {})
    start = starts.setdefault(owner, saved)
    with st.expander(f"Tag this {study.noun} with reasons", icon=":material/label:"):
        reasons = st.multiselect(
            "Reasons",
            [reason for reason in dict.fromkeys([*usual_reasons(study), *tags["reason"], *start[0]]) if reason],
            start[0],
            accept_new_options=True,
            placeholder="Choose, or type your own",
            **kept("reasons", *owner),
        )
        about = "For a reason of your own, the note is shown as its mitigation."
        note = st.text_area("Note", start[1], help=about, **kept("note", *owner)).strip()
        if action("Save tags"):
            try:
                set_tags(stored.workspace(), study.name, tree, depth, reasons, note, shown=start)
            except Conflict as conflict:
                starts[owner] = saved
                notice(str(conflict), "warning")
            else:
                starts[owner] = reasons, note
                flash(f"Saved your tags on “{tree}”.")
                st.rerun()
        elif (set(reasons), note) != (set(saved[0]), saved[1]):
            muted("This differs from what is stored. Save it to keep it.")
