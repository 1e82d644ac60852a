"""Writing a rubric for a study, from a starter or from one that it has."""

from dataclasses import replace

import streamlit as st

from voirdire.core.formats.rubric_file import read_rubric, rubric_fields, rubric_of, rubric_text, starters
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.studies.rubrics import slots_on_offer
from voirdire.core.studies.study import Study
from voirdire.core.words import listing
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import muted

_USUAL, _OWN = "Its usual question", "Its rubric"
_STARTERS = {
    "correctness": "Correct against a reference",
    "rating": "A rating from 1 to 5",
    "pair": "The better of two",
}


def pick_rubric(study: Study) -> str | None:
    """The text of the rubric that the user writes for a `study` of one criterion; None for its usual question."""
    offered = {f"Rubric: {_STARTERS[name].lower()}": read_rubric(text) for name, text in starters().items()}
    own: dict[str, Criterion | None] = {_OWN: study.criterion} if study.criterion.rubric else {_USUAL: None}
    about = "A rubric is the whole text that a judge reads, with an item's columns in its slots."
    start = st.selectbox("What it is asked", [*own, *offered], help=about, **kept("rubric-start", study.name, *own))
    if (first := (own | offered)[start]) is None:
        return None
    given, whose = rubric_fields(first), (study.name, start, first.name)
    typed = {"question": st.text_area("Question", given["question"], height="content", **kept("rubric-text", *whose))}
    muted(f"Slots: {listing((f'{{{name}}}' for name in stored.remembered(slots_on_offer, study)), 20)}.")
    helps = {
        "name": "The criterion. Under the same name, a changed rubric makes a new version of the judge.",
        "scale": "Categories with commas between them, a range such as 1:5, or credence.",
        "swap": "Two slots, to ask a pair in both orders. The first two categories stand for them.",
    }
    for column, (name, sentence) in zip(st.columns(len(helps)), helps.items(), strict=True):
        typed[name] = column.text_input(name.capitalize(), given[name], help=sentence, **kept(f"rubric-{name}", *whose))
    if typed["scale"] == given["scale"]:  # a category may hold a comma
        return rubric_text(replace(rubric_of(typed), scale=first.scale))
    return rubric_text(rubric_of(typed))
