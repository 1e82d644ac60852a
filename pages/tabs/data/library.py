"""What is stored: download, export, rename and delete."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from voirdire.core.examples import EMBEDDED_STUDIES
from voirdire.core.formats.writers.export import STUDY_SUFFIXES, left_out_of_tables, study_bytes
from voirdire.core.formats.writers.xlsx import require_fits_excel
from voirdire.core.panels.questions import SPLITS
from voirdire.core.report.documents import choices_report, study_report
from voirdire.core.store.question_sets import delete_set, rename_set, set_versions
from voirdire.core.store.references import id_of
from voirdire.core.store.studies import delete_study, rename_study, study_sizes
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Selection, require_judgments
from voirdire.core.trees.engine import describe_setting
from voirdire.core.words import count
from voirdire.pages.parts.controls.actions import action, confirmed_deletion
from voirdire.pages.parts.controls.judge_kinds import judge_kind_control
from voirdire.pages.parts.controls.selection import controls_row, pick_criterion, pick_study, view_in_url
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.editor.drafts import move_drafts
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice
from voirdire.pages.tabs.data import gallery


def _renaming(parameter: str, name: str, rename: Callable[[Workspace, str, str], None]) -> None:
    with st.popover("Rename", icon=":material/edit:", disabled=is_demo()), explaining_errors():
        new_name = st.text_input("New name", name, key=f"rename-{parameter}-{name}").strip()
        if action("Save the name", key=f"name-{parameter}-{name}"):
            rename(stored.workspace(), name, new_name)
            url.update(**{parameter: id_of(stored.workspace(), "set", new_name) if parameter == "set" else new_name})
            flash(f"“{name}” is now “{new_name}”.")
            st.rerun()


def _rename_study(workspace: Workspace, name: str, new_name: str) -> None:
    rename_study(workspace, name, new_name)
    move_drafts(name, new_name)
    if st.query_params.get("into") == name:
        url.update(into=new_name)


def _deleting(parameter: str, name: str, delete: Callable[[Workspace, str], None], consequence: str) -> None:
    def delete_and_forget() -> None:
        delete(stored.workspace(), name)
        url.update(**dict.fromkeys((parameter, "into", "tree", *url.SELECTION)))

    confirmed_deletion("Delete", consequence, delete_and_forget, f"Deleted “{name}”.", f"{parameter}-{name}")


def _check_excel(study: Study) -> None:
    """Before the button is drawn, since a download that fails cannot say why."""
    for frame in (study.judgments, study.steps, study.trees):
        require_fits_excel(frame)


def _exports(study: Study) -> None:
    with controls_row():
        for suffix in STUDY_SUFFIXES:
            with explaining_errors():
                if suffix == ".xlsx":
                    stored.remembered(_check_excel, study)
                download(suffix[1:].upper(), study.name + suffix, partial(study_bytes, study, suffix))
        with explaining_errors():
            view = view_in_url(asked := pick_criterion(study))
            require_judgments(asked)
            report = partial(choices_report, study, Selection(criterion=view.cohort.selection.criterion))
            if asked.scale.is_ordered:
                report = partial(study_report, view.cohort.require_trees(), view.setting)
                muted(f"The report scores each {view.cohort.place}, at {describe_setting(view.cohort, view.setting)}.")
            download("Report", f"{study.name}.html", report)


def studies() -> None:
    gallery.show(of_questions=False)
    st.subheader("Your studies")
    table(study_sizes(stored.workspace()), "studies")
    st.subheader("Export or change a study")
    with controls_row():
        study = pick_study()
        consequence = f"This deletes “{study.name}” with its {count(len(study.judgments), 'judgment')}, for good."
        if study.name in EMBEDDED_STUDIES:
            consequence = f"“{study.name}” is embedded, and stays. This deletes all that you added to it."
        else:
            _renaming("study", study.name, _rename_study)
        judge_kind_control(study)
        _deleting("study", study.name, delete_study, consequence)
    _exports(study)
    muted(left_out_of_tables(study))
    muted(study.about.credit)
    for warning in study.about.warnings:
        notice(warning, "warning")


def question_sets() -> None:
    gallery.show(of_questions=True)
    st.subheader("Your question sets")
    sets = [stored.question_set(name) for name in set_versions(stored.workspace())]
    rows = [
        {"Set": one.label, **{s.capitalize(): len(one.split(s)) for s in SPLITS}, "Credit": one.credit} for one in sets
    ]
    table(pd.DataFrame(rows), "question-sets")
    if own := [one.name for one in sets if one.id]:
        with controls_row():
            name = st.selectbox("Question set", own, width=220)
            _renaming("set", name, rename_set)
            _deleting(
                "set", name, delete_set, f"This deletes the questions of “{name}”. Its runs and collaborators stay."
            )
