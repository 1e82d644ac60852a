"""The templates that pages and reports share, and a table as HTML."""

from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from voirdire.core.charts.theme import OUTCOME_COLOURS
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.studies.quotes import in_place, marked
from voirdire.core.studies.step_view import split_quotes
from voirdire.core.trees.counts import OUTCOMES
from voirdire.core.words import decimal, plain, score

_FOLDER = Path(__file__).parent
CARDS_CSS = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in ("cards.css", "verdicts.css"))

# A report's part is a sentence, a table, HTML, or a chart with its title.
Part: TypeAlias = str | pd.DataFrame | tuple[str, go.Figure]


@cache
def _templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined)
    templates.globals |= {"quotes": split_quotes, "colours": OUTCOME_COLOURS, "outcomes": OUTCOMES}
    templates.globals |= {"in_place": in_place, "marked": marked}
    templates.filters |= {"number": plain, "score": score}
    return templates


def render(template: str, **values: Any) -> Markup:
    """The file `template` of this folder, filled with `values`, which are escaped."""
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
    """`frame` as HTML. A column of decimals has one decimal if that is all it needs, and otherwise three."""
    columns = []
    for _, column in frame.items():
        is_coarse = column.dtype.kind == "f" and column.round(1).equals(column) and column.abs().max() > 1
        columns.append([_cell(value, 1 if is_coarse else 3) for value in column.tolist()])
    numeric = [column.dtype.kind in "fi" for _, column in frame.items()]
    return render("table.html", names=list(frame), rows=zip(*columns, strict=True), numeric=numeric, glossary=GLOSSARY)
