"""Does the panel beat its best judge, and would fewer or cheaper judges do?"""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import streamlit as st

from voirdire.core.auditing import AuditResult
from voirdire.core.charts import judges as charts
from voirdire.core.formats.writers.export import csv_bytes
from voirdire.core.judgments import findings
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.judgments.subpanels import PRICE_UNITS
from voirdire.core.report import audit_tables as tables
from voirdire.core.report.audit_cards import counts_html
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.store.studies import set_prices
from voirdire.core.store.workspace import CannotStore
from voirdire.core.words import decimal, percent, plain
from voirdire.pages.parts.controls.source import prices_of
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.linked import linked
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.text import explaining_errors, muted
from voirdire.pages.tabs.judges import trees
from voirdire.pages.tabs.judges.subject import Subject, answer

_MOST_PRICED = 24


def _counts(subject: Subject) -> None:
    audit, tiles = subject.audit, []
    scored = int(audit.scored_items.sum())
    if found := unless_thin(lambda: audit.dependence):
        about = "The mean correlation of two judges' errors: 0 if they err independently."
        tiles.append(("Correlation of errors", decimal(found.correlation), about, ""))
        if found.effective_judges:
            worth = f"{plain(found.effective_judges, 1)} of {plain(found.judges, 1)}"
            tiles.append(("Effective judges", worth, GLOSSARY["Effective judges"], ""))
    right, unanimous = int(audit.any_right.sum()), int((audit.unanimous & audit.scored_items).sum())
    for show, label, value, about in (
        ("anyone-right", "Somebody is right", percent(right / scored), "No choice among these judges can do better."),
        ("nobody-right", "Nobody is right", f"{scored - right:,} of {scored:,}", "Every reply of the panel is wrong."),
        (
            "unanimous-wrong",
            "Unanimous and wrong",
            f"{int(audit.unanimous_wrong.sum()):,} of {unanimous:,}",
            "Of the items on which every reply names one answer, those where it is wrong.",
        ),
    ):
        tiles += [(label, value, about, subject.link("Items", show=show))] * audit.counts_hits
    linked("counts", counts_html(tiles))


@explaining_errors()
def _aggregators(subject: Subject) -> None:
    audit = subject.audit
    if audit.panel_size < 2 or not audit.scored_items.any():
        _answers_button(audit)
    audit.require_panel()
    with explaining_errors():
        together = unless_thin(lambda: findings.how_errors_go_together(audit))
        answer(*filter(None, [findings.does_the_panel_help(audit), together]))
    chart("Aggregators compared", charts.aggregators_chart(audit))
    _counts(subject)
    table(tables.aggregators_table(audit), "aggregators", subject.note)
    with st.expander("Who errs together, and the fitted weights"):
        pairs, weights = st.columns([3, 1], gap="medium")
        with pairs, explaining_errors():
            chart("Who errs together", charts.correlations_chart(audit), "grid-errors")
        with weights, explaining_errors():
            table(tables.weights_table(audit), "weights", subject.note)
    _answers_button(audit)


def _answers_button(audit: AuditResult) -> None:
    label = f"Each aggregator's answer on each {audit.table.noun}"
    download(label, f"{audit.table.name}-answers.csv", lambda: csv_bytes(audit.answers), "answers", quiet=True)


def _price_controls(subject: Subject) -> None:
    audit, study = subject.audit, subject.source.study
    seated = audit.judges[audit.judges["kind"].eq("detective") | audit.voters.on_panel[audit.judges.index]]
    judges, (prices, per) = list(seated["judge"].head(_MOST_PRICED)), prices_of(subject.source)

    def changes(new_prices: Mapping[str, float | None], new_per: str) -> dict[str, url.Value]:
        kept = {name: amount for name, amount in new_prices.items() if amount is not None}
        if study and not is_demo():
            with suppress(CannotStore):  # the address then holds them
                set_prices(stored.workspace(), study.name, kept, new_per)
                return {"price": None, "price_per": None}
        return {"price": [f"{name}={amount:g}" for name, amount in kept.items()], "price_per": new_per}

    def price_box(number: int, judge: str) -> None:
        with st.container(width=150, gap=None):
            muted(judge)  # a widget's label would read the name as markdown
            box = url.binding(f"price-{number}", prices.get(judge), lambda new: changes({**prices, judge: new}, per))
            st.number_input(f"Price {number}", 0.0, value=None, format="%g", label_visibility="collapsed", **box)

    if seated["tokens"].any() or per != PRICE_UNITS[0]:
        bound = url.binding("price_per", per, lambda new: changes(prices, new))
        st.selectbox("Price per", PRICE_UNITS, format_func=lambda unit: unit.replace("-", " "), width=170, **bound)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for number, judge in enumerate(judges, 1):
            price_box(number, judge)
    muted("Prices are stored with the study." if study and not is_demo() else "The address holds these prices.")
    if audit.prices:
        _subpanels(audit, "The best vote for each budget", by_cost=True)


def _subpanels(audit: AuditResult, title: str, *, by_cost: bool) -> None:
    frame = tables.subpanels_table(audit, by_cost=by_cost)
    with explaining_errors():
        answer(findings.smallest_as_good(audit, by_cost=by_cost))
    chart(title, charts.subpanels_chart(audit, by_cost=by_cost))
    table(frame, "cheapest-panels" if by_cost else "smallest-panels", audit.table.provenance)


def show(subject: Subject) -> None:
    """The tab, for this `subject`."""
    _aggregators(subject)
    if subject.audit.counts_hits:
        by_size = partial(_subpanels, subject.audit, "The best vote of each size", by_cost=False)
        url.section("Would fewer judges do?", "Fewer judges", by_size)
        url.section("Prices, and the cheapest panel", "Prices", partial(_price_controls, subject), "Fewer judges")
    if subject.view:
        url.section(
            "What changes without one judge?", "Without one judge", partial(trees.without_one_judge, subject.view)
        )
