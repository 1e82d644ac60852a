"""Label Studio's exports, of which `fixtures/label_studio` holds the real converter's, and pairs with swapped sides."""

import json
from pathlib import Path

import pytest
from helpers import read

from voirdire.core.auditing import audit_of
from voirdire.core.errors import NeedsDecision, VoirdireError

FIXTURES = Path(__file__).parents[3] / "fixtures"
EXPORTS = ("full.json", "flat.csv", "flat.tsv", "minimal.json")


def study_in(path, **options):
    return read((FIXTURES / path).read_bytes(), Path(path).name, **options)


def by_judge(study, field="choice"):
    return study.judgments.groupby("judge")[field].agg(list).to_dict()


@pytest.mark.parametrize(
    ("name", "items", "accuracies"), [("per-item", 4, [1, 0.5]), ("depth", 4, [1, 0.5]), ("taxonomy", 3, [1, 0.33])]
)
def test_items_and_accuracies(name, items, accuracies):
    judges = audit_of(study_in(f"logs/studio-{name}.json")).judges
    assert judges["judged"].tolist() == [items] * 2 and judges["accuracy"].round(2).tolist() == accuracies


def test_predictions_that_are_only_ids_are_counted():
    warnings = study_in("logs/studio-prediction-ids.json").about.warnings
    assert "3 predictions left out, since the export has only ids for them." in warnings


def test_truths_that_differ_stop_the_import():
    with pytest.raises(NeedsDecision, match="task 1: “good” conflicts with “bad”") as stop:
        study_in("logs/studio-two-truths.json")
    study = study_in("logs/studio-two-truths.json", decisions={stop.value.decision: "blank"})
    assert study.trees["category"].tolist() == ["", "good", "bad"] and "6 annotations" in study.about.warnings[0]


def test_a_control_that_answers_twice_is_not_overwritten():
    tasks = json.loads((FIXTURES / "logs/studio-depth.json").read_text())
    results = tasks[0]["annotations"][1]["result"]
    results.append(results[0] | {"value": {"choices": ["good"]}})
    with pytest.raises(NeedsDecision, match="second judgment"):
        read(json.dumps(tasks), "tasks.json")


def test_task_data_is_not_taken_for_a_lone_annotators_answer():
    with pytest.raises(NeedsDecision, match="score, sentiment"):
        study_in("logs/studio-flat-score.csv")
    study = study_in("logs/studio-flat-score.csv", mapping={"choice": "sentiment"})
    assert by_judge(study) == {"1": ["bad", "good", "bad", "good"]} and "score" in study.metadata


@pytest.mark.parametrize("mapping", [{}, {"choice": "faults.choices"}])
def test_the_order_of_labels_means_nothing(mapping):
    said = by_judge(study_in("logs/studio-multi-label.json", mapping=mapping))
    assert said["1"] == said["2"] == ["broken + late", "late + small", "broken + small"]


@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_of_one_project_reads_alike(export):
    path = f"label_studio/{export}"
    faults = study_in(path, mapping={"choice": "faults"})
    assert by_judge(faults) == {"1": ["broken + late", "late"], "2": ["broken + late"] * 2}
    assert "depth" in faults.metadata and by_judge(faults, "explanation")["2"][1] == "That is worth 5 to me."
    assert by_judge(study_in(path, mapping={"choice": "topic"}))["1"] == ["product > lid", "product > strap"]
    stars = study_in(path, mapping={"credence": "stars"}, scale="1:5")
    assert by_judge(stars, "credence") == {"1": [0, 50], "2": [25, 100]}


@pytest.mark.parametrize("export", EXPORTS[1:])
def test_answers_per_item_need_the_full_export(export):
    with pytest.raises(VoirdireError, match="as full JSON"):
        study_in(f"label_studio/{export}", mapping={"choice": "sharp"})
    full = study_in("label_studio/full.json", mapping={"choice": "sharp"})
    assert by_judge(full) == {"1": ["yes", "no", "no", "no"], "2": ["no", "yes", "no", "no"]}


def test_swapped_sides_are_swapped_back():
    study = study_in("logs/swapped-sides.csv")
    assert by_judge(study) == {judge: ["model_a", "model_b", "model_a"] for judge in "ab"}
    assert {"model_a", "model_b"} <= set(study.metadata) and "In 3 rows" in study.about.warnings[0]


@pytest.mark.parametrize(("one", "other"), [("A", "B"), ("Left", "Right"), ("tie (bothbad)",) * 2, ("gpt-1",) * 2])
def test_the_truth_and_the_outputs_follow_their_sides(one, other):
    study = read(
        "item,system_a,system_b,output_a,output_b,judge,choice,truth\n"
        f"q,gpt-1,big,Hi.,Hello.,ann,{one},{one}\nq,big,gpt-1,Hello.,Hi.,bo,{other},{other}\n"
    )
    assert by_judge(study) == {"ann": [one], "bo": [one]} and "output_a" in study.metadata


def test_other_pairs_under_one_id_are_other_items_and_a_choice_of_no_side_stops():
    header = "question_id,model_a,model_b,judge,choice\nq,s,m,ann,A\n"
    assert read(header + "q,s,l,bo,B\n").trees["tree"].tolist() == ["q: m and s", "q: l and s"]
    with pytest.raises(VoirdireError, match="row 3, column “choice”: “better” names no side"):
        read(header + "q,m,s,bo,better\n")
