"""Flags that several commands share, gathered into the objects that the core takes."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

import click

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.options import DECISIONS, ImportOptions
from voirdire.core.trees.cohort import PANELS, Selection
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.search import OBJECTIVES, Objective

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

_STUDY_DECISIONS = ("bad_credences", "duplicates", "conflicts", "missing_parents", "bad_quotes")
AT_LEAST_1 = click.IntRange(min=1)


def gathered(name: str, build: Callable[..., Any], keys: Sequence[str], *options: Decorator) -> Decorator:
    """Add `options` to a command, and hand it `name=build(**their values)` in their place."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_object(**given: Any) -> None:
            built = build(**{key: given.pop(key) for key in keys})
            command(**given, **{name: built})

        return functools.reduce(lambda inner, option: option(inner), reversed(options), with_object)  # type: ignore[arg-type, return-value, unused-ignore]

    return decorate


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
    return gathered(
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
depth_option = click.option("--depth", type=int, help="Default: the study's greatest.")
panel_option = click.option("--panel", type=click.Choice(list(PANELS)), help="Default: people, if there are any.")
selecting = gathered(
    "selection",
    Selection,
    [field.name for field in fields(Selection) if field.name != "study"],
    depth_option,
    click.option("--min-judgments", type=int, help="On every step. Default: the study's own."),
    panel_option,
    click.option("--exclude-judge", "excluded_judges", multiple=True, help="Leave a judge out."),
    click.option("--drop-contaminated", is_flag=True, help="Leave out judgments flagged as contaminated."),
)
with_setting = gathered(
    "setting",
    Setting,
    ["percentile", "threshold"],
    click.option("--percentile", type=float, default=Setting.percentile),
    click.option("--threshold", type=float, default=Setting.threshold),
)
with_objective = gathered(
    "objective",
    lambda objective, min_precision: Objective(objective, min_precision),
    ["objective", "min_precision"],
    click.option("--objective", type=click.Choice(OBJECTIVES), default=Objective.name),
    click.option("--min-precision", type=float, default=Objective.min_precision, help="The floor, for recall."),
)
seed_option = click.option("--seed", type=click.IntRange(min=0), default=0)


def import_words(options: ImportOptions) -> list[str]:
    """The flags that give these options again."""
    pairs = [("map", f"{role}={column}") for role, column in options.mapping.items()]
    pairs += [("judge_column", column) for column in options.judge_columns]
    pairs += [("scale", options.scale or ""), ("sheet", options.sheet or ""), *options.decisions.items()]
    return [f"{_flag(name)}={value}" for name, value in pairs if value]
