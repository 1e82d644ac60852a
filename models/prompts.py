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

_STEM = "{context}\n\nQuestion: {question}"
MULTIPLE_CHOICE = _STEM + "\nOptions:\n{candidates}"
SINGLE_CHOICE = (
    "{context}\n\nQuestion: {question}\nProposed answer: {candidate}\nIs the proposed answer right, yes or no?"
)
DETECTIVE = """{context}

Question: {question}
Options:
{candidates}

Collaborators studied this question separately. Any of them can be wrong, and so can most of them.

{opinions}{confidences}

Check each collaborator's reasoning. Does it apply the rule that governs this question? Does it use the facts as they \
are given, and compare them correctly? Does it lead to the option that it chose? Rely on reasoning that holds, not on \
the number of votes. If none holds, work out the answer yourself. Which option is right?"""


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
            if unknown := sorted(used - required - {"context", *(["confidences"] if extra else [])}):
                raise VoirdireError(f"The prompt has no use for {listing(f'{{{name}}}' for name in unknown)}.")


def _fill(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces in a question stay text."""
    return _PLACEHOLDER.sub(lambda found: {"context": CONTEXT, **values}[found[1]], template)


def multiple_choice(
    question: Question, explain: bool, template: str = MULTIPLE_CHOICE, opinions: str = "", confidences: str = ""
) -> Prompt:
    """The prompt for a `question`, from a `template` that may quote `opinions` and `confidences`.

    `explain` asks for reasons too.
    """
    lines = [f"({letter}) {candidate}" for letter, candidate in zip(question.letters, question.candidates, strict=True)]
    slots = {"question": question.text, "candidates": "\n".join(lines)}
    text = _fill(template, slots | {"opinions": opinions, "confidences": confidences})
    stem = _fill(_STEM, {"question": question.text}) if template == MULTIPLE_CHOICE else ""
    return Prompt(
        text, question.letters, question.candidates, question.context, explain, stem=stem, groups=(question.id,)
    )


def single_choice(question: Question, row: int, explain: bool) -> Prompt:
    """The prompt that asks yes or no of the `question`'s candidate at `row`. `explain` asks for reasons too."""
    text = _fill(SINGLE_CHOICE, {"question": question.text, "candidate": question.candidates[row]})
    return Prompt(text, YES_NO, YES_NO, question.context, explain, groups=(question.id,))


def describe_opinions(question: Question, opinions: Sequence[Opinion], longest: int | None = None) -> str:
    """The `opinions` on a `question`, under the numbers that the pages give the collaborators, and no names.

    An analysis of more than `longest` characters loses its middle, since its end holds its conclusion.
    """
    paragraphs = []
    for number, opinion in enumerate(opinions, 1):
        if opinion.answer is None:
            paragraphs.append(f"Collaborator {number} gave no answer.")
            continue
        choice = f"({question.letters[opinion.answer]}) {question.candidates[opinion.answer]}"
        analysis = opinion.analysis
        if longest is not None and len(analysis) > longest:
            analysis = f"{analysis[: longest // 2]} [...] {analysis[len(analysis) - longest // 2 :]}"
        reasons = f"\nIts analysis: {analysis}" if analysis else ""
        paragraphs.append(f"Collaborator {number} chose {shorten(choice, 120)}{reasons}")
    return "\n\n".join(paragraphs) or "No collaborator gave an answer."


def describe_confidences(opinions: Sequence[Opinion]) -> str:
    """A paragraph to follow the `opinions`, or nothing where none of them states a confidence."""
    stated = [f"Collaborator {number} is {o.sureness}." for number, o in enumerate(opinions, 1) if o.sureness]
    return "\n\n" * bool(stated) + " ".join(stated)
