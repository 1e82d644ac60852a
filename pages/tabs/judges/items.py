"""One item at a time, with every judge's answer and reasons side by side."""

from functools import partial

import numpy as np
import streamlit as st

from voirdire.core.arrays import Bools
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.items import FILTERS, RATING_FILTERS, items_wrong_by, title
from voirdire.core.report.audit_cards import item_html
from voirdire.core.where import describe_where, matching_rows, parse_where
from voirdire.core.words import shorten
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.frame import navigation, url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted
from voirdire.pages.tabs.judges import trees
from voirdire.pages.tabs.judges.subject import Subject

_MOST_LISTED = 500


def _kinds(audit: Audit, judge: str | None) -> dict[str, tuple[str, Bools]]:
    filters = FILTERS if audit.counts_hits else RATING_FILTERS
    kinds = {key: (label, keeps(audit)) for key, (label, keeps) in filters.items()}
    if judge:
        kinds["judge-wrong"] = (
            f"{judge} {'is wrong' if audit.reference == 'truth' else 'differs'}",
            items_wrong_by(audit, judge),
        )
    return kinds


def _pick_item(audit: Audit, positions: list[int], show: str) -> int:
    ids: list[str] = audit.table.items["item"].take(positions).tolist()
    place = ids.index(url.choice("item", ids))
    start = max(0, min(place - _MOST_LISTED // 2, len(ids) - _MOST_LISTED))
    listed = enumerate(audit.table.items.take(positions[start : start + _MOST_LISTED]).itertuples(), start + 1)
    labels = {
        row.item: " · ".join(
            filter(None, [f"{number:,} of {len(ids):,}", row.item, shorten(" ".join(title(row).split()), 80)])
        )
        for number, row in listed
    }
    st.selectbox(
        "Item",
        list(labels),
        format_func=labels.__getitem__,
        **url.binding("item", ids[place], lambda new: {"show": show, "item": new}),
    )
    for label, move in (("Previous", -1), ("Next", 1)):
        st.button(label, on_click=url.update, kwargs={"show": show, "item": ids[(place + move) % len(ids)]})
    return positions[place]


def show(subject: Subject) -> None:
    """The tab, for this `subject`."""
    if view := subject.view:
        noun = view.study.step_noun
        url.section(f"The most disputed {noun}s", f"Disputed {noun}s", partial(trees.disputed_steps, view))
    _one_item(subject)


@explaining_errors()
def _one_item(subject: Subject) -> None:
    audit, table = subject.audit, subject.audit.table
    judge = url.choice("judge", list(audit.judges["judge"])) if "judge" in st.query_params else None
    where = parse_where(st.query_params.get_all("slice"))
    if where:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("All slices", icon=":material/close:", on_click=url.update, kwargs={"slice": None})
            muted(f"Only where {describe_where(where)}.")
    in_slice, asked = matching_rows(table.metadata, where), st.query_params.get("show")
    kinds = {key: (label, kept & in_slice) for key, (label, kept) in remembered(_kinds, audit, judge).items()}
    kinds = {key: (label, kept) for key, (label, kept) in kinds.items() if kept.any() or key in ("all", asked)}
    first = (
        "all"
        if "item" in st.query_params and not asked
        else next(k for k in ("vote-wrong", "disputed", "all") if k in kinds)
    )
    chosen = url.choice("show", list(kinds), first)
    positions = np.flatnonzero(kinds[chosen][1]).tolist()
    with controls_row():
        st.selectbox(
            "Show",
            list(kinds),
            format_func=lambda key: f"{kinds[key][0]} ({int(kinds[key][1].sum()):,})",
            width=270,
            **url.binding("show", chosen, lambda new: {"show": new, "item": None}),
        )
        position = _pick_item(audit, positions, chosen) if positions else None
    if position is None:
        raise CannotCompute(f"No {table.noun} is of that kind. Choose another under “Show”.")
    st.html(str(item_html(audit, position, judge)))
    if subject.view:
        tree = table.items["tree"].iat[position] or table.items["item"].iat[position]
        navigation.link(
            "errors",
            f"Open {'its tree' if subject.view.study.noun == 'tree' else 'it in Errors'}",
            **subject.view.parameters,
            tree=tree,
        )
    elif not table.scale.is_ordered:
        navigation.link(
            "errors", "Open it in Errors", **subject.source.parameters, tree=table.items["item"].iat[position]
        )
