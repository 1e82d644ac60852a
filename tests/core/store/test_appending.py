from dataclasses import replace

import pytest
from helpers import TREES_YAML, read

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.lookup import stored_study_name
from voirdire.core.store.appending import add_judgments, append_study
from voirdire.core.store.studies import load_study, save_study
from voirdire.core.studies.joining import appended
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.step_view import StepView, step_views
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.trees.simulation import simulate

LATE = "tree,truth,step,parent,claim,judge,credence\nt,false,root,,Late.,A,70\nt,false,1,root,After ten.,A,80\n"


def flat(trees, judge, **columns):
    """A step a tree, with the names exactly as given."""
    judgments = [{"step_row": row, "judge": judge, "credence": 60} for row in range(len(trees))]
    return Study("study", {"tree": trees, **columns}, {"tree": trees}, judgments, {judge: "person"})


def test_an_append_without_depths_lands_on_the_stored_step(workspace):
    save_study(workspace, read(LATE))
    new = read("tree,truth,step,judge,credence\nt,false,1,B,15\nu,true,root,B,90\n")
    append_study(workspace, "study", new, depth_given=False)
    study = load_study(workspace, "study")
    counts = evaluate(select_cohort(study), Setting(0, 50)).counts
    assert (study.depths, len(study.steps), counts.tn, counts.tp) == ([2], 3, 1, 1)


def test_a_step_at_several_depths_or_at_none_stops_the_append(workspace):
    save_study(workspace, stored := read(TREES_YAML, "t.yaml"))
    for step, cause in (("root", "depths 0, 1, 2. Add a depth column"), ("9", "no step “9” at depth 2")):
        new = read(f"tree,step,judge,credence\nlate-train,{step},B,15\n")
        with pytest.raises(VoirdireError, match=cause):
            append_study(workspace, "t", new, depth_given=False)
    assert load_study(workspace, "t").fingerprint == stored.fingerprint


@pytest.mark.parametrize(("old", "new"), [("1", "1.0"), ("10.0", "10"), ("007", "7"), ("Alpha", "alpha"), ("0", "0.0")])
def test_names_that_look_alike_need_a_decision(workspace, old, new):
    for decision, trees, judges in (("same", 2, 1), ("different", 3, 2)):
        save_study(workspace, flat([old], old), overwrite=True)
        again = flat(["100", new], new) if decision == "different" else replace(flat(["100", new], new), judgments=[])
        with pytest.raises(NeedsDecision, match=f"item “{new}” and “{old}”, judge"):
            append_study(workspace, "study", again)
        assert "look alike" in append_study(workspace, "study", again, look_alikes=decision).warnings[0]
        study = load_study(workspace, "study")
        assert (len(study.trees), len(study.judges)) == (trees, judges)


def test_the_store_appends_what_the_whole_study_would_become(workspace):
    old = flat(["a", "b", "c"], "x", truth=[True, None, None], metadata=[metadata_text({"set": "1"}), "", ""])
    new = flat(["d", "b", "a"], "y", truth=[False, True, None], metadata=[metadata_text({"set": "2", "year": 9})] * 3)
    save_study(workspace, old)
    append_study(workspace, "study", new)
    study = load_study(workspace, "study")
    assert study.fingerprint == appended(old, new).fingerprint
    assert study.trees["truth"].astype("Int64").fillna(-1).tolist() == [1, 1, -1, 0]
    assert study.metadata.to_numpy().tolist() == [["1", "9"], ["2", "9"], ["", ""], ["2", "9"]]


def test_an_append_leaves_the_stored_rows_in_place(workspace):
    save_study(workspace, study := replace(simulate(20), name="s"))
    with workspace.write() as db:
        for table in ("trees", "steps", "judgments"):
            for change in ("update", "delete"):
                db.execute(
                    f"create trigger {change}_{table} before {change} on {table} begin select raise(abort, ''); end"
                )
    step = tuple(study.steps.loc[0, ["tree", "depth", "step"]])
    add_judgments(workspace, "s", [Judgment(10, item=step, judge="m")], {step: step_views(study)[0]}, "model")
    append_study(workspace, "s", flat(["new"], "x"))
    assert len(load_study(workspace, "s").judgments) == len(study.judgments) + 2


def test_an_answer_replaces_a_failure_and_a_judge_keeps_one_identity(workspace):
    save_study(workspace, flat(["a"], "x"))

    def add(credence, failure="", seen=StepView(""), prompt="one"):  # noqa: B008
        rated = Judgment(credence, failure_kind=failure, tokens=7, item=("a", 1, "root"), judge="m")
        add_judgments(
            workspace, "study", [rated], {rated.item: seen}, "model", {"model": "runs/a/final", "prompt": (prompt,)}
        )
        stored = load_study(workspace, "study").judgments.fillna({"credence": -1})
        return stored.loc[stored["judge"] == "m", ["credence", "failure", "tokens"]].to_numpy().tolist()

    assert add(None, "server") == [[-1, "server", 7]]
    assert add(None, "unusable") == [[-1, "unusable", 7]]
    assert add(30) == add(90) == add(None, "server") == add(5, seen=StepView("Other words")) == [[30, "", 7]]
    study = load_study(workspace, "study")
    assert study.retired["credence"].tolist() == [5] and study.about.identities["m"]["model"] == "runs/a/final"
    with pytest.raises(VoirdireError, match="differs in: prompt"):
        add(30, prompt="two")


def test_choices_do_not_join_credences(workspace):
    save_study(workspace, flat(["a"], "x"))
    new, choice = flat(["b"], "y"), Criterion(scale=Categories(("a", "b")))
    with pytest.raises(VoirdireError, match="gave credences, and those in the file gave choices"):
        append_study(
            workspace,
            "study",
            replace(new, about=replace(new.about, criteria=(choice,))),
        )


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("false", "true", "trees"),
        ("Late.", "Early.", "steps"),
        ("A,70", "A,75", "judgments"),
        (",A,80", ",,", "judgments"),
    ],
)
def test_a_changed_file_is_never_answered_with_its_stored_copy(workspace, tmp_path, old, new, part):
    (file := tmp_path / "late.csv").write_text(LATE)
    assert stored_study_name(workspace, str(file)) == "late"
    late = Judgment(10, item=("t", 2, "1"), judge="m")
    add_judgments(workspace, "late", [late], {late.item: StepView("After ten.")}, "model")
    assert stored_study_name(workspace, str(file)) == "late"
    file.write_text(LATE.replace(old, new))
    with pytest.raises(VoirdireError, match=f"differs from the stored study “late” in its {part}"):
        stored_study_name(workspace, str(file))
