"""Tables and studies as files. Users' text stays text in a spreadsheet."""

import io
import os
from pathlib import Path

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.study_json import write_study_json
from voirdire.core.trees.study import RATING, Study
from voirdire.core.words import listing, shorten

STUDY_SUFFIXES = (".csv", ".xlsx", ".json")
_EXCEL_ROWS = 1_048_576
_EXCEL_CELL = 32_767
_RUNS_AS_FORMULA = r"^('*[=+\-@\t\r])"

TEMPLATE = pd.DataFrame(
    [
        ("late-train", "false", "root", "", "The train was late.", "", "Ann", 70, "The subclaim is enough."),
        ("late-train", "false", "root", "", "The train was late.", "", "Bo", 85, ""),
        (
            "late-train",
            "false",
            "1",
            "root",
            "It left after ten.",
            "`the ten o'clock train`",
            "Ann",
            30,
            "A timetable.",
        ),
        ("late-train", "false", "1", "root", "It left after ten.", "`the ten o'clock train`", "Bo", 55, ""),
        ("wet-day", "true", "root", "", "It rained.", "`we ran for shelter`", "Ann", 90, ""),
        ("wet-day", "true", "root", "", "It rained.", "`we ran for shelter`", "Bo", 75, "Could be sun."),
    ],
    columns=["tree", "truth", "step", "parent", "claim", "evidence", "judge", "credence", "explanation"],
).assign(judge_kind="simulated")
QUESTION_TEMPLATE = pd.DataFrame(
    [
        (
            "q1",
            "train",
            "A week has seven days.",
            "How many days have two weeks?",
            "Ten",
            "Fourteen",
            "B",
            "Twice seven.",
        )
    ],
    columns=["id", "split", "context", "question", "A", "B", "answer", "analysis"],
)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """An apostrophe goes before text that a spreadsheet would run; the table reader takes it off again."""

    def guarded(cells: pd.Series) -> pd.Series:
        return (
            cells.astype("str").str.replace(_RUNS_AS_FORMULA, r"'\1", regex=True) if cells.dtype.kind == "O" else cells
        )

    safe = pd.DataFrame({position: guarded(column) for position, (_, column) in enumerate(frame.items())})
    header = guarded(pd.Series(frame.columns, dtype="str")).tolist()
    text = safe.to_csv(index=False, header=header, lineterminator="\r\n")
    # Excel needs the byte-order mark to read accents, and other tools are better off without it.
    return str(text).encode("utf-8" if text.isascii() else "utf-8-sig")


def require_fits_excel(frame: pd.DataFrame) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if len(frame) >= _EXCEL_ROWS:
        raise VoirdireError(f"Excel holds {_EXCEL_ROWS:,} rows, and this has {len(frame):,}. Export .csv or .json.")
    for _, column in frame.select_dtypes("str").items():
        for text in column.dropna().unique():
            if len(text) > _EXCEL_CELL or ILLEGAL_CHARACTERS_RE.search(text):
                raise VoirdireError(f"Excel cannot hold the text {shorten(text, 40)!r}. Export .csv or .json.")


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    require_fits_excel(frame)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("judgments")

    def cell(value: object) -> object:
        if isinstance(value, float) and float(f"{value:.15g}") != value:
            value = repr(value)  # Excel's numbers would drop the last digits
        if not isinstance(value, str) or not value:
            return value if value != "" else None
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"
        return text

    sheet.append(list(frame.columns))
    for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False):
        sheet.append([cell(value) for value in row])
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def study_table(study: Study) -> pd.DataFrame:
    """A row for each judgment, and one for each step that has none. Columns that say nothing are left out."""
    steps = study.steps.assign(step_row=np.arange(len(study.steps)))
    judgments = study.judgments.assign(judge_kind=study.judgments["judge"].map(study.judges).astype("str"))
    judgments = judgments.astype({"contaminated": "boolean"}).drop(columns="arrived")
    trees = study.trees.drop(columns="metadata").rename(columns={"source": "source_text", "link": "source_link"})
    table = steps.merge(judgments, how="left", on="step_row").merge(trees, how="left", on="tree")
    table["source_text"] = table["source_text"].mask(table["tree"].duplicated(), "")
    first = ["tree", "truth", "depth", "step", "parent", "judge", "judge_kind", "credence"]
    rest = [name for name in (*study.steps, *RATING, "source_text", "source_link") if name not in first]
    rest.remove("arrived")
    silent = {"rebuts": False, "rebuttal_known": True, "contaminated": False, "position": 0}
    table = table[first + [name for name in rest if (table[name].dropna() != silent.get(name, "")).any()]]
    about = study.about
    facts = {
        "scale": "0:100",
        "min_judgments": str(about.min_judgments),
        "origin": about.origin,
        "credit": about.credit,
    }
    return table.assign(**{f"study_{key}": pd.Series({0: text}, dtype="str") for key, text in facts.items() if text})


def study_bytes(study: Study, suffix: str) -> bytes:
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
