"""What the commands that store or write data share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from voirdire.cli.output import show, warn
from voirdire.core.formats.contents import Reading
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.rubric_file import read_rubric, starters
from voirdire.core.frames import records

name_option = click.option("--name", help="Default: from the file's name.")
append_option = click.option("--append", is_flag=True, help="Add to what is stored under that name.")
to_option = click.option("--to", "path", type=Path, required=True, help="A .csv, .xlsx or .json file.")


def _rubric(_context: object, _option: object, path: Path | None) -> str | None:
    if path is None:
        return None
    text = starters()[str(path)] if str(path) in starters() and not path.is_file() else Source.open(path).text
    read_rubric(text, path.name)
    return text


rubric_option = click.option(
    "--rubric", type=Path, callback=_rubric, metavar="FILE", help=f"In YAML, or a starter: {', '.join(starters())}."
)


def show_reading(
    as_json: bool, done: str, reading: Reading, warnings: Sequence[str] = (), defaults: Mapping[str, int] | None = None
) -> None:
    """Say what was `done` with a `reading`, with further `warnings`. `as_json` prints counts, and any `defaults`."""
    warn(every := [*reading.warnings, *warnings])
    text = f"{done} “{reading.name}”: {reading.describe_size()}.\n{reading.described}".strip()
    columns = {"columns": records(reading.account())} if as_json and reading.uses else {}
    sizes = {**(defaults or {}), **reading.size, **reading.outcomes}
    show(as_json, {"name": reading.name, **sizes, "warnings": every, **columns}, text)
