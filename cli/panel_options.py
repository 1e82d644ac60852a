"""The flags that say how a panel is run."""

from pathlib import Path

import click

from voirdire.cli import options as shared
from voirdire.core.formats.source import Source
from voirdire.core.panels.questions import SPLITS
from voirdire.models.detective import DetectiveSettings
from voirdire.models.prompts import DetectivePrompts

limit_option = click.option(
    "--limit", type=shared.AT_LEAST_1, help="A seeded sample of this size, from the split and dev."
)
split_option = click.option("--split", type=click.Choice(SPLITS), default="test")
shuffles_option = click.option("--shuffles", type=click.IntRange(min=0), default=0, help="Passes with shuffled orders.")


def _detective_settings(prompt: Path | None, **switches: bool) -> DetectiveSettings:
    return DetectiveSettings(DetectivePrompts(Source.open(prompt).text) if prompt else DetectivePrompts(), **switches)


with_detective_settings = shared.options_as_object(
    "settings",
    _detective_settings,
    ["prompt", "average_orders", "remove_letter_prior", "write_reasons"],
    click.option("--prompt", type=Path, help="A text file with the detective's prompt."),
    click.option(
        "--average-orders/--no-average-orders", default=True, help="Of the candidates, for a local detective."
    ),
    click.option("--remove-letter-prior", is_flag=True, help="A local detective's liking for letters is divided out."),
    click.option("--reasons/--no-reasons", "write_reasons", default=True, help="Write its reasons now, or on demand."),
)
