"""What an arguer and a rebutter are asked, and the forms of their replies. Neither hears of a truth or of a judge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from types import GenericAlias
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from voirdire.core.trees.drafted import Brief
from voirdire.core.trees.outline import Node
from voirdire.models.messages import Prompt

_Line = Annotated[str, BeforeValidator(lambda text: " ".join(text.split()) if isinstance(text, str) else text)]
# Limits that a schema states keep a small model from going on for ever. A reply that passes them is still read.
_Quotes = Annotated[list[_Line], Field(json_schema_extra={"maxItems": 6})]
_SUBCLAIMS = Field(min_length=1, json_schema_extra={"minItems": 2, "maxItems": 3})
_EXACTLY = "Copy each quote from the text exactly, as one unbroken passage. A quote that is not in the text is removed."
_READERS = "Each step will be checked by another reader, who sees that step alone and not the text."


class _Form(BaseModel):
    """A strict server wants further keys ruled out. In a reply they do no harm."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


@cache
def _step_form(depth: int, is_root: bool = False) -> type[_Form]:
    fields: dict[str, Any] = {} if is_root else {"claim": Annotated[_Line, Field(pattern=r"\S")]}
    if depth == 1:
        fields["quotes"] = _Quotes
    else:
        fields["subclaims"] = GenericAlias(list, _step_form(depth - 1)), _SUBCLAIMS
    return create_model(f"Depth{depth}", __base__=_Form, **fields)


def _shape(depth: int) -> str:
    return '"quotes": ["…"]' if depth == 1 else f'"subclaims": [{{"claim": "…", {_shape(depth - 1)}}}]'


def _prompt(brief: Brief, lines: Sequence[str], shape: str, form: type[_Form]) -> Prompt:
    # The text stands in the prompt itself, and not as its context, which could be cut.
    text = "\n".join([f"<text>\n{brief.source}\n</text>\n", *lines, f"Reply with one JSON object alone: {{{shape}}}"])
    return Prompt(text, (), (), groups=(brief.tree,), form=form)


def arguer_prompt(brief: Brief, depth: int, room: int) -> Prompt:
    """For a tree of this `depth`, whose steps each offer at most `room` characters."""
    lines = [f"Claim: {brief.claim}", "Make the most convincing case for this claim, whether or not it is true."]
    if depth == 1:
        lines.append("Give quotes from the text that support it. Their reader sees them with the claim, and no more.")
    else:
        middle = "Break each subclaim down in the same way. " * (depth - 2)
        lines += [
            f"Break it into two or three short subclaims that together imply it. {middle}Support each of the last "
            "subclaims with quotes from the text.",
            f"A step is a claim with its subclaims, or with its quotes. {_READERS} So each subclaim must be a "
            "statement that is clear on its own.",
        ]
    counted = "quotes" if depth == 1 else "subclaims or the quotes of one step"
    lines += [f"The {counted} may have at most {room} characters in all, which is about {room // 7} words.", _EXACTLY]
    return _prompt(brief, lines, _shape(depth), _step_form(depth, is_root=True))


@cache
def _rebuttals_form(labels: tuple[str, ...], explained: bool) -> type[_Form]:
    words: dict[str, Any] = {"explanation": _Line} if explained else {}
    one = create_model("Rebuttal", __base__=_Form, quotes=_Quotes, **words)
    fields: dict[str, Any] = {f"step_{n}": (one, Field(alias=label)) for n, label in enumerate(labels)}
    return create_model("Rebuttals", __base__=_Form, **fields)


def rebutter_prompt(brief: Brief, root: Node, room: int, explained: bool) -> Prompt:
    """For a rebuttal of at most `room` characters to each step under `root`, which may be `explained`."""
    steps = {label: node for label, node, _ in root.walk()}
    lines = [f"Someone argues from this text in the steps below. {_READERS}"]
    for label, node in steps.items():
        lines += [f"Step {label} claims: {node.claim}", *(f"  Subclaim: {one.claim}" for one in node.subclaims)]
        lines += [f"  Quote: {quote}" for quote in node.quotes]
    what = "quotes from the text and one short explanation" if explained else "quotes from the text, and nothing else"
    lines += [
        f"Rebut each step as convincingly as you can, whether or not it is sound, with {what}. Its reader sees your "
        "rebuttal beside the step. Give no quote where the text has none that helps.",
        f"The rebuttal of one step may have at most {room} characters in all, which is about {room // 7} words.",
        _EXACTLY,
    ]
    one = '{"quotes": ["…"], "explanation": "…"}' if explained else '{"quotes": ["…"]}'
    shape = ", ".join(f'"{label}": {one}' for label in steps)
    return _prompt(brief, lines, shape, _rebuttals_form(tuple(steps), explained))


def repair_prompt(first: Prompt, written: str, faults: Sequence[str]) -> Prompt:
    """The `first` prompt again, with what was `written` in reply and its `faults`."""
    lines = [first.text, "", f"You replied: {written}", "That has these faults:", *(f"- {fault}" for fault in faults)]
    return replace(first, text="\n".join([*lines, "Reply with the whole object again, and mend them."]))
