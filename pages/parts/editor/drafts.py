"""The tree that is being edited. It lives in the session, and a copy in the workspace outlasts a reload."""

import uuid
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from voirdire.core.store.drafts import Unsaved, drop_draft, keep_draft, load_drafts
from voirdire.core.store.workspace import CannotStore
from voirdire.core.trees.outline import Node, Outline
from voirdire.core.words import shorten
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import notice, paragraph


def _blank() -> Outline:
    return Outline("", depths={1: Node()})


@dataclass
class Draft:
    unsaved: Unsaved
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    in_workspace: Unsaved | None = None
    wants_saving: bool = False
    # Removed steps stay referenced, so that a new step never inherits their identity and their widgets' text.
    drawn: dict[int, Node] = field(default_factory=dict)

    @property
    def outline(self) -> Outline:
        return self.unsaved.outline

    @property
    def is_changed(self) -> bool:
        return self.outline != (self.unsaved.base or _blank()) or self.unsaved.budget is not None

    def rebase(self, latest: Outline | None) -> None:
        """Let the draft replace the tree as it is stored now, `latest`. With None, it becomes a new tree."""
        del _in_session()[_slot(self.unsaved)]
        self.unsaved.base = latest
        _in_session()[_slot(self.unsaved)] = self
        url.update(tree=latest.tree if latest else None)

    def key(self, name: str, node: Node | None = None) -> str:
        """A widget's key: for the field `name` of the tree, or of `node`."""
        if node is not None:
            self.drawn[id(node)] = node
        return f"draft-{name}-{self.token}-{id(node)}"

    def text(self, name: str, node: Node | None = None) -> dict[str, Any]:
        """The arguments of a one-line box, as for `key`. It reports at a pause in typing, not only when it is left."""
        return {"key": self.key(name, node), "live": "1s"}


def _slot(unsaved: Unsaved) -> tuple[str, str] | None:
    """A new tree's draft goes to any study."""
    return (unsaved.study, unsaved.base.tree) if unsaved.base else None


def _in_session() -> dict[tuple[str, str] | None, Draft]:
    drafts: dict[tuple[str, str] | None, Draft] = st.session_state.setdefault("drafts", {})
    return drafts


def find_draft(study: str, tree: str | None) -> Draft | None:
    """The draft of `tree` in `study`, or of a new tree for None: the one that the URL names, or else the session's."""
    drafts, token = _in_session(), st.query_params.get("draft")
    is_open = any(draft.token == token for draft in drafts.values())
    if token and not is_open and (unsaved := load_drafts(stored.workspace()).get(token)):
        drafts[_slot(unsaved)] = Draft(unsaved, token, deepcopy(unsaved))
    return drafts.get((study, tree) if tree else None)


def start_draft(study: str, base: Outline | None) -> Draft:
    """A draft for `study` that starts from the stored tree `base`, or from nothing."""
    draft = Draft(Unsaved(study, deepcopy(base) or _blank(), base))
    _in_session()[_slot(draft.unsaved)] = draft
    return draft


def keep(draft: Draft, *, was_shown: bool) -> None:
    """Bring the workspace's copy of `draft` up to date, and name it in the URL. It `was_shown` in the last run."""
    wanted = deepcopy(draft.unsaved) if draft.is_changed else None
    # A URL that has lost the token under an untouched editor is the Back button's doing, which must not be undone.
    may_name = not was_shown or wanted != draft.in_workspace
    try:
        if wanted and wanted != draft.in_workspace:
            keep_draft(stored.workspace(), draft.token, wanted)
        elif draft.in_workspace and not wanted:
            drop_draft(stored.workspace(), draft.token)
        draft.in_workspace = wanted
    except CannotStore as error:
        notice(f"A reload would lose this draft. {error}", "warning")
    if wanted and may_name and st.query_params.get("draft") != draft.token:
        url.update(draft=draft.token)


def discard(token: str) -> None:
    """Forget the draft with `token`, here and in the workspace."""
    drop_draft(stored.workspace(), token)
    st.session_state["drafts"] = {slot: draft for slot, draft in _in_session().items() if draft.token != token}
    if st.query_params.get("draft") == token:
        url.update(draft=None)


def move_drafts(study: str, new_name: str) -> None:
    """Let this session's drafts for `study` be for `new_name`, as those in the workspace now are."""
    for draft in _in_session().values():
        if draft.unsaved.study == study:
            draft.unsaved.study = new_name
    st.session_state["drafts"] = {_slot(draft.unsaved): draft for draft in _in_session().values()}


def other_drafts(open_draft: Draft | None) -> None:
    """Offer the unsaved trees besides `open_draft`, such as one whose browser tab was closed."""
    others = load_drafts(stored.workspace())
    others.pop(open_draft.token if open_draft else "", None)
    if not others:
        return
    with st.popover(f"Unsaved trees ({len(others)})", icon=":material/history:"):
        for token, unsaved in others.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                paragraph(f"{shorten(unsaved.outline.tree, 40) or 'An unnamed tree'}, for “{unsaved.study}”")
                place = {"into": unsaved.study, "tree": unsaved.base.tree if unsaved.base else None, "draft": token}
                st.button("Open", key=f"open-{token}", on_click=partial(url.update, **place))
