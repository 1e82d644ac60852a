"""What the Judges page audits, and the row of controls that chooses it: a study, a run, or a set with opinions."""

from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from voirdire.core.auditing import AuditResult, with_options
from voirdire.core.formats.writers.export import csv_bytes
from voirdire.core.judgments import findings
from voirdire.core.judgments.agreement import EPSILON
from voirdire.core.judgments.reference import possible_references
from voirdire.core.studies.table import scored_scale
from voirdire.core.trees.engine import exact
from voirdire.pages.parts.controls.selection import (
    View,
    cohort_controls,
    controls_row,
    require_judgments,
    threshold_in_url,
    view_in_url,
)
from voirdire.pages.parts.controls.source import Source, audit_in_url, pick_source, plain_controls
from voirdire.pages.parts.display.linked import address
from voirdire.pages.parts.display.tables import download
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import muted

ANNOTATORS = {"0.2": "experts (ε = 0.2)", "0.15": "skilled annotators (ε = 0.15)", "0.1": "crowd workers (ε = 0.1)"}


@dataclass(frozen=True)
class Subject:
    """`view` is there for a study with credences. `parameters` are those that every link on the page keeps."""

    source: Source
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


def _says_true_above() -> float:
    """A link from before there was `says_true` gave it as `threshold`."""
    name = "says_true" if "says_true" in st.query_params else "threshold"
    above = threshold_in_url(name, 50)
    about = "A single credence above this says “true”. It is not Explore's threshold, which is for the panel's score."
    bound = url.binding("says_true", float(above), lambda new: {"says_true": exact(new)})
    st.number_input("True above", 0.0, 100.0, step=1.0, format="%g", help=about, width=130, **bound)
    return above


def _with_epsilon(audit: AuditResult, epsilon: float) -> AuditResult:
    return audit if epsilon == audit.epsilon else with_options(audit, epsilon=epsilon)


def select_subject() -> Subject:
    """Draws the controls, and a line on what they select. With no parameters, that is what `voirdire audit` covers."""
    with controls_row():
        source, view, threshold = pick_source(), None, 50.0
        if (study := source.study) and scored_scale(study).has_threshold:
            cohort_controls(view := view_in_url(study, study.depths[-1]), with_setting=False)
            threshold = _says_true_above()
        selection = view.cohort.selection if view else plain_controls(source.judgments)
        last_control = st.container(width="content")
    if study:
        require_judgments(study)
    audit = audit_in_url(source, selection, threshold)
    references = possible_references(audit.table) if audit.reference == "truth" else [audit.reference]
    if (reference := url.choice("reference", references)) != audit.reference:
        audit = audit_in_url(source, selection, threshold, reference)
    if len(references) > 1:
        about = "What each judgment is scored against: the known truth, or what the people answered."
        last_control.selectbox("Reference", references, help=about, width=105, **url.binding("reference", reference))
    audit = stored.remembered(_with_epsilon, audit, float(url.choice("epsilon", list(ANNOTATORS), str(EPSILON))))
    notes = [findings.describe(audit, selection.narrowing), study.caveat if study else ""]
    if view:
        notes.append(view.cohort.describe_left_out() * ((selection.min_judgments or 1) > 1))
        if "depth" not in st.query_params and view.cohort.depth != view.study.usual_depth:
            notes.append(f"Few trees reach depth {view.cohort.depth}. Try depth {view.study.usual_depth}.")
    muted(" ".join(filter(None, notes)))
    kept = {**source.parameters, "reference": st.query_params.get("reference"), "says_true": view and exact(threshold)}
    url.name_view(says_true=kept["says_true"])
    return Subject(source, audit, view, {**(view.parameters if view else {}), **kept})
