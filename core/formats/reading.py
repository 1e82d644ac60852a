"""From a file of any supported kind to a study or a question set."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.judgments import judgment_table, read_judgments
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.ought import READABLE_FILE, is_ought, read_ought
from voirdire.core.formats.questions import question_table, read_questions
from voirdire.core.formats.source import Source
from voirdire.core.formats.splits import name_and_split
from voirdire.core.formats.study_json import is_study_json, read_study_json
from voirdire.core.formats.tree_yaml import read_tree_yaml
from voirdire.core.panels.questions import QuestionSet, with_unique_ids
from voirdire.core.trees.study import Study

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")


def read_document(source: Source, name: str | None, options: ImportOptions, readable: Source | None) -> Study | None:
    """The study in a file that has a structure of its own; None for a table."""
    if source.kind == "yaml":
        return read_tree_yaml(source, name or source.stem, options)
    if source.kind == "json" and ('"claimTree"' in source.text or '"voirdire_study"' in source.text):
        document, *rest = source.json_values()
        if is_ought(document) and not rest:
            return read_ought(document, readable.text if readable else None, name or "ought")
        if is_study_json(document) and not rest:
            return read_study_json(document, source.name, name)
    return None


def read_study(
    source: Source | pd.DataFrame,
    name: str | None = None,
    options: ImportOptions | None = None,
    readable: Source | None = None,
) -> Study:
    options = options or ImportOptions()
    if isinstance(source, pd.DataFrame):
        return read_judgments(judgment_table(source, options), name or "study", options)
    study = read_document(source, name, options, readable)
    return study or read_judgments(judgment_table(source, options), name or source.stem, options)


def read_study_file(path: Path, name: str | None = None, options: ImportOptions | None = None) -> Study:
    beside = path.with_name(READABLE_FILE)
    return read_study(Source.open(path), name, options, Source.open(beside) if beside.is_file() else None)


def read_set(
    sources: Sequence[Source], name: str, options: ImportOptions | None = None
) -> tuple[QuestionSet, list[str]]:
    """One set from one file or from a file for each split, and warnings."""
    options = options or ImportOptions()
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
    question_set = QuestionSet(name, with_unique_ids(questions))
    return question_set, list(dict.fromkeys(warnings)) + question_set.leak_warnings()


def read_set_path(
    path: Path, name: str | None = None, options: ImportOptions | None = None
) -> tuple[QuestionSet, list[str]]:
    """`path` is a file, or a folder with a file for each split."""
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file.suffix.lower() in _TABLE_SUFFIXES)
        if not files:
            raise VoirdireError(f"The folder {path} holds no file of questions.")
        return read_set([Source.open(file) for file in files], name or path.resolve().name, options)
    return read_set([Source.open(path)], name or name_and_split(path.stem)[0] or path.resolve().parent.name, options)
