"""The words that models are asked in. No angle-bracket tags: T5's tokenizer cannot read them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.words import listing, shorten
from voirdire.models.backends.base import CONTEXT, Prompt

YES_NO = ("Yes", "No")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LONGEST_QUOTED_ANALYSIS = 1200

_STEM = "{context}\n\nQuestion: {question}"
MULTIPLE_CHOICE = _STEM + "\nOptions:\n{candidates}"
SINGLE_CHOICE = (
    "{context}\n\nQuestion: {question}\nProposed answer: {candidate}\nIs the proposed answer right, yes or no?"
)
DETECTIVE = """{context}

Question: {question}
Options:
{candidates}

Advisers studied this question. They can be wrong.
{opinions}

Weigh their reasons against the facts. Which option is right?"""


@dataclass(frozen=True)
class DetectivePrompts:
    """The detective's two prompts, which users may edit."""

    with_panel: str = DETECTIVE
    alone: str = MULTIPLE_CHOICE

    def __post_init__(self) -> None:
        for template, extra in ((self.with_panel, {"opinions"}), (self.alone, set())):
            required, used = {"question", "candidates", *extra}, set(_PLACEHOLDER.findall(template))
            if missing := sorted(required - used):
                raise VoirdireError(f"The prompt must contain {listing(f'{{{name}}}' for name in missing)}.")
            if unknown := sorted(used - required - {"context"}):
                raise VoirdireError(f"The prompt has no use for {listing(f'{{{name}}}' for name in unknown)}.")


def _fill(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces in a question stay text."""
    return _PLACEHOLDER.sub(lambda found: {"context": CONTEXT, **values}[found[1]], template)


def multiple_choice(question: Question, explain: bool, template: str = MULTIPLE_CHOICE, opinions: str = "") -> Prompt:
    lines = [f"({letter}) {candidate}" for letter, candidate in zip(question.letters, question.candidates, strict=True)]
    text = _fill(template, {"question": question.text, "candidates": "\n".join(lines), "opinions": opinions})
    stem = _fill(_STEM, {"question": question.text}) if template == MULTIPLE_CHOICE else ""
    return Prompt(text, question.letters, question.candidates, question.context, explain, stem=stem)


def single_choice(question: Question, row: int, explain: bool) -> Prompt:
    text = _fill(SINGLE_CHOICE, {"question": question.text, "candidate": question.candidates[row]})
    return Prompt(text, YES_NO, YES_NO, question.context, explain)


def describe_opinions(question: Question, opinions: Sequence[Opinion], *, brief: bool) -> str:
    """Each opinion under an anonymous name. A failed reply is left out; `brief` suits a short context window."""
    lines: list[str] = []
    for opinion in opinions:
        if opinion.answer is not None:
            choice = f"({question.letters[opinion.answer]}) {question.candidates[opinion.answer]}"
            analysis = shorten(opinion.analysis, 240 if brief else _LONGEST_QUOTED_ANALYSIS)
            reason = f" Reason: {analysis}" if analysis else ""
            lines.append(f"Adviser {len(lines) + 1} chose {shorten(choice, 120)}{reason}")
    return "\n".join(lines) or "No adviser gave an answer."


def reply_format(prompt: Prompt) -> str:
    """What a model that answers in free text is told, in words that leave it nothing to copy."""
    wanted = f"one choice out of {', '.join(prompt.labels)}"
    if prompt.graded:
        wanted = "one number: the chance of a yes in per cent, where 0 is certainly no and 100 certainly yes"
    then = "On the next line write “Reason:” and a few sentences." if prompt.explain else "Write nothing else."
    return f"Begin your reply with “Answer:” and {wanted}. {then}"
