"""The inputs that the Models and Results pages share: sets, models and panels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from voirdire.core.panels.aggregating import VOTE
from voirdire.core.panels.calibrated import Calibrated
from voirdire.core.panels.questions import SPLITS, QuestionSet
from voirdire.core.store.collaborators import Collaborator, list_collaborators
from voirdire.core.store.opinions import collaborators_for, default_panel
from voirdire.core.store.question_sets import save_dealt_set
from voirdire.core.store.references import names_by_id
from voirdire.core.words import listing
from voirdire.models.backends.endpoints import endpoint_models
from voirdire.models.backends.kinds import suggested_models
from voirdire.models.backends.local.pace import OFFERED
from voirdire.models.detective import AUTO, FITTED, LIVE_DETECTIVE, NONE, DetectiveSettings
from voirdire.models.panel import PanelSpec
from voirdire.models.prompts import DetectivePrompts
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice

# Lighter than the panel that is trained by default, since all of them stay in memory together.
UNTUNED_PANEL = ("google/flan-t5-base", "ibm-granite/granite-4.0-350m", "HuggingFaceTB/SmolLM2-360M-Instruct")
_ANY_MODEL = "Choose one, or type a Hugging Face id, a folder, ENDPOINT:MODEL such as openai:gpt-4o, or batch:NAME."
_WITHOUT_A_NAME = {
    AUTO: "Best on dev, trying a small local model too",
    FITTED: "Best on dev, with no model to run",
    Calibrated.name: Calibrated.label,
    NONE: "None",
}
_ABOUT_DETECTIVES = (
    "Best on dev chooses among the vote and the fitted methods, and keeps the vote unless another is clearly ahead. "
    "With no dev questions it is the calibrated detective, cross-fitted."
)


def pick_set() -> QuestionSet:
    """The question set in the URL."""
    names = names_by_id(stored.workspace(), "set")
    chosen = url.select("Question set", "set", names, format_func=lambda key: stored.question_set(key).label)
    url.name_view(set=chosen)
    return stored.question_set(chosen)


def offer_split(question_set: QuestionSet) -> bool:
    """Whether the `question_set` has the train and dev questions that tuning needs. If not, offer to draw them."""
    lacking = [split for split in ("train", "dev") if not question_set.labelled(split)]
    if not lacking:
        return True
    lack = f"“{question_set.name}” has no answered {' or '.join(lacking)} questions, which tuning needs."
    if not question_set.can_be_dealt:
        notice(f"{lack} Import some on the Data page.")
        return False
    dealt = stored.remembered(QuestionSet.dealt, question_set)
    sizes = listing(f"{len(dealt.split(split)):,} {split}" for split in SPLITS)
    notice(f"{lack} A seeded split makes a copy of it with {sizes} questions.")
    with explaining_errors():
        if action("Make a seeded split", primary=True):
            dealt = save_dealt_set(stored.workspace(), question_set)
            url.update(set=dealt.id)
            flash(f"Stored “{dealt.name}”, with {sizes} questions.")
            st.rerun()
    return False


def _models(*first: str) -> list[str]:
    return list(dict.fromkeys([*first, *endpoint_models(stored.workspace()), *OFFERED, *suggested_models()]))


def pick_model(label: str, first: Sequence[str] = ()) -> str:
    """A box with this `label` for any model. Those in `first` head its list."""
    chosen = st.selectbox(
        label, _models(*first), accept_new_options=not is_demo(), help=_ANY_MODEL, **kept("model", label, *first[:1])
    )
    return (chosen or "").strip()


def pick_limit(label: str = "Questions at most", usual: int | None = None) -> int:
    """A box with this `label` for the size of a sample, which is 200 unless there is a `usual` one."""
    about = "A seeded sample of this size is scored."
    return int(st.number_input(label, 1, value=usual or 200, step=50, help=about, **kept("limit", label, usual)))


def _pick_settings() -> DetectiveSettings:
    default = DetectiveSettings()
    prompts = [
        st.text_area("Prompt with the opinions", default.prompts.with_panel, 260, **kept("detective-prompt")),
        st.text_area("Prompt when alone", default.prompts.alone, 130, **kept("alone-prompt")),
    ]
    average = st.checkbox("Average over orders of the candidates", default.average_orders, **kept("average-orders"))
    divide = st.checkbox("Divide out its liking for letters", default.remove_letter_prior, **kept("letter-prior"))
    muted("Those two apply to local models.")
    return DetectiveSettings(DetectivePrompts(*prompts), average, divide)


def _pick_detective(default: str, belongs_to: str, *, live: bool) -> PanelSpec:
    """A `live` question has no dev split to choose or fit on, so its detective is the vote, a model or none."""
    options = _models(default, VOTE, NONE) if live else _models(default, *_WITHOUT_A_NAME)
    detective = st.selectbox(
        "Detective",
        options,
        format_func=lambda name: {VOTE: "Majority vote", **_WITHOUT_A_NAME}.get(name, name),
        accept_new_options=not is_demo(),
        help=_ANY_MODEL if live else f"{_ABOUT_DETECTIVES} {_ANY_MODEL}",
        **kept("detective", belongs_to, live),
    )
    with st.expander("Detective's prompts and settings"):
        spec = PanelSpec(detective=(detective or NONE).strip(), settings=_pick_settings())
        if live:
            return spec
        beside = st.multiselect(
            "Other detectives, to compare",
            _models(),
            select_all=False,
            accept_new_options=not is_demo(),
            help=_ANY_MODEL,
            **kept("beside"),
        )
        escalate = st.checkbox("Ask it only where the collaborators disagree", **kept("escalate"))
        alone = st.checkbox("Also ask it without the opinions", True, disabled=escalate, **kept("alone"))
        about = "This lets the calibrated detective weigh it, at one more request for each dev question."
        on_dev = st.checkbox("Ask a hosted detective the dev questions too", True, help=about, **kept("hosted-on-dev"))
    return replace(spec, beside=beside, alone=alone, hosted_on_dev=on_dev, escalate=escalate)


def _pick_collaborators(known: Sequence[Collaborator], default: Sequence[str], box: dict[str, Any]) -> list[str]:
    """What is shown stays, whatever becomes of the `default`. Only a list that was empty from the start takes it."""
    key, names = str(box["key"]), [member.name for member in known]
    was_filled, ever_known = f"{key}-filled", st.session_state.setdefault(f"{key}-known", set())
    if key not in st.session_state or not (st.session_state[key] or st.session_state.get(was_filled)):
        st.session_state[key] = list(default)
    if st.session_state[key]:
        st.session_state[was_filled] = True
    ever_known.update(names)
    if gone := [name for name in st.session_state[key] if name in ever_known and name not in names]:
        st.session_state[key] = [name for name in st.session_state[key] if name not in gone]
        notice(f"Taken off the panel, since it is no longer here: {listing(gone)}.", "warning")
    chosen: list[str] = st.multiselect(
        "Collaborators",
        _models(*names, *st.session_state[key]),
        accept_new_options=not is_demo(),
        help=f"At first, the set's best three on dev, of different base models where there are some. {_ANY_MODEL}",
        wrap=True,
        select_all=False,
        placeholder="Train some, or choose models to use zero-shot",
        **box,
    )
    return chosen


def pick_panel(question_set: QuestionSet, *, live: bool = False) -> PanelSpec:
    """Collaborators and a detective for the `question_set`.

    Imported opinions cannot answer a `live` question, and small untuned models stand in where none is trained.
    """
    workspace = stored.workspace()
    models = [member for member in list_collaborators(workspace) if not member.imported]
    own = [m for m in models if m.set_name == question_set.name] if live else collaborators_for(workspace, question_set)
    default = default_panel(own) or (list(UNTUNED_PANEL) if live else [])
    box = kept("collaborators", question_set.name, live, live and bool(own))
    collaborators = _pick_collaborators([*own, *models], default, box)
    if live and not own:
        muted("None is trained yet, so these small models answer untuned, and often wrongly.")
    needs_no_model = bool(own) and all(member.imported for member in own)
    detective = LIVE_DETECTIVE if live else FITTED if needs_no_model else AUTO
    return replace(_pick_detective(detective, question_set.name, live=live), collaborators=collaborators)
