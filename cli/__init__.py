"""The `voirdire` command."""

import importlib
import pkgutil
import sys

import click

from voirdire import __version__
from voirdire.cli import commands
from voirdire.core.errors import NeedsDecision, VoirdireError

# Command -> its module, which is imported only when it is run: serving should not wait for the rest.
_MODULES = {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}
_BY_JOB = {
    "Getting data in and out": "download import export simulate sample collect kind questions",
    "Analysing": "audit evaluate fit certify estimate rank compare chains report",
    "Running models": "draft judge train run pipeline experiment predictions",
    "Housekeeping": "serve jobs endpoints cache",
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {job: names.split() for job, names in _BY_JOB.items()}
        sections["Other commands"] = [name for name in _MODULES if not any(name in own for own in sections.values())]
        width = max(map(len, _MODULES))
        for job, names in sections.items():
            found = [(name, command) for name in names if (command := self.get_command(ctx, name))]
            if found:
                with formatter.section(job):
                    limit = formatter.width - width - 6
                    formatter.write_dl([(name.ljust(width), own.get_short_help_str(limit)) for name, own in found])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"voirdire.cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except VoirdireError as error:
            hint = ""
            if isinstance(error, NeedsDecision):
                from voirdire.cli.import_options import how_to_decide

                hint = f" To go on, use {how_to_decide(error)}."
            print(f"Error: {error}{hint}", file=sys.stderr)
            ctx.exit(2)


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"show_default": True})
@click.version_option(__version__)
@click.pass_context
def main(ctx: click.Context) -> None:
    """How far can a panel of fallible judges be trusted, and where does it fail?

    With no command, this runs the dashboard.
    """
    if ctx.invoked_subcommand is None:
        from voirdire.cli.commands.serve import serve_command

        ctx.invoke(serve_command)
