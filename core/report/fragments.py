"""Tables, a tree up close, and a question's verdict."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from voirdire.core.charts.theme import OUTCOME_COLOURS
from voirdire.core.panels.questions import Question
from voirdire.core.panels.runs import Answers
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.trees.counts import OUTCOMES
from voirdire.core.trees.drilldown import describe_catch, how_it_got_through, nearest_catch, objections, tree_detail
from voirdire.core.trees.engine import Setting, Sweep
from voirdire.core.trees.step_view import split_quotes
from voirdire.core.words import decimal, plain

_FOLDER = Path(__file__).parent
CARDS_CSS = (_FOLDER / "cards.css").read_text(encoding="utf-8")


@cache
def _templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined)
    templates.globals |= {"quotes": split_quotes, "colours": OUTCOME_COLOURS, "outcomes": OUTCOMES}
    templates.filters["number"] = plain
    return templates


def render(template: str, **values: Any) -> Markup:
    return Markup(_templates().get_template(template).render(values))


def _cell(value: Any, digits: int) -> str:
    if pd.isna(value):
        return "undefined"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return decimal(value, digits)
    return f"{value:,}" if isinstance(value, int) else str(value)


def table_html(frame: pd.DataFrame) -> Markup:
    """A column of decimals has one decimal if that is all it needs, and otherwise three."""
    columns = []
    for _, column in frame.items():
        is_coarse = column.dtype.kind == "f" and column.round(1).equals(column) and column.abs().max() > 1
        columns.append([_cell(value, 1 if is_coarse else 3) for value in column.tolist()])
    numeric = [column.dtype.kind in "fi" for _, column in frame.items()]
    return render("table.html", names=list(frame), rows=zip(*columns, strict=True), numeric=numeric, glossary=GLOSSARY)


def tree_html(sweep: Sweep, setting: Setting, tree: str, *, unfolded: bool = True) -> Markup:
    cohort = sweep.cohort
    detail, outcome, findings = tree_detail(cohort, setting, tree), "", {}
    if detail.score is not None and detail.truth is not None:
        accepted = detail.score > setting.threshold
        outcome = ("t" if accepted == detail.truth else "f") + ("p" if accepted else "n")
    if outcome == "fp":
        findings["Where it got through"] = how_it_got_through(detail)
        findings["Who objected"] = objections(detail, setting)
        findings["Nearest setting that catches it"] = describe_catch(nearest_catch(sweep, setting, tree))
    children = defaultdict(list)
    for step in detail.steps:
        children[step.parent].append(step)
    tags = cohort.study.tags
    tags = tags[(tags["tree"] == tree) & (tags["depth"] == cohort.depth)]
    return render(
        "tree.html",
        tree=detail,
        outcome=outcome,
        findings=findings,
        children=children,
        setting=setting,
        tags={author: rows.to_dict("records") for author, rows in tags.groupby("author")},
        provenance=cohort.study.provenance,
        unfolded=unfolded,
    )


def verdict_html(
    question: Question, answers: Answers, position: int, collaborators: Sequence[str], detective: str | None
) -> Markup:
    opinions = {name: found[position] for name, found in answers.items()}
    return render(
        "verdict.html", question=question, opinions=opinions, collaborators=collaborators, detective=detective
    )
