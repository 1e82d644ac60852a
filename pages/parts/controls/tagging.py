"""A researcher's own reasons and note on a tree."""

import pandas as pd
import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.store.studies import Conflict, set_tags
from voirdire.core.studies.study import Study
from voirdire.core.trees.reasons import usual_reasons
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import flash, muted, notice


def show_reasons(study: Study, reasons: pd.DataFrame, setting: str) -> None:
    """The table of the `reasons` that were given in the `study`, whose errors are those at the `setting`."""
    if reasons.empty:
        raise CannotCompute(f"No {study.noun} here has a reason yet. Tag an error in the first tab.")
    muted(f"The counts are of tagged {study.noun}s that are errors at {setting}. One can have several reasons.")
    table(reasons, "reasons", study.provenance)


def tag_editor(study: Study, depth: int, tree: str, *, show_saved: bool = False) -> None:
    """Tags `tree` of `study` at `depth`. What is typed and not yet saved waits while other trees are open.

    With `show_saved`, the stored tags stand beneath it.
    """
    tags, owner = study.tags, (study.about.id, study.name, depth, tree)
    own = tags[(tags["tree"] == tree) & (tags["depth"] == depth) & (tags["author"] == "")]
    saved = [reason for reason in own["reason"] if reason], next(iter(own["note"]), "")
    # What this visitor started from, so that a save cannot overwrite what another browser tab has stored since.
    starts = st.session_state.setdefault("tags-started-from", {})
    start = starts.setdefault(owner, saved)
    boxes = kept("reasons", *owner), kept("note", *owner)
    typed = [st.session_state.get(box["key"], first) for box, first in zip(boxes, start, strict=True)]
    if start != saved and (list(typed[0]), typed[1].strip()) == start:  # nothing of this visitor's would be lost
        start = starts[owner] = saved
        st.session_state.update({box["key"]: value for box, value in zip(boxes, saved, strict=True)})
    with st.expander(f"Tag this {study.noun} with reasons", icon=":material/label:"):
        reasons = st.multiselect(
            "Reasons",
            [reason for reason in dict.fromkeys([*usual_reasons(study), *tags["reason"], *start[0]]) if reason],
            start[0],
            accept_new_options=True,
            placeholder="Choose, or type your own",
            **boxes[0],
        )
        about = "For a reason of your own, the note is shown as its mitigation."
        note = st.text_area("Note", start[1], help=about, **boxes[1]).strip()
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
    if show_saved and any(saved):
        muted(" · ".join(filter(None, ["Your tags", *saved[0], saved[1]])))
