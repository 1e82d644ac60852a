"""What an exported table says of the whole study, each fact in the first row of a column such as `study_scale`."""

import json

import numpy as np
from pydantic import BaseModel, Json, NonNegativeInt

from voirdire.core.errors import as_damage
from voirdire.core.formats.options import parse_scale
from voirdire.core.formats.tables.columns import Columns
from voirdire.core.judgments.scales import Scale, scales
from voirdire.core.judgments.scales.credence import Credence
from voirdire.core.studies.about import About

FACT_PREFIX = "study_"


class Facts(BaseModel):
    """`scale` is that of the numbers in the file, and `rating_scale` that on which the judges gave them."""

    scale: str = ""
    min_judgments: NonNegativeInt = 1
    origin: str = ""
    credit: str = ""
    budget: NonNegativeInt = About.budget
    measure: str = ""
    categories: Json[tuple[str, ...]] = ()
    rating_scale: str = "0:100"
    identities: Json[dict[str, dict[str, object]]] = {}
    question: str = ""
    group: str = ""
    rubric: str = ""
    swap: Json[tuple[str, ...]] = ()
    headers: Json[dict[str, str]] = {}

    @property
    def judged_on(self) -> Scale | None:
        kind = scales().get(self.measure)
        return kind(self.categories, parse_scale(self.rating_scale)) if kind else None


def read_facts(columns: Columns) -> Facts:
    """The facts among the `columns`. A table that is no export has none."""
    own = {role.removeprefix(FACT_PREFIX): columns.text(role) for role in columns.of_role if FACT_PREFIX in role}
    with as_damage(
        f"In {columns.table.name}, a column that begins with {FACT_PREFIX} is damaged", "Delete it to go on."
    ):
        return Facts(**{fact: given.iat[0] for fact, cells in own.items() if len(given := cells[cells != ""])})


def fact_cells(about: About) -> dict[str, str]:
    """By column, what `read_facts` needs to know `about` a study of one criterion."""
    scale = about.criteria[0].scale
    facts = {
        "scale": "0:100",
        "min_judgments": str(about.min_judgments),
        "origin": about.origin,
        "credit": about.credit,
        "budget": str(about.budget) if about.budget != About.budget else "",
        "measure": scale.measure if scale != Credence() else "",
        "rating_scale": ":".join(np.format_float_positional(end, trim="-") for end in about.scale),
        "categories": json.dumps(scale.labels, ensure_ascii=False) if scale.labels else "",
        "question": about.criteria[0].question,
        "group": about.group,
        "rubric": about.criteria[0].rubric,
        "swap": json.dumps(swap, ensure_ascii=False) if (swap := about.criteria[0].swap) else "",
        "headers": json.dumps(about.headers, ensure_ascii=False) if about.criteria[0].rubric and about.headers else "",
        "identities": json.dumps(about.identities, ensure_ascii=False) if about.identities else "",
    }
    return {FACT_PREFIX + fact: text for fact, text in facts.items() if text}
