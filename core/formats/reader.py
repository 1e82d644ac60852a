"""What a reader is given, and what it must offer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import Contents
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.table import Table, read_table
from voirdire.core.formats.tables.roles import expected_of_judgments
from voirdire.core.words import listing


@dataclass(frozen=True, eq=False)
class Files:
    """The `sources` of one import, or else a `frame`. `name` is what the user calls the result, if anything."""

    sources: Sequence[Source]
    name: str | None = None
    options: ImportOptions = field(default_factory=ImportOptions)
    frame: pd.DataFrame | None = None

    @property
    def first(self) -> Source:
        return self.sources[0]

    @property
    def only(self) -> Source:
        """The file, for a format that has just one."""
        if len(self.sources) != 1:
            names = listing(source.name for source in self.sources)
            raise VoirdireError(f"Import one file at a time, and append the others to it. These are: {names}.")
        return self.first

    @cached_property
    def table(self) -> Table:
        """The file as a table of text cells, whatever it was saved as."""
        source = self.only if self.frame is None else self.frame
        return read_table(source, expected_of_judgments(self.options.mapping), self.options.sheet)


@dataclass(frozen=True)
class Reader:
    """One format. A module in `readers/` that holds one as `READER` is found by the commands and the pages.

    Attributes:
        name: What `--format` calls it.
        title: What a sentence calls it.
        recognises: Whether the files are in this format, by their content.
        read: Their contents; or a table of judgments, to which all the usual import options then apply.
        of_tables: Whether it looks only at `Files.table`. Such readers are asked last, and about DataFrames too.
        companions: A pattern for files beside the one named, which are handed over with it.
        decisions: The options in DECISIONS that are its own, which the page then offers. With "read_as" among them,
            it is asked for question sets too.
    """

    name: str
    title: str
    recognises: Callable[[Files], bool]
    read: Callable[[Files], Contents | Table]
    of_tables: bool = False
    companions: str = ""
    decisions: Sequence[str] = ()
