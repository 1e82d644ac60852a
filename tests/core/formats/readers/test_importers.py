"""Other tools' files, recognised by their content. `fixtures/inspect/write_logs.py` says where the logs are from."""

import gzip
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import cli, cli_error, read

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.reading import open_files, read_files, read_study_file
from voirdire.core.store.opinions import opinions_on
from voirdire.core.store.question_sets import load_set

CASES, INSPECT = (Path(__file__).parents[3] / "fixtures" / name for name in ("cases", "inspect"))


def lines(*records):
    return "\n".join(json.dumps(record, sort_keys=True) for record in records)


def by_judge(study, field="credence"):
    return study.judgments.fillna({"credence": -1}).groupby("judge", sort=False)[field].agg(list).to_dict()


def test_a_folder_of_multiple_choice_logs_becomes_opinions(workspace, tmp_path):
    (tmp_path / "quiz").mkdir()
    for name in ("quiz-careful.eval", "quiz-hasty.json"):
        shutil.copy(INSPECT / name, tmp_path / "quiz")
    assert cli("import", tmp_path / "quiz", "--json")["opinions"] == 8
    quiz = load_set(workspace, "quiz")
    first, opinions = quiz.questions[0], opinions_on(workspace, quiz)
    assert (first.candidates, first.right, first.metadata) == (("oak", "fir", "elm"), (1,), {"topic": "plants"})
    assert [opinion.answer for opinion in opinions["mockllm/careful"]] == [1, 2, 0, 0]
    assert [opinion.failure_kind for opinion in opinions["mockllm/hasty"]] == ["", "", "unusable", "server"]
    assert (opinions["mockllm/hasty"][1].analysis, opinions["mockllm/hasty"][1].tokens) == (
        "It can only be A.\nANSWER: A",
        40,
    )


def test_epochs_are_variants():
    judge = cli("audit", INSPECT / "quiz-twice.eval", "--json")["judges"]["mockllm/wavering"]
    assert (judge["judged"], judge["right"], judge["flips"]) == (8, 7, 1)


def test_scorers_of_one_output_are_judges():
    study = read_study_file(INSPECT / "sums.eval")
    assert by_judge(study) == {
        "includes": [100, 100, 0, 100, 100, 0],
        "model_graded_qa (mockllm/strict)": [100, 0, 100, 100, 0, 0],
        "model_graded_qa (mockllm/lenient)": [100, 100, 100, 100, 100, -1],
    }
    assert study.judgments["failure"].iloc[-1] == "unusable" and study.trees["truth"].tolist() == [True, False, True]
    assert (study.steps["claim"][1], study.trees["context"][1]) == ("Not 7 but 8.", "What is 3 + 4?\n\nTarget: 7")


def test_a_model_that_answers_yes_or_no_is_itself_the_judge():
    study = read_study_file(INSPECT / "checking.eval")
    assert by_judge(study, "choice") == {"mockllm/checker": ["yes", "yes", ""]}
    assert study.trees["category"].tolist() == ["yes", "no", "yes"]


def test_a_damaged_log_is_named():
    data = bytearray((INSPECT / "sums.eval").read_bytes())
    start = zipfile.ZipFile(io.BytesIO(data)).getinfo("samples/2_epoch_1.json").header_offset
    data[start + 200 : start + 210] = bytes(10)
    with pytest.raises(VoirdireError, match=r"2_epoch_1\.json in s\.eval cannot be unpacked"):
        read(bytes(data), "s.eval")


def harness_line(number, doc, target, requests, replies, **metrics):
    """With the fields of `evaluator.evaluate`, as `save_results_samples` spells them in lm-eval 0.4.13."""
    arguments = {f"gen_args_{n}": {"arg_0": prompt, "arg_1": rest} for n, (prompt, rest) in enumerate(requests)}
    fields = {"doc_id": number, "doc": doc, "target": target, "arguments": arguments, "filtered_resps": replies}
    return fields | {"resps": [[reply] for reply in replies], "filter": "none", "metrics": list(metrics), **metrics}


def test_harness_likelihoods_become_opinions_of_the_model_beside_them(tmp_path):
    def line(number, likelihoods, target, acc):
        doc = {"question": f"Legs of animal {number}?", "choices": ["2", "4", "6"], "subject": "legs"}
        replies = [[str(value), "False"] for value in likelihoods]
        return harness_line(
            number, doc, target, [("…Answer:", f" {text}") for text in doc["choices"]], replies, acc=acc
        )

    date = "2025-01-02T03-04-05.678901"
    (file := tmp_path / f"samples_legs_{date}.jsonl").write_text(
        lines(line(0, (-3, -2, -1), "2", 1.0), line(1, (-1, -1.5, -9), "2", 0.0))
    )
    (tmp_path / f"results_{date}.json").write_text(json.dumps({"model_name": "org/tiny"}))
    found = read_files(open_files(file)).contents
    # The target "2" is the third choice, and not the text "2": only so does the harness's own acc come out.
    assert [(q.right, q.metadata) for q in found.questions.questions] == [((2,), {"subject": "legs"})] * 2
    opinion = found.opinions["org/tiny"]["0"]
    assert (found.questions.name, opinion.answer, round(opinion.confidence, 3)) == ("legs", 2, 0.665)


def test_harness_filters_are_judges():
    line = harness_line(
        0, {"question": "2 + 2?"}, "4", [("Q: 2 + 2?", {"until": ["\n"]})], ["It is 4."], exact_match=0.0
    )
    study = read(lines(line | {"filter": "strict"}, line | {"filter": "loose", "exact_match": 1.0}), "samples.jsonl")
    assert by_judge(study) == {"exact_match (strict)": [0], "exact_match (loose)": [100]}


def test_label_studio_ratings():
    full = read((CASES / "label-studio.json").read_bytes(), "x.json", scale="0:5")
    assert by_judge(full) == {"1": [60] * 3, "2": [80] * 3} and full.steps["claim"][0] == "The gate was shut."
    assert by_judge(read((CASES / "label-studio-flat.csv").read_bytes(), scale="1:5")) == {"1": [50] * 2, "2": [75] * 2}
    minimal = [
        {"id": 1, "annotator": n, "annotation_id": n, "quality": [{"rating": n}], "lead_time": 9} for n in (1, 5)
    ]
    assert by_judge(read(json.dumps(minimal), "x.json", scale="1:5")) == {"1": [0], "5": [100]}


def test_label_studio_choices_predictions_and_ground_truth():
    def chose(choice, **fields):
        return {"result": [{"from_name": "mood", "type": "choices", "value": {"choices": [choice]}}], **fields}

    annotations = [
        chose("glad", completed_by={"id": 4, "email": "ann@example.org"}),
        chose("sad", completed_by=5, was_cancelled=True),
        chose("sad", completed_by=6, ground_truth=True),
    ]
    task = {
        "id": 7,
        "data": {"text": "Oh.", "score": 3},
        "annotations": annotations,
        "predictions": [chose("sad", model_version="v2")],
    }
    study = read(json.dumps([task, {"id": 8, "data": {"text": "Ah."}, "annotations": []}]), "x.json")
    assert by_judge(study, "choice") == {"ann@example.org": ["glad"], "v2": ["sad"]} and study.judges["v2"] == "model"
    assert study.trees["category"].tolist() == ["sad", ""] and "1 cancelled annotation" in study.about.warnings[0]


def test_mturk_leaves_out_rejected_work_and_counts_it():
    mapping = ("--map=tree=Input.item", "--map=truth=Input.gold", "--map=credence=Answer.chance")
    for flags in (mapping, ()):
        result = cli("evaluate", CASES / "mturk.csv", *flags, "--json")
        assert (result["tp"], result["tn"], result["judgments"]) == (1, 1, 4)
    assert cli("import", CASES / "mturk.csv", "--json")["warnings"] == ["2 rejected assignments left out."]
    form = '"[{""mood"": {""glad"": %s, ""sad"": %s}}]"'
    rows = f"H1,W1,Submitted,{form % ('true', 'false')},\nH1,W2,Submitted,{form % ('false', 'true')},\n"
    rows += "H1,W3,Submitted,,Spam\n"
    study = read("HITId,WorkerId,AssignmentStatus,Answer.taskAnswers,Reject\n" + rows)
    assert by_judge(study, "choice") == {"W1": ["glad"], "W2": ["sad"]}


@pytest.mark.parametrize(
    ("name", "claim"), [("forms.csv", "How likely is it that the gate"), ("qualtrics.csv", "The gate")]
)
def test_a_survey_has_a_row_for_each_rater(name, claim):
    study = read((CASES / name).read_bytes() + b"Average" + b",50" * (4 if name == "forms.csv" else 8) + b"\n")
    assert list(by_judge(study).values()) == [[81 + n, 21 + n, 61 + n] for n in range(4)]
    assert study.steps["claim"][0].startswith(claim)


def test_qualtrics_in_a_zip_with_a_preview_and_in_long_form():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("survey.csv", (CASES / "qualtrics.csv").read_text().replace(":00,0,100,49", ":00,1,100,49"))
    assert list(read(buffer.getvalue(), "download.zip").judges) == ["R_2", "R_3", "R_4"]
    for mapping in ({}, {"judge": "Q1", "credence": "Q2"}):
        long = read((CASES / "qualtrics-long.csv").read_bytes(), mapping=mapping)
        assert by_judge(long) == {"P0": [30, 48, 66], "P1": [39, 57, 75]} and len(long.trees) == 3


def test_a_form_in_words_keeps_its_scale_and_drops_its_other_questions():
    study = read(
        "Timestamp,What is your age?,The gate was shut.,The lamp was lit.,Anything to add?\n"
        "1/2/2025 9:00:00,34,Strongly agree,Disagree,No\n1/2/2025 9:05:00,51,Agree,Neutral,It was fun\n"
    )
    assert list(by_judge(study).values()) == [[100, 25], [75, 50]]


def test_nested_json_and_gzip():
    nested = lines(
        *({"item": {"id": n, "topic": "law"}, "by": {"name": "ann"}, "result": {"p": 60 + n}} for n in (1, 2))
    )
    study = read(gzip.compress(nested.encode()), "x.jsonl.gz", mapping={"judge": "by.name", "credence": "result.p"})
    assert (study.name, by_judge(study), list(study.metadata)) == ("x", {"ann": [61, 62]}, ["item.topic"])
    listed = {"item": "a", "ratings": [{"rater": "ann", "score": 60}, {"rater": "bo", "score": 70}]}
    keyed = {"item": "a", "scores": {"ann": 60, "bo": 70}}
    for record in (listed, keyed):
        assert by_judge(read(json.dumps([record]), "x.json")) == {"ann": [60], "bo": [70]}


def truths(study):
    return study.steps["step_truth"].astype(object).fillna("?").tolist()


def test_a_long_table_of_chains_is_put_in_order():
    study = read(
        "tree,context,step,claim,first_error,judge,credence\n"
        "t,Sum?,10,Done.,2,m,70\nt,Sum?,2,Five.,2,m,20\nt,Sum?,1,Add.,2,m,90\nu,Half?,1,Halve.,,m,80\n"
    )
    assert study.steps[["claim", "position"]].to_numpy().tolist() == [
        ["Add.", 1],
        ["Five.", 2],
        ["Done.", 3],
        ["Halve.", 1],
    ]
    assert truths(study) == [True, False, "?", True] and study.trees["truth"].tolist() == [False, True]
    assert study.keyed_judgments().set_index(["tree", "step"])["credence"]["t"].to_dict() == {
        "10": 70,
        "2": 20,
        "1": 90,
    }


def test_unjudged_steps_in_a_table_stand_in_the_files_order():
    study = read("tree,context,claim,step_truth\nt,Sum?,Add.,true\nt,Sum?,Five.,false\nt,Sum?,Add.,\n")
    assert (study.steps["position"].tolist(), truths(study), len(study.judgments)) == ([1, 2, 3], [True, False, "?"], 0)


def test_chains_in_json():
    chain = {"id": "t", "problem": "Sum?", "steps": ["Add.", "Five.", "Done."], "generator": "g"}
    labelled = read(lines(chain | {"label": 0}, chain | {"id": "u", "label": -1}), "x.jsonl")
    assert truths(labelled) == [False, "?", "?", True, True, True] and list(labelled.metadata) == ["generator"]
    with pytest.raises(NeedsDecision, match="from 0 or from 1"):
        read(lines(chain | {"first_error": 2}), "x.jsonl")
    scored = chain | {"first_error": 2, "scores": {"m": [0.9, 0.2, 0.5], "n": [0.8, 0.6, 0.7]}}
    study = read(lines(scored), "x.jsonl", scale="0:1", decisions={"first_error": "1-based"})
    assert truths(study) == [True, False, "?"] and by_judge(study) == {"m": [90, 20, 50], "n": [80, 60, 70]}
    steps = [
        {"text": text, "correct": right, "judgments": [{"judge": "m", "credence": 40}]}
        for text, right in (("Add.", True), ("Five.", False))
    ]
    study = read(json.dumps([{"context": "Sum?", "steps": steps}]), "x.json")
    assert (truths(study), by_judge(study), study.trees["context"][0]) == ([True, False], {"m": [40, 40]}, "Sum?")
    with pytest.raises(VoirdireError, match="3 steps, but 2 values"):
        read(lines(chain | {"scores": [50, 60]}), "x.jsonl")


def test_an_unknown_format_is_refused_and_recognition_can_be_switched_off():
    assert "Formats: chains" in cli_error("import", CASES / "mturk.csv", "--format", "turk")
    assert cli("import", CASES / "mturk.csv", "--format=table", "--map=credence=chance", "--json")["judgments"] == 6
