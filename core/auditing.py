"""An audit of a study, a run or a question set with opinions, as commands, pages and notebooks ask for it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts import judges as charts
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import open_files, read_files
from voirdire.core.judgments import findings
from voirdire.core.judgments.agreement import EPSILON, require_epsilon
from voirdire.core.judgments.audit import Audit, unless_thin
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.reference import score_against
from voirdire.core.judgments.slices import sliced
from voirdire.core.judgments.subpanels import costs_per_item
from voirdire.core.judgments.summary import summary
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.judgments.votes.sweep import VoteSweep
from voirdire.core.lookup import is_run
from voirdire.core.panels.judgments import opinions_table
from voirdire.core.panels.opinions import UNASKED
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.store.opinions import opinions_on
from voirdire.core.store.question_sets import load_set, set_versions
from voirdire.core.store.runs import load_run, run_versions
from voirdire.core.store.studies import load_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.selection import Selection
from voirdire.core.studies.study import Study
from voirdire.core.studies.table import scored_scale, study_table
from voirdire.core.where import Where, describe_where, matching_rows
from voirdire.core.words import listing, plain

Audited = Study | Run | JudgmentTable

_FIGURES = {
    "judges": charts.judges_chart,
    "aggregators": charts.aggregators_chart,
    "error_correlations": charts.correlations_chart,
    "subpanels": charts.subpanels_chart,
    "subpanels_by_cost": lambda audit: charts.subpanels_chart(audit, by_cost=True),
    "slices": charts.slices_chart,
    "agreement": charts.agreement_chart,
}


@dataclass(frozen=True, eq=False, repr=False)
class AuditResult(Audit):
    """An `Audit` with its sentences, figures and JSON form.

    Attributes:
        others: What makes the audit of each other criterion, where a study has several and none was chosen.
        with_words: What makes this audit again with the judges' explanations, where they were not loaded.
    """

    others: Mapping[str, Callable[[], AuditResult]] = field(default_factory=dict)
    with_words: Callable[[], AuditResult] | None = None

    @cached_property
    def criteria(self) -> dict[str, AuditResult]:
        """The audit of each criterion that has a name and judgments, this one first."""
        found = {name: audit for name, make in self.others.items() if (audit := unless_thin(make))}
        own = {self.table.criterion or Criterion().label: self} if self.table.criterion or found else {}
        options = self.by, self.prices, self.price_per, self.epsilon, self.seed
        return own | {name: with_options(audit, *options) for name, audit in found.items()}

    @property
    def findings(self) -> list[str]:
        return findings.headline(self)

    def figure(self, name: str = "judges") -> go.Figure:
        """The chart of the DataFrame that is this audit's attribute `name`."""
        if name not in _FIGURES:
            raise VoirdireError(f"An audit has no figure “{name}”. Choose one of: {listing(_FIGURES)}.")
        return _FIGURES[name](self)

    def confusion_figure(self, judge: str) -> go.Figure:
        """The confusion matrix of the `judge` with this name."""
        return charts.confusion_chart(self, judge)

    def to_frame(self) -> pd.DataFrame:
        """A row a judgment, with its item's reference and metadata, and the `score` that it earned."""
        scoring = (self.with_words() if self.with_words else self).scoring
        return scoring.table.to_frame().assign(score=scoring.hits)

    def to_dict(self) -> dict[str, Any]:
        """What `voirdire audit --json` prints."""
        own = summary(self)
        return {**own, "criteria": {name: own if one is self else summary(one) for name, one in self.criteria.items()}}

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def _repr_html_(self) -> str:
        board = self.judges.dropna(axis=1, how="all").to_html(
            index=False, max_rows=30, float_format=lambda value: plain(value, 3)
        )
        return f"<p>{escape(' '.join(self.findings))}</p>{board}"


def set_table(workspace: Workspace, question_set: QuestionSet) -> JudgmentTable:
    """The opinions that were imported into the `workspace` for a `question_set`."""
    if not (opinions := opinions_on(workspace, question_set)):
        raise CannotCompute(
            f"The question set “{question_set.name}” has no imported opinions. Run a panel on it, and audit that run."
        )
    return opinions_table(question_set, opinions)


def _recorded_table(found: AnsweredSet) -> JudgmentTable:
    if not found.opinions:
        raise CannotCompute(f"“{found.questions.name}” holds questions, but nobody's answers to them.")
    keys = found.questions.by_key
    opinions = {model: [said.get(key, UNASKED) for key in keys] for model, said in found.opinions.items()}
    return opinions_table(found.questions, opinions)


def open_audited(
    workspace: Workspace,
    reference: str,
    options: ImportOptions | None = None,
    *,
    words: bool = True,
    warn: Callable[[list[str]], object] = list,
) -> Audited:
    """The `workspace`'s study (`words` or not), run or set named `reference`; else that file, read with `options`.

    A study carries its warnings. Those of a file of opinions go to `warn`.
    """
    if is_run(workspace, reference):
        return load_run(workspace, reference)
    studies, sets = study_versions(workspace), set_versions(workspace)
    if reference in sets and reference not in studies:
        return set_table(workspace, load_set(workspace, reference))
    if reference not in studies and not Path(reference).exists():
        stored = listing([*studies, *run_versions(workspace), *sets], 12)
        raise VoirdireError(f"There is no study, run, question set or file called “{reference}”. Stored: {stored}.")
    if reference in studies:
        return load_study(workspace, reference, words=words)
    found = read_files(open_files(Path(reference), options=options)).contents
    if isinstance(found, Study):
        return found
    warn(found.warnings)
    return _recorded_table(found)


def _narrowed(table: JudgmentTable, where: Where, excluded: Collection[str]) -> JudgmentTable:
    if unknown := [judge for judge in excluded if judge not in table.judges]:
        raise VoirdireError(f"“{table.name}” has no judge called {listing(unknown)}. It has: {listing(table.judges)}.")
    if excluded:
        table = table.with_judges([judge for judge in table.judges if judge not in excluded])
    return table.take(np.flatnonzero(matching_rows(table.metadata, where))) if where else table


def priced(table: JudgmentTable, prices: Mapping[str, float], per: str) -> dict[str, Any]:
    """An audit's `prices` and `price_per`, from those `prices` `per` unit that the `table` has a use for."""
    used = table.scored if per == "judgment" else table.judgments["tokens"].to_numpy()
    billed = np.bincount(table.judge_of, used, len(table.judges)) if prices else np.zeros(len(table.judges))
    names = [name for name, amount in zip(table.judges, billed, strict=True) if amount and name in prices]
    return {"prices": {name: prices[name] for name in names}, "price_per": per}


def audit_of(
    source: Audited, selection: Selection | None = None, threshold: float = 50, reference: str | None = None
) -> AuditResult:
    """The audit of a `source`.

    Args:
        source: A study, a run, or a table of judgments.
        selection: Of a run or a table, only `where` and `excluded_judges` apply.
        threshold: A credence above it says "true".
        reference: "truth" or "people"; by default the truth, if any is known.
    """
    selection = selection or Selection()
    if not 0 <= threshold <= 100:
        raise VoirdireError(f"The threshold must lie between 0 and 100, not {threshold:g}.")
    others = {}
    stored: dict[str, Any] = {}
    if isinstance(source, Study):
        judged = set(source.judgments["criterion"].unique())
        labels = [] if selection.criterion else [one.label for one in source.about.criteria if one.name in judged]
        each = [replace(selection, criterion=label) for label in labels] or [selection]
        others = {str(one.criterion): partial(audit_of, source, one, threshold, reference) for one in each[1:]}
        table = study_table(source, each[0], threshold=threshold)
        stored = priced(table, source.about.prices, source.about.price_per)
    else:
        whole = source.judgment_table if isinstance(source, Run) else source
        table = _narrowed(whole, selection.where, selection.excluded_judges)
    if not len(table.judgments):
        narrowed = f" where {describe_where(selection.where)}" if selection.where else ""
        raise CannotCompute(
            f"“{table.name}” has no judgments to audit{narrowed}. Include more judges, lower the minimum of "
            "judgments, or collect more."
        )
    unfinished = isinstance(source, Run) and source.server_failures > 0
    return AuditResult(score_against(table, reference), unfinished=unfinished, others=others, **stored)


def as_claims(source: Audited, selection: Selection, category: str | None = None) -> Study | None:
    """The `source` if an estimate on its `selection` is of the share true, by the verdicts at a setting; else None.

    That is where the truths are true or false, or where ratings count as true from a good one on.
    """
    if not isinstance(source, Study) or category not in (None, "true"):
        return None
    return source if selection.good is not None or scored_scale(source.on(selection.criterion)).has_threshold else None


def with_options(
    result: AuditResult,
    by: str | None = None,
    prices: Mapping[str, float] | None = None,
    price_per: str = "judgment",
    epsilon: float = EPSILON,
    seed: int = 0,
) -> AuditResult:
    """The same `result` with other options, which `Audit` describes. A wrong one is refused now, not on first use.

    Without `prices`, those that the result has stay.
    """
    if by:
        sliced(result.table.metadata, by)
    costs_per_item(result.table, prices or {}, price_per)
    prices, price_per = (prices, price_per) if prices else (result.prices, result.price_per)
    return replace(result, by=by, prices=prices, price_per=price_per, epsilon=require_epsilon(epsilon), seed=seed)


def votes_of(
    source: Audited,
    selection: Selection | None = None,
    ranked_by: str = "accuracy",
    escalated_to: str | None = None,
    **options: Any,
) -> VoteSweep:
    """Every setting of the vote on the `selection` from a `source` of choices.

    `ranked_by` and `escalated_to` are as in `VoteSweep`, where "detective" stands for a run's own. `options` are those
    of `with_options`.
    """
    audit = with_options(audit_of(source, selection), **options)
    if escalated_to == "detective" and escalated_to not in audit.table.judges:
        detectives = [name for name, judge in audit.table.judges.items() if judge.kind == "detective"]
        escalated_to = next(iter(detectives), escalated_to)
    return VoteSweep(audit, ranked_by, escalated_to)
