"""Does the panel beat its best judge, and would fewer or cheaper judges do?"""

import math

import streamlit as st

from voirdire.core.auditing import AuditResult, with_options
from voirdire.core.charts import judges as charts
from voirdire.core.formats.writers.export import csv_bytes
from voirdire.core.judgments import findings
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.judgments.subpanels import PRICE_UNITS
from voirdire.core.report import audit_tables as tables
from voirdire.core.report.audit_cards import counts_html
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.words import decimal, percent, plain
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.linked import linked
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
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
def aggregators(subject: Subject) -> None:
    """The tab on whether the panel of this `subject` beats its best judge."""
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


def _prices_in_url(judges: list[str]) -> dict[str, float]:
    prices = {}
    for pair in st.query_params.get_all("price"):
        judge, _, text = pair.rpartition("=")
        try:
            amount = float(text)
        except ValueError:
            amount = math.nan
        if judge in judges and 0 <= amount < math.inf:
            prices[judge] = amount
        else:
            notice(f"The link's price “{pair}” is ignored: it needs a judge of this panel and an amount.", "warning")
    return prices


def _price_controls(audit: AuditResult) -> tuple[dict[str, float], str]:
    seated = audit.judges[audit.table.on_panel[audit.judges.index]]
    judges = list(seated["judge"].head(_MOST_PRICED))
    prices = _prices_in_url(judges)
    units = PRICE_UNITS if seated["tokens"].any() else PRICE_UNITS[:1]

    def price_box(judge: str) -> None:
        def changes(amount: float | None) -> dict[str, url.Value]:
            return {
                "price": [f"{name}={given:g}" for name, given in {**prices, judge: amount}.items() if given is not None]
            }

        with st.container(width=150, gap=None):
            muted(judge)  # a widget's label would read the name as markdown
            box = url.binding(f"price-{judges.index(judge)}", prices.get(judge), changes)
            st.number_input(
                f"Price {judges.index(judge) + 1}", 0.0, value=None, format="%g", label_visibility="collapsed", **box
            )

    with st.expander("Prices, to find the cheapest panel", expanded=bool(prices)):
        per = url.select("Price per", "price_per", units, format_func=lambda unit: unit.replace("-", " "), width=170)
        with st.container(horizontal=True):
            for judge in judges:
                price_box(judge)
    return prices, per


def _priced(audit: AuditResult, prices: tuple[tuple[str, float], ...], per: str) -> AuditResult:
    return with_options(audit, prices=dict(prices), price_per=per)


def _subpanels(audit: AuditResult, title: str, *, by_cost: bool) -> None:
    frame = tables.subpanels_table(audit, by_cost=by_cost)
    with explaining_errors():
        answer(findings.smallest_as_good(audit, by_cost=by_cost))
    chart(title, charts.subpanels_chart(audit, by_cost=by_cost))
    table(frame, "cheapest-panels" if by_cost else "smallest-panels", audit.table.provenance)


@explaining_errors()
def fewer_judges(subject: Subject) -> None:
    """The tab on the smallest and the cheapest sub-panel of this `subject`."""
    _subpanels(subject.audit, "The best vote of each size", by_cost=False)
    prices, per = _price_controls(subject.audit)
    if prices:
        _subpanels(
            remembered(_priced, subject.audit, tuple(prices.items()), per),
            "The best vote for each budget",
            by_cost=True,
        )
