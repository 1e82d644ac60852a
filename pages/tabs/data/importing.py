"""Upload, preview, and only then store."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from voirdire.core.charts.heatmap import heatmap
from voirdire.core.charts.previews import answers_chart, credences_chart
from voirdire.core.errors import VoirdireError
from voirdire.core.formats import judgments, opinions, questions, semeval
from voirdire.core.formats.export import QUESTION_TEMPLATE, TEMPLATE, csv_bytes
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.ought import READABLE_FILE
from voirdire.core.formats.reading import read_document, read_set
from voirdire.core.formats.source import Source
from voirdire.core.formats.splits import name_and_split
from voirdire.core.panels.questions import SPLITS
from voirdire.core.store.importing import store_opinions
from voirdire.core.store.question_sets import save_set, set_versions
from voirdire.core.store.studies import save_study, update_study
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.editing import appended
from voirdire.core.trees.engine import sweep
from voirdire.core.trees.study import Study
from voirdire.core.words import count, counts, listing
from voirdire.pages.parts import navigation, stored, url
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.components import chart
from voirdire.pages.parts.import_options import Upload
from voirdire.pages.parts.model_forms import pick_set
from voirdire.pages.parts.selection import controls_row, study_names
from voirdire.pages.parts.tables import download, table
from voirdire.pages.parts.text import explaining_errors, flash, muted, notice


def _summary(found: str, warnings: list[str]) -> None:
    notice(f"Found {found}. Nothing is stored yet.", "success")
    for warning in warnings:
        notice(warning, "warning")


def _destination(name: str, taken: list[str], upload: Upload) -> tuple[str, bool, bool]:
    """The name, whether to append to it, and whether the button was pressed."""
    with controls_row():
        name = st.text_input("Name", name, key=f"name-{upload.id}", width=260).strip()
        append = name in taken and st.checkbox("Append to what has this name")
        return name, append, action("Import", primary=True)


def _only(sources: list[Source]) -> Source:
    if len(sources) != 1:
        raise VoirdireError("Upload one file at a time; further ones can be appended to it.")
    return sources[0]


def _study_plots(study: Study) -> None:
    if len(study.judgments):
        left, right = st.columns(2, gap="large")
        with left:
            chart("Credences", credences_chart(study))
        with right, explaining_errors():
            if (cohort := select_cohort(study).require_trees()).has_truth.any():
                chart("Accuracy", heatmap(sweep(cohort), "accuracy", height=260))


def _study(sources: list[Source], upload: Upload) -> None:
    readable = next((source for source in sources if source.name == READABLE_FILE), None)
    source = _only([source for source in sources if source is not readable])
    options = upload.decided(upload.sheet() if source.kind == "xlsx" else ImportOptions())
    study = upload.read("document", lambda chosen: read_document(source, None, chosen, readable), options)
    if study is None:
        cells = upload.read(
            "table", lambda chosen: judgments.judgment_table(source, chosen), ImportOptions(sheet=options.sheet)
        )
        options = upload.mapped(cells, judgments.ROLES, judgments.USUAL_ROLES, options)
        study = upload.read("study", lambda chosen: judgments.read_judgments(cells, source.stem, chosen), options)
    sizes = {**study.size, "judges": len(study.judges)}
    _summary(counts(sizes), study.about.warnings)
    name, append, pressed = _destination(study.name, study_names(), upload)
    if pressed:
        new = replace(study, name=name)
        if append:
            update_study(stored.workspace(), name, lambda old: appended(old, new))
        else:
            save_study(stored.workspace(), new)
        navigation.go_to("explore", **dict.fromkeys(url.SELECTION), study=name)
    _study_plots(study)


def _questions(sources: list[Source], upload: Upload) -> None:
    options = upload.sheet() if sources[0].kind == "xlsx" else ImportOptions()
    cells = upload.read("table", lambda chosen: questions.question_table(sources[0], chosen), options)
    split = st.selectbox("Split", SPLITS, None, placeholder="From the file's name or rows", width=260)
    roles = semeval.ROLES if semeval.is_semeval(cells, options) else questions.ROLES
    options = upload.mapped(cells, roles, list(roles), upload.decided(replace(options, split=split)))
    stem = name_and_split(sources[0].stem)[0] or "questions"
    found, warnings = upload.read("set", lambda chosen: read_set(sources, stem, chosen), options)
    _summary(f"{count(len(found.questions), 'question')} with {count(found.candidates, 'candidate')}", warnings)
    name, append, pressed = _destination(stem, list(set_versions(stored.workspace())), upload)
    if pressed:
        joined = save_set(stored.workspace(), replace(found, name=name), append=append)
        flash(" ".join([f"Stored “{name}”.", *joined.leak_warnings()]))
        navigation.go_to("models", tab="Train", set=name)
    chart("Right answers", answers_chart(found))


def _opinions(sources: list[Source], upload: Upload) -> None:
    source, question_set = _only(sources), pick_set()
    options = upload.sheet() if source.kind == "xlsx" else ImportOptions()
    cells = upload.read("table", lambda chosen: opinions.opinion_table(source, chosen), options)
    options = upload.mapped(cells, opinions.ROLES, list(opinions.ROLES), upload.decided(options))
    found, warnings = upload.read(
        f"opinions on {question_set.name}", lambda chosen: opinions.read_opinions(cells, question_set, chosen), options
    )
    _summary(count(len(found), "collaborator"), warnings)
    table(pd.DataFrame([{"Collaborator": name, "Opinions": len(own)} for name, own in found.items()]), "opinions")
    if action("Import", primary=True):
        store_opinions(stored.workspace(), question_set, found)
        flash(f"New collaborators: {listing(found)}.")
        navigation.go_to("models", tab="Run a panel", set=question_set.name)


_OPINION_TEMPLATE = pd.DataFrame([{"question": "q1", "model": "my-model", "answer": "B", "analysis": "Twice seven."}])
_KINDS: dict[str, tuple[Callable[[list[Source], Upload], None], pd.DataFrame, str]] = {
    "Judgments or trees": (
        _study,
        TEMPLATE,
        "A row a judgment (tree, judge, credence) or a column a judge. Also YAML trees, an export, or Ought's files.",
    ),
    "Questions": (
        _questions,
        QUESTION_TEMPLATE,
        "A row a question (question, choices, answer), or SemEval's or MMLU's format. One file, or one for each split.",
    ),
    "Opinions": (
        _opinions,
        _OPINION_TEMPLATE,
        "Answers made elsewhere (question, model, answer, analysis). Each model becomes a collaborator.",
    ),
}


@explaining_errors()
def show() -> None:
    with controls_row():
        kind = st.segmented_control("What is in the file?", list(_KINDS), default=next(iter(_KINDS)), required=True)
        preview, template, about = _KINDS[kind or ""]
        download("Template", "template.csv", lambda: csv_bytes(template))
    muted(about)
    files = st.file_uploader(
        "CSV, TSV, XLSX, JSON, JSON Lines, Parquet or YAML", accept_multiple_files=True, key=f"files-{kind}"
    )
    if files:
        preview(
            [Source(file.name, file.getvalue()) for file in files], Upload("-".join(file.file_id for file in files))
        )
