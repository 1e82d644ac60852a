"""An analysis on a page: its conclusion, then its chart beside its figures."""

from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from voirdire.core.report.analyses import Analysis
from voirdire.core.report.glossary import GLOSSARY
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import navigation
from voirdire.pages.parts.frame.text import muted, notice

_PARTS = {
    "percentile": "Percentile",
    "threshold": "Threshold",
    "judges": "Judges asked",
    "agreement": "Agreement needed",
}


def show_analysis(
    parameters: Mapping[str, Any], found: Analysis, name: str, provenance: str, idle: Collection[str] = ()
) -> None:
    """What was `found` in the view with these `parameters`. `name` and `provenance` go into its table's file.

    The parts of a setting that are `idle` are not shown.
    """
    notice(found.conclusion)
    if found.warning:
        notice(found.warning, "warning")
    left, right = st.columns(2, gap="large")
    if found.chart:
        with left:
            chart(found.title, found.chart)
    with right if found.chart else left:
        if setting := found.setting:
            with st.container(horizontal=True, gap="large"):
                for part, value in vars(setting).items():
                    if part not in idle:
                        st.metric(_PARTS[part], str(value), width="content")
                if found.beside[0]:
                    st.metric(*found.beside, help=GLOSSARY[found.beside[0]], width="content")
            navigation.link("explore", "Explore at this setting", **{**parameters, **vars(setting)})
        if len(found.table):
            table(found.table, name, provenance)
        muted(found.method)
    if len(found.details):
        table(found.details, f"{name}-details", provenance)
