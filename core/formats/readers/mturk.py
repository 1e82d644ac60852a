"""The results of a Mechanical Turk batch: a row for each assignment."""

import json
from dataclasses import replace

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.nested import Record, flattened
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.table import Table, table_of
from voirdire.core.formats.tables.columns import header_keys
from voirdire.core.formats.tables.roles import are_categories, recognised_roles
from voirdire.core.words import count

_BOOKKEEPING = header_keys(
    "HITTypeId Title Description Keywords Reward CreationTime MaxAssignments RequesterAnnotation Expiration",
    "AssignmentDurationInSeconds AutoApprovalDelayInSeconds NumberOfSimilarHITs LifetimeInSeconds AssignmentId",
    "AssignmentStatus AcceptTime SubmitTime AutoApprovalTime ApprovalTime RejectionTime RequesterFeedback",
    "WorkTimeInSeconds LifetimeApprovalRate Last30DaysApprovalRate Last7DaysApprovalRate Approve Reject",
)
_FORM = "Answer.taskAnswers"


def _is_answer(column: str) -> bool:
    return column.lower().startswith("answer.")


def _form_answers(text: str) -> Record:
    """A crowd form's answers, which are JSON. Of a group of radio buttons, the answer is the one that is on."""
    [form] = json.loads(text or "[{}]")
    for name, value in form.items():
        if isinstance(value, dict) and len(value) > 1 and all(isinstance(on, bool) for on in value.values()):
            form[name] = " + ".join(option for option, on in value.items() if on)
    return flattened({"Answer": form})


def _with_form_answers(table: Table) -> pd.DataFrame:
    if _FORM not in table.cells:
        return table.cells
    try:
        forms = table_of(table.name, [{"row": row, **_form_answers(text)} for row, text in table.cells[_FORM].items()])
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise VoirdireError(
            f"In {table.name}, the column {_FORM} holds something other than a form's answers."
        ) from error
    answers = forms.cells.drop(columns="row").set_axis(table.cells.index)
    return table.cells.drop(columns=[_FORM, *answers], errors="ignore").join(answers)


def _read(files: Files) -> Table:
    table, mapping = files.table, files.options.mapping
    is_rejected = table.cells[table.column("AssignmentStatus")].str.lower() == "rejected"
    if reason := table.column("Reject"):  # filled in by the requester, before the file is uploaded again
        is_rejected |= table.cells[reason] != ""
    is_rejected &= files.options.decisions.get("rejected") != "keep"
    if is_rejected.all():
        raise VoirdireError(f"All the work in {table.name} was rejected.")
    unwanted = {table.column(name) for name in _BOOKKEEPING} - {
        None,
        *(table.column(name) for name in mapping.values()),
    }
    table = replace(table, cells=_with_form_answers(table)[~is_rejected].drop(columns=list(unwanted)))
    found, hit = recognised_roles(table, mapping), table.column("HITId") or ""
    roles = {} if "tree" in found else {"tree": hit}
    answers = [name for name in table.cells if _is_answer(name) and name not in found.values()]
    rated = [name for name in answers if are_categories(table.cells[name]) or table.cells[name].str.len().max() <= 6]
    # A score among the inputs is something that the workers were shown, not something that they gave.
    if not mapping.keys() & {"credence", "choice"} and not any(
        _is_answer(found.get(r, "")) for r in ("credence", "choice")
    ):
        roles |= {"credence": rated[0] if len(rated) == 1 else "", "choice": ""}
    cells = table.cells.drop(columns=hit) if "tree" in found and found["tree"] != hit else table.cells
    left_out = f"{count(int(is_rejected.sum()), 'rejected assignment')} left out." if is_rejected.any() else ""
    return replace(table, cells=cells, roles=roles).noting(left_out)


READER = Reader(
    "mturk",
    "Mechanical Turk batch",
    lambda files: all(files.table.column(name) for name in ("HITId", "WorkerId", "AssignmentStatus")),
    _read,
    of_tables=True,
    decisions=("rejected",),
)
