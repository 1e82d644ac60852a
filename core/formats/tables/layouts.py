"""What a row of a table is: a judgment, an item with a column for each judge, a rater, or a step yet to be judged."""

import re
from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.table import Table, header_key
from voirdire.core.formats.tables.columns import Columns, find_column, header_keys
from voirdire.core.formats.tables.profile import rated_columns, stem
from voirdire.core.formats.tables.roles import A_MODELS_NAME, ROLES
from voirdire.core.formats.tables.steps import with_step_ids
from voirdire.core.words import listing, shorten

_RATER_NAMES = "name your_name full_name username email email_address prolific_id prolific_pid response_id id"
_A_QUESTION = re.compile(r"Q[0-9]+(_[0-9]+)?|.*\?|(\S+ ){2}.*")
_SUSPECT = re.compile(r"(?i)^(age|year|time|duration|length|words|tokens|difficulty|level|n)$|your age|how old|years")
_OF_A_PERSON = r"[^@\s]+@[^@\s]+\.\w+"
_TO_BE_JUDGED = re.compile(r"input|(output|completion)[ab12]?|response[ab]?|reference|target|expected")
_BY_JUDGE = re.compile(r"(?i)(step_)?(scores|ratings|credences|rewards)\.")
_RATING_SUFFIX = re.compile(r"(?i)[\W_]+(score|rating|credence|verdict|choice|label|vote|pred|prediction)$")


@dataclass(frozen=True)
class Layout:
    """`kind` is long, wide, survey or unjudged.

    A wide table has `judges` by column, and perhaps their `explanations`. A survey has `items`.
    """

    kind: str
    judges: dict[str, str] = field(default_factory=dict)
    explanations: dict[str, str] = field(default_factory=dict)
    items: tuple[str, ...] = ()


def proposed(columns: Columns, options: ImportOptions) -> tuple[Columns, Layout]:
    """The layout that the `options` state or the cells show, and the `columns` with the roles that follow from it."""
    table, rating = columns.table, columns.of_role.get("credence") or columns.of_role.get("choice")
    by_columns = "wide" if options.judge_columns else "survey" if options.item_columns or table.is_survey else None
    stated = options.decisions.get("layout") or by_columns
    raters = columns.text("judge")
    if "judge" in columns and not stated:
        has_own_rows = "tree" not in columns and not rating and 2 * raters.nunique() > len(raters) > 1
        stated = "survey" if has_own_rows and len(_rated(columns, options, "survey")) > 1 else "long"
    if stated == "survey":
        return _survey(columns, _rated(columns, options, stated))
    if stated in ("long", "unjudged"):
        columns.require("tree", *(["judge", *([] if rating else ["credence"])] if stated == "long" else []))
        return with_step_ids(columns), Layout(stated)
    rated = _rated(columns, options, stated)
    if not stated and not rating and len(rated) > 1 and _rows_are_raters(columns, rated):
        return _survey(columns, _rated(columns, options, "survey"))
    if "tree" not in columns and stated:
        columns = columns.assign("tree", _key(table, rated))
    columns.require("tree")
    columns = with_step_ids(columns)
    repeated = pd.DataFrame({role: columns.text(role) for role in ("tree", "depth", "step", "variant")}).duplicated()
    if stated and (rated or rating):
        return columns, _wide(
            columns, rated if options.judge_columns else [n for n in table.cells if n in (*rated, rating)]
        )
    is_plain = len(rated) > 1 or any(_BY_JUDGE.match(name) or _shares_the_truths(columns, name) for name in rated)
    if not rating and is_plain and repeated.mean() < 0.5:
        columns, rated = _with_checked_sample(columns, rated)
        _warn_of_odd_names(table, rated, "judge")
        table.warnings.append(f"Read as a wide table, with these judges: {listing(rated, 20)}.")
        return columns, _wide(columns, rated)
    if not rated and not repeated.any():
        if rating:
            table.warnings.append(f"There is no judge column, so all the judgments are those of one judge, “{rating}”.")
            return columns, Layout("long")
        if any(role in columns for role in ("claim", "context", "truth", "step_truth")):
            return columns, Layout("unjudged")
    if len(rated) == 1 and not rating and not repeated.any():
        raise NeedsDecision(
            f"{table.name} has no column for: judge, credence. If “{rated[0]}” holds one judge's ratings, the layout "
            "is wide; if nobody has judged yet, it is unjudged.",
            "layout",
            values=("wide", "unjudged"),
        )
    columns.require("judge", *([] if rating else ["credence"]))
    return columns, Layout("long")


def _rated(columns: Columns, options: ImportOptions, layout: str | None) -> list[str]:
    """The columns of a survey's items, or else of a wide table's judges, by the user's word or by their cells."""
    table, is_survey = columns.table, layout == "survey"
    if named := options.item_columns if is_survey else options.judge_columns:
        return [find_column(table, name) for name in named]
    if is_survey:
        names = [
            name for name in table.cells if name != columns.of_role.get("judge") and not name.startswith("Unnamed: ")
        ]
        rated = rated_columns(table, names, None, "item_columns")
    else:
        is_shown = not layout and ("claim" in columns or "context" in columns)
        names = [name for name in columns.unused if not (is_shown and _TO_BE_JUDGED.fullmatch(header_key(name)))]
        truth = None if "truth" in columns.settled and "truth" not in columns else columns.text("truth")
        rated = rated_columns(
            table, [name for name in names if name not in options.judge_scales], truth, "judge_columns"
        )
        rated = [name for name in names if name in rated or name in options.judge_scales]
    return rated


def _warn_of_odd_names(table: Table, rated: list[str], each: str) -> None:
    """A column on the ratings' scale is read, even where it is named unlike the others, or like no rating."""
    usual, times = Counter(map(stem, rated)).most_common(1)[0]
    is_patterned = 2 * times > len(rated) > 2
    if odd := [
        f"“{n}”" for n in rated if (is_patterned and stem(n) != usual) or _SUSPECT.search(table.labels.get(n, n))
    ]:
        table.warnings.append(
            f"Read as {each}s too, since their cells are on the same scale as the others': {listing(odd)}. If that is "
            f"wrong, name the {each}s' columns."
        )


def _key(table: Table, rated: list[str]) -> str | None:
    """The first other column that names most rows differently."""
    return next((n for n, cells in table.cells.items() if n not in rated and 2 * cells.nunique() > len(cells)), None)


def _rows_are_raters(columns: Columns, rated: list[str]) -> bool:
    """Where nothing tells, this is the one question, with both readings."""
    table, tree = columns.table, columns.of_role.get("tree")
    if "tree" in columns.settled or header_key(tree or "") in header_keys("tree", ROLES["tree"]):
        return False
    are_questions = 2 * sum(bool(_A_QUESTION.fullmatch(name)) for name in rated) > len(rated)
    if tree and not (are_questions and columns.of_role.keys().isdisjoint({"truth", "claim", "context"})):
        return False
    if any(cells.head(50).str.fullmatch(_OF_A_PERSON).mean() > 0.5 for _, cells in table.cells.items()):
        return True
    key, top = tree or _key(table, rated), table.cells.head(2)
    said = top[rated[:2]].set_axis(top[key] if key else "row " + top.index.astype("str")).stack()
    drawn = pd.DataFrame([[shorten(text, 40) for text in (*names, cell)] for names, cell in said.items()])
    readings = {
        "survey": drawn.set_axis(["Judge", "Item", "Answer"], axis=1)[["Item", "Judge", "Answer"]],
        "wide": drawn.set_axis(["Item", "Judge", "Answer"], axis=1),
    }
    row, heading = drawn.iloc[0, :2]
    raise NeedsDecision(
        f"In {table.name}, is each row a rater or an item? As a survey, the rater “{row}” judged the item “{heading}”. "
        f"As a wide table, the rater “{heading}” judged the item “{row}”.",
        "layout",
        readings=readings if key else {"survey": readings["survey"]},
    )


def _survey(columns: Columns, items: list[str]) -> tuple[Columns, Layout]:
    table = columns.table
    if not items:
        raise NeedsDecision(
            f"{table.name} has no column of ratings. It has: {listing(table.cells, 20)}.", "item_columns"
        )
    _warn_of_odd_names(table, items, "item")
    columns = Columns(table, {"judge": columns.of_role["judge"]} if "judge" in columns else {}).guess(
        "judge", _RATER_NAMES
    )
    if "judge" not in columns and not table.is_survey:
        columns = columns.assign("judge", _key(table, items))
    return columns, Layout("survey", items=tuple(items))


def _shares_the_truths(columns: Columns, name: str) -> bool:
    truths, own = (
        set(cells.str.lower().unique()) - {""} for cells in (columns.text("truth"), columns.table.cells[name])
    )
    return bool(truths) and truths <= own


def _with_checked_sample(columns: Columns, rated: list[str]) -> tuple[Columns, list[str]]:
    """Where models answered nearly everything and the one other column is mostly blank, it holds the checks."""
    filled = (columns.table.cells[rated] != "").mean()
    models = [name for name in rated if A_MODELS_NAME.search(name) and filled[name] > 0.9]
    others = [name for name in rated if name not in models]
    if "truth" in {*columns.of_role, *columns.settled} or not models or len(others) != 1 or filled[others[0]] > 0.5:
        return columns, rated
    columns.table.warnings.append(
        f"“{others[0]}” is filled for only some items, and was read as their truth. If it is one more judge, name the "
        "judges' columns."
    )
    return columns.assign("truth", others[0]), models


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
