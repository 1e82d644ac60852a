"""What the Judges page audits, and the row of controls that chooses it: a study, a run, or a set with opinions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from voirdire.core.auditing import Audited, AuditResult, audit_of, set_table
from voirdire.core.formats.writers.export import csv_bytes
from voirdire.core.judgments import findings
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.judgments.reference import possible_references
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.panels.runs import Run
from voirdire.core.store.opinions import opinions_version
from voirdire.core.store.question_sets import set_versions
from voirdire.core.store.references import names_by_id
from voirdire.core.studies.selection import JUDGED_BY, Selection
from voirdire.core.studies.study import Study
from voirdire.core.studies.table import item_metadata, scored_scale, with_audit_panel
from voirdire.core.where import describe_where
from voirdire.core.words import listing
from voirdire.pages.parts.controls.filter import filter_control, where_in_url
from voirdire.pages.parts.controls.selection import (
    View,
    cohort_controls,
    controls_row,
    pick_criterion,
    require_judgments,
    study_names,
    view_in_url,
)
from voirdire.pages.parts.display.linked import address
from voirdire.pages.parts.display.tables import download
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import muted, notice

_OF_ONE_CRITERION = ("reference", "judge", "sort", "show", "item", "price", "calibration", "tree", "rows")
_OF_ONE_SUBJECT = (*url.SELECTION, *_OF_ONE_CRITERION, "by", "slice")
_LABELS = {"study": "{}", "run": "{} (run)", "set": "{} (opinions)"}


@dataclass(frozen=True)
class Subject:
    """`view` is there for a study with credences. `parameters` are those that every link on the page keeps."""

    source: Audited
    audit: AuditResult
    view: View | None
    parameters: dict[str, Any]

    @property
    def note(self) -> str:
        return self.audit.table.provenance

    def link(self, tab: str, **changes: url.Value) -> str:
        """The address of this page's `tab`, with these `changes` to the parameters."""
        return address(**{**self.parameters, "tab": tab, **changes})


def answer(*sentences: str) -> None:
    """The `sentences` with which a tab answers its question."""
    paragraphs = "".join(f'<p class="vd-text">{escape(sentence)}</p>' for sentence in sentences)
    st.html(f'<div class="vd-findings-list" role="note">{paragraphs}</div>')


def csv_button(name: str, numbers: pd.DataFrame, note: str, hint: str) -> None:
    """Under a table of links: a `hint`, and its `numbers` as a CSV file called `name`, labelled with the `note`."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"table-{name}"):
        muted(hint)
        download(
            "CSV", f"{name}.csv", lambda: csv_bytes(numbers.assign(data=note) if note else numbers), name, quiet=True
        )


def _opinion_tables(*_versions: object) -> dict[str, JudgmentTable]:
    workspace = stored.workspace()
    found = {
        name: unless_thin(partial(set_table, workspace, stored.question_set(name))) for name in set_versions(workspace)
    }
    return {name: table for name, table in found.items() if table}


def _sets_with_opinions() -> dict[str, JudgmentTable]:
    """Kept until a set, or anyone's opinions, change."""
    workspace = stored.workspace()
    if not (version := opinions_version(workspace)):
        return {}
    return stored.remembered(_opinion_tables, workspace, version, *set_versions(workspace).items())


def _pick_source() -> tuple[str, str]:
    """`source` says which of `study`, `run` and `set` is meant, since links carry all three from page to page."""
    workspace, asked = stored.workspace(), st.query_params
    names = {
        "study": {name: name for name in study_names()},
        "run": names_by_id(workspace, "run"),
        "set": {key: name for key, name in names_by_id(workspace, "set").items() if name in _sets_with_opinions()},
    }
    named = [kind for kind in names if asked.get(kind) in (*names[kind], *names[kind].values())]
    kinds = [kind for kind in names if names[kind]]
    kind = url.choice("source", kinds, "study" if "study" in asked or not named else named[0])
    chosen = (kind, url.choice(kind, names[kind]))
    options = {_LABELS[kind].format(name): (kind, key) for kind in names for key, name in names[kind].items()}

    def changes(label: str) -> dict[str, url.Value]:
        kind, name = options[label]
        return {**dict.fromkeys(_OF_ONE_SUBJECT), "source": None if kind == "study" else kind, kind: name}

    label = "Study" if kind == "study" else "Run" if kind == "run" else "Question set"
    shown = url.binding("audited", _LABELS[kind].format(names[kind][chosen[1]]), changes)
    st.selectbox(label, list(options), help="A study, a run, or a question set with opinions.", width=200, **shown)
    return chosen


def _left_out(judges: Sequence[str]) -> tuple[str, ...]:
    asked = st.query_params.get_all("exclude")
    if unknown := [judge for judge in asked if judge not in judges]:
        notice(f"The link leaves out {listing(unknown)}, but there is no such judge here.", "warning")
    excluded = [judge for judge in dict.fromkeys(asked) if judge in judges]
    with st.popover(f"Leave out ({len(excluded)})" if excluded else "Leave out", key="leave-out"):
        st.multiselect("Judges", judges, width=320, **url.binding("exclude", excluded))
    return tuple(excluded)


def _plain_controls(source: Audited) -> Selection:
    """For judgments that are no credences, and so have no cohort of trees and no threshold."""
    selection = Selection()
    if isinstance(source, Study):
        judges, metadata = list(source.judges), stored.remembered(item_metadata, source)
        depth = int(url.choice("depth", [str(depth) for depth in source.depths], str(source.usual_depth)))
        if len(source.depths) > 1:
            st.segmented_control("Depth", source.depths, required=True, **url.binding("depth", depth))
        selection = Selection(
            depth=depth, panel=url.choice("panel", list(JUDGED_BY), with_audit_panel(source, selection).panel)
        )
        if {"person", "model"} <= set(source.judges.values()) and (source.trees["category"] != "").any():
            st.selectbox("Who votes", list(JUDGED_BY), width=105, **url.binding("panel", selection.panel))
    else:
        table = source.judgment_table if isinstance(source, Run) else source
        judges, metadata = list(table.judges), table.metadata
    selection = replace(selection, excluded_judges=_left_out(judges), where=where_in_url(metadata))
    filter_control(metadata, selection.where)
    return selection


def select_subject() -> Subject:
    """Draws the controls, and a line on what they select."""
    with controls_row():
        kind, name = _pick_source()
        source: Audited = (
            stored.study(name)
            if kind == "study"
            else stored.run(name)
            if kind == "run"
            else _sets_with_opinions()[stored.question_set(name).name]
        )
        view = None
        if isinstance(source, Study):
            source = pick_criterion(source, _OF_ONE_CRITERION)
        if isinstance(source, Study) and scored_scale(source).has_threshold:
            view = view_in_url(source)
            cohort_controls(view, with_setting=True)
        selection = view.cohort.selection if view else _plain_controls(source)
        last_control = st.container(width="content")
    if isinstance(source, Study):
        require_judgments(source)
    threshold = view.setting.threshold if view else 50
    audit = stored.remembered(audit_of, source, selection, threshold)
    references = possible_references(audit.table) if audit.reference == "truth" else [audit.reference]
    if (reference := url.choice("reference", references)) != audit.reference:
        audit = stored.remembered(audit_of, source, selection, threshold, reference)
    if len(references) > 1:
        about = "What each judgment is scored against: the known truth, or what the people answered."
        last_control.selectbox("Reference", references, help=about, width=105, **url.binding("reference", reference))
    narrowed = f"Where {describe_where(selection.where)}: " if selection.where else ""
    left_out = view.cohort.describe_left_out() if view and (selection.min_judgments or 1) > 1 else ""
    muted(f"{narrowed}{findings.describe(audit)} {left_out}".strip())
    kept = {"source": None if kind == "study" else kind, kind: name}
    kept |= {key: st.query_params.get(key) for key in ("reference", "criterion")}
    return Subject(source, audit, view, {**(view.parameters if view else {}), **kept})
