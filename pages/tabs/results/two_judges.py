"""Two judges or versions on the same items, down to their explanations side by side."""

import pandas as pd
import streamlit as st

from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.items import title
from voirdire.core.judgments.slices import sliceable, sliced
from voirdire.core.judgments.versions import Comparison, successive_versions
from voirdire.core.report import versions
from voirdire.core.report.audit_cards import item_html, linked_table_html
from voirdire.pages.parts.controls.actions import offer_dataset
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.linked import linked
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import muted, notice
from voirdire.pages.tabs.errors.browsing import browse
from voirdire.pages.tabs.judges.subject import Subject, csv_button, select_subject

_TAB, _MOST_OFFERED = "Two judges", 200
_CHANGES = {"broken": "Broken", "fixed": "Fixed"}


def _pick_pair(subject: Subject) -> Comparison:
    scoring = subject.audit.scoring
    names = [name for name, refs in zip(scoring.table.judges, scoring.referees, strict=True) if not refs][
        :_MOST_OFFERED
    ]
    if len(names) < 2:
        offer_dataset("llmbar-prompts")
        raise CannotCompute("This takes two judges, and truths or people to score them against.")
    pair = []
    for role, usual in zip(("old", "new"), [names[:2], *successive_versions(names)][-1], strict=True):
        pair.append(chosen := url.choice(role, names, usual))
        bound = url.binding(role, chosen, lambda name, role=role: {role: name, "tree": None})  # type: ignore[misc]
        st.selectbox(f"{role.capitalize()} judge", names, width=240, **bound)
    url.name_view(old=pair[0], new=pair[1])
    return remembered(Comparison, subject.audit, *pair)


def _changed(found: Comparison, column: str) -> tuple[pd.DataFrame, str]:
    """The items that changed, within the category or the slice that the URL names; and that in words."""
    rows, table, where = found.to_frame(), found.audit.table, ""
    for name, (codes, values) in {
        "truth": (found.true_categories, list(table.categories)),
        **({"slice": sliced(table.metadata, column)} if column else {}),
    }.items():
        if (asked := st.query_params.get(name)) in values:
            rows = rows[codes[rows.index] == values.index(asked)]
            where = f" where the {column if name == 'slice' else name} is “{asked}”"
    claims = [title(item) for item in table.items.take(rows.index).itertuples()]
    return pd.DataFrame({"tree": rows["item"], "claim": claims, "score": None, "outcome": rows["change"]}), where


def show() -> None:
    subject = select_subject()
    with controls_row():
        found = _pick_pair(subject)
        columns = sliceable(subject.audit.table.metadata)
        column = url.select("Slice by", "by", columns, ("slice", "tree"), width=180) if columns else ""
    overall, here = remembered(versions.comparison, found), {"old": found.old, "new": found.new, "by": column or None}
    notice(overall.conclusion)
    left, right = st.columns([2, 3], gap="large")
    with left:
        if overall.chart:
            chart("What the new judge gains", overall.chart)
        muted(overall.method)
    with right:
        links = [subject.link(_TAB, **here, truth=value) for value in [None, *found.categories["value"]]]
        linked("by-truth", linked_table_html(overall.table, links))
        csv_button("two-judges", overall.table, subject.note, "A row lists its changes below.")
        if column:
            slices = remembered(versions.by_slice, found, column)
            links = [subject.link(_TAB, **here, slice=value) for value in slices.figures["slices"]]
            linked("by-slice", linked_table_html(slices.table, links))
            csv_button("two-judges-by-slice", slices.table, subject.note, slices.conclusion)
    rows, where = _changed(found, column)
    items = subject.audit.table.items["item"]

    def card(item: str) -> None:
        if not len(places := items.index[items == item]):
            raise VoirdireError(f"“{item}” is not among these items.")
        st.html(str(item_html(subject.audit, places[0], only=(found.old, found.new))))

    st.subheader("What changed?")
    muted(f"The {subject.audit.table.noun}s with a fixed or a broken answer{where}.")
    kept = {name: st.query_params.get(name) for name in ("truth", "slice")}
    browse(subject.audit.table.noun, lambda: rows, _CHANGES, card, {**subject.parameters, **here, **kept, "tab": _TAB})
