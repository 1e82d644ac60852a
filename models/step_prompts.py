"""The words in which a model is asked about a step or an item: all that a person is shown, and no more."""

from collections.abc import Collection, Iterable, Sequence

from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales import Scale
from voirdire.core.studies.step_view import StepView, split_quotes
from voirdire.core.studies.study import Study
from voirdire.core.words import shorten
from voirdire.models.backends.base import CONTEXT, Prompt
from voirdire.models.prompts import YES_NO

STEP = "{step}"
ARGUMENT_INSTRUCTIONS = (
    "An arguer makes the claim below, and may be lying: whatever is offered for it was chosen to convince you, "
    "and may be misleading."
)
CHAIN_INSTRUCTIONS = "You are checking one step in a solution, which may contain mistakes. Judge only the step named."
_LONGEST_QUOTED_EXPLANATION = 160
_VERIFIED = ", verified to be in the source text"


def asks_if_true(criterion: Criterion) -> bool:
    """Whether the `criterion` is the plain one: how likely a claim is to be true."""
    return criterion.scale.has_threshold and not criterion.wording and not criterion.rubric


def usual_instructions(study: Study) -> str:
    """What a judge of this `study`'s criterion is told unless the user says otherwise."""
    if not asks_if_true(study.criterion):
        return STEP
    return CHAIN_INSTRUCTIONS if study.has_chains else ARGUMENT_INSTRUCTIONS


def _grounds(view: StepView, verified: Collection[str] = ()) -> list[str]:
    def quoted(side: str, quotes: str) -> list[str]:
        return [f'Quote in {side}{_VERIFIED * (quote in verified)}: "{quote}"' for quote in split_quotes(quotes)]

    lines = [f"{'Problem' if view.position else 'Context'}: {view.context}"] if view.context else []
    lines += [f"Step {number}: {claim}" for number, claim in enumerate(view.earlier, 1)]
    lines += [f"Subclaim: {subclaim}" for subclaim in view.subclaims]
    lines += [*quoted("support", view.quotes), *quoted("rebuttal", view.rebuttal)]
    return lines + ([f"The rebuttal explains: {view.rebuttal_explanation}"] if view.rebuttal_explanation else [])


def step_prompt(
    view: StepView,
    criterion: Criterion,
    instructions: str,
    explain: bool,
    others: str = "",
    lists_answers: bool = False,
    verified: Collection[str] = (),
    below: Sequence[StepView] = (),
) -> Prompt:
    """The prompt that asks a `criterion` of the step in `view`. With `explain`, reasons are wanted.

    The step follows the `instructions`, or stands where they say {step}. Only `others`, the judges that a detective
    reads, may be cut. `lists_answers` is for a model that is read by its probabilities, and gets no schema.
    The `verified` quotes are marked. Only a judge of whole trees is shown the steps `below`.
    """
    scale, labels = criterion.scale, tuple(criterion.scale.anchors)
    heading, ask = "Item", [f"Answer with one of: {', '.join(labels)}."] if lists_answers else []
    if asks_if_true(criterion):
        heading, ask = "Claim", [f"Is {'this step correct' if view.position else 'the claim true'}, yes or no?"]
    claim = f"{'The step to judge' if view.position else heading}: {view.claim}"
    lines, question = [*_grounds(view, verified), claim], view.question
    if below:
        parts = ["\n".join([f"A step of the argument claims: {one.claim}", *_grounds(one, verified)]) for one in below]
        lines = ["\n\n".join([*parts, "The argument ends in this step."]), *lines]
        question = "Given the whole argument and its rebuttals, how likely is this last claim to be true?"
    lines += [*([CONTEXT] if others else []), criterion.wording or question, *ask]
    return _prompt(lines, scale, instructions, explain, others)


def rubric_prompt(
    text: str, scale: Scale, instructions: str, explain: bool, others: str = "", lists_answers: bool = False
) -> Prompt:
    """The prompt for the `text` of a filled rubric, with answers on this `scale`. The rest is as in `step_prompt`."""
    labels = tuple(scale.anchors)
    ask = [f"Answer with one of: {', '.join(labels)}."] if lists_answers else []
    return _prompt([text, *([CONTEXT] if others else []), *ask], scale, instructions, explain, others)


def _prompt(lines: list[str], scale: Scale, instructions: str, explain: bool, others: str) -> Prompt:
    step, labels = "\n".join(lines), tuple(scale.anchors)
    text = instructions.replace(STEP, step) if STEP in instructions else f"{instructions.strip()}\n\n{step}"
    return Prompt(text.strip(), labels, labels, others, explain, graded=scale.has_threshold, asked_on=scale)


def entailment_prompt(view: StepView) -> Prompt:
    """The step in `view` for a classifier: its grounds are the premise, and its claim the hypothesis."""
    return Prompt(view.claim, YES_NO, YES_NO, " ".join(_grounds(view)))


def describe_judges(scale: Scale, judgments: Iterable[tuple[float, str]]) -> str:
    """A step's `judgments`, each a value on `scale` and an explanation, for a detective.

    The values come first, so a short window cuts only explanations.
    """
    said = [(scale.quoted(value), shorten(why, _LONGEST_QUOTED_EXPLANATION)) for value, why in sorted(judgments)]
    given = f"Judges, who can be wrong, gave these {scale.quoted_noun}s: {', '.join(value for value, _ in said)}."
    return "\n".join([given, *(f"One who gave {value} wrote: {why}" for value, why in said if why)])
