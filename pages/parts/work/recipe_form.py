"""The inputs that make a training recipe."""

from dataclasses import replace
from functools import partial

import streamlit as st

from voirdire.models.answering import PROMPTINGS
from voirdire.models.training.recipes import OPTIMIZERS, ORDER_CHOICES, PRESETS, Recipe
from voirdire.pages.parts.frame.inputs import kept

_ABOUT_PRESETS = (
    "demo is short enough to watch. quick has five times its steps, and thorough ten times. "
    "paper is the SemEval paper's own: 8-bit and 3 epochs, for a large model on a GPU."
)
_ABOUT_ORDER = (
    "An answer that comes first cannot use the analysis. auto puts the analysis first, unless most questions differ "
    "only in their options. Sets without analyses always answer first."
)


def pick_recipe() -> Recipe:
    """A preset, and changes to it that are kept for each preset."""
    preset = st.segmented_control(
        "Preset", list(PRESETS), default="quick", required=True, help=_ABOUT_PRESETS, **kept("preset")
    )
    recipe, own = PRESETS[preset or "quick"], partial(kept, "recipe", preset)
    with st.expander("Training settings"):
        left, right = st.columns(2)
        return replace(
            recipe,
            order=left.selectbox(
                "Order", ORDER_CHOICES, ORDER_CHOICES.index(recipe.order), help=_ABOUT_ORDER, **own("order")
            ),
            prompting=right.selectbox("Prompting", PROMPTINGS, format_func="{} choice".format, **own("prompting")),
            steps=left.number_input("Steps", 1, value=recipe.steps, placeholder="By epochs", **own("steps")),
            epochs=right.number_input(
                "Epochs", 1, value=int(recipe.epochs), help="Used where Steps is empty.", **own("epochs")
            ),
            learning_rate=left.number_input(
                "Learning rate", 1e-7, 1.0, recipe.learning_rate, 1e-4, "%.1e", **own("rate")
            ),
            batch_size=right.number_input("Batch", 1, value=recipe.batch_size, **own("batch")),
            context_tokens=left.number_input(
                "Context tokens", 32, value=recipe.context_tokens, step=128, **own("context")
            ),
            answer_weight=right.number_input(
                "Weight on the answer", 1, value=int(recipe.answer_weight), **own("weight")
            ),
            optimizer=left.selectbox("Optimizer", OPTIMIZERS, OPTIMIZERS.index(recipe.optimizer), **own("optimizer")),
            seed=right.number_input("Seed", 0, 1_000_000, **own("seed")),
            with_analysis=left.checkbox("With the analysis", recipe.with_analysis, **own("analysis")),
            eight_bit=right.checkbox("8-bit", recipe.eight_bit, **own("8bit")),
        )
