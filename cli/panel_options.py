"""The flags that say how a panel is run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.panels.questions import SPLITS
from voirdire.models.detective import DetectiveSettings
from voirdire.models.panel import loading_settings
from voirdire.models.prompts import DetectivePrompts
from voirdire.models.training.recipes import PRESETS, make_recipe

limit_option = click.option(
    "--limit", type=shared.AT_LEAST_1, help="A seeded sample of this size, from the split and dev."
)
split_option = click.option("--split", type=click.Choice(SPLITS), default="test")
shuffles_option = click.option("--shuffles", type=click.IntRange(min=0), default=0, help="Passes with shuffled orders.")


DETECTIVE_HELP = (
    "A model; “fitted” for the best on dev of the vote and the fitted methods; “auto” for the same with a local "
    "zero-shot model among them; a method such as “calibrated”; or “none”."
)


def _detective_settings(prompt: Path | None, alone_prompt: Path | None, **switches: bool) -> DetectiveSettings:
    files = {"with_panel": prompt, "alone": alone_prompt}
    prompts = DetectivePrompts(**{name: Source.open(file).text for name, file in files.items() if file})
    return DetectiveSettings(prompts, **switches)


with_detective_settings = shared.options_as_object(
    "settings",
    _detective_settings,
    ["prompt", "alone_prompt", "average_orders", "remove_letter_prior", "write_reasons"],
    click.option("--prompt", type=Path, help="A text file with the detective's prompt."),
    click.option("--alone-prompt", type=Path, help="A text file with its prompt for answering alone."),
    click.option(
        "--average-orders/--no-average-orders", default=True, help="Of the candidates, for a local detective."
    ),
    click.option("--remove-letter-prior", is_flag=True, help="A local detective's liking for letters is divided out."),
    click.option("--reasons/--no-reasons", "write_reasons", default=True, help="Write its reasons now, or on demand."),
)


def _descriptions(describe: Sequence[str]) -> dict[str, str]:
    if unclear := [text for text in describe if "=" not in text]:
        raise VoirdireError(f"--describe takes NAME=TEXT, not “{unclear[0]}”.")
    return {name.strip(): words.strip() for name, _, words in (text.partition("=") for text in describe)}


with_detectives = shared.options_as_object(
    "descriptions",
    _descriptions,
    ["describe"],
    click.option("--beside", multiple=True, metavar="MODEL", help="Another zero-shot detective, to compare with it."),
    click.option(
        "--hosted-on-dev/--no-hosted-on-dev",
        default=True,
        help="Ask a hosted detective the dev questions too, so that the calibrated detective can weigh it.",
    ),
    click.option("--alone/--no-alone", default=True, help="Also ask the detective without the opinions."),
    click.option("--describe", multiple=True, metavar="NAME=TEXT", help="What pages and reports say of a member."),
)


def _loading(preset: str, **changes: Any) -> dict[str, Any]:
    chosen = {name: value for name, value in changes.items() if value}
    return loading_settings(make_recipe(preset, **changes)) | chosen


with_loading = shared.options_as_object(
    "loading",
    _loading,
    ["preset", "eight_bit", "context_tokens", "analysis_tokens"],
    click.option("--preset", type=click.Choice(list(PRESETS)), default="quick", help="For untuned local models."),
    click.option("--8bit/--no-8bit", "eight_bit", default=None, help="Load untuned local models in 8 bits."),
    click.option("--context-tokens", type=shared.AT_LEAST_1, help="How much an untuned local model may read."),
    click.option("--analysis-tokens", type=shared.AT_LEAST_1, help="How much it may write."),
)
