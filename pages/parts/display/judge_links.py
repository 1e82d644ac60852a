"""The judges' links, each with a button that copies it."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from voirdire.core.formats.writers.export import csv_bytes
from voirdire.pages.parts.display.tables import download

_STYLE = """<style>
.vd-table.vd-judge-links td { min-width: 0; white-space: nowrap; vertical-align: middle; }
.vd-table.vd-judge-links td:has(code) { width: 100%; min-width: 12rem; white-space: normal; }
.vd-judge-links code { overflow-wrap: anywhere; color: inherit; background: none; padding: 0; font-size: .8rem; }
.vd-judge-links button { min-width: 4.5rem; border: 1px solid #8886; border-radius: .4rem; background: none; }
</style>"""
_HEAD = "<thead><tr><th>Judge</th><th>Judgments</th><th>Link, for this judge alone</th><th></th></tr></thead>"


def judge_links(links: Mapping[str, str], done: Mapping[str, int]) -> None:
    """`links` and `done`, the number of judgments, are both by judge."""
    rows = [(judge, done.get(judge, 0), link) for judge, link in links.items()]
    body = "".join(
        f"<tr><td>{escape(judge)}</td><td>{judged:,}</td><td><code>{escape(link)}</code></td>"
        f'<td><button aria-label="Copy the link of {escape(judge)}">Copy</button></td></tr>'
        for judge, judged, link in rows
    )
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    frame = pd.DataFrame(rows, columns=["Judge", "Judgments", "Link"])
    with st.container(gap=None, horizontal_alignment="right"):
        st.html(f'<div class="vd-table vd-judge-links"><table>{_HEAD}<tbody>{body}</tbody></table></div>{_STYLE}')
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
        download("CSV", "links.csv", lambda: csv_bytes(frame), "links", quiet=True)
