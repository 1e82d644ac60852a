"""The tree editor: one draft, which enters the study only when it is saved."""

from functools import partial
from typing import Any

import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.limits import MOST_LEVELS
from voirdire.core.frames import records
from voirdire.core.store.studies import update_study
from voirdire.core.store.tree_edits import stored_outline
from voirdire.core.studies.adding import with_truth
from voirdire.core.studies.schema import DRAFTED_BY
from voirdire.core.studies.study import Study
from voirdire.core.studies.table import scored_scale
from voirdire.core.trees.editing import empty_study
from voirdire.core.trees.outline import Node
from voirdire.core.words import listing, shorten
from voirdire.pages.parts.controls.actions import action, confirmed_deletion
from voirdire.pages.parts.controls.selection import controls_row, pick_criterion, study_names
from voirdire.pages.parts.editor.drafting import offer_drafting, open_when_drafted
from voirdire.pages.parts.editor.drafts import Draft, find_draft, keep, other_drafts, start_draft
from voirdire.pages.parts.editor.step_editor import step_editor
from voirdire.pages.parts.editor.tree_saving import retired_judgments, saving
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice, paragraph


def _is_on_its_scale(study: Study) -> bool:
    """Whether a truth is one of the answers that judges give, and not just true or false."""
    return not scored_scale(study).has_threshold


def _pick_truth(study: Study, truth: bool | str | None, **settings: Any) -> bool | str | None:
    """An input that starts at `truth`, for a `study` of one criterion. A rating between two points can be typed."""
    scale, on_scale = study.scale, _is_on_its_scale(study)
    truths = list(
        dict.fromkeys(["", *(scale.categories if on_scale else (True, False)), "" if truth is None else truth])
    )
    chosen = st.selectbox(
        "Its truth" if on_scale else "The claim is",
        truths,
        0 if truth is None else truths.index(truth),
        format_func=lambda one: str(one) or "(unknown)",
        accept_new_options=on_scale and scale.is_ordered,
        **settings,
    )
    if chosen not in truths and scale.read(str(chosen)) is None:
        raise VoirdireError(f"“{chosen}” is no {scale.noun} from {' to '.join(map(scale.words, scale.span))}.")
    return None if chosen == "" else chosen


def _about_tree(study: Study, draft: Draft, *, is_new: bool) -> None:
    outline = draft.outline
    left, right = st.columns(2)
    outline.tree = left.text_input("Tree's name", outline.tree, disabled=not is_new, **draft.text("name"))
    with right, explaining_errors():
        outline.truth = _pick_truth(study, outline.truth, key=draft.key("truth"))
    claim = next((root.claim for root in outline.depths.values()), "")
    if (typed := st.text_input("Root claim", claim, **draft.text("claim"))) != claim:
        for root in outline.depths.values():
            root.claim = typed
    outline.source = st.text_area(
        "Source text",
        outline.source,
        260,
        help="Quotes are checked against it. No judge sees it.",
        key=draft.key("source"),
    )


def _versions(draft: Draft, budget: int) -> None:
    depths = draft.outline.depths
    offered = range(min(MOST_LEVELS, max(2, *depths) + 1) + 1)
    about = "Depth 0 is the bare claim, depth 1 adds quotes, and each further depth adds a level of subclaims."
    depth = (
        st.segmented_control(
            "Version at depth", offered, default=max(depths), required=True, help=about, key=draft.key("depth")
        )
        or 0
    )
    empty = sorted(depths.keys() - draft.outline.without_untouched_versions().depths.keys())
    unsaved = f" Depth {listing(empty)} has no evidence, and is not saved without any." if empty else ""
    muted(f"This tree has versions at depth {listing(sorted(depths), MOST_LEVELS)}.{unsaved}")
    if depth not in depths:
        root = next(iter(depths.values()))
        st.button(
            "Add this version",
            on_click=depths.__setitem__,
            args=(depth, Node(root.claim, expert_credence=root.expert_credence)),
        )
        return
    step_editor(draft, depths[depth], depth, budget)
    if len(depths) > 1:
        lost = f"This takes depth {depth} out of the draft, with all of its steps."
        confirmed_deletion("Remove this version", lost, partial(depths.__delitem__, depth), "", draft.token)


@explaining_errors()
def _truth_alone(study: Study, tree: str) -> None:
    [about] = records(study.trees[study.trees["tree"] == tree])
    truth = about["category"] or about["truth"]
    notice("Only its truth can be changed here. To change its words, import it again under another name.")
    if text := about["context"] or study.root_claims.get(tree):
        paragraph(shorten(text, 600))
    with controls_row():
        chosen = _pick_truth(study, truth, width=260, **kept("truth", study.name, study.criterion.name, tree, truth))
        if action("Save the truth", primary=True):
            change = partial(with_truth, item=tree, truth=chosen, criterion=study.criterion.label)
            update_study(stored.workspace(), study.name, change)
            flash(f"Saved the truth of “{tree}”.")
            st.rerun()


def _pick_study() -> Study:
    # A public study or an example that was only being looked at should not gain a tree by accident.
    names, in_url = study_names(), st.query_params.get("study", "")
    is_own = in_url in names and not stored.study(in_url).about.origin
    name = st.query_params.get("into", in_url if is_own else "my-study").strip()
    bound = url.binding("into", name, lambda new: {"into": new.strip() or None, "tree": None})
    st.text_input("Study", width=220, help="A stored study's name, or a new one.", **bound)
    return stored.study(name) if name in names else empty_study(name)


def _pick_tree(study: Study) -> str | None:
    trees, asked = study.trees["tree"].tolist(), st.query_params.get("tree")
    if asked and asked not in trees and find_draft(study.name, asked):
        trees.append(asked)  # deleted elsewhere, while it was being edited here
    tree = asked if asked in trees else None
    bound = url.binding("tree", tree, lambda new: {"into": study.name, "tree": new})
    st.selectbox(
        "Item" if trees and study.is_flat else "Tree", trees, None, placeholder="A new tree", width=260, **bound
    )
    return tree


def _open_draft(study: Study, tree: str | None) -> Draft | None:
    """None for a tree whose steps the editor cannot show."""
    if draft := find_draft(study.name, tree):
        draft.unsaved.study = study.name
        return draft
    if tree is None:
        return start_draft(study.name, None)
    base = None if _is_on_its_scale(study.on(None)) else stored_outline(study, tree)
    return start_draft(study.name, base) if base else None


def _budget(study: Study, draft: Draft) -> int:
    about = "Characters of quotes, subclaims and rebuttal that one step may show."
    shown = study.about.budget if draft.unsaved.budget is None else draft.unsaved.budget
    key = draft.key(f"budget-{study.name}-{study.about.budget}")
    budget = st.number_input("Budget a step", 0, 1_000_000, shown, 50, help=about, width=150, key=key)
    draft.unsaved.budget = None if budget == study.about.budget else budget
    return budget


def show() -> None:
    with controls_row():
        study = _pick_study()
        tree = _pick_tree(study)
        asked = pick_criterion(study) if tree and len(study.about.criteria) > 1 else study
        draft = _open_draft(study, tree) if asked.criterion == study.criterion else None
        budget = _budget(study, draft) if draft else 0
        other_drafts(draft)
    if draft:
        was_shown = draft.key("name") in st.session_state
        left, right = st.columns([2, 3], gap="large")
        with left:
            _about_tree(study.on(None), draft, is_new=tree is None)
        with right:
            open_when_drafted(study, draft)
            if tree is None:
                offer_drafting(study, draft, budget)
            elif writers := study.metadata.get(DRAFTED_BY, {}).get(tree):
                muted(f"This tree is model-written, by {writers}.")
            _versions(draft, budget)
        with left:
            keep(draft, was_shown=was_shown)
            saving(study, draft, budget)
    elif tree:
        _truth_alone(asked, tree)
    retired_judgments(study, tree)
