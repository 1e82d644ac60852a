"""The parts of a report that are about judges. A part is a sentence, a table, or a chart with its title."""

from collections.abc import Callable
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts import judges as charts
from voirdire.core.judgments import findings
from voirdire.core.judgments.audit import Audit, unless_thin
from voirdire.core.report import audit_tables as tables
from voirdire.core.studies.table import scored_scale
from voirdire.core.trees import judges
from voirdire.core.trees.cohort import Cohort

_MOST_ROWS = 200

_Part: TypeAlias = str | pd.DataFrame | tuple[str, go.Figure]
Sections: TypeAlias = dict[str, Callable[[], list[_Part]]]


def _available(*makers: Callable[[], _Part]) -> list[_Part]:
    """The parts that the data allows. A table with no rows is none, and a long one is cut."""
    parts = [part for part in map(unless_thin, makers) if part is not None and len(part)]
    return [part.head(_MOST_ROWS) if isinstance(part, pd.DataFrame) else part for part in parts]


def audit_sections(audit: Audit) -> Sections:
    """The `audit` by heading. A section that the data is too thin for is left out."""
    sections = {
        "Whom to trust": _available(
            lambda: " ".join(findings.headline(audit)),
            lambda: findings.describe(audit),
            lambda: ("Judges compared", charts.judges_chart(audit)),
            lambda: tables.leaderboard_table(audit),
            lambda: tables.classes_table(audit, audit.judges["judge"].head(charts.MOST_JUDGES)),
        ),
        "Does the panel beat its best judge?": _available(
            lambda: findings.does_the_panel_help(audit),
            lambda: ("Aggregators compared", charts.aggregators_chart(audit)),
            lambda: tables.aggregators_table(audit),
            lambda: findings.how_errors_go_together(audit),
            lambda: findings.what_the_panel_shares(audit),
            lambda: ("Who errs together", charts.correlations_chart(audit)),
        ),
        "Would fewer judges do?": _available(
            lambda: findings.smallest_as_good(audit),
            lambda: ("The best vote of each size", charts.subpanels_chart(audit)),
            lambda: tables.subpanels_table(audit),
        )
        if audit.counts_hits
        else [],
        "Where the judges fail": _available(
            lambda: findings.where_it_fails(audit),
            lambda: ("Judges by slice", charts.slices_chart(audit)),
            lambda: tables.worst_slices_table(audit),
        ),
        "Agreement between judges": _available(
            lambda: findings.how_people_agree(audit),
            lambda: ("Each pair of judges", charts.agreement_chart(audit)),
            lambda: findings.can_a_model_replace_a_person(audit),
            lambda: tables.alt_test_table(audit),
        ),
    }
    return {heading: parts.copy for heading, parts in sections.items() if parts}


def credence_sections(cohort: Cohort) -> Sections:
    """Alpha, bias and calibration of the `cohort`'s judges."""
    if not scored_scale(cohort.study).has_threshold:  # the leaderboard has their bias, in their own points
        return {"Alpha": lambda: [tables.alpha_table(judges.alpha_by_depth(cohort))]}
    note, statistics = cohort.study.provenance, judges.judge_statistics(cohort)
    parts = _available(
        lambda: tables.alpha_table(judges.alpha_by_depth(cohort)),
        lambda: ("Bias and spread", charts.bias_chart(statistics, note)),
        lambda: ("Calibration", charts.calibration_chart(judges.credence_against_expert(cohort), note)),
        lambda: tables.credences_table(statistics),
    )
    return {"The judges' credences": parts.copy}
