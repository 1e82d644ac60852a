"""voirdire cache"""

import click

from voirdire.cli.output import json_option, show
from voirdire.core.errors import VoirdireError
from voirdire.core.store.replies import UNNAMED, cache_sizes, clear_cache
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import count, listing


@click.group("cache", invoke_without_command=True)
@json_option
@click.pass_context
def cache_command(ctx: click.Context, as_json: bool) -> None:
    """Count the models' cached replies, or clear them."""
    if ctx.invoked_subcommand is None:
        sizes = cache_sizes(Workspace())
        lines = [f"{size:>9,}  {model}" for model, size in sizes.items()]
        show(as_json, {"replies": sizes}, "\n".join(lines) or "The cache is empty.")


@cache_command.command("clear")
@click.option("--model", help=f"Only this model's, as `voirdire cache` names it; the oldest are “{UNNAMED}”.")
@json_option
def _clear(model: str | None, as_json: bool) -> None:
    """Forget cached replies, so that models are asked again. Runs and judgments stay."""
    workspace = Workspace()
    if model is not None and model not in (sizes := cache_sizes(workspace)):
        raise VoirdireError(f"The cache has no replies of “{model}”. It has those of: {listing(sizes) or 'no model'}.")
    cleared = clear_cache(workspace, model)
    show(as_json, {"cleared": cleared}, f"Cleared {count(cleared, 'reply', 'replies')}.")
