"""What the pages of judgments are about: a study, a run, or a question set with opinions."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from voirdire.core.auditing import Audited, AuditResult, audit_of, priced, set_table
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.judgments.subpanels import PRICE_UNITS
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.panels.runs import Run
from voirdire.core.store.opinions import opinions_version
from voirdire.core.store.question_sets import set_versions
from voirdire.core.store.references import names_by_id
from voirdire.core.studies.selection import JUDGED_BY, Selection
from voirdire.core.studies.study import Study
from voirdire.core.studies.table import item_metadata, with_audit_panel
from voirdire.core.words import listing
from voirdire.pages.parts.controls.filter import filter_control, where_in_url
from voirdire.pages.parts.controls.selection import left_out_in_url, pick_criterion, study_names
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import notice

_OF_ONE_CRITERION = ("reference", "judge", "sort", "show", "item", "calibration", "tree", "rows", "search", "outcome")
_OF_ONE_SOURCE = (*url.SELECTION, *_OF_ONE_CRITERION, "by", "slice", "old", "new", "truth", "category", "checked")
_LABELS = {"study": "{}", "run": "{} (run)", "set": "{} (opinions)"}


@dataclass(frozen=True)
class Source:
    """`key` is what the URL's parameter `kind` holds. A study's `judgments` are those on one criterion."""

    kind: str
    key: str
    judgments: Audited

    @property
    def study(self) -> Study | None:
        return self.judgments if isinstance(self.judgments, Study) else None

    @property
    def parameters(self) -> dict[str, Any]:
        return {"source": None if self.study else self.kind, self.kind: self.key}


def _opinion_tables(*_versions: object) -> dict[str, JudgmentTable]:
    workspace = stored.workspace()
    sets = names_by_id(workspace, "set")
    found = {key: unless_thin(partial(set_table, workspace, stored.question_set(key))) for key in sets}
    return {key: table for key, table in found.items() if table}


def _sets_with_opinions() -> dict[str, JudgmentTable]:
    """Kept until a set, or anyone's opinions, change."""
    workspace = stored.workspace()
    if not (version := opinions_version(workspace)):
        return {}
    return stored.remembered(_opinion_tables, workspace, version, *set_versions(workspace).items())


def pick_source() -> Source:
    """`source` says which of `study`, `run` and `set` is meant, since links carry all three from page to page."""
    workspace, asked, sets = stored.workspace(), st.query_params, _sets_with_opinions()
    names = {
        "study": {name: name for name in study_names()},
        "run": names_by_id(workspace, "run"),
        "set": {key: table.name for key, table in sets.items()},
    }
    named = [kind for kind in names if asked.get(kind) in (*names[kind], *names[kind].values())]
    kind = url.choice(
        "source", [kind for kind in names if names[kind]], "study" if "study" in asked or not named else named[0]
    )
    key = url.choice(kind, names[kind])
    options = {_LABELS[kind].format(name): (kind, key) for kind in names for key, name in names[kind].items()}

    def changes(label: str) -> dict[str, url.Value]:
        kind, key = options[label]
        return {**dict.fromkeys(_OF_ONE_SOURCE), "source": None if kind == "study" else kind, kind: key}

    label = "Study" if kind == "study" else "Run" if kind == "run" else "Question set"
    shown = url.binding("audited", _LABELS[kind].format(names[kind][key]), changes)
    st.selectbox(label, list(options), help="A study, a run, or a question set with opinions.", width=190, **shown)
    if kind == "study":
        source = Source(kind, key, pick_criterion(stored.study(key), _OF_ONE_CRITERION))
    else:
        source = Source(kind, key, stored.run(key) if kind == "run" else sets[key])
    url.name_view(**source.parameters)
    return source


def plain_controls(source: Audited) -> Selection:
    """The controls for a `source` whose judgments are no credences, and so have no cohort of trees and no threshold."""
    selection = Selection()
    if isinstance(source, Study):
        judges, metadata = list(source.judges), stored.remembered(item_metadata, source)
        depth = int(url.choice("depth", [str(depth) for depth in source.depths], str(source.usual_depth)))
        if len(source.depths) > 1:
            st.segmented_control("Depth", source.depths, required=True, **url.binding("depth", depth))
        panel = url.choice("panel", list(JUDGED_BY), with_audit_panel(source, selection).panel)
        selection = Selection(depth=depth, panel=panel)
        if {"person", "model"} <= set(source.judges.values()) and (source.trees["category"] != "").any():
            st.selectbox("Who votes", list(JUDGED_BY), width=105, **url.binding("panel", selection.panel))
    else:
        table = source.judgment_table if isinstance(source, Run) else source
        judges, metadata = list(table.judges), table.metadata
    excluded, where = left_out_in_url(judges), where_in_url(metadata)
    filter_control(metadata, where)
    with st.popover(f"Leave out ({len(excluded)})" if excluded else "Leave out", key="leave-out"):
        st.multiselect("Judges", judges, width=320, **url.binding("exclude", list(excluded)))
    return replace(selection, excluded_judges=excluded, where=where)


def prices_of(source: Source) -> tuple[dict[str, float], str]:
    """The judges' prices and their unit: those in the URL, or else those that a study `source` has stored."""
    about = source.study.about if source.study else None
    prices = {} if "price" in st.query_params or not about else dict(about.prices)
    for pair in st.query_params.get_all("price"):
        judge, _, text = pair.rpartition("=")
        try:
            amount = float(text)
        except ValueError:
            amount = math.nan
        if judge and 0 <= amount < math.inf:
            prices[judge] = amount
        else:
            notice(f"The link's price “{pair}” is ignored: it needs a judge and an amount.", "warning")
    return prices, url.choice("price_per", PRICE_UNITS, (about and about.price_per) or None)


def _with_prices(audit: AuditResult, prices: tuple[tuple[str, float], ...], per: str) -> AuditResult:
    own = priced(audit.table, dict(prices), per)
    return audit if own["prices"] == audit.prices and (per == audit.price_per or not prices) else replace(audit, **own)


def audit_in_url(
    source: Source, selection: Selection, threshold: float = 50, reference: str | None = None
) -> AuditResult:
    """`audit_of` the `selection` from a `source`, at this `threshold` and `reference`, with its prices."""
    prices, per = prices_of(source)
    audit = stored.remembered(audit_of, source.judgments, selection, threshold, reference)
    known = source.study.judges if source.study else audit.table.judges
    if strangers := [f"“{judge}”" for judge in prices if judge not in known and "price" in st.query_params]:
        notice(f"The link's price for {listing(strangers)} is ignored: there is no such judge.", "warning")
    return stored.remembered(_with_prices, audit, tuple(prices.items()), per)
