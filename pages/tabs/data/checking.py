"""Draw a sample, and label it blind: here with the keyboard, or in a sheet."""

from typing import Any

import streamlit as st

from voirdire.core import notebook
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.reading import read_study
from voirdire.core.formats.writers.export import csv_bytes
from voirdire.core.judgments.sampling import STRATEGIES
from voirdire.core.store.appending import append_study
from voirdire.core.store.checking import draw_sample, label_items
from voirdire.core.studies.labels import label_scale
from voirdire.core.studies.samples import outgrown, sheet, shown_texts, waiting
from voirdire.core.studies.schema import SHOWN
from voirdire.core.studies.study import Study
from voirdire.core.words import count, plain
from voirdire.pages.parts.controls.actions import action, as_label
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.tables import download
from voirdire.pages.parts.frame import navigation, stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice, paragraph

_USUAL_SIZE, _MOST_KEYS = 50, 9


@explaining_errors()
def _drawing(study: Study) -> None:
    left = len(study.trees) - int(study.is_checked.sum()) - len(waiting(study))
    if not left:
        muted(f"Every {study.noun} has been checked or drawn.")
        return
    size = st.number_input(
        f"{study.noun.capitalize()}s to draw", 1, left, min(_USUAL_SIZE, left), **kept("sample-size", study.name, left)
    )
    about = "Drawing where the judges are unsure needs several judges, or credences. It can save labels."
    strategy = st.selectbox(
        "Drawn", list(STRATEGIES), format_func=STRATEGIES.__getitem__, help=about, **kept("sample-by")
    )
    if action(
        "Draw more" if study.sample.chances else "Draw the sample", primary=not waiting(study), key=f"draw-{left}"
    ):
        seed = len(study.sample.draws)
        _, notes = draw_sample(stored.workspace(), study.name, size, strategy, seed, study.criterion.label)
        flash(" ".join([f"Drew {count(size, study.noun)}.", *notes]))
        st.rerun()


@explaining_errors()
def _in_a_sheet(study: Study, due: list[str]) -> None:
    with st.expander("Or label in a spreadsheet"):
        download("Download the sheet", f"{study.name}-sample.csv", lambda: csv_bytes(sheet(study, due)), "sheet")
        filled = st.file_uploader("The sheet, with its truths filled in", ["csv", "xlsx"], key=f"sheet-{len(due)}")
        if filled and action("Add its truths", primary=True):
            labels = read_study(Source(filled.name, filled.getvalue()))
            if len(labels.steps):
                raise VoirdireError(f"This is no sheet: it lacks the column “{SHOWN}”. Add it under Import.")
            added = append_study(stored.workspace(), study.name, labels)
            flash(" ".join([f"The sheet has {count(len(labels.truths), 'truth')}.", *added.warnings]))
            st.rerun()


def _precision(study: Study) -> None:
    """The width alone: the estimate itself could sway the next label."""
    is_rating = label_scale(study).is_ordered
    unit, factor, usual = ("points of the scale", 1, 0.2) if is_rating else ("percentage points", 100, 5.0)
    margin = st.number_input(f"Margin wanted, ± {unit}", 0.01, 50.0, usual, format="%g", **kept("margin", is_rating))
    try:
        found = stored.remembered(notebook.estimate, study)
    except CannotCompute:
        muted(f"Once a few judged {study.noun}s have their labels, this says how many more that takes.")
        return
    needed, now = found.labels_for(margin / factor), factor * (found.rate.high - found.rate.low) / 2
    advice = (
        f"Even checking all would not give ± {margin:g}; that takes more {study.noun}s."
        if needed is None
        else f"About {count(needed, 'more label')} would give ± {margin:g}."
        if needed
        else "That is narrow enough."
    )
    muted(f"With {count(found.checked, 'label')}, the 95% interval is ± {plain(now, 2 if is_rating else 1)}. {advice}")
    navigation.link("reliability", "See the estimate", study=study.name, tab="Estimate")


def _labelling(study: Study) -> None:
    due, scale, recent = waiting(study), label_scale(study), f"labelled-{study.name}-{study.criterion.name}"
    history, total = st.session_state.setdefault(recent, []), len(study.sample.chances)

    def store(item: str, label: str) -> None:
        label_items(stored.workspace(), study.name, {item: label}, study.criterion.label)
        history[:] = [*history, item] if label else history[:-1]
        st.rerun()

    st.progress(1 - len(due) / total, f"{total - len(due):,} of {total:,} labelled")
    if due:
        with st.container(border=True, key="to-label"):
            paragraph(shown_texts(study, due[:1])[0])
    else:
        notice("The whole sample has its truths.", "success")
    # Each button is its item's own, so that a key that is pressed twice cannot label one that nobody has read.
    with controls_row():
        options = list(scale.options) if due else []
        if due and not 0 < len(options) <= _MOST_KEYS:
            typed = st.selectbox(
                "Its truth", scale.categories, None, accept_new_options=scale.is_ordered, key=f"truth-{due[0]}"
            )
            if action("Save", primary=True, key=f"label-{due[0]}") and typed:
                store(due[0], typed)
            options = []
        are_digits = all(len(option) == 1 and option in "0123456789" for option in options)
        for place, option in enumerate(options, 1):
            if action(as_label(option), shortcut=option if are_digits else str(place), key=f"label-{due[0]}-{place}"):
                store(due[0], option)
        st.space("stretch")
        if history and action("Undo", shortcut="U", key=f"unlabel-{len(history)}"):
            store(history[-1], "")
    if due:
        muted("No judge's answer is shown. Your label becomes the truth, and casts no vote.")


def show(study: Study, side: Any) -> None:
    """For a `study` of one criterion. The controls go to the `side`."""
    with side:
        _drawing(study)
        if due := waiting(study):
            _in_a_sheet(study, due)
    if not study.sample.chances:
        notice(f"Draw a sample, and label it here. A few checked {study.noun}s correct the judges' figure for all.")
        return
    if outgrown(study):
        notice(outgrown(study), "warning")
    with explaining_errors():
        _labelling(study)
    with st.container(width=460):
        _precision(study)
