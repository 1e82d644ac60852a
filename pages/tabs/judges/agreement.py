"""Do the judges agree, and can a model stand in for a person?"""

from functools import partial

import streamlit as st

from voirdire.core.auditing import AuditResult
from voirdire.core.charts import judges as charts
from voirdire.core.judgments import findings
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.report import audit_tables as tables
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.studies.study import Study
from voirdire.core.trees import judges
from voirdire.core.trees.engine import describe_setting
from voirdire.core.words import count, decimal, listing
from voirdire.pages.parts.controls.judge_kinds import judge_kind_control
from voirdire.pages.parts.controls.selection import View
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.tabs.judges.subject import ANNOTATORS, Subject, answer


def _credences(view: View) -> None:
    cohort, note = view.cohort.require_trees(), view.study.provenance
    each = remembered(judges.judge_statistics, cohort)
    alphas = remembered(judges.alpha_by_depth, cohort)
    with st.container(horizontal=True):
        for row in alphas.itertuples():
            about = f"{GLOSSARY['Alpha']} On {count(row.trees, view.study.noun)}."
            st.metric(f"Alpha, depth {row.depth}", decimal(row.alpha, 3), help=about, width=170)
    for why_undefined in filter(None, alphas["note"].unique()):
        muted(why_undefined)
    bias, calibration = st.columns(2, gap="medium")
    with bias, explaining_errors():
        chart("Bias and spread", charts.bias_chart(each, note))
    with calibration:
        plot, names = st.container(), list(each["judge"])
        judge = url.choice("calibration", names) if "calibration" in st.query_params else None
        st.selectbox("Calibration of", names, None, placeholder="All judges", **url.binding("calibration", judge))
        with plot, explaining_errors():
            chart(
                "Calibration", charts.calibration_chart(remembered(judges.credence_against_expert, cohort, judge), note)
            )
    table(tables.credences_table(each), "judges", note)


def show(subject: Subject) -> None:
    """The tab on agreement, bias and calibration, for this `subject`."""
    audit = subject.audit
    with explaining_errors():
        answer(findings.how_people_agree(audit))
    if subject.view:
        with explaining_errors():
            _credences(subject.view)
    elif (alpha := unless_thin(lambda: audit.alpha)) is not None:
        whose = "the people" if audit.reference == "people" else "the panel"
        st.metric(f"Alpha of {whose} ({audit.table.scale.distance})", decimal(alpha, 3), help=GLOSSARY["Alpha"])
    if (pairs := unless_thin(lambda: audit.agreement)) is not None:
        busiest = f" (the busiest {len(pairs)})" * (len(pairs) < len(audit.judges))
        chart(f"Each pair of judges{busiest}", charts.agreement_chart(audit), "grid-agreement")
    if study := subject.source.study:  # only a study has people
        url.section(
            "Can a model stand in for a person?", "People and models", partial(_people_and_models, subject, study)
        )


def _replacing_people(audit: AuditResult) -> None:
    tested = tables.alt_test_table(audit)
    with explaining_errors():
        answer(findings.can_a_model_replace_a_person(audit))
    about = "The dearer a person is, the larger the lead ε over a model that can be given up."
    choice = url.binding("epsilon", str(audit.epsilon))
    st.selectbox(
        "The people are", list(ANNOTATORS), format_func=ANNOTATORS.__getitem__, help=about, width=260, **choice
    )
    table(tested, "alt-test", audit.table.provenance)
    muted(
        "In the alternative annotator test (Calderon, Reichart and Dror 2025) each person is left out in turn, and "
        "competes with the model to match the other people."
    )


def _verdicts(view: View) -> None:
    panels = remembered(judges.people_and_models, view.cohort, view.setting)
    setting, too_few = describe_setting(view.cohort, view.setting), panels.attrs["too_few"]
    left_out = f" Too few of them were judged in full by {listing(too_few)}." if too_few else ""
    muted(
        f"Each panel on the same {view.study.noun}s, at {setting}. The models' judgments are model-labelled.{left_out}"
    )
    table(tables.panels_table(panels), "people-and-models", view.study.provenance or "partly model-labelled")


def _people_and_models(subject: Subject, study: Study) -> None:
    kinds, view = {judge.kind for judge in subject.audit.table.judges.values()}, subject.view
    has_verdicts = view is not None and bool(view.cohort.has_truth.any())
    if {"person", "model"} <= kinds:
        with explaining_errors():
            _replacing_people(subject.audit)
    elif not has_verdicts:
        notice("This compares models with people, and needs judges of both kinds. A wrong kind can be changed below.")
    if view and has_verdicts:
        with explaining_errors():
            _verdicts(view)
    judge_kind_control(study)
