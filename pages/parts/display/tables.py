"""A table on a page, with its CSV file."""

import re
from collections.abc import Callable

import pandas as pd
import streamlit as st

from voirdire.core.formats.writers.export import csv_bytes
from voirdire.core.report.fragments import table_html
from voirdire.pages.parts.frame.text import muted

_MOST_ROWS = 100


def download(label: str, file_name: str, contents: Callable[[], bytes], key: str = "", *, quiet: bool = False) -> None:
    """A button with this `label`, which saves `file_name`, and calls `contents` only when it is pressed.

    `key` tells apart two buttons of one label. A `quiet` button has no frame.
    """
    st.download_button(
        label,
        contents,
        re.sub(r"[^\w.-]+", "-", file_name),
        "application/octet-stream",
        key=f"download-{key or label}",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary" if quiet else "secondary",
    )


def table(frame: pd.DataFrame, name: str, source: str = "") -> None:
    """`frame`, whose `name` is unique on the page. `source` says in the file that data is simulated or the like."""
    with st.container(gap=None, key=f"table-{name}", horizontal_alignment="right"):
        st.html(str(table_html(frame.head(_MOST_ROWS))))
        if len(frame) > _MOST_ROWS:
            muted(f"The first {_MOST_ROWS} of {len(frame):,} rows; the CSV file has them all.")
        download(
            "CSV", f"{name}.csv", lambda: csv_bytes(frame.assign(Data=source) if source else frame), name, quiet=True
        )
