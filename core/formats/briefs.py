"""A table of texts and claims, for an arguer."""

import pandas as pd

from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.table import Expected, read_table
from voirdire.core.formats.tables.columns import Aliases, Columns, known_headers
from voirdire.core.formats.tables.roles import ROLES
from voirdire.core.trees.drafted import Brief

_ROLES: Aliases = {
    "tree": f"{ROLES['tree']} id name",
    "source": "source_text text story passage document",
    "claim": ROLES["claim"],
    "truth": f"{ROLES['truth']} label",
}


def read_briefs(source: Source | pd.DataFrame, options: ImportOptions | None = None) -> tuple[list[Brief], list[str]]:
    """A brief for each row of `source`, read with these `options`; and warnings."""
    options = options or ImportOptions()
    table = read_table(source, Expected(known_headers(_ROLES, options.mapping)), options.sheet)
    columns = Columns.recognise(table, _ROLES, options.mapping)
    columns.require("tree", "source", "claim")
    for role in ("tree", "source", "claim"):
        columns.refuse(columns.text(role) == "", role, f"is blank, but every row needs its {role}")
    columns.refuse(columns.text("tree").duplicated(), "tree", "names the tree of an earlier row too")
    columns.refuse(
        columns.text("source").str.fullmatch(r"\S+\.(?:txt|md|pdf|docx?|html?)|https?://\S+", case=False),
        "source",
        "names a file or an address, but must hold the text itself",
    )
    truths = [None if pd.isna(truth) else bool(truth) for truth in columns.yes_or_no("truth")]
    cells = (columns.text(role) for role in ("tree", "source", "claim"))
    return [Brief(*row) for row in zip(*cells, truths, strict=True)], table.warnings
