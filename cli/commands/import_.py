"""voirdire import"""

from pathlib import Path

import click

from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option
from voirdire.cli.storing import append_option, name_option, show_reading
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import formats, open_files, read_files
from voirdire.core.store.importing import store_reading
from voirdire.core.store.workspace import Workspace


class _ListingFormats(ReadsFiles):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Formats"):
            formatter.write_dl([(name, reader.title) for name, reader in formats().items()])


@click.command("import", cls=_ListingFormats)
@click.argument("file", type=Path)
@name_option
@append_option
@reading_judgments
@json_option
def import_command(file: Path, name: str | None, append: bool, options: ImportOptions, as_json: bool) -> None:
    """Store a study from FILE, or from a folder of logs. A log of multiple-choice answers gives a question set."""
    reading = read_files(open_files(file, name, options))
    warnings = store_reading(Workspace(), reading, reading.name, append, options)
    # Whatever the file turns out to hold, a script finds the counts of a study.
    counts = {"trees": 0, "steps": 0, "judgments": reading.size.get("opinions", 0)}
    show_reading(as_json, "Added to" if append else "Stored", reading, warnings, counts)
