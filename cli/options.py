"""Flags that several commands share, gathered into the objects that the core takes."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import click

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.intervals import LEVEL
from voirdire.core.judgments.subpanels import PRICE_UNITS
from voirdire.core.judgments.votes.sweep import RANKINGS
from voirdire.core.trees.cohort import JUDGED_BY, Selection
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.rules import StepRule, TreeRule, step_rules, tree_rules
from voirdire.core.trees.search import OBJECTIVES, Objective
from voirdire.core.where import parse_where

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

AT_LEAST_1 = click.IntRange(min=1)


def together(*decorators: Decorator) -> Decorator:
    """The `decorators` as one, as if they were stacked in this order."""
    return lambda command: functools.reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


def options_as_object(name: str, build: Callable[..., Any], keys: Sequence[str], *options: Decorator) -> Decorator:
    """Add `options` to a command, and hand it `name=build(**their values)` in place of their `keys`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_object(**given: Any) -> None:
            built = build(**{key: given.pop(key) for key in keys})
            command(**given, **{name: built})

        return together(*options)(with_object)

    return decorate


def _names(rules: Sequence[StepRule | TreeRule]) -> str:
    return ", ".join(rule.name.replace(" ", "-") for rule in rules)


depth_option = click.option("--depth", type=int, help="Default: the study's greatest.")
panel_option = click.option("--panel", type=click.Choice(list(JUDGED_BY)), help="Default: people, if there are any.")
where_option = click.option(
    "--where",
    multiple=True,
    metavar="COLUMN=VALUE",
    callback=lambda _context, _option, texts: parse_where(texts),
    help="Only the items with this metadata. Values of one column are alternatives.",
)
_COHORT_KEYS = ("depth", "min_judgments", "panel", "excluded_judges", "drop_contaminated", "where", "criterion")
criterion_option = click.option("--criterion", help="What the judges were asked, where a study has several.")
_COHORT_OPTIONS = (
    criterion_option,
    depth_option,
    click.option("--min-judgments", type=int, help="On each item or step. Default: the study's own."),
    panel_option,
    click.option("--exclude-judge", "excluded_judges", multiple=True, help="Leave a judge out."),
    click.option("--drop-contaminated", is_flag=True, help="Leave out judgments flagged as contaminated."),
    where_option,
)
selecting = options_as_object("selection", Selection, _COHORT_KEYS, *_COHORT_OPTIONS)
selecting_with_rule = options_as_object(
    "selection",
    Selection,
    [*_COHORT_KEYS, "rule", "tree_rule", "good"],
    *_COHORT_OPTIONS,
    click.option("--rule", default=Selection.rule, help=f"Scores a step: {_names(step_rules())}, detective:NAME."),
    click.option("--tree-rule", default=Selection.tree_rule, help=f"Scores a tree: {_names(tree_rules())}."),
    click.option("--good", type=float, help="The least rated truth that counts as true. Default: above the middle."),
)
with_setting = options_as_object(
    "setting",
    Setting,
    ["percentile", "threshold"],
    click.option("--percentile", type=float, default=Setting.percentile),
    click.option("--threshold", type=float, default=Setting.threshold),
)
with_objective = options_as_object(
    "objective",
    lambda objective, min_precision: Objective(objective, min_precision),
    ["objective", "min_precision"],
    click.option("--objective", type=click.Choice(OBJECTIVES), default=Objective.name),
    click.option("--min-precision", type=float, default=Objective.min_precision, help="The floor, for recall."),
)


def _prices(_context: object, _option: object, pairs: Sequence[str]) -> dict[str, float]:
    prices = {}
    for pair in pairs:
        judge, _, amount = pair.rpartition("=")
        try:
            prices[judge.strip()] = float(amount if judge else "")
        except ValueError:
            raise VoirdireError(f"--price takes JUDGE=AMOUNT, such as GPT-4=0.02, not “{pair}”.") from None
    return prices


price_options = together(
    click.option(
        "--price", "prices", multiple=True, metavar="JUDGE=AMOUNT", callback=_prices, help="Default: the study's own."
    ),
    click.option("--price-per", type=click.Choice(PRICE_UNITS), default=PRICE_UNITS[0]),
)
with_asking = options_as_object(
    "asking",
    dict,
    ["ranked_by", "escalated_to", "prices", "price_per"],
    click.option(
        "--rank-by",
        "ranked_by",
        type=click.Choice(list(RANKINGS)),
        default="accuracy",
        help="Categories: who is asked first.",
    ),
    click.option(
        "--escalate-to", "escalated_to", metavar="JUDGE", help="Categories: who answers the rest, or “detective”."
    ),
    price_options,
)
by_option = click.option("--by", metavar="COLUMN", help="Compare the slices of this metadata column.")
reference_option = click.option(
    "--reference",
    type=click.Choice(["truth", "people"]),
    help="What judges are scored against. Default: the truth if any is known, else the people's consensus.",
)
says_true_option = click.option("--threshold", type=float, default=50.0, help="A credence above it says “true”.")
confidence_option = click.option("--confidence", type=float, default=LEVEL, help="The level of the intervals.")
category_option = click.option("--category", help="Whose share is meant. Default: a yes, or else the commonest.")
seed_option = click.option("--seed", type=click.IntRange(min=0), default=0)
