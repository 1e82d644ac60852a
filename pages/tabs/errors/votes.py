"""The Errors page where judges chose among categories."""

from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np
import pandas as pd
import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.votes.sweep import OUTCOMES, Decisions
from voirdire.core.report.audit_cards import item_html
from voirdire.core.report.votes import outcome_words
from voirdire.core.store.studies import save_study
from voirdire.core.studies.copying import study_of_choices
from voirdire.core.trees.reasons import count_reasons
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.controls.selection import study_names
from voirdire.pages.parts.controls.tagging import show_reasons, tag_editor
from voirdire.pages.parts.controls.views import VoteView
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import flash, muted, notice
from voirdire.pages.tabs.errors import suspects
from voirdire.pages.tabs.errors.browsing import ask_filters, browse


def _mistakes_first(decisions: Decisions) -> pd.DataFrame:
    """Within each outcome, the most votes come first."""
    verdicts = decisions.verdicts
    return verdicts.take(np.lexsort((-verdicts["votes"], pd.Index(OUTCOMES).get_indexer(verdicts["outcome"]))))


def _find(view: VoteView) -> pd.DataFrame:
    search, outcome = ask_filters(view.sweep.table.noun, OUTCOMES)
    found = stored.remembered(_mistakes_first, view.decisions).rename(
        columns={"item": "tree", "text": "claim", "votes": "score"}
    )
    if search := search.strip():
        found = found[(found["tree"] + "\n" + found["claim"]).str.contains(search, case=False, regex=False)]
    return found if outcome == "all" else found[found["outcome"] == outcome]


def _offer_copy(view: VoteView, item: str) -> None:
    table = view.sweep.audit.table
    if action("Copy as a study", help="A study's items can be tagged, and its truths corrected."):
        name = next(
            name for n in count(1) if (name := f"{table.name[:80]}-copy{f'-{n}' * (n > 1)}") not in study_names()
        )
        save_study(stored.workspace(), study_of_choices(table, name, getattr(view.source.judgments, "credit", "")))
        url.update(source=None, study=name, exclude=None, tree=item)
        flash(f"Stored the study “{name}”.")
        st.rerun()


def _card(view: VoteView, item: str, *, with_review: bool = False) -> None:
    audit, study = view.sweep.audit, view.source.study
    positions = np.flatnonzero((audit.table.items["item"] == item).to_numpy() & view.sweep.asked)
    if not len(positions):
        raise VoirdireError(f"“{item}” is outside the filter, or no {audit.table.noun} of that name was judged.")
    position = int(positions[0])
    if study:
        tree, tally = audit.table.items["tree"].iat[position], audit.table.tally()[position]
        if with_review:
            suspects.review(study, tree, audit.table.categories[audit.table.columns[position, tally.argmax()]])
        tag_editor(study, _depth(view), tree, show_saved=True)
    else:
        _offer_copy(view, item)
    muted(outcome_words(view.decisions, position))
    st.html(str(item_html(audit, position)))


def _depth(view: VoteView) -> int:
    study = view.source.study
    return int(url.choice("depth", [str(depth) for depth in study.depths], str(study.usual_depth))) if study else 1


def _items(view: VoteView) -> None:
    if view.sweep.missing_truth:
        notice(view.sweep.missing_truth)
    browse(view.sweep.table.noun, partial(_find, view), OUTCOMES, partial(_card, view), view.parameters)


def _suspects(view: VoteView) -> None:
    audit = view.sweep.audit
    found, card = stored.remembered(suspects.rows_of, audit), partial(_card, view, with_review=True)
    suspects.show(audit.table.noun, found, suspects.BY_VOTES, view.source.study, card, view.parameters)


def _reasons(view: VoteView) -> None:
    if study := view.source.study:
        verdicts = view.decisions.verdicts
        outcomes = dict(zip(view.sweep.table.items["tree"][verdicts.index], verdicts["outcome"], strict=True))
        counted = count_reasons(
            study, _depth(view), outcomes, {name: OUTCOMES[name] for name in ("wrong", "escalated")}
        )
        show_reasons(study, counted, f"{view.setting} agreeing")


def _verdicts(view: VoteView) -> None:
    verdicts = stored.remembered(_mistakes_first, view.decisions)
    table(verdicts.rename(columns=str.capitalize), "verdicts", view.sweep.table.provenance)


def tabs(view: VoteView) -> dict[str, Callable[[], None]]:
    """Those that the `view` can fill."""
    found = {
        "Items": _items,
        **({"Suspect truths": _suspects} if view.sweep.audit.reference == "truth" else {}),
        **({"Reasons": _reasons} if view.source.study else {}),
        "All verdicts": _verdicts,
    }
    return {label: partial(tab, view) for label, tab in found.items()}
