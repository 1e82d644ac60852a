"""The flags that say how a collaborator is trained and asked."""

import click

from voirdire.cli import options as shared
from voirdire.models.answering import PROMPTINGS
from voirdire.models.training.recipes import DEFAULT_BASE_MODEL, OPTIMIZERS, ORDER_CHOICES, PRESETS, make_recipe

prompting_option = click.option("--prompting", type=click.Choice(PROMPTINGS), default="multiple")
analysis_option = click.option("--analysis/--no-analysis", "with_analysis", default=True, help="Explain each answer.")
base_model_option = click.option("--model", default=DEFAULT_BASE_MODEL, help="A Hugging Face id or a folder.")
dev_limit_option = click.option("--dev-limit", type=shared.AT_LEAST_1, help="Score on a seeded sample of dev.")
_RECIPE_NUMBERS = {"steps": int, "epochs": float, "batch_size": int, "learning_rate": float, "answer_weight": float}
_RECIPE_NUMBERS |= {"context_tokens": int, "rank": int, "seed": int, "choice_share": float}
with_recipe = shared.options_as_object(
    "recipe",
    make_recipe,
    ["preset", "prompting", "with_analysis", "eight_bit", "order", "optimizer", *_RECIPE_NUMBERS],
    click.option("--preset", type=click.Choice(list(PRESETS)), default="quick"),
    prompting_option,
    analysis_option,
    click.option("--order", type=click.Choice(ORDER_CHOICES), help="Which is written first. Default: the preset's."),
    click.option("--optimizer", type=click.Choice(OPTIMIZERS), help="Default: the preset's."),
    click.option("--8bit/--no-8bit", "eight_bit", default=None, help="Default: the preset's."),
    *(
        click.option(f"--{n.replace('_', '-')}", type=t, help="Default: the preset's.")
        for n, t in _RECIPE_NUMBERS.items()
    ),
)
