"""Tables and studies as files. Users' text stays text in a spreadsheet."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.study_json import write_study_json
from voirdire.core.formats.table import header_key, last_part
from voirdire.core.formats.tables.columns import known_headers
from voirdire.core.formats.tables.facts import fact_cells
from voirdire.core.formats.tables.metadata import ROW_NUMBERS, STEP_PREFIX, TREE_PREFIX, metadata_key
from voirdire.core.formats.tables.roles import GUESSED_HEADERS, ROLES, SYSTEM_ROLES
from voirdire.core.formats.writers.xlsx import xlsx_bytes
from voirdire.core.studies.study import Study
from voirdire.core.words import counts, listing

STUDY_SUFFIXES = (".csv", ".xlsx", ".json")
_RUNS_AS_FORMULA = r"^('*[=+\-@\t\r])"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """`frame` as CSV. An apostrophe goes before text that a spreadsheet would run; the reader takes it off."""

    def guarded(cells: pd.Series) -> pd.Series:
        return (
            cells.astype("str").str.replace(_RUNS_AS_FORMULA, r"'\1", regex=True) if cells.dtype.kind == "O" else cells
        )

    safe = pd.DataFrame({position: guarded(column) for position, (_, column) in enumerate(frame.items())})
    header = guarded(pd.Series(frame.columns, dtype="str")).tolist()
    text = safe.to_csv(index=False, header=header, lineterminator="\r\n")
    # Excel needs the byte-order mark to read accents, and other tools are better off without it.
    return str(text).encode("utf-8" if text.isascii() else "utf-8-sig")


def _is_taken(key: str) -> bool:
    """Whether a reader would give a column of this name a role, or drop it."""
    names = {header_key(key), header_key(last_part(key))} if key not in SYSTEM_ROLES else set()
    return bool(names & {*known_headers(ROLES, {}), *GUESSED_HEADERS, *ROW_NUMBERS}) or key != metadata_key(key)


def study_table(study: Study) -> pd.DataFrame:
    """A row for each judgment of `study`, and one for each step that has none. Blank columns are left out."""
    criteria = study.about.criteria
    parts = [_of_one_criterion(study.on(one.label), one.label if len(criteria) > 1 else one.name) for one in criteria]
    return pd.concat(parts, ignore_index=True)


def _of_one_criterion(study: Study, criterion: str) -> pd.DataFrame:
    of_trees = study.metadata.rename(columns=lambda key: TREE_PREFIX + key if _is_taken(key) else key)
    of_steps = study.step_metadata.add_prefix(STEP_PREFIX)
    steps = study.steps.drop(columns="metadata").rename(columns={"position": "chain_position"})
    judgments = study.judgments.assign(judge_kind=study.judgments["judge"].map(study.judges).astype("str"))
    judgments = judgments.astype({"contaminated": "boolean"}).drop(columns=["arrived", "criterion"])
    judgments["variant_kind"] = judgments["variant"].map(study.about.variants).astype("str")
    steps["criterion"] = criterion
    trees = study.trees.rename(columns={"source": "source_text", "link": "source_link"})
    if (trees["category"] != "").any():
        trees = trees.assign(truth=trees["category"].mask(trees["category"] == "", trees["truth"].astype("str")))
    trees = trees.drop(columns=["metadata", "category"]).assign(chance=study.chances)
    table = steps.assign(step_row=np.arange(len(steps))).merge(judgments, how="left", on="step_row")
    step_rows = table.pop("step_row")
    table = table.merge(trees, how="left", on="tree")
    for long_text in ("source_text", "context"):
        table[long_text] = table[long_text].mask(table["tree"].duplicated(), "")
    first = ["tree", "truth", "depth", "step", "parent", "judge", "judge_kind", study.scale.column]
    silent = {"rebuts": False, "rebuttal_known": True, "contaminated": False, "chain_position": 0}
    rest = [name for name in table if name not in first and (table[name].dropna() != silent.get(name, "")).any()]
    metadata = [of_trees.take(study.tree_of_step[step_rows]), of_steps.take(step_rows)]
    table = pd.concat([table[first + rest], *(part.reset_index(drop=True) for part in metadata)], axis=1)
    return table.assign(**{name: pd.Series({0: text}, dtype="str") for name, text in fact_cells(study.about).items()})


def left_out_of_tables(study: Study) -> str:
    """A sentence on what a CSV or XLSX export of `study` lacks, or ""."""
    sizes = {"tags": len(study.tags), "plans": len(study.plans), "retired judgments": len(study.retired)}
    sizes |= {"original truths": study.corrections, "prices": len(study.about.prices)}
    lost = counts({noun: size for noun, size in sizes.items() if size})
    return f"CSV and XLSX leave out the study's {lost}. JSON keeps them." if lost else ""


def study_bytes(study: Study, suffix: str) -> bytes:
    """`study` as a file of the kind that `suffix` names."""
    if suffix.lower() not in STUDY_SUFFIXES:
        raise VoirdireError(f"A study is exported as {listing(STUDY_SUFFIXES)}, not as “{suffix}”.")
    if suffix.lower() == ".json":
        return write_study_json(study)
    return (csv_bytes if suffix.lower() == ".csv" else xlsx_bytes)(study_table(study))


def write_file(path: str | Path, data: bytes, *, make_folders: bool = False) -> None:
    """`data` is written aside and then renamed, so that a failure leaves an earlier file at `path` as it was."""
    path = Path(path)
    unfinished = path.parent / f".{path.name}.{os.getpid()}.partial"
    try:
        if make_folders:
            path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        if unfinished.parent.is_dir():
            unfinished.unlink(missing_ok=True)
        raise VoirdireError(f"{path} cannot be written: {error.strerror}.") from error
