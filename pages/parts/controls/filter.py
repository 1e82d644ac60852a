"""The filter that narrows a page to the items with some metadata. It lives in the URL as `where=COLUMN=VALUE`."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.where import Where, matching_rows, parse_where, where_texts
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.text import notice

# A column with more values than this is an id or a text, and nobody would pick from its list.
_MOST_VALUES = 200


def where_in_url(metadata: pd.DataFrame) -> Where:
    """The URL's conditions on `metadata`, a row an item. One that does not apply is dropped with a warning."""
    kept: list[tuple[str, str]] = []
    for text in st.query_params.get_all("where"):
        try:
            matching_rows(metadata, condition := parse_where(text))
            kept += condition
        except VoirdireError as error:
            notice(f"The link's filter is ignored. {error}", "warning")
    return parse_where(kept)


def filter_control(metadata: pd.DataFrame, where: Where, parameters: Mapping[str, url.Value] | None = None) -> None:
    """A popover that shows `where` and changes it; nothing where `metadata` offers no choice.

    `parameters` are written to the URL along with a change.
    """
    sizes: dict[str, int] = {}
    for column in metadata:
        found = metadata[column].fillna("").value_counts().sort_index()
        if 1 < len(found) <= _MOST_VALUES:
            sizes |= {f"{column}={value}": size for value, size in found.items()}
    chosen = where_texts(where)
    if not (sizes or chosen):
        return

    def label(text: str) -> str:
        column, value = text.split("=", 1)
        return f"{column}: {value or 'empty'}" + (f" ({sizes[text]:,})" if text in sizes else "")

    with st.popover(f"Filter ({len(chosen)})" if chosen else "Filter", key="filter"):
        st.multiselect(
            "Only those with",
            list(dict.fromkeys([*sizes, *chosen])),
            format_func=label,
            width=360,
            help="Values of one column are alternatives. Different columns must all match.",
            **url.binding("where", chosen, lambda new: {**(parameters or {}), "where": new}),
        )
