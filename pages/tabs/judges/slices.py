"""Where the judges fail: slices compared, and the worst of them."""

import streamlit as st

from voirdire.core.auditing import with_options
from voirdire.core.charts.judges import MOST_SLICES, slices_chart
from voirdire.core.judgments import findings
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.slices import sliceable
from voirdire.core.report import audit_tables as tables
from voirdire.core.report.audit_cards import linked_table_html
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.linked import linked
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors
from voirdire.pages.tabs.judges.subject import Subject, answer, csv_button

_MOST_WORST = 10


def _columns(audit: Audit) -> list[str]:
    return sliceable(audit.table.metadata)


def _worst(subject: Subject) -> None:
    audit = subject.audit
    if not audit.counts_hits or (worst := audit.worst_slices).empty:
        return
    links = []
    for row in worst.head(_MOST_WORST).itertuples():
        wrong = {"show": "vote-wrong"} if row.who == audit.vote_name else {"show": "judge-wrong", "judge": row.who}
        links.append(subject.link("Items", **wrong, slice=f"{row.column}={row.slice}"))
    st.subheader("The worst slices")
    with st.container(gap=None):
        linked("worst-slices", linked_table_html(tables.worst_slices_table(audit).head(_MOST_WORST), links))
        cut = f" These are the surest {_MOST_WORST} of {len(worst):,}." * (len(worst) > _MOST_WORST)
        csv_button("worst-slices", worst, subject.note, f"Click a slice for the mistakes in it.{cut}")


@explaining_errors()
def show(subject: Subject) -> None:
    """The tab, for this `subject`."""
    first = subject.audit.slice_column
    if subject.audit.counts_hits:
        first = next(iter(subject.audit.worst_slices["column"]), first)
        with explaining_errors():
            answer(findings.where_it_fails(subject.audit))
    else:
        answer("Each correlation is within one slice. It is lower where the slice's items differ little in quality.")
    columns = remembered(_columns, subject.audit)
    by = url.choice("by", columns, first)
    if len(columns) > 1:
        st.selectbox("Slice by", columns, width=220, **url.binding("by", by))
    audit = remembered(with_options, subject.audit, by)
    largest = f" (the largest {MOST_SLICES})" * (audit.slices["slice"].nunique() > MOST_SLICES)
    chart(f"Judges by slice{largest}", slices_chart(audit), "grid-slices")
    _worst(subject)
    with st.expander("Every judge on every slice"):
        table(tables.slices_table(audit), "slices", subject.note)
