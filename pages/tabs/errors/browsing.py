"""A list of items by outcome, and one of them up close."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from voirdire.core.charts.theme import AMBER, BLUE, GREY, OUTCOME_COLOURS, VERMILLION
from voirdire.core.charts.votes import COLOURS
from voirdire.core.frames import records
from voirdire.core.report.fragments import render
from voirdire.pages.parts.display.linked import address, linked
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.text import explaining_errors, muted

_MOST_LISTED = 200
_COLOURS = {**OUTCOME_COLOURS, **COLOURS, "suspect": AMBER, "reviewed": GREY, "fixed": BLUE, "broken": VERMILLION}


def ask_filters(noun: str, outcomes: Mapping[str, str]) -> tuple[str, str]:
    """What to search for, and one of the `outcomes`, or "all" of what is called `noun`."""
    hidden: dict[str, Any] = {"resets": ["tree"], "label_visibility": "collapsed"}
    with st.container(horizontal=True, key="tree-search"):
        search = url.text("Search", "search", placeholder="Search names and texts", **hidden)
        return search, url.select("Outcome", "outcome", {"all": f"All {noun}s", **outcomes}, **hidden)


def browse(
    noun: str,
    find: Callable[[], pd.DataFrame],
    headings: Mapping[str, str],
    card: Callable[[str], None],
    parameters: Mapping[str, Any],
) -> None:
    """Items of this `noun` beside the `card` of the one that is open, in the view with these `parameters`.

    `find` draws any filters, and gives rows of `tree`, `claim`, `score` and `outcome`, which is a key of `headings`.
    """
    left, right = st.columns([1, 3], gap="medium")
    with left:
        found = find()
        chosen = st.query_params.get("tree") or next(iter(found["tree"]), None)
        listed, sizes = (
            records(found.groupby("outcome", sort=False).head(_MOST_LISTED)),
            found["outcome"].value_counts(),
        )
        here = address(
            **{name: st.query_params.get(name) for name in ("tab", "search", "outcome", "math")} | dict(parameters)
        )
        shown = {"listed": listed, "sizes": sizes, "headings": headings, "colours": _COLOURS}
        linked("list", render("verdict_list.html", **shown, address=here, current=chosen))
        if found.empty:
            muted(f"No {noun} matches.")
        elif len(found) > len(listed):
            muted(f"The first {_MOST_LISTED} of each kind are listed. Search for the others.")
    with right, explaining_errors():
        if chosen is not None:
            card(chosen)
