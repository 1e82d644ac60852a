"""The baseline for the live explorer: the same charts, with Streamlit's own slider and chart elements."""

import streamlit as st

from voirdire.core.charts.dots import tree_dots
from voirdire.core.charts.heatmap import heatmap
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.engine import Setting, evaluate, sweep
from voirdire.pages.parts.frame.stored import remembered, study


def show() -> None:
    st.set_page_config(layout="wide")
    cohort = remembered(select_cohort, study("ought"))
    swept, setting = remembered(sweep, cohort), Setting(st.slider("Percentile", 0, 100, 25))
    st.text(swept.counts(round(setting.percentile), 50))
    figures = [heatmap(swept, metric).add_vline(setting.percentile) for metric in ("precision", "accuracy")]
    for number, (column, figure) in enumerate(
        zip(st.columns(3), [*figures, tree_dots(evaluate(cohort, setting))], strict=True)
    ):
        column.plotly_chart(figure.update_layout(meta=setting.percentile), key=f"chart-{number}")


if __name__ == "__main__":
    show()
