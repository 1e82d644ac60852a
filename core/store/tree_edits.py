"""Saving an edited tree without undoing what reached the study while it was being edited."""

from dataclasses import replace

from voirdire.core.errors import VoirdireError
from voirdire.core.store.drafts import Unsaved
from voirdire.core.store.studies import Conflict, save_study, study_versions, update_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.core.trees.editing import Edit, edit_tree, empty_study, without_tree
from voirdire.core.trees.outline import Outline, outline_of
from voirdire.core.words import count


def stored_outline(study: Study, tree: str) -> Outline | None:
    """`tree` as `study` has it now; None if it has none, or none that can be edited."""
    return outline_of(study, tree) if (study.trees["tree"] == tree).any() else None


def _require_unchanged(study: Study, base: Outline) -> None:
    if stored_outline(study, base.tree) != base:
        raise Conflict(f"“{base.tree}” has been changed elsewhere since you opened it, and was left as it is.")


def edited(study: Study, draft: Unsaved) -> Edit:
    """What saving `draft` would make of `study`."""
    outline = draft.outline.without_untouched_versions()
    if draft.base:
        _require_unchanged(study, draft.base)
    else:
        outline = replace(outline, tree=outline.tree.strip())
        if (study.trees["tree"] == outline.tree).any():
            raise VoirdireError(f"“{study.name}” already has “{outline.tree}”. Choose another name.")
    if draft.budget is not None:
        study = replace(study, about=replace(study.about, budget=draft.budget))
    return edit_tree(study, outline)


def save_tree(workspace: Workspace, draft: Unsaved, may_retire: int = 0) -> Edit:
    """Store `draft`, and its study if that is new. Retiring more than `may_retire` judgments is a `Conflict`."""
    edits = []

    def change(latest: Study) -> Study:
        edits.append(edit := edited(latest, draft))
        if edit.retired > may_retire:
            raise Conflict(f"Nothing was saved: it would now retire {count(edit.retired, 'judgment')}. Save again.")
        return edit.study

    if draft.study in study_versions(workspace):
        update_study(workspace, draft.study, change)
    else:
        save_study(workspace, change(empty_study(draft.study)))
    return edits[0]


def delete_tree(workspace: Workspace, name: str, base: Outline) -> None:
    """Take a tree out of the study `name`, if it is still as in `base`. Its judgments are retired."""

    def change(latest: Study) -> Study:
        _require_unchanged(latest, base)
        return without_tree(latest, base.tree)

    update_study(workspace, name, change)
