"""Which split a question belongs to: by the user's word, else its row's, else its file's name."""

import re

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.tables.columns import Columns
from voirdire.core.panels.questions import SPLITS
from voirdire.core.words import listing

_WORDS = {
    **{split: split for split in SPLITS},
    **dict.fromkeys(("val", "valid", "validation", "development"), "dev"),
    "training": "train",
    "testing": "test",
}


def name_and_split(stem: str) -> tuple[str, str | None]:
    """A file's `stem` as a name and a split: `professional_law_val` is the dev split of `professional_law`."""
    words = re.split(r"([\W_]+)", stem)
    for position in reversed(range(len(words))):
        if split := _WORDS.get(words[position].lower()):
            return "".join(words[: max(0, position - 1)] + words[position + 1 :]).strip("_- ."), split
    return stem, None


def split_named(word: str) -> str:
    """The split that a user's `word` means."""
    if word.lower() not in _WORDS:
        raise VoirdireError(f"A split is one of {listing(SPLITS)}, not “{word}”.")
    return _WORDS[word.lower()]


def stated_splits(columns: Columns, options: ImportOptions) -> pd.Series:
    """The split of each row of the `columns`' table, by the `options` or the row; "" where neither gives one."""
    words = columns.text("split").str.lower()
    if options.split:
        if (words != "").any():
            columns.table.warnings.append(f"Every row is taken for {options.split}, whatever its split column says.")
        return pd.Series(split_named(options.split), index=words.index)
    columns.refuse(~words.isin(["", *_WORDS]), "split", f"is not one of {listing(SPLITS)}")
    return words.map(_WORDS).fillna("")


def splits_of_rows(columns: Columns, options: ImportOptions, file_split: str | None) -> pd.Series:
    """`stated_splits` of the `columns` under the `options`, with the `file_split` or else test where there is none."""
    splits = stated_splits(columns, options)
    if file_split is None and (splits == "").any():
        columns.table.warnings.append("Questions that name no split were put in test.")
    return splits.replace("", file_split or "test")
