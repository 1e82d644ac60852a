"""A Qualtrics export: under the header stand a row of wordings and, in CSV, a row of import ids."""

import re
from dataclasses import replace

from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.table import Table, header_key
from voirdire.core.formats.tables.profile import rated_columns
from voirdire.core.formats.tables.roles import recognised_roles
from voirdire.core.formats.tables.surveys import without_summary_rows
from voirdire.core.words import count

_BOOKKEEPING = re.compile(
    r"(?i)StartDate|EndDate|Status|IPAddress|Progress|Duration.*|Finished|RecordedDate|Recipient\w+|External\w+"
    r"|Location\w+|DistributionChannel|UserLanguage|Q_\w+|SC[0-9]+|.*_(First Click|Last Click|Page Submit|Click Count)"
    r"|.*_DO(_.*)?"
)
# The status of a preview, a test or spam, as words and as numbers.
_NO_RESPONSE = ("survey preview", "survey test", "spam", "1", "2", "8", "9", "12", "17")


def _header_rows(table: Table) -> int:
    """How many of the first rows still belong to the header."""
    top = table.cells.head(2)
    if len(top) == 2 and top.iloc[1].str.contains("ImportId", regex=False).any():
        return 2
    own = [name for name in ("ResponseId", "StartDate") if table.column(name)]
    return int(any(header_key(top[table.column(name)].iloc[0]) == header_key(name) for name in own))


def _read(files: Files) -> Table:
    table, mapping = without_summary_rows(files.table, files.table.cells.iloc[:, 0]), files.options.mapping
    skipped = _header_rows(table)
    cells, labels = table.cells.iloc[skipped:], table.cells.iloc[0].to_dict() if skipped else {}
    status, finished, response = (table.column(name) for name in ("Status", "Finished", "ResponseId"))
    previews = cells.index[cells[status].str.lower().isin(_NO_RESPONSE)] if status else []
    if files.options.decisions.get("rejected") == "keep":
        previews = []
    cells = cells.drop(index=previews)
    unfinished = int(cells[finished].str.lower().isin(("0", "false")).sum()) if finished else 0
    kept = [name for name in cells if not _BOOKKEEPING.fullmatch(name) or name in mapping.values()]
    table = replace(table, cells=cells[kept], labels={name: labels[name] for name in kept if labels.get(name)}).noting(
        f"{count(len(previews), 'preview or spam response')} left out." if len(previews) else "",
        f"{count(unfinished, 'unfinished response')} kept, with the answers that were given." if unfinished else "",
    )
    found, roles = recognised_roles(table, mapping), {}
    if response and "judge" not in found:
        roles["judge"] = response
    elif response and response not in found.values():
        table = replace(table, cells=table.cells.drop(columns=response))
    if "tree" in found and not found.keys() & {"credence", "choice"}:
        others = [name for name in table.cells if name not in (*found.values(), response)]
        rated = rated_columns(table, others, None, "map")
        roles |= {"credence": rated[0]} if len(rated) == 1 else {}
    return replace(table, roles=roles, is_survey="tree" not in found)


READER = Reader(
    "qualtrics",
    "Qualtrics export",
    lambda files: _header_rows(files.table) > 0,
    _read,
    of_tables=True,
    decisions=("rejected",),
)
