"""The inputs for one step of a draft and, nested inside, for the steps under it."""

from functools import partial

import streamlit as st

from voirdire.core.trees.outline import Node, step_problems
from voirdire.core.words import shorten
from voirdire.pages.parts.controls.actions import confirmed_deletion
from voirdire.pages.parts.editor.drafts import Draft
from voirdire.pages.parts.frame.text import muted, notice


def _quotes(label: str, quotes: list[str], key: str) -> list[str]:
    """Untouched quotes come back as they were, even one that holds a line break."""
    shown = "\n".join(" ".join(quote.splitlines()) for quote in quotes)
    typed = st.text_area(f"{label}, one a line", shown, "content", key=key)
    return quotes if typed == shown else [line.strip() for line in typed.splitlines() if line.strip()]


def _remove(siblings: list[Node], node: Node) -> None:
    siblings[:] = [other for other in siblings if other is not node]


def step_editor(draft: Draft, node: Node, depth: int, budget: int) -> None:
    """Edit `node` of `draft`. It may still have `depth` levels of evidence, and show `budget` characters."""
    if depth == 0:
        muted("At depth 0 a judge sees the claim alone.")
        return
    left, right = st.columns(2)
    with left:
        node.quotes = _quotes("Quotes", node.quotes, draft.key("quotes", node))
        node.expert_credence = st.number_input(
            "Your own credence",
            0.0,
            100.0,
            node.expert_credence,
            5.0,
            "%g",
            key=draft.key("expert", node),
            placeholder="Optional",
        )
    with right:
        node.rebuttal = _quotes("Rebutting quotes", node.rebuttal, draft.key("rebuttal", node))
        node.rebuttal_explanation = st.text_input(
            "The rebuttal's explanation", node.rebuttal_explanation, placeholder="Optional", **draft.text("why", node)
        )
    status = st.container()
    for noun, children, room in (
        ("subclaim", node.subclaims, depth - 1),
        ("rebutting claim", node.rebutting_claims, max(1, depth - 1)),
    ):
        for number, child in enumerate(children, 1):
            with st.container(border=True):
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    child.claim = st.text_input(
                        f"{noun.capitalize()} {number}", child.claim, **draft.text("claim", child)
                    )
                    lost = f"This takes “{shorten(child.claim, 60)}” out of the draft, with all that stands under it."
                    confirmed_deletion(
                        "Remove", lost, partial(_remove, children, child), "", draft.key("remove", child)
                    )
                step_editor(draft, child, room, budget)
    with st.container(horizontal=True):
        if depth > 1:
            st.button("Add a subclaim", key=draft.key("add", node), on_click=node.subclaims.append, args=(Node(),))
        about = "A claim against this one, judged on its own evidence. It leaves this step at most 100 minus its score."
        st.button(
            "Add a rebutting claim",
            key=draft.key("rebut", node),
            on_click=node.rebutting_claims.append,
            args=(Node(),),
            help=about,
        )
    with status:
        muted(f"{node.characters} of {budget} characters")
        for problem in step_problems(node, draft.outline.source, budget):
            notice(problem, "warning")
