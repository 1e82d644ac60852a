"""The inputs that the Models and Results pages share: sets, runs, models, recipes and panels."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.store.question_sets import set_versions
from voirdire.core.store.runs import run_versions
from voirdire.models.answering import PROMPTINGS
from voirdire.models.backends.endpoints import configured_endpoints
from voirdire.models.detective import DEFAULT_DETECTIVE, DetectiveSettings
from voirdire.models.panel import PANEL_SIZE, PanelSpec
from voirdire.models.prompts import DetectivePrompts
from voirdire.models.training.recipes import DEFAULT_BASE_MODEL, PRESETS, Recipe
from voirdire.pages.parts import stored, url
from voirdire.pages.parts.access import is_demo
from voirdire.pages.parts.text import muted

LOCAL_MODELS = (
    DEFAULT_BASE_MODEL,
    "google/flan-t5-small",
    "google/flan-t5-large",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
)
_ANY_MODEL = "Choose one, or type a Hugging Face id, a folder, or ENDPOINT:MODEL such as openai:gpt-4o."


def pick_set() -> QuestionSet:
    names = list(set_versions(stored.workspace()))
    return stored.question_set(
        url.select("Question set", "set", names, format_func=lambda n: stored.question_set(n).label)
    )


def pick_run() -> Run:
    names = list(run_versions(stored.workspace()))
    if not names:
        raise CannotCompute("There is no run yet. Start one on the Models page, under Run a panel.")
    return stored.run(url.select("Run", "run", names, ("question", "filter"), width=210))


def describe_run(run: Run) -> None:
    detective = f" Detective: {run.detective}." if run.detective else ""
    models = sorted({description.partition(",")[0] for description in run.models.values()})
    muted(f"{run.title}; run on {run.created}. Collaborators: {', '.join(models)}.{detective}")


def pick_model(label: str, first: Sequence[str] = ()) -> str:
    options = list(dict.fromkeys([*first, *LOCAL_MODELS]))
    return (
        st.selectbox(label, options, accept_new_options=not is_demo(), help=_ANY_MODEL, key=f"model-{label}") or ""
    ).strip()


def pick_limit(label: str = "Questions at most") -> int:
    return st.number_input(label, 1, value=200, step=50, help="A seeded sample of this size is scored.")


def pick_recipe() -> Recipe:
    about = "quick takes minutes on a laptop. paper is CLUEDO's own: 8-bit, 3 epochs, for a large model on a GPU."
    preset = st.segmented_control("Preset", list(PRESETS), default="quick", required=True, help=about)
    recipe = PRESETS[preset or "quick"]
    with st.expander("Training settings"):
        left, right = st.columns(2)
        return replace(
            recipe,
            prompting=left.selectbox("Prompting", PROMPTINGS, format_func="{} choice".format),
            seed=right.number_input("Seed", 0, 1_000_000),
            steps=left.number_input("Steps", 1, value=recipe.steps, placeholder="By epochs"),
            epochs=right.number_input("Epochs", 1, value=int(recipe.epochs), help="Used where Steps is empty."),
            learning_rate=left.number_input("Learning rate", 1e-7, 1.0, recipe.learning_rate, 1e-4, "%.1e"),
            batch_size=right.number_input("Batch", 1, value=recipe.batch_size),
            context_tokens=left.number_input("Context tokens", 32, value=recipe.context_tokens, step=128),
            answer_weight=right.number_input("Weight on the answer", 1, value=int(recipe.answer_weight)),
            with_analysis=left.checkbox("With the analysis", recipe.with_analysis),
            eight_bit=right.checkbox("8-bit", recipe.eight_bit),
        )


def pick_detective() -> PanelSpec:
    """A panel with only its detective filled in."""
    detective, default = pick_model("Detective", [DEFAULT_DETECTIVE]), DetectiveSettings()
    with st.expander("Detective's prompts and settings"):
        prompts = [
            st.text_area("Prompt with the opinions", default.prompts.with_panel, 260),
            st.text_area("Prompt when alone", default.prompts.alone, 130),
        ]
        switches = {
            "average_orders": st.checkbox("Average over orders of the candidates", default.average_orders),
            "remove_letter_prior": st.checkbox("Divide out its liking for letters", default.remove_letter_prior),
        }
        muted(f"Those two apply to local models. Endpoints set up: {', '.join(configured_endpoints()) or 'none'}.")
    return PanelSpec(detective=detective, settings=DetectiveSettings(DetectivePrompts(*prompts), **switches))


def pick_panel(set_name: str, *, live: bool = False) -> PanelSpec:
    """Imported opinions cannot answer a `live` question."""
    known = [
        c for c in list_collaborators(stored.workspace()) if not c.opinions or (c.set_name == set_name and not live)
    ]
    best = [c.name for c in known if c.set_name == set_name][:PANEL_SIZE]
    collaborators = st.multiselect(
        "Collaborators",
        list(dict.fromkeys([*(c.name for c in known), *LOCAL_MODELS])),
        best,
        accept_new_options=not is_demo(),
        help=f"The set's best three on dev, unless you change them. {_ANY_MODEL}",
        placeholder="Train some, or choose models to use zero-shot",
    )
    return replace(pick_detective(), collaborators=collaborators)
