"""From files of any supported kind to a study or a question set."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet, Contents, Reading
from voirdire.core.formats.files.archives import members
from voirdire.core.formats.files.limits import Allowance
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.question_tables.questions import question_table, read_questions
from voirdire.core.formats.question_tables.splits import name_and_split
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers import readers
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.judgments import read_judgments
from voirdire.core.panels.questions import QuestionSet, renumbered
from voirdire.core.studies.study import Study
from voirdire.core.words import listing

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet", ".eval", ".gz")
_PLAIN_TABLE = Reader("table", "A table", lambda _: True, lambda files: files.table, of_tables=True)


def formats() -> dict[str, Reader]:
    """Every reader by name, ending with the one for any table."""
    return readers() | {_PLAIN_TABLE.name: _PLAIN_TABLE}


def _recognising(files: Files, *, of_tables: bool) -> Reader | None:
    for reader in formats().values():
        # A file that one reader cannot even open may be another's. If it is nobody's, the table reader says why.
        with suppress(VoirdireError):
            if reader.of_tables == of_tables and reader.recognises(files):
                return reader
    return None


def reader_of(files: Files) -> tuple[Reader, Files]:
    """The reader for the `files`, and the files that it gets: a zip file that no reader knows is unpacked."""
    if files.options.format and files.options.format not in formats():
        raise VoirdireError(f"There is no format “{files.options.format}”. Formats: {listing(formats(), 30)}.")
    reader = None if files.frame is not None else _recognising(files, of_tables=False)
    if not reader and len(files.sources) == 1 and files.first.kind == "zip":
        files = replace(files, sources=members(files.first))
        reader = _recognising(files, of_tables=False)
    reader = formats().get(files.options.format or "") or reader
    if reader is None and not files.table.cells.empty:
        reader = _recognising(files, of_tables=True)
    return reader or _PLAIN_TABLE, files


def reading_of(files: Files, reader: Reader, found: Contents | Table) -> Reading:
    """What the `reader` `found` in the `files`, with a table of judgments made into a study."""
    opening = "" if reader is _PLAIN_TABLE else f"Format: {reader.title}."
    if not isinstance(found, Table):
        return Reading(found, opening)
    reading = read_judgments(found, files.name or (files.first.stem if files.sources else "study"), files.options)
    # What a reader cut from a table that it did not reshape is accounted for too.
    is_cut = reader.of_tables and found.places is None and found.cells.columns.isin(files.table.cells.columns).all()
    cells = (files.table if is_cut else found).cells
    return replace(reading, described=f"{opening} {reading.described}".strip(), cells=cells)


def read_files(files: Files) -> Reading:
    """Whatever the `files` hold, in the format that their content shows."""
    reader, files = reader_of(files)
    return reading_of(files, reader, reader.read(files))


def _data_files(folder: Path, pattern: str) -> list[Path]:
    files = (file for file in folder.glob(pattern) if file.is_file() and not file.name.startswith((".", "~$")))
    return sorted(file for file in files if file.suffix.lower() in _SUFFIXES)


def open_files(path: Path, name: str | None = None, options: ImportOptions | None = None) -> Files:
    """The file at `path` with any that belong beside it, or the data files in that folder or else one level down.

    `name` is what to call the result, and `options` steer the reading.
    """
    options = options or ImportOptions()
    if path.is_dir():
        paths = _data_files(path, "*") or _data_files(path, "*/*")
        if not paths:
            raise VoirdireError(f"The folder {path} holds no data file.")
        within = Allowance(f"The folder {path}", size := sum(file.stat().st_size for file in paths))
        within.count("files", size)
    else:
        paths, within = [path], None
    files = Files([Source.open(file, within) for file in paths], name, options)
    reader = _recognising(files, of_tables=False)
    if reader and reader.companions:
        beside = {file for own in paths for file in own.parent.glob(reader.companions)} - set(paths)
        files = replace(files, sources=[*files.sources, *map(Source.open, sorted(beside))])
    return replace(files, name=name or path.resolve().name) if path.is_dir() else files


def _as_study(files: Files) -> Study:
    options = replace(files.options, decisions={**files.options.decisions, "read_as": "judgments"})
    found = read_files(replace(files, options=options)).contents
    if not isinstance(found, Study):
        raise VoirdireError(f"{files.first.name} holds questions, and no study.")
    return found


def read_study(
    source: Source | pd.DataFrame,
    name: str | None = None,
    options: ImportOptions | None = None,
    readable: Source | None = None,
) -> Study:
    """The study in `source`, called `name` and read as the `options` say. `readable` is Ought's second file."""
    if isinstance(source, pd.DataFrame):
        return _as_study(Files([], name, options or ImportOptions(), source))
    return _as_study(Files([source, *([readable] if readable else [])], name, options or ImportOptions()))


def read_study_file(path: Path, name: str | None = None, options: ImportOptions | None = None) -> Study:
    """As `read_study`, from the file or the folder of logs at `path`."""
    return _as_study(open_files(path, name, options))


def read_answered_set(sources: Sequence[Source], name: str, options: ImportOptions | None = None) -> AnsweredSet:
    """The set `name` in the `sources`: one file, a file for each split, or logs, which bring their opinions along."""
    options = options or ImportOptions()
    files = Files(sources, name, replace(options, decisions={**options.decisions, "read_as": "opinions"}))
    reader = _recognising(files, of_tables=False)
    if reader and "read_as" in reader.decisions and isinstance(logged := reader.read(files), AnsweredSet):
        return logged
    splits = [name_and_split(source.stem)[1] for source in sources]
    if splits.count("dev") == 2 and "train" not in splits:
        # MMLU's "dev" is five worked examples, and its "val" is what others call dev.
        splits = [
            "train" if s.stem.lower().endswith("dev") else split for s, split in zip(sources, splits, strict=True)
        ]
    questions, warnings = [], []
    for source, split in zip(sources, splits, strict=True):
        found, cautions = read_questions(question_table(source, options), options, split)
        questions += found
        warnings += cautions
    if not questions:
        raise VoirdireError("No question is left to import.")
    return AnsweredSet(QuestionSet(name, renumbered(questions)), warnings=list(dict.fromkeys(warnings)))


def open_answered_set(path: Path, name: str | None = None, options: ImportOptions | None = None) -> AnsweredSet:
    """As `read_answered_set`, from the file or the folder at `path`."""
    files = open_files(path, name, options)
    return read_answered_set(
        files.sources, files.name or name_and_split(files.first.stem)[0] or files.first.folder, options
    )


def read_set_path(path: Path) -> tuple[QuestionSet, list[str]]:
    """The questions in the file or the folder at `path`, and warnings, those of leaks between splits among them."""
    found = open_answered_set(path)
    return found.questions, found.warnings + found.questions.leak_warnings()
