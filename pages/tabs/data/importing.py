"""Upload, preview, and only then store."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from voirdire.core.charts.heatmap import heatmap
from voirdire.core.charts.previews import answers_chart, credences_chart
from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.contents import AnsweredSet, Contents, Reading
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.files.workbooks import sheet_grids
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.question_tables import opinions, questions, semeval
from voirdire.core.formats.question_tables.splits import name_and_split
from voirdire.core.formats.reader import Files
from voirdire.core.formats.reading import formats, read_answered_set, reader_of, reading_of
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import Aliases, Columns
from voirdire.core.formats.tables.roles import USUAL_ROLES, recognised_roles
from voirdire.core.formats.writers import templates
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.importing import store_opinions, store_reading
from voirdire.core.store.question_sets import set_versions
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.engine import sweep
from voirdire.core.words import count, listing
from voirdire.pages.parts.controls.actions import action, open_stored
from voirdire.pages.parts.controls.import_options import Upload
from voirdire.pages.parts.controls.selection import controls_row, study_names
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import flash, muted, notice, paragraph
from voirdire.pages.parts.work.model_forms import pick_set

_TABLE_OPTIONS = ("scale", "measure", "levels", "missing", "judge_scales", "kind", "model", "person")
_LAYOUT_OPTIONS = ("judge_columns", "item_columns", "layout", "variants", "format")
_KIND_NOUNS = {"person": ("person", "people"), "model": ("model", ""), "simulated": ("simulated judge", "")}


@dataclass
class _Preview:
    """As far as the reading got. `roles` are those that get an input, each with the column found for it or ""."""

    options: ImportOptions = field(default_factory=ImportOptions)
    table: Table | None = None
    roles: dict[str, str] = field(default_factory=dict)
    inputs: tuple[str, ...] = ()
    reading: Reading | None = None
    fault: VoirdireError | None = None
    charts: dict[str, go.Figure] = field(default_factory=dict)


def _read_judgments(sources: list[Source], preview: _Preview) -> Reading:
    preview.inputs = ("format",)
    reader, files = reader_of(Files(sources, options=preview.options))
    preview.inputs, preview.roles = (*reader.decisions, "format"), dict.fromkeys(USUAL_ROLES, "")
    found = reader.read(files)
    if isinstance(found, Table):
        preview.table, preview.inputs = found, (*_TABLE_OPTIONS, *reader.decisions, *_LAYOUT_OPTIONS)
        preview.roles |= _usual(recognised_roles(found, preview.options.mapping))
    reading = reading_of(files, reader, found)
    preview.roles = dict.fromkeys(USUAL_ROLES, "") | _usual(dict(reading.roles)) if preview.table else {}
    return reading


def _usual(roles: dict[str, str]) -> dict[str, str]:
    return {role: column for role, column in roles.items() if role in USUAL_ROLES}


def _note_roles(preview: _Preview, cells: Table, roles: Aliases) -> None:
    preview.table, preview.roles = cells, dict.fromkeys(roles, "")
    with suppress(VoirdireError):
        preview.roles |= Columns.recognise(cells, roles, preview.options.mapping).of_role


def _read_questions(sources: list[Source], preview: _Preview) -> Reading:
    preview.inputs = ("split", "answers")
    with suppress(VoirdireError):  # a log is no table, and any other fault comes up again below
        cells = questions.question_table(sources[0], preview.options)
        _note_roles(preview, cells, semeval.ROLES if semeval.is_semeval(cells, preview.options) else questions.ROLES)
    found = read_answered_set(sources, name_and_split(sources[0].stem)[0] or "questions", preview.options)
    if found.opinions:
        preview.table, preview.roles = None, {}
    return Reading(found)


def _read_opinions(sources: list[Source], preview: _Preview, question_set: QuestionSet) -> Reading:
    preview.inputs, cells = ("split", "answers"), opinions.opinion_table(Files(sources).only, preview.options)
    _note_roles(preview, cells, opinions.ROLES)
    return Reading(AnsweredSet(question_set, *opinions.read_opinions(cells, question_set, preview.options)))


def _charts(found: Contents) -> dict[str, go.Figure]:
    if not isinstance(found, Study):
        return {} if found.opinions else {"Right answers": answers_chart(found.questions)}
    study = found.on(None)
    if not study.judgments["credence"].notna().any():
        return {}
    charts = {f"{study.criterion.name} {study.scale.noun}s".strip().capitalize(): credences_chart(study)}
    with suppress(VoirdireError):
        if (cohort := select_cohort(found).require_trees()).has_truth.any():
            charts["Accuracy"] = heatmap(sweep(cohort), "accuracy", height=260)
    return charts


def _previewed(read: Callable[[_Preview], Reading], options: ImportOptions) -> _Preview:
    preview = _Preview(options)
    try:
        preview.reading = read(preview)
        preview.charts = _charts(preview.reading.contents)
    except VoirdireError as error:
        preview.fault = error
    return preview


def _summary(reading: Reading, *, only_opinions: bool) -> None:
    # Opinions on a stored set bring no questions of their own.
    found = reading.describe_size("opinions") if only_opinions else reading.describe_size()
    if isinstance(reading.contents, Study) and (kinds := Counter(reading.contents.judges.values())):
        each = (count(number, *_KIND_NOUNS.get(kind, (kind, ""))) for kind, number in kinds.items())
        found += f", {count(kinds.total(), 'judge')} ({', '.join(each)})"
    notice(f"Found {found}. Nothing is stored yet.", "success")
    if reading.described:
        paragraph(reading.described)
    for warning in reading.warnings:
        notice(warning, "warning")


def _show_preview(upload: Upload, read: Callable[[_Preview], Reading], on_set: str = "") -> _Preview:
    """Draws what `read` finds, and the inputs that steer it. `on_set` identifies the set that opinions are on."""
    try:
        options = upload.options({*USUAL_ROLES, *questions.ROLES, *semeval.ROLES, *opinions.ROLES})
        preview = upload.remembered("preview", (options, on_set), lambda: _previewed(read, options))
    except VoirdireError as error:  # in what was typed, so the last inputs stay for it to be mended
        preview = _Preview(inputs=(*_TABLE_OPTIONS, *_LAYOUT_OPTIONS), fault=error)
    fault, reading = preview.fault, preview.reading
    if preview.table is not None:
        upload.offer(list(preview.table.cells), "columns", "judge_columns", "item_columns")
    if isinstance(fault, NeedsDecision):
        upload.ask(fault)
        if fault.columns:
            upload.offer(fault.columns, "columns")
    if reading and isinstance(reading.contents, Study):
        upload.offer(list(reading.contents.judges), "model", "person")
    upload.answers(fault)
    with st.container():
        if reading:
            _summary(reading, only_opinions=bool(on_set))
    needs_columns = isinstance(fault, NeedsDecision) and fault.decision == "map"
    upload.settings(preview.table, preview.roles, preview.inputs, expanded=needs_columns)
    return preview


def _show_details(preview: _Preview, found: Contents) -> None:
    if preview.reading and preview.reading.uses:
        st.subheader("What became of each column")
        headings = {"role": "Read as", "read": "Cells read", "left_out": "Left out"}
        table(preview.reading.account().rename(columns=lambda name: headings.get(name, name.capitalize())), "columns")
    if preview.charts:
        for column, (title, figure) in zip(st.columns(2, gap="large"), preview.charts.items(), strict=False):
            with column:
                chart(title, figure)
    if isinstance(found, AnsweredSet) and found.opinions:
        table(pd.DataFrame([{"Model": name, "Opinions": len(own)} for name, own in found.opinions.items()]), "opinions")


def _uploads() -> dict[str, Upload]:
    """By the kind of file. Streamlit's own input drops its files as soon as another tab is opened."""
    uploads: dict[str, Upload] = st.session_state.setdefault("uploads", {})
    return uploads


def _forget(upload: Upload) -> None:
    st.session_state["uploads"] = {kind: other for kind, other in _uploads().items() if other is not upload}


def _store_as_named(read: Callable[[list[Source], _Preview], Reading], sources: list[Source], upload: Upload) -> None:
    preview = _show_preview(upload, partial(read, sources))
    if (reading := preview.reading) is None:
        return
    is_study = isinstance(reading.contents, Study)
    with controls_row():
        name = st.text_input("Name", reading.name, width=260, **kept("import-name", upload.id)).strip()
        is_taken = name in (study_names() if is_study else set_versions(stored.workspace()))
        append = is_taken and st.checkbox("Append to what has this name", **kept("append", upload.id, name))
        pressed = action("Import", primary=True)
    if pressed:
        try:
            warnings = store_reading(stored.workspace(), reading, name, append, preview.options)
        except NeedsDecision as question:
            upload.ask(question)
            st.session_state["import-question"] = str(question)
            st.rerun()
        _forget(upload)
        flash(" ".join([f"{'Added to' if append else 'Stored'} “{name}”.", *warnings]))
        found = reading.contents
        open_stored(
            stored.study(name) if isinstance(found, Study) else AnsweredSet(stored.question_set(name), found.opinions)
        )
    if question_text := st.session_state.pop("import-question", ""):
        notice(f"{question_text} Choose above how to take them, and import again.", "warning")
    _show_details(preview, reading.contents)


def _opinions(sources: list[Source], upload: Upload) -> None:
    chosen = pick_set()
    preview = _show_preview(upload, lambda own: _read_opinions(sources, own, chosen), chosen.name + chosen.fingerprint)
    if preview.reading and isinstance(found := preview.reading.contents, AnsweredSet):
        if action("Import", primary=True):
            warnings = store_opinions(stored.workspace(), chosen, found.opinions)
            _forget(upload)
            flash(" ".join([f"Stored the opinions of {listing(found.opinions)}.", *warnings]))
            open_stored(found)
        _show_details(preview, found)


_KINDS: dict[str, tuple[Callable[[list[Source], Upload], None], str, str]] = {
    "Judgments": (
        partial(_store_as_named, _read_judgments),
        templates.JUDGMENTS,
        "A table with a row for each judgment (item, judge, and a credence or a choice), a column for each judge, or a "
        "row for each rater. These formats are recognised too: {formats}.",
    ),
    "Questions": (
        partial(_store_as_named, _read_questions),
        templates.QUESTIONS,
        "A row for each question (question, choices, answer), or SemEval's or MMLU's format. Upload one file, or one "
        "for each split.",
    ),
    "Opinions": (
        _opinions,
        templates.OPINIONS,
        "Answers made elsewhere (question, model, answer, analysis). They join any that the model already has.",
    ),
}


def show() -> None:
    with controls_row():
        first = next(iter(_KINDS))
        kind = st.segmented_control("What is in the file?", list(_KINDS), default=first, required=True, **kept("kind"))
        preview, template, about = _KINDS[kind := kind or first]
        download("Template", "template.csv", template.encode)
    muted(about.format(formats=listing((reader.title for reader in list(formats().values())[:-1]), 30)))
    label = "CSV, TSV, XLSX, JSON, JSON Lines, Parquet, YAML or .eval, plain or compressed"

    def anew() -> None:
        _uploads().pop(kind, None)

    in_input = st.file_uploader(label, accept_multiple_files=True, key=f"files-{kind}", on_change=anew)
    upload = _uploads().setdefault(kind, Upload(in_input)) if in_input else _uploads().get(kind)
    if upload:
        files = upload.files
        if not in_input:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Remove", icon=":material/close:", on_click=anew)
                paragraph(f"Uploaded earlier, and not yet imported: {listing(file.name for file in files)}")
        sources = upload.remembered("sources", None, lambda: [Source(file.name, file.getvalue()) for file in files])
        sheets = upload.remembered("sheets", None, lambda: _sheets(sources[0]))
        if len(sheets) > 1:
            upload.offer(sheets, "sheet")
            upload.input("sheet")
        preview(sources, upload)


def _sheets(source: Source) -> list[str]:
    with suppress(VoirdireError):  # the reading says what is wrong with the file
        return list(sheet_grids(source)) if source.kind == "xlsx" else []
    return []
