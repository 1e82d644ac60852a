"""The tree editor: one draft, which is stored only when it is saved."""

from dataclasses import replace

import streamlit as st

from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.formats.source import MOST_LEVELS
from voirdire.core.store.studies import save_study, update_study
from voirdire.core.trees.editing import edit_tree, empty_study, without_tree
from voirdire.core.trees.outline import Node, Outline, outline_of
from voirdire.core.trees.study import Study
from voirdire.core.words import count
from voirdire.pages.parts import navigation, stored, url
from voirdire.pages.parts.actions import action, confirmed_deletion
from voirdire.pages.parts.selection import controls_row, study_names
from voirdire.pages.parts.step_editor import Draft, step_editor
from voirdire.pages.parts.text import explaining_errors, flash, muted, notice

_TRUTHS = {"Unknown": None, "True": True, "False": False}


def _draft(study: Study, tree: str | None) -> Draft:
    """Drafts are kept by tree, so that looking at another one loses nothing. A new tree's goes to any study."""
    drafts = st.session_state.setdefault("drafts", {})
    key = (study.name, tree) if tree else None
    if key not in drafts:
        outline = outline_of(study, tree) if tree else Outline("", depths={1: Node()})
        if outline is None:
            raise CannotCompute("This tree was imported without one root step, so it cannot be edited here.")
        drafts[key] = Draft(outline)
    draft: Draft = drafts[key]
    return draft


def _about_tree(draft: Draft, *, is_new: bool) -> None:
    outline = draft.outline
    left, right = st.columns(2)
    outline.tree = left.text_input("Tree's name", outline.tree, key=draft.key("name"), disabled=not is_new)
    truth = right.selectbox(
        "The claim is", list(_TRUTHS), list(_TRUTHS.values()).index(outline.truth), key=draft.key("truth")
    )
    outline.truth = _TRUTHS[truth]
    claim = next((root.claim for root in outline.depths.values()), "")
    if (typed := st.text_input("Root claim", claim, key=draft.key("claim"))) != claim:
        for root in outline.depths.values():
            root.claim = typed
    outline.source = st.text_area(
        "Source text",
        outline.source,
        260,
        key=draft.key("source"),
        help="Quotes are checked against it. No judge sees it.",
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
    muted(f"This tree has versions at depth {', '.join(map(str, sorted(depths)))}.")
    if depth not in depths:
        root = next(iter(depths.values()))
        st.button(
            "Add this version",
            on_click=depths.__setitem__,
            args=(depth, Node(root.claim, expert_credence=root.expert_credence)),
        )
        return
    step_editor(draft, depths[depth], depth, budget)
    st.button(
        "Remove this version", on_click=depths.__delitem__, args=(depth,), disabled=len(depths) == 1, type="tertiary"
    )


def _save(study: Study, outline: Outline, budget: int, *, is_new: bool) -> None:
    def change(latest: Study) -> Study:
        if is_new and outline.tree in set(latest.trees["tree"]):
            raise VoirdireError(f"“{study.name}” already has a tree called “{outline.tree}”.")
        return edit_tree(replace(latest, about=replace(latest.about, budget=budget)), outline).study

    if study.name in study_names():
        update_study(stored.workspace(), study.name, change)
    else:
        save_study(stored.workspace(), change(study))
    del st.session_state["drafts"][None if is_new else (study.name, outline.tree)]
    flash(f"Saved “{outline.tree}” in “{study.name}”.")
    url.update(**dict.fromkeys(url.SELECTION), study=study.name)
    st.rerun()


@explaining_errors()
def _saving(study: Study, outline: Outline, budget: int, *, is_new: bool) -> None:
    if not is_new and not outline.faults() and (retired := edit_tree(study, outline).retired):
        notice(
            f"Saving retires {count(retired, 'judgment')}: they are kept with the words that their judges saw, "
            "and leave every score.",
            "warning",
        )
    problems = outline.problems(budget)
    allowed = not problems or st.checkbox(f"Save despite {count(len(problems), 'problem')} with quotes or the budget")
    with controls_row():
        pressed = action("Save tree", primary=True)
        if not is_new:

            def delete() -> None:
                update_study(stored.workspace(), study.name, lambda latest: without_tree(latest, outline.tree))
                del st.session_state["drafts"][study.name, outline.tree]

            consequence = "This deletes the tree at every depth. Its judgments are kept as retired."
            confirmed_deletion("Delete tree", consequence, delete, f"Deleted “{outline.tree}”.", "tree")
        if len(study.trees):
            navigation.link("data", "Have it judged", tab="Collect", study=study.name)
    if pressed:
        if not allowed:
            raise VoirdireError(" ".join(problems))
        _save(study, outline if not is_new else replace(outline, tree=outline.tree.strip()), budget, is_new=is_new)


@explaining_errors()
def show() -> None:
    names = study_names()
    with controls_row():
        # A public study or an example that was only being looked at should not gain a tree by accident.
        in_url = st.query_params.get("study", "")
        is_own = in_url in names and not stored.study(in_url).about.origin
        name = st.text_input(
            "Study", in_url if is_own else "my-study", width=220, help="A stored study's name, or a new one."
        ).strip()
        study = stored.study(name) if name in names else empty_study(name)
        tree = st.selectbox("Tree", study.trees["tree"], None, placeholder="A new tree", width=260)
        about = "Characters of quotes, subclaims and rebuttal that one step may show."
        budget = st.number_input("Budget a step", 0, 1_000_000, study.about.budget, 50, help=about, width=150)
    draft = _draft(study, tree)
    left, right = st.columns([2, 3], gap="large")
    with left:
        _about_tree(draft, is_new=tree is None)
    with right:
        _versions(draft, budget)
    with left:
        _saving(study, draft.outline, budget, is_new=tree is None)
