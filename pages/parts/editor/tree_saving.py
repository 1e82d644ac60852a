"""Saving, discarding and deleting the tree that is being edited, and what that does to its judgments."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.frames import records
from voirdire.core.store.tree_edits import delete_tree, edited, save_tree, stored_outline
from voirdire.core.studies.step_view import StepView, split_quotes
from voirdire.core.studies.study import Study
from voirdire.core.trees.outline import Outline
from voirdire.core.words import count, listing, plain
from voirdire.pages.parts.controls.actions import action, confirmed_deletion
from voirdire.pages.parts.controls.selection import controls_row, study_names
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.editor.drafts import Draft, discard
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice


def _save(draft: Draft, may_retire: int) -> None:
    edit, outline = save_tree(stored.workspace(), draft.unsaved, may_retire), draft.outline
    said = [f"Saved “{outline.tree.strip()}” in “{edit.study.name}”."]
    if empty := sorted(outline.depths.keys() - outline.without_untouched_versions().depths.keys()):
        said.append(f"Depth {listing(empty)} had no evidence, and was left out.")
    changes = {"Retired": edit.retired, "Restored": edit.restored}
    flash(" ".join(said + [f"{done} {count(number, 'judgment')}." for done, number in changes.items() if number]))
    discard(draft.token)
    url.update(**dict.fromkeys(url.SELECTION), study=edit.study.name)
    st.rerun()


def _conflict(draft: Draft, latest: Outline | None) -> None:
    if not draft.is_changed:
        discard(draft.token)
        st.rerun()
    notice(
        f"“{draft.outline.tree}” has been {'changed' if latest else 'deleted'} elsewhere since you opened it. Saving "
        "your version would undo that.",
        "warning",
    )
    with controls_row():
        if action("Drop my changes", primary=True):
            discard(draft.token)
            st.rerun()
        if action("Go on with my version"):
            draft.rebase(latest)
            st.rerun()


def _deletion(study: Study, draft: Draft, base: Outline) -> None:
    def delete() -> None:
        delete_tree(stored.workspace(), study.name, base)
        discard(draft.token)
        url.update(tree=None)

    consequence = "This deletes the tree at every depth. Its judgments are kept as retired."
    confirmed_deletion("Delete tree", consequence, delete, f"Deleted “{base.tree}”.", draft.token)


@explaining_errors()
def saving(study: Study, draft: Draft, budget: int) -> None:
    """The buttons under `draft`, which is for `study`. A step that shows more than `budget` characters is a problem."""
    base = draft.unsaved.base
    if base and (latest := stored_outline(study, base.tree)) != base:
        _conflict(draft, latest)
        return
    retiring = 0
    if base and draft.is_changed:
        with suppress(VoirdireError):  # an unfinished tree's faults are named when it is saved
            retiring = edited(study, draft.unsaved).retired
    known = base.problems(study.about.budget) if base else []
    problems = [problem for problem in draft.outline.problems(budget) if problem not in known]
    allowed = not problems or st.checkbox(f"Save despite {count(len(problems), 'problem')} with quotes or the budget")
    with controls_row():
        pressed = action("Save tree", primary=True, key=draft.key("save"))
        if base:
            _deletion(study, draft, base)
        if draft.is_changed:
            lost = "This forgets all that you have changed since the tree was last saved."
            confirmed_deletion("Discard", lost, lambda: discard(draft.token), "The changes are discarded.", draft.token)
    draft.wants_saving = allowed and retiring > 0 and (pressed or draft.wants_saving)
    if pressed and not allowed:
        raise VoirdireError(" ".join(problems))
    if pressed and not retiring:
        _save(draft, 0)
    if retiring:
        notice(
            f"{'Not saved yet. ' if draft.wants_saving else ''}Saving retires {count(retiring, 'judgment')} made on "
            "the old words. Retired judgments leave every score, and come back if you restore those words.",
            "warning",
        )
    # The number is in the key, so that a press counts only for the number that was on the screen.
    if draft.wants_saving and action(f"Retire {count(retiring, 'judgment')} and save", key=f"retire-{retiring}"):
        _save(draft, retiring)
    if len(study.trees):
        navigation.link("data", "Have it judged", tab="Collect", study=study.name)
    elif study.name not in study_names():
        muted(f"There is no study called “{study.name}” yet. Saving starts it.")


def _words(seen: str) -> str:
    view = StepView.from_json(seen)
    parts = {
        "Subclaims": view.subclaims,
        "Quotes": split_quotes(view.quotes),
        "Rebuttal": (*split_quotes(view.rebuttal), *filter(None, [view.rebuttal_explanation])),
    }
    return " ".join([view.claim, *(f"{name}: {' / '.join(texts)}" for name, texts in parts.items() if texts)])


def retired_judgments(study: Study, tree: str | None) -> None:
    """List those of `tree`, or with None those of all of `study`, each with the words that its judge saw."""
    retired = study.retired if tree is None else study.retired[study.retired["tree"] == tree]
    if retired.empty:
        return
    rows = [
        {
            **({} if tree else {study.noun.capitalize(): row["tree"]}),
            **({} if study.is_flat else {"Depth": row["depth"], "Step": row["step"]}),
            "What the judge saw": _words(row["seen"]),
            "Judge": row["judge"],
            "Answer": row["choice"] or plain(row["credence"]),
            "Explanation": row["explanation"],
        }
        for row in records(retired)
    ]
    with st.expander(f"Retired judgments ({len(rows):,})"):
        muted("These enter no score. Restore these words and save, and their judgments come back.")
        table(pd.DataFrame(rows), "retired-judgments", study.provenance)
