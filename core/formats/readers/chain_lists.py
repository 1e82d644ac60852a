"""Reasoning chains in JSON: an object for each, with its problem and a list of its steps."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.nested import Record, flattened, json_rows, unnested
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.table import Table, header_key, table_of
from voirdire.core.formats.tables.columns import booleans, header_keys, numbers
from voirdire.core.formats.tables.roles import ROLES, STEP_TRUTHS, expected_of_judgments

_TEXTS = ("claim", "text", "step", "content", "step_text", "statement")
_STEP_TRUTHS = header_keys("step_truth truth label correct is_correct valid", STEP_TRUTHS)
_FIRST_ERRORS = header_keys("first_error", ROLES["first_error"])
# A list beside the steps, with a value for each -> the field of a step that it stands for.
_LISTS = {
    **dict.fromkeys(header_keys("step_truth step_truths step_labels labels"), "step_truth"),
    **dict.fromkeys(header_keys("scores step_scores credences ratings step_ratings rewards"), "credence"),
}


def _recognises(files: Files) -> bool:
    if not files.first.mentions("steps") or files.first.mentions("voirdire_study"):
        return False
    # A row with a credence of its own is a judgment on the whole, and its steps are only a detail.
    rated = header_keys("credence", ROLES["credence"])
    chains = [chain for chain in _chains(files)[:10] if isinstance(chain.get("steps"), list)]
    return any(not any(header_key(k) in rated and isinstance(v, str) for k, v in chain.items()) for chain in chains)


def _chains(files: Files) -> list[Record]:
    values = files.only.json_values(numbers_as_text=True)
    is_one_chain = len(values) == 1 and isinstance(values[0], dict) and "steps" in values[0]
    return values if is_one_chain else json_rows(files.only)


def _step_fields(step: Any) -> Record:
    """Under names that the table reader knows, and that cannot be taken for the chain's own."""
    if not isinstance(step, dict):
        return {"claim": step}
    text = next((key for key in _TEXTS if isinstance(step.get(key), str) and not step[key].isdigit()), "")
    names: dict[str, str] = {key: "step_truth" for key in step if header_key(key) in _STEP_TRUTHS} | {text: "claim"}
    numbering = header_keys("id step index position step_index step_number")
    return {
        names.get(key, str(key)): value
        for key, value in step.items()
        if key == text or header_key(key) not in numbering
    }


def _rows(chain: Record, place: str) -> Iterator[Record]:
    """One for each step. A list that is as long as the steps is dealt out among them."""
    steps = chain.get("steps")
    if not isinstance(steps, list) or not steps:
        raise VoirdireError(f"{place} has no list of steps.")
    shared, dealt = {}, {}
    for name, value in flattened({key: value for key, value in chain.items() if key != "steps"}).items():
        parent = header_key(name.partition(".")[0])
        if isinstance(value, list) and parent in _LISTS:
            is_cut_at_error = _LISTS[parent] == "step_truth" and len(value) < len(steps)
            if len(value) != len(steps) and not is_cut_at_error:
                raise VoirdireError(f"{place} has {len(steps)} steps, but {len(value)} values in “{name}”.")
            dealt[name if "." in name else _LISTS[parent]] = [*value, *[None] * len(steps)]
        else:
            shared[name] = value
    for position, step in enumerate(steps):
        own = flattened(_step_fields(step)) | {name: values[position] for name, values in dealt.items()}
        yield {f"chain.{k}" if k in own else k: v for k, v in shared.items()} | own | {"step": position + 1}


def _first_error_column(table: Table) -> str | None:
    named = next((name for name in table.cells if header_key(name) in _FIRST_ERRORS), None)
    label = table.column("label")  # as in ProcessBench, where -1 says that there is no error
    is_position = label and numbers(table.cells[label]).notna().all() and booleans(table.cells[label]).isna().any()
    return named or (label if is_position else None)


def _read(files: Files) -> Table:
    name, mapping = files.only.name, files.options.mapping
    rows, numbers_of_rows = [], []
    for number, chain in enumerate(_chains(files), 1):
        for step in _rows(chain, f"{name}, chain {number}"):
            own = list(unnested(step, expected_of_judgments(mapping).holds_rows))
            rows += own
            numbers_of_rows += [str(number)] * len(own)
    table = table_of(name, rows)
    chain = pd.Series(numbers_of_rows, table.cells.index, dtype="str")
    cells = table.cells.assign(chain_position=table.cells["step"])
    tree = table.column(mapping.get("tree") or "tree") or table.column("id", "chain_id", "uid", *ROLES["tree"].split())
    if tree is None:
        tree, cells = "chain number", cells.assign(**{"chain number": chain})
    roles = {"tree": tree, "step": "step"}
    if errors := _first_error_column(table):
        roles["first_error"] = errors
    return Table(name, cells, table.warnings, roles=roles, places="chain " + chain + ", step " + cells["step"])


READER = Reader("chains", "Reasoning chains in JSON", _recognises, _read)
