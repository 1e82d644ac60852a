"""An analysis on a page: its conclusion, then its chart beside its figures."""

import streamlit as st

from voirdire.core.report.analyses import Analysis
from voirdire.core.report.glossary import GLOSSARY
from voirdire.pages.parts.controls.selection import View
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import navigation
from voirdire.pages.parts.frame.text import muted, notice


def show_analysis(view: View, found: Analysis, name: str) -> None:
    """What was `found` on the cohort of `view`. `name` is that of its table's file."""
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
                if view.rule.step.uses_percentile:
                    st.metric("Percentile", str(setting.percentile), width="content")
                st.metric("Threshold", str(setting.threshold), width="content")
                st.metric(*found.beside, help=GLOSSARY[found.beside[0]], width="content")
            navigation.link("explore", "Explore at this setting", **(view.parameters | vars(setting)))
        if len(found.table):
            table(found.table, name, view.study.provenance)
        muted(found.method)
