"""The items on which the panel most strongly contradicts the key, and the review of their truths."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.items import title
from voirdire.core.store.studies import review_truth
from voirdire.core.studies.study import Study
from voirdire.core.words import count
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import flash, muted
from voirdire.pages.tabs.errors.browsing import browse

BY_VOTES = "The number is the votes for the leading other answer, less those for the key."
_HEADINGS = {"suspect": "Suspect", "reviewed": "Reviewed"}
_CLAIMS = {"true": True, "false": False}


def rows_of(audit: Audit) -> pd.DataFrame:
    """The suspects of an `audit`, as `browse` lists them."""
    items = audit.table.items.take(audit.suspects.index)
    return pd.DataFrame({"tree": items["item"], "claim": list(map(title, items.itertuples())), "score": audit.suspects})


def review(study: Study, item: str, likeliest: str = "") -> None:
    """Lets the user confirm or correct the truth of an `item` of the `study`. The panel's `likeliest` is on offer."""
    about = study.trees[study.trees["tree"] == item].iloc[0]
    is_claim = not about["category"] and study.scale.is_ordered
    present = about["category"] or {True: "true", False: "false"}.get(about["truth"], "")
    others = [answer for answer in (_CLAIMS if is_claim else study.scale.categories) if answer != present]

    def store(truth: str | None, done: str) -> None:
        stated = _CLAIMS[truth] if truth and is_claim else truth
        review_truth(stored.workspace(), study.name, item, study.criterion.name, stated)
        url.update(tree=item)
        flash(done)
        st.rerun()

    with controls_row():
        for row in study.reviews[study.reviews["tree"] == item].itertuples():
            muted(
                "You confirmed this truth."
                if row.now == row.before
                else f"You corrected this truth from “{row.before}” to “{row.now}”."
            )
            if action("Undo", key=f"undo-{item}"):
                store(None, f"The truth of “{item}” is as it was.")
            return
        if present and action("The key is right", key=f"confirm-{item}"):
            store(present, f"Confirmed the truth of “{item}”.")
        first = others.index(likeliest) if likeliest in others else 0
        wanted = st.selectbox("Or the truth is", others, first, key=f"correction-{study.name}-{item}", width=220)
        if action("Correct the key", key=f"correct-{item}") and wanted:
            store(wanted, f"The truth of “{item}” is now “{wanted}”. The original is kept.")


def show(
    noun: str,
    found: pd.DataFrame,
    how: str,
    study: Study | None,
    card: Callable[[str], None],
    parameters: Mapping[str, Any],
) -> None:
    """The suspects that were `found` among what is called `noun`, and `how`; then those reviewed in their `study`.

    `card` and `parameters` are as in `browse`.
    """
    reviews = study.reviews if study else pd.DataFrame(columns=["tree", "now", "before"], dtype="str")
    changes = ("Corrected to " + reviews["now"]).where(reviews["now"] != reviews["before"], "Confirmed")
    reviewed = pd.DataFrame({"tree": reviews["tree"], "claim": changes, "score": None, "outcome": "reviewed"})
    still = found[~found["tree"].isin(reviews["tree"])].assign(outcome="suspect")
    if still.empty and reviewed.empty:
        raise CannotCompute(f"The panel contradicts the key on no {noun}.")
    contradicted = f"The panel contradicts the key on {count(len(found), noun)}, the most suspect first."
    muted(f"{contradicted} {how} Judges who err together can be wrong too.")
    browse(noun, lambda: pd.concat([still, reviewed]), _HEADINGS, card, parameters)
