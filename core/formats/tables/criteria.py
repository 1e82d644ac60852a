"""A table with several criteria. Each one's rows are read as a study, on a scale of their own, and these are joined."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import permutations
from typing import cast

from voirdire.core.formats.contents import Reading
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import Columns, is_constant
from voirdire.core.formats.tables.roles import judgment_columns
from voirdire.core.studies.joining import appended
from voirdire.core.studies.study import Study
from voirdire.core.words import listing


def _with_its_answers(part: Table, options: ImportOptions) -> ImportOptions:
    """The `options`, less a column of answers that only other criteria fill, if this `part` has another."""
    columns = judgment_columns(part, options)
    for role, other in permutations(("credence", "choice")):
        if role in columns and (columns.text(role) == "").all():
            without = replace(options, mapping={**options.mapping, role: ""})
            return without if other in judgment_columns(part, without) else options
    return options


def by_criterion(columns: Columns, options: ImportOptions, read: Callable[[Table, ImportOptions], Reading]) -> Reading:
    """The `columns`' table as one study, from what `read` makes of each criterion's rows under the `options`."""
    table, criteria, judges = columns.table, columns.text("criterion"), columns.text("judge")
    columns.refuse(criteria == "", "criterion", "is blank, but other rows name their criterion")
    wording = table.column("question", "rubric")
    if wording in columns.unused and is_constant(table.cells[wording], criteria):
        table = replace(table, roles={**table.roles, "study_question": wording})
    readings = {}
    for name, rows in table.cells.groupby(criteria, sort=False):
        absent = set(judges.unique()) - set(judges[rows.index].unique())
        own = {
            option: {judge: given for judge, given in getattr(options, option).items() if judge not in absent}
            for option in ("judge_kinds", "judge_scales")
        }
        part = replace(table, cells=rows, warnings=[])
        readings[name] = read(part, _with_its_answers(part, replace(options, **own)))  # type: ignore[arg-type]
    parts = [cast(Study, reading.contents) for reading in readings.values()]
    study, items = reduce(appended, parts), columns.text("tree")
    warnings = [*table.warnings, *(text for part in parts for text in part.about.warnings)]
    if varying := [key for key in study.metadata if key in table.cells and not is_constant(table.cells[key], items)]:
        warnings.append(f"An item has one value of {listing(varying)}: that under its first criterion.")
    first, scales = next(iter(readings.values())), (f"“{one.name}” ({one.scale.noun}s)" for one in study.about.criteria)
    study = replace(study, about=replace(study.about, warnings=list(dict.fromkeys(warnings))))
    uses = [use for reading in readings.values() for use in reading.uses]
    return replace(
        first, contents=study, uses=uses, described=f"{first.described} The criteria are {listing(scales, 12)}."
    )
