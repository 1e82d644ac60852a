"""The roles in a table of judgments, and which column plays each."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.table import Expected, Table, header_key, last_part
from voirdire.core.formats.tables.columns import (
    Aliases,
    Columns,
    booleans,
    header_keys,
    is_constant,
    is_missing,
    is_yes_or_no,
    known_headers,
    numbers,
)
from voirdire.core.formats.tables.facts import FACT_PREFIX, Facts
from voirdire.core.judgments.failures import FAILURES
from voirdire.core.studies.schema import SHOWN

MOST_CATEGORIES = 100
SYSTEM_ROLES = ("system", "system_a", "system_b")

ROLES: Aliases = {
    "tree": "tree_id item item_id task task_id argument argument_id",
    "judge": "judge_id worker worker_id annotator annotator_id rater rater_id participant participant_id",
    "credence": "score probability prob rating confidence",
    "choice": "",
    "truth": "gold gold_label ground_truth true_label is_true",
    "criterion": "",
    "group": "",
    **dict.fromkeys((*SYSTEM_ROLES, "chance"), ""),
    "variant": "",
    "step": "step_id node node_id",
    "depth": "",
    "parent": "parent_id parent_step",
    "claim": "statement claim_text",
    "context": "",
    "step_truth": "",
    "first_error": "first_error_step first_error_index error_step first_wrong_step first_mistake",
    "evidence": "quotes quote",
    "rebuttal": "",
    "explanation": "comment comments rationale reason justification",
    "expert_credence": "",
    "judge_kind": "",
    "contaminated": "contamination",
    "forced_choice": "binary_choice",
    # The rest are what an export needs in order to come back whole.
    **dict.fromkeys(("rebuts", "rebuttal_known", "rebuttal_explanation", "expert_note", "contamination_note"), ""),
    **dict.fromkeys(("chain_position", "failure", "tokens", "source_text", "source_link", "variant_kind"), ""),
    "shown": SHOWN.replace(" ", "_"),
    **{FACT_PREFIX + fact: "" for fact in Facts.model_fields},
}
USUAL_ROLES = list(ROLES)[: list(ROLES).index("rebuts")]

# Names that often mean something else. Each gives a column its role only where the cells bear that out.
_TREES = "id sample_id example_id pair_id question_id problem_id solution_id chain_id chain doc_id uid idx"
_JUDGES = "evaluator grader judge_name judge_model reviewer coder labeler labeller respondent respondent_id user_id"
_CHOICES = "verdict vote decision winner preference judgment judgement prediction grade"
_ANSWERS = "answer response"
_STEPS = "step_index step_idx step_number step_num step_no"
STEP_TRUTHS = "step_label step_correct step_is_correct"
_CLAIMS = "step_text text sentence output"
_CONTEXTS = "problem question prompt instruction"
VARIANT_HEADERS = {
    "order": "order ordering swap swapped position",
    "repeat": "repeat repetition epoch run trial seed round attempt",
}
_VARIANTS = " ".join(VARIANT_HEADERS.values())
_GUESSED = ("context", "failure", "tokens", "criterion", "group", "chance", *SYSTEM_ROLES)
_FEWEST_GROUPS = 5
A_MODELS_NAME = re.compile(
    r"(?i)(?<![a-z])(?:(?:chat)?gpt|llm|llama|gemini|mi[sx]tral|qwen|deepseek|smollm|model)(?![a-z])"
    r"|(?<![a-z])(?:claude|gemma|phi|palm|falcon|grok|granite)[\W_]?(?:[0-9]|opus|sonnet|haiku)"
)
GUESSED_HEADERS = header_keys(
    "label reasoning", _TREES, _JUDGES, _CHOICES, _ANSWERS, _STEPS, STEP_TRUTHS, _CLAIMS, _CONTEXTS, _VARIANTS
)


def expected_of_judgments(mapping: Mapping[str, str]) -> Expected:
    """What a table of judgments is known by, given the user's `mapping`."""
    of_a_row = header_keys("judge credence choice", ROLES["judge"], ROLES["credence"], _JUDGES, _CHOICES)
    mapped = {header_key(last_part(mapping[role])) for role in ("credence", "choice") if mapping.get(role)}
    mapped = mapped or {header_key(last_part(mapping.get("judge", "")))} - {""}
    return Expected(known_headers(ROLES, mapping) | {"label", "id"}, of_a_row=frozenset(mapped) or of_a_row)


def recognised_roles(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """Role -> its column in `table` under the user's `mapping`, as far as that can be told without a question."""
    with suppress(NeedsDecision):
        return Columns.recognise(table, ROLES, mapping, _GUESSED).of_role
    return {}


def judgment_columns(table: Table, options: ImportOptions) -> Columns:
    """The roles of the columns of `table`. What the user's `options` say comes first."""
    columns = Columns.recognise(table, ROLES, options.mapping, _GUESSED)
    if not options.judge_columns and options.decisions.get("layout") != "wide":
        columns = columns.guess("judge", _JUDGES)
    is_one_judge = columns.text("judge").nunique() <= 1
    # Where several judges' rows each have an id of their own, it numbers the rows and not the items.
    columns = columns.guess("tree", _TREES, lambda cells: is_one_judge or cells.duplicated().any())
    if "tree" not in columns or table.cells.empty:
        return columns
    tree = columns.text("tree")
    columns = columns.guess("step", _STEPS, lambda cells: not is_constant(cells, tree))
    steps = tree + "\n" + columns.text("depth") + "\n" + columns.text("step")
    # Where every item has a criterion of its own, or there are a few large groups, these are ways to slice the items.
    columns = columns.guess(
        "criterion", "criterion", lambda cells: cells.nunique() == 1 or not is_constant(cells, tree)
    )
    if columns.text("criterion").nunique() > 1:
        return columns  # each criterion's rows are a table of their own
    columns = columns.guess(
        "group", "group", lambda cells: _FEWEST_GROUPS <= cells.nunique() < tree.nunique() and is_constant(cells, tree)
    )
    for role in SYSTEM_ROLES:
        columns = columns.guess(role, role, partial(_names_systems, columns))
    if "truth" in columns:
        columns = _with_chance(columns)
    columns = columns.guess("context", f"context {_CONTEXTS}", lambda cells: is_constant(cells, tree))
    columns = columns.guess("step_truth", STEP_TRUTHS, is_yes_or_no)
    is_chain = "step" not in columns and ("step_truth" in columns or "first_error" in columns)
    columns = columns.guess(
        "claim", _CLAIMS, lambda cells: (is_chain or is_constant(cells, steps)) and _is_prose(cells)
    )
    columns = columns.guess("failure", "failure", lambda cells: cells.isin(["", *FAILURES]).all())
    columns = columns.guess("tokens", "tokens", lambda cells: cells.str.fullmatch(r"[0-9]{0,15}").all())
    columns = _with_label(_with_ratings(columns), steps, options)
    if "judge" in columns or "credence" in columns or "choice" in columns:
        columns = columns.guess("explanation", "reasoning")
    pairs = pd.DataFrame({"step": steps, "judge": columns.text("judge")})
    if "duplicates" not in options.decisions:
        columns = columns.guess("variant", _VARIANTS, lambda cells: _tells_repeats_apart(cells, pairs, columns))
    return columns


def _with_chance(columns: Columns) -> Columns:
    """A column called chance that is left as metadata changes every estimate, so one stray cell is named."""
    found = columns.guess("chance", "chance", lambda cells: chances_in(cells)[~is_missing(cells)].notna().all())
    named = columns.guess("chance", "chance", lambda cells: chances_in(cells).notna().any())
    if "chance" in named and "chance" not in found:
        cells = named.text("chance")
        stray = named.place((chances_in(cells).isna() & ~is_missing(cells)).idxmax(), "chance")
        note = f"{stray} is no chance above 0 and at most 1, so no item is weighted by its chance of being drawn."
        return replace(found, table=found.table.noting(note))
    return found


def chances_in(cells: pd.Series) -> pd.Series:
    """The `cells` as chances, which lie above 0 and at most at 1; NaN where one is none."""
    values = numbers(cells) / cells.str.endswith("%").map({True: 100, False: 1})
    return values.where((values > 0) & (values <= 1))


def _names_systems(columns: Columns, cells: pd.Series) -> bool:
    """In a wide table, a judge may be called System A. Its cells are then numbers, or like another judge's."""
    others = [name for name in columns.table.cells if header_key(name) not in header_keys(*SYSTEM_ROLES)]
    own = set(cells.unique()) - {""}
    is_shared = "judge" not in columns and any(own & set(columns.table.cells[name].unique()) for name in others)
    is_name = _is_prose(cells[cells != ""]) and not is_yes_or_no(cells) and not is_shared
    return is_name and is_constant(cells, columns.text("tree"))


def _is_prose(cells: pd.Series) -> bool:
    return bool(numbers(cells).isna().any())


def _tells_repeats_apart(cells: pd.Series, pairs: pd.DataFrame, columns: Columns) -> bool:
    """Without a judge column, the repeated rows may as well be those of judges under a name that is not known."""
    if not pairs.duplicated().any():
        return False
    is_the_only_change = "judge" in columns or all(is_constant(columns.table.cells[c], cells) for c in _words(columns))
    return is_the_only_change and not pairs.assign(variant=cells).duplicated().any()


def _words(columns: Columns) -> list[str]:
    cells, tree = columns.table.cells, columns.text("tree")
    return [name for name in columns.unused if _is_prose(cells[name]) and not is_constant(cells[name], tree)]


def are_categories(cells: pd.Series) -> bool:
    """Whether the `cells` hold a few short values."""
    distinct = cells[~is_missing(cells)].drop_duplicates()
    return bool(0 < len(distinct) <= MOST_CATEGORIES and distinct.str.len().median() <= 40)


def _are_credences(cells: pd.Series) -> bool:
    """Numbers that are too many, too large or too fine to be the codes of categories."""
    values = numbers(cells[~is_missing(cells)].drop_duplicates())
    return bool(len(values) and values.notna().all() and ((values % 1 != 0).any() or values.max() > 20))


def _rates_confidence(columns: Columns) -> bool:
    """Whether the credence's column may hold how sure a judge was of a choice, which is not how likely a claim is."""
    name = columns.of_role.get("credence", "")
    return "credence" not in columns.settled and header_key(last_part(name)) == "confidence"


def _with_ratings(columns: Columns) -> Columns:
    """With at most one of credence and choice."""
    if "credence" not in columns or _rates_confidence(columns):
        names = f"{_CHOICES} {_ANSWERS}" if "judge" in columns else _CHOICES
        if "choice" not in columns:
            columns = columns.guess("credence", names, _are_credences)
        columns = columns.guess("choice", names, are_categories)
    if "credence" in columns and "choice" in columns:
        is_choice = _rates_confidence(columns) or ("choice" in columns.settled and "credence" not in columns.settled)
        return columns.assign("credence" if is_choice else "choice", None)
    return columns


def _with_label(columns: Columns, steps: pd.Series, options: ImportOptions) -> Columns:
    """`label` is the truth in some tables, and each judge's answer in others."""
    label = next((name for name in columns.unused if header_key(name) == "label"), None)
    if label is None:
        return columns
    cells, sense = columns.table.cells[label], options.decisions.get("label_column")
    is_rated, has_truth = "credence" in columns or "choice" in columns, "truth" in columns.settled or "truth" in columns
    if not is_rated and sense != "choice" and (nested := _nested_answers(columns)):
        raise NeedsDecision(
            f"In {columns.table.name}, the judges' answers seem to be nested in “{nested}”, and “{label}” may be the "
            f"truth. Map choice to “{nested}”, or say that the label column holds the choice.",
            "map",
        )
    if sense is None and "judge" in columns and not is_rated:
        sense = "choice"
    if sense == "choice":
        return columns.assign("credence", None).assign("credence" if _are_credences(cells) else "choice", label)
    if sense is None and not has_truth and "step" in columns and _is_of_steps(cells, steps, columns):
        return columns.guess("step_truth", "label")
    if sense is None and (doubt := _doubt_of_label(columns, cells, has_truth, options)):
        raise NeedsDecision(
            f"In {columns.table.name}, “{label}” could be the truth or each judge's own choice: {doubt}.",
            "label_column",
        )
    return columns if has_truth else columns.assign("truth", label)


def _nested_answers(columns: Columns) -> str:
    """The dotted name of an answer inside a list of objects that was left whole, or ""."""
    answers = header_keys(_CHOICES, _ANSWERS, "choice credence label", ROLES["credence"])
    for name in columns.unused:
        if (first := columns.table.cells[name].iat[0]).startswith('[{"'):
            keys = re.findall(r'"([^"]+)": ', first)
            return next((f"{name}.{key}" for key in keys if header_key(key) in answers), "")
    return ""


def _is_of_steps(cells: pd.Series, steps: pd.Series, columns: Columns) -> bool:
    return is_yes_or_no(cells) and is_constant(cells, steps) and not is_constant(cells, columns.text("tree"))


def _doubt_of_label(columns: Columns, cells: pd.Series, has_truth: bool, options: ImportOptions) -> str:
    credence, tree = columns.of_role.get("credence"), columns.text("tree")
    if _rates_confidence(columns):
        return f"“{credence}” beside it may say how sure the judge was of that label"
    if has_truth or "judge" not in columns:
        return ""
    is_boolean = is_yes_or_no(cells)
    if not is_constant(booleans(cells).astype("str").fillna("") if is_boolean else cells.str.lower(), tree):
        return "" if "conflicts" in options.decisions else "it differs between the rows of one item"
    if (
        credence
        and is_boolean
        and "credence" not in columns.settled
        and header_key(credence) not in ("credence", "rating")
    ):
        values, is_false = numbers(columns.text("credence")), booleans(cells).eq(False).fillna(False)
        middle = 0.5 if values.max() <= 1 else 50
        if is_false.sum() >= 2 and values.min() >= middle:
            return f"no “{credence}” is below {middle:g}, even where the label is false"
    return ""
