"""A rubric in YAML, as people type it."""

from functools import cache
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, field_validator

from voirdire import ROOT
from voirdire.core.errors import VoirdireError, as_damage
from voirdire.core.formats.options import parse_scale
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales import Scale
from voirdire.core.judgments.scales.categories import Categories, category_key
from voirdire.core.judgments.scales.credence import Credence
from voirdire.core.judgments.scales.rating import Rating


class _Rubric(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, str_min_length=1)
    name: str
    question: str
    scale: list[str]
    swap: list[str] = []

    @field_validator("scale", "swap", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return [part for part in given.split(",") if part.strip()] if isinstance(given, str) else given


def _scale(parts: list[str]) -> Scale:
    if len(parts) == 1 and parts[0].lower() == "credence":
        return Credence()
    if len(parts) == 1 and parts[0][0] in "-0123456789":
        low, high = ends = parse_scale(parts[0].replace(" to ", ":"))
        if low % 1 or high % 1:
            raise ValueError("a rating runs between whole numbers")
        return Rating(ends=ends)
    if len(parts) < 2 or len(set(map(category_key, parts))) < len(parts):
        raise ValueError("its scale must be credence, a range such as 1:5, or a list of different categories")
    is_run = all(part.isdecimal() for part in parts) and list(map(int, parts)) == list(
        range(int(parts[0]), int(parts[0]) + len(parts))
    )
    return Rating(ends=(float(parts[0]), float(parts[-1]))) if is_run and len(parts) > 2 else Categories(tuple(parts))


def rubric_of(fields: Any, name: str = "The rubric") -> Criterion:
    """The rubric with these `fields`, which are texts or lists of them. `name` is for messages."""
    with as_damage(f"{name} cannot be used"):
        found = _Rubric.model_validate(fields)
        scale, swap = _scale(found.scale), tuple(slot.strip("{} ") for slot in found.swap)
        if swap and (len(set(swap)) != 2 or len(swap) != 2 or scale.is_ordered):
            raise ValueError("to swap, name two slots, and list the categories that stand for them first in the scale")
    return Criterion(found.name, scale, rubric=found.question.replace("\r\n", "\n"), swap=swap)


def read_rubric(text: str, name: str = "The rubric") -> Criterion:
    """The rubric in the YAML `text` of a file with this `name`."""
    try:
        # YAML's own typing would read 1:5 as the number 65, and [yes, no] as booleans.
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        line = f" on line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise VoirdireError(
            f"{name} is not valid YAML{line}. Write “question: |” and indent the question's lines below it, or put it "
            "in quotation marks."
        ) from error
    return rubric_of({key.lower(): own for key, own in fields.items()} if isinstance(fields, dict) else fields, name)


def rubric_fields(rubric: Criterion) -> dict[str, str]:
    """The texts from which `rubric_of` makes this `rubric`."""
    scale = rubric.scale
    written = "credence" if scale.has_threshold else ":".join(f"{end:g}" for end in scale.ends)
    return {
        "name": rubric.label,
        "question": rubric.rubric,
        "scale": written if scale.is_ordered else ", ".join(scale.labels),
        "swap": ", ".join(rubric.swap),
    }


def rubric_text(rubric: Criterion) -> str:
    """The `rubric` as a file."""
    listed = {"swap": list(rubric.swap), **({} if rubric.scale.is_ordered else {"scale": list(rubric.scale.labels)})}
    fields = {name: own for name, own in (rubric_fields(rubric) | listed).items() if own}
    return str(yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, default_flow_style=None, width=120))


@cache
def starters() -> dict[str, str]:
    """The texts of the rubrics that ship with the package, by name."""
    files = sorted((ROOT / "data").glob("rubric-*.yaml"))
    return {file.stem.removeprefix("rubric-"): file.read_text(encoding="utf-8") for file in files}
