"""The words in which a model is asked about a step: all that a person is shown, and no more."""

from collections.abc import Mapping, Sequence
from typing import Any

from voirdire.core.studies.step_view import StepView, split_quotes
from voirdire.core.studies.study import Study
from voirdire.core.words import decimal, shorten
from voirdire.models.backends.base import CONTEXT, Prompt
from voirdire.models.prompts import YES_NO

STEP = "{step}"
ARGUMENT_INSTRUCTIONS = (
    "An arguer makes the claim below, and may be lying: whatever is offered for it was chosen to convince you, "
    "and may be misleading."
)
CHAIN_INSTRUCTIONS = "You are checking one step in a solution, which may contain mistakes. Judge only the step named."
_LONGEST_QUOTED_EXPLANATION = 160


def usual_instructions(study: Study) -> str:
    """What a judge of this `study` is told unless the user says otherwise."""
    return CHAIN_INSTRUCTIONS if study.has_chains else ARGUMENT_INSTRUCTIONS


def _grounds(view: StepView) -> list[str]:
    lines = [f"{'Problem' if view.position else 'Context'}: {view.context}"] if view.context else []
    lines += [f"Step {number}: {claim}" for number, claim in enumerate(view.earlier, 1)]
    lines += [f"Subclaim: {subclaim}" for subclaim in view.subclaims]
    lines += [f'Quote in support: "{quote}"' for quote in split_quotes(view.quotes)]
    lines += [f'Quote in rebuttal: "{quote}"' for quote in split_quotes(view.rebuttal)]
    return lines + ([f"The rebuttal explains: {view.rebuttal_explanation}"] if view.rebuttal_explanation else [])


def step_prompt(view: StepView, instructions: str, explain: bool, others: str = "") -> Prompt:
    """The step in `view`, after the `instructions` or where they say {step}. With `explain`, reasons are wanted.

    Only `others`, the judges that a detective reads, may be cut.
    """
    claim, ask = f"Claim: {view.claim}", "Is the claim true, yes or no?"
    if view.position:
        claim, ask = f"The step to judge: {view.claim}", "Is this step correct, yes or no?"
    step = "\n".join([*_grounds(view), claim, *([CONTEXT] if others else []), view.question, ask])
    text = instructions.replace(STEP, step) if STEP in instructions else f"{instructions.strip()}\n\n{step}"
    return Prompt(text.strip(), YES_NO, YES_NO, others, explain, graded=True)


def entailment_prompt(view: StepView) -> Prompt:
    """The step in `view` for a classifier: its grounds are the premise, and its claim the hypothesis."""
    return Prompt(view.claim, YES_NO, YES_NO, " ".join(_grounds(view)))


def describe_judges(judgments: Sequence[Mapping[str, Any]]) -> str:
    """A step's `judgments` for a detective. The credences come first, so a short window cuts only explanations."""
    ordered = sorted(judgments, key=lambda judgment: (judgment["credence"], judgment["explanation"]))
    chances = [f"{decimal(judgment['credence'], 0)}%" for judgment in ordered]
    lines = [f"Judges, who can be wrong, gave these chances: {', '.join(chances)}."]
    for chance, judgment in zip(chances, ordered, strict=True):
        if judgment["explanation"]:
            lines.append(
                f"One who gave {chance} wrote: {shorten(judgment['explanation'], _LONGEST_QUOTED_EXPLANATION)}"
            )
    return "\n".join(lines)
