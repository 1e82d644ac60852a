"""What a run's report holds."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from voirdire.core.charts.methods import methods_chart
from voirdire.core.errors import CannotCompute
from voirdire.core.panels.aggregating import VOTE
from voirdire.core.panels.comparison import final_method, require_complete, slice_columns
from voirdire.core.panels.runs import Run
from voirdire.core.panels.voting import TIE_RULE
from voirdire.core.report.findings import (
    cautions,
    does_the_detective_help,
    how_it_was_fitted,
    provenance,
    where_it_gains,
)
from voirdire.core.report.tables import (
    confidence_table,
    members_table,
    paired_table,
    score_table,
    slice_table,
    stability_table,
)
from voirdire.core.report.verdicts import verdict_html
from voirdire.core.where import where_texts

_MOST_ERRORS = 40


def run_sections(run: Run) -> dict[str, Callable[[], Sequence[Any]]]:
    """By heading, what makes the parts of the `run`'s report: sentences, tables, HTML, and charts with their titles."""
    return {
        "Does the detective help?": lambda: [
            does_the_detective_help(run),
            *cautions(run),
            ("Methods compared", methods_chart(run)),
            score_table(run),
        ],
        "Against the majority vote": lambda: [paired_table(run, VOTE), TIE_RULE],
        **{
            f"By {column}": partial(lambda column: [where_it_gains(run, column), slice_table(run, column)], column)
            for column in slice_columns(run)[:1]
        },
        "Confidence": lambda: [confidence_table(run)],
        "The panel": lambda: [provenance(run), members_table(run), how_it_was_fitted(run)],
        "Stability": lambda: [stability_table(run)],
        "Errors": lambda: _errors(run),
    }


def _errors(run: Run) -> list[str]:
    require_complete(run)
    if not run.compared.known:
        raise CannotCompute("None of these questions has a known answer, so no verdict is known to be wrong.")
    verdicts = zip(run.questions, run.answers[final_method(run)], strict=True)
    wrong = [i for i, (q, verdict) in enumerate(verdicts) if q.right and verdict.is_scored and not verdict.is_right(q)]
    if not wrong:
        return ["No verdict is wrong."]
    shown = wrong[:_MOST_ERRORS]
    return [f"{len(shown)} of {len(wrong):,} wrong verdicts.", *(verdict_html(run, position) for position in shown)]


def run_facts(run: Run) -> dict[str, str]:
    """What it takes to make the `run` and its report again."""
    where = [word for text in where_texts(run.where) for word in ("--where", text)]
    return {
        "date": run.created,
        "seed": "0 for samples, folds and intervals; 0, 1, 2… for shuffles",
        "data_fingerprint": run.fingerprint,
        "run_command": run.command,
        "report_command": shlex.join(["voirdire", "report", run.name, *where, "--to", "report.html"]),
    }
