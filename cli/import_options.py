"""The flags that steer the reading of a file."""

from collections.abc import Sequence
from typing import Any

import click

from voirdire.cli.options import Decorator, options_as_object
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.options import DECISIONS, ImportOptions

_STUDY_DECISIONS = ("bad_credences", "duplicates", "conflicts", "missing_parents", "bad_quotes")


def _flag(decision: str) -> str:
    return "--" + decision.replace("_", "-")


def how_to_decide(decision: str) -> str:
    if decision in DECISIONS:
        return f"{_flag(decision)} {'|'.join(DECISIONS[decision][1])}"
    return {"map": "--map ROLE=COLUMN", "scale": "--scale LO:HI", "sheet": "--sheet NAME"}[decision]


def _import_options(mapping: Sequence[str], **given: Any) -> ImportOptions:
    if malformed := [pair for pair in mapping if "=" not in pair]:
        raise VoirdireError(f"--map takes ROLE=COLUMN, not “{malformed[0]}”.")
    roles = {pair.partition("=")[0].strip().lower(): pair.partition("=")[2].strip() for pair in mapping}
    decisions = {name: choice for name in DECISIONS if (choice := given.pop(name, None))}
    return ImportOptions(roles, decisions=decisions, **given)


def _reading(decisions: Sequence[str], keys: Sequence[str], *own: Decorator) -> Decorator:
    return options_as_object(
        "options",
        _import_options,
        ["mapping", "sheet", *keys, *decisions],
        click.option("--map", "mapping", multiple=True, metavar="ROLE=COLUMN", help="Name a role's column."),
        click.option("--sheet", help="The sheet of an XLSX file."),
        *own,
        *(click.option(_flag(d), type=click.Choice(DECISIONS[d][1]), help=f"{DECISIONS[d][0]}.") for d in decisions),
    )


reading_judgments = _reading(
    _STUDY_DECISIONS,
    ["scale", "judge_columns"],
    click.option("--scale", metavar="LO:HI", help="The credences' scale, such as 0:1 or 1:5."),
    click.option("--judge-column", "judge_columns", multiple=True, help="A judge of a wide table."),
)
reading_answers = _reading(
    ("answers", "bad_answers"), ["split"], click.option("--split", help="train, dev or test, for all questions.")
)


def import_words(options: ImportOptions) -> list[str]:
    """The flags that give these options again."""
    pairs = [("map", f"{role}={column}") for role, column in options.mapping.items()]
    pairs += [("judge_column", column) for column in options.judge_columns]
    pairs += [("scale", options.scale or ""), ("sheet", options.sheet or ""), *options.decisions.items()]
    return [f"{_flag(name)}={value}" for name, value in pairs if value]
