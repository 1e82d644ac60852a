from copy import deepcopy
from dataclasses import asdict, replace

import pytest
from helpers import read

from voirdire.core.errors import CannotCompute
from voirdire.core.store.appending import append_study
from voirdire.core.store.drafts import Unsaved, keep_draft, load_drafts
from voirdire.core.store.studies import Conflict, add_plan, load_study, save_study, set_tags, withdraw_plan
from voirdire.core.store.tree_edits import delete_tree, save_tree
from voirdire.core.studies.step_view import StepView
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.editing import edit_tree
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.frozen_plans import confirm, freeze, new_trees
from voirdire.core.trees.outline import Node, Outline, outline_of
from voirdire.core.trees.replication import replication_table
from voirdire.core.trees.rules import Rule

TREE = "tree,step,parent,claim,judge,credence\nt,root,,Root,x,60\nt,1,root,Old,x,70\nt,2,root,Same,x,80\n"


def test_an_edit_retires_exactly_the_judgments_whose_words_changed():
    rows = "t,root,,Root,x,60\nt,1,root,Old,x,70\nt,2,root,Same,x,80\n"
    study = read("tree,step,parent,claim,judge,credence\n" + rows)
    outline = outline_of(study, "t")
    assert edit_tree(study, outline).study.fingerprint == study.fingerprint
    outline.depths[2].subclaims[0].claim = "New"
    edited = edit_tree(study, outline).study
    assert edited.keyed_judgments()[["step", "credence"]].to_numpy().tolist() == [["2", 80]]
    assert [StepView.from_json(seen) for seen in edited.retired["seen"]] == [
        StepView("Root", subclaims=("Old", "Same")),
        StepView("Old"),
    ]


def opened(workspace):
    base = outline_of(load_study(workspace, "study"), "t")
    return Unsaved("study", deepcopy(base), base)


def test_judgments_come_back_with_their_words_even_on_a_step_that_was_written_anew(workspace):
    save_study(workspace, study := read(TREE))
    draft = opened(workspace)
    del draft.outline.depths[2].subclaims[0]
    assert save_tree(workspace, draft, 2).retired == 2
    draft = opened(workspace)
    draft.outline.depths[2].subclaims.insert(0, Node("Old"))
    edit = save_tree(workspace, draft)
    assert (edit.retired, edit.restored, load_study(workspace, "study").fingerprint) == (0, 2, study.fingerprint)


def test_an_older_draft_overwrites_nothing_and_retires_no_new_judgment(workspace):
    save_study(workspace, read(TREE))
    older, newer = opened(workspace), opened(workspace)
    older.outline.truth, newer.outline.depths[2].claim = True, "Newer"
    append_study(workspace, "study", read("tree,depth,judge,credence\nt,2,y,30\n"))
    with pytest.raises(Conflict, match="now retire 2 judgments"):
        save_tree(workspace, newer, 1)
    saved = save_tree(workspace, newer, 2).study.fingerprint
    for attempt in (lambda: save_tree(workspace, older, 9), lambda: delete_tree(workspace, "study", older.base)):
        with pytest.raises(Conflict, match="changed elsewhere"):
            attempt()
    assert load_study(workspace, "study").fingerprint == saved


def test_an_older_note_does_not_overwrite_a_newer_one(workspace):
    save_study(workspace, read(TREE))
    set_tags(workspace, "study", "t", 2, ["odd"], "newer", shown=([], ""))
    with pytest.raises(Conflict, match="“newer”"):
        set_tags(workspace, "study", "t", 2, [], "older", shown=([], ""))
    set_tags(workspace, "study", "t", 2, [], "informed", shown=(["odd"], "newer"))
    assert load_study(workspace, "study").tags["note"].tolist() == ["informed"]


def test_an_imported_items_truth_is_corrected_without_a_claim():
    study = read("tree,truth,judge,credence\nt,true,x,60\n")
    edit = edit_tree(study, replace(outline_of(study, "t"), truth=False))
    assert (edit.study.trees["truth"].tolist(), len(edit.study.judgments)) == ([False], 1)


def test_an_untouched_version_is_not_saved_and_a_draft_comes_back_whole(workspace):
    depths = {1: Node("Root"), 0: Node("Root"), 2: Node("Root", subclaims=[Node("Sub", ["quote"])])}
    keep_draft(workspace, "token", draft := Unsaved("new", Outline("t", depths=depths), budget=90))
    assert load_drafts(workspace) == {"token": draft}
    assert save_tree(workspace, draft).study.depths == [0, 2]
    assert save_tree(workspace, Unsaved("bare", Outline("t", depths={1: Node("Root")}))).study.depths == [1]


def judged(name, *trees):
    return read("tree,truth,judge,credence\n" + "".join(f"{tree},true,x,60\n" for tree in trees), f"{name}.csv")


def test_only_judgments_that_arrived_after_a_plan_confirm_it(workspace):
    for study in (judged("pilot", "a"), judged("earlier", "b")):
        save_study(workspace, study)
    plan = freeze(select_cohort(load_study(workspace, "pilot")), Rule.named(), Setting())
    for name in ("earlier", "example", "simulated"):
        with pytest.raises(CannotCompute, match="before the freeze"):
            confirm(plan, load_study(workspace, name))
    append_study(workspace, "earlier", judged("more", "a", "c"))
    assert new_trees(plan, load_study(workspace, "earlier")) == ["c"]
    add_plan(workspace, "pilot", asdict(plan))
    withdraw_plan(workspace, "pilot", asdict(plan))
    assert load_study(workspace, "pilot").plans[0]["withdrawn"]


def test_replication_keeps_to_the_posts_own_trees_and_judges(workspace, ought):
    save_study(workspace, ought)
    rows = [f"{tree},{depth},J{judge}0,90" for tree in ("mine",) for depth in (0, 1, 2) for judge in range(4)]
    rows += [f"{tree},0,guest,99" for tree in ought.trees["tree"]]
    append_study(workspace, ought.name, read("tree,depth,judge,credence\n" + "\n".join(rows)))
    table = replication_table(load_study(workspace, ought.name))
    assert table.equals(replication_table(ought)) and table["Agrees"].sum() == 10
