"""What a row of a table is: a judgment, an item with a column for each judge, a rater, or a step yet to be judged."""

import re
from dataclasses import dataclass, field

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.table import header_key
from voirdire.core.formats.tables.columns import Columns, find_column
from voirdire.core.formats.tables.rated_columns import rated_columns
from voirdire.core.formats.tables.roles import ROLES
from voirdire.core.formats.tables.surveys import item_columns
from voirdire.core.words import listing

_A_QUESTION = re.compile(r"Q[0-9]+(_[0-9]+)?|.*\?|(\S+ ){4}.*")
_TO_BE_JUDGED = ("input", "output", "completion", "response", "reference", "target", "expected")
_BY_JUDGE = re.compile(r"(?i)(step_)?(scores|ratings|credences|rewards)\.")
_RATING_SUFFIX = re.compile(r"(?i)[\W_]+(score|rating|credence|verdict|choice|label|vote|pred|prediction)$")


@dataclass(frozen=True)
class Layout:
    """`kind` is long, wide or unjudged. A wide table has `judges` by column, and perhaps their `explanations`."""

    kind: str
    judges: dict[str, str] = field(default_factory=dict)
    explanations: dict[str, str] = field(default_factory=dict)


def is_survey(columns: Columns, options: ImportOptions) -> bool:
    """Whether each row of the `columns`' table is a rater, by the `options` or by its looks."""
    if stated := options.decisions.get("layout"):
        return stated == "survey"
    if options.item_columns or columns.table.is_survey:
        return True
    if "tree" in columns or "credence" in columns or "choice" in columns:
        return False
    raters = columns.text("judge")
    return "judge" in columns and len(raters) > 1 and raters.is_unique and len(item_columns(columns, options)) > 1


def layout_of(columns: Columns, step_of_row: pd.Series, options: ImportOptions) -> Layout:
    """The layout that the `options` state, or that the `columns` and the rows' steps in `step_of_row` show."""
    table, stated = columns.table, options.decisions.get("layout")
    rating = columns.of_role.get("credence") or columns.of_role.get("choice")
    if options.judge_columns:
        return _wide(columns, [find_column(table, name) for name in options.judge_columns])
    if stated == "unjudged":
        return Layout("unjudged")
    if stated == "long" or ("judge" in columns and stated is None):
        columns.require("judge", *([] if rating else ["credence"]))
        return Layout("long")
    is_shown = stated is None and ("claim" in columns or "context" in columns)
    unused = [name for name in columns.unused if not (is_shown and header_key(name) in _TO_BE_JUDGED)]
    rated = rated_columns(table, unused, columns.text("truth"), "judge_columns")
    repeated = pd.DataFrame({"step": step_of_row, "variant": columns.text("variant")}).duplicated()
    if stated == "wide" and (rated or rating):
        return _wide(columns, [name for name in table.cells if name in (*rated, rating)])
    if not rating and (len(rated) > 1 or any(map(_BY_JUDGE.match, rated))) and repeated.mean() < 0.5:
        _refuse_a_survey(columns, rated)
        table.warnings.append(f"Read as a wide table, with these judges: {listing(rated, 20)}.")
        return _wide(columns, rated)
    if not rated and not repeated.any():
        if rating:
            table.warnings.append(f"There is no judge column, so all the judgments are those of one judge, “{rating}”.")
            return Layout("long")
        if any(role in columns for role in ("claim", "context", "truth", "step_truth")):
            return Layout("unjudged")
    if len(rated) == 1 and not rating and not repeated.any():
        raise NeedsDecision(
            f"{table.name} has no column for: judge, credence. If “{rated[0]}” holds one judge's ratings, the layout "
            "is wide; if nobody has judged yet, it is unjudged.",
            "layout",
        )
    columns.require("judge", *([] if rating else ["credence"]))
    return Layout("long")


def _refuse_a_survey(columns: Columns, rated: list[str]) -> None:
    """Read as a wide table, a survey would be stored with raters as trees and questions as judges."""
    is_named = "tree" in columns.settled or header_key(columns.of_role["tree"]) in map(
        header_key, ("tree", *ROLES["tree"].split())
    )
    if not is_named and all(_A_QUESTION.fullmatch(name) for name in rated):
        raise NeedsDecision(
            f"In {columns.table.name}, {listing(rated, 3)} could be a survey's items, with a row for each rater, or "
            "the judges of a wide table.",
            "layout",
        )


def _wide(columns: Columns, names: list[str]) -> Layout:
    if repeated := [name for name in names if " (column " in name]:
        raise VoirdireError(f"{columns.table.name} has two columns for one judge: {listing(repeated)}.")
    # The judges of a JSON object such as "scores" are its keys.
    parent = names[0].partition(".")[0] + "."
    is_nested = (len(names) > 1 or _BY_JUDGE.match(parent)) and not re.search(r"[0-9]\.$", parent)
    is_nested = is_nested and all(name.startswith(parent) for name in names)
    judges = {name: name.removeprefix(parent) if is_nested else name for name in names}
    by_key, explanations = {header_key(name): name for name in columns.unused}, {}
    for name in names:
        stem = header_key(_RATING_SUFFIX.sub("", name))
        keys = (stem + word for word in ("explanation", "reasoning", *ROLES["explanation"].split()))
        if found := next((by_key[key] for key in keys if key in by_key), None):
            explanations[name] = found
    return Layout("wide", judges, explanations)
