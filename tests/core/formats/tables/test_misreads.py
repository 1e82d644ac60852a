"""Files that can be taken in a wrong sense: each gives its right result, or a stop whose remedy does."""

import io
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from helpers import cli, cli_error, read

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.reading import open_files, read_answered_set, read_files, read_set_path
from voirdire.core.formats.writers.export import study_bytes
from voirdire.core.store.studies import load_study

CASES = Path(__file__).parents[3] / "fixtures/cases"
WIDE = "item,gold,ann,bo\na,true,90,80\nb,true,85,71\nc,false,20,34\nd,false,10,24\n"


def case(name, **options):
    return read((CASES / name).read_bytes(), name, **options)


def asked(content, **options):
    """The option that a stop names."""
    with pytest.raises(NeedsDecision) as stop:
        read(content, **options)
    return stop.value.decision


def with_column(name, values):
    return "".join(f"{line},{value}\n" for line, value in zip(WIDE.splitlines(), [name, *values], strict=True))


def credences(study):
    return study.judgments["credence"].tolist()


def test_an_append_lands_on_the_stored_step(workspace):
    cli("import", CASES / "append-1.csv", "--name", "s")
    cli("import", CASES / "append-2.csv", "--name", "s", "--append")
    assert load_study(workspace, "s").size == {"trees": 1, "steps": 2, "judgments": 3}
    assert cli("evaluate", "s", "--percentile", 0, "--json")["tn"] == 1


def test_ids_that_look_alike_are_a_question(workspace):
    cli("import", CASES / "float-ids-1.csv", "--name", "s")
    appending = ("import", CASES / "float-ids-2.csv", "--name", "s", "--append")
    assert "--look-alikes same|different" in cli_error(*appending)
    cli(*appending, "--look-alikes", "same")
    assert load_study(workspace, "s").size == {"trees": 2, "steps": 2, "judgments": 4}
    in_one_file = "item,judge,score\n1,x,90\n1.0,y,80\n"
    assert asked(in_one_file) == "look_alikes"
    assert read(in_one_file, decisions={"look_alikes": "same"}).trees["tree"].tolist() == ["1"]


def test_truths_can_be_appended_to_a_survey(workspace, tmp_path):
    cli("import", CASES / "qualtrics.csv", "--name", "s")
    (tmp_path / "key.csv").write_text("item,truth\nQ1_1,yes\nQ2_1,no\n")
    cli("import", tmp_path / "key.csv", "--name", "s", "--append")
    assert load_study(workspace, "s").trees["truth"].dropna().tolist() == [True, False]


def test_a_parent_written_as_a_float_is_found():
    assert case("float-parent.csv").steps["parent"].tolist() == ["", "1", "1"]


def test_an_index_or_an_average_is_no_judge():
    assert list(case("index-column.csv").judges) == ["P1", "P2"]
    assert cli("evaluate", CASES / "index-column.csv", "--json")["tp"] == 2
    means = [85, 78, 27, 17]
    for name, values in (("Average", means), ("meanScore", means), ("pos", range(4)), ("made", range(1990, 1994))):
        assert list(read(with_column(name, values)).judges) == ["ann", "bo"], name
    assert asked(with_column("panel", means)) == "judge_columns"
    assert list(read(with_column("Max", [70, 95, 15, 40])).judges) == ["ann", "bo", "Max"]
    assert len(read(WIDE + "Average,,51,52\n").trees) == 4


def test_one_judge_on_another_scale_is_a_stop():
    assert "--judge-scale" in cli_error("import", CASES / "mixed-scales.csv")
    assert cli("evaluate", CASES / "mixed-scales.csv", "--judge-scale", "model=0:1", "--json")["tp"] == 2
    assert "“cy” lie between 1 and 5" in " ".join(read(with_column("cy", [5, 4, 2, 1])).about.warnings)  # perhaps timid
    assert "“model”" in " ".join(case("mixed-scales.csv", scale="0:100").about.warnings)
    # Clipping would turn two judges' every rating into 100.
    assert asked((CASES / "mixed-scales.csv").read_text(), scale="0:1", decisions={"bad_credences": "clip"}) == "scale"


def test_a_missing_value_code_is_no_rating():
    text, right = (CASES / "missing-code.csv").read_text(), [100, 75, 25, 75, 100, 0, 25]
    assert asked(text) == asked(text, scale="1:5") == asked(text.replace("99", "-9"), scale="1:5") == "missing"
    assert credences(read(text, scale="1:5", missing=["99"])) == right
    assert credences(read(text, scale="1:5", decisions={"bad_credences": "clip"})) == right
    with pytest.raises(NeedsDecision, match=r"perhaps 1:5.* 9 stands alone"):
        read(text.replace("99", "9"))


def test_label_is_the_truth_or_the_choice():
    text = (CASES / "label-confidence.csv").read_text()
    assert asked(text) == asked(text.replace("confidence", "score")) == "label_column"
    study = read(text, decisions={"label_column": "choice"})
    assert study.judgments["choice"].tolist() == ["false", "false", "true", "true"] and not any(study.trees["category"])
    assert read("task,worker,label,score\na,x,false,10\nb,x,true,85\n").trees["truth"].tolist() == [False, True]
    crowd = read("task,worker,label,gold\na,x,cat,cat\na,y,Dog,cat\nb,x,dog,dog\nb,y,dog,dog\n")
    assert (crowd.about.categories, crowd.trees["category"].tolist()) == (["cat", "dog"], ["cat", "dog"])


def test_likert_words_are_a_scale_that_is_shown_and_can_be_changed():
    reading = read_files(open_files(CASES / "likert.csv"))
    assert credences(reading.contents) == [100, 75, 25, 50] and reading.contents.about.measure == "ordinal"
    assert "“rating” the credence" in reading.described and "“Disagree” 2," in reading.warnings[0]
    own = case("likert.csv", levels=["Disagree", "Neutral", "Agree", "Strongly agree"])
    assert [round(value) for value in credences(own)] == [100, 67, 0, 33]
    text = (CASES / "likert.csv").read_text()
    assert asked(text + "c,P1,Sort of\n") == "levels"
    assert credences(read(text + "c,P1,Don't know\n")) == [100, 75, 25, 50]
    assert credences(read("item,rater,rating\na,x,5 - Great\nb,x,2\n", scale="1:5")) == [100, 25]


def test_no_remedy_stores_an_empty_study():
    assert asked("item,rater,rating\na,x,4/5\nb,x,2/5\n", decisions={"bad_credences": "skip"}) == "levels"


def test_choices_with_variants_metadata_and_some_truths():
    study = read(
        "pair_id,judge,order,verdict,gold,subset,seconds\n"
        "p1,m,AB,A,A,easy,3\np1,m,BA,Tie,A,easy,4\np2,m,AB,B,,hard,5\np2,m,BA,tie,,hard,6\np2,n,AB,tie,,hard,2\n",
        judge_kinds={"*": "model", "n": "person"},
    )
    assert (study.about.measure, study.about.categories) == ("choice", ["A", "B", "tie"])
    assert study.judgments["variant"].tolist() == ["AB", "BA", "AB", "BA", "AB"]
    assert (study.trees["category"].tolist(), study.judges) == (["A", ""], {"m": "model", "n": "person"})
    assert study.metadata.to_dict("list") == {"subset": ["easy", "hard"]}
    assert "not used: seconds" in " ".join(study.about.warnings)


def test_truths_must_be_in_the_judges_words():
    assert read("item,judge,choice,truth\na,x,pass,1\nb,x,fail,1\n").trees["category"].tolist() == ["pass", "pass"]
    assert asked("item,judge,choice,truth\na,x,A,1\nb,x,B,2\n") == "map"


def test_a_wide_table_of_choices_has_models_reasons_and_slices():
    study = read(
        "id,topic,gold,ann,gpt-4,gpt-4_reason\n1,law,A,A,B,Longer.\n2,art,B,B,B,Clearer.\n3,law,A,tie,A,Apt.\n"
    )
    assert (study.judges, list(study.metadata)) == ({"ann": "person", "gpt-4": "model"}, ["topic"])
    assert study.judgments.query("judge == 'gpt-4'")["explanation"].tolist() == ["Longer.", "Clearer.", "Apt."]
    assert set(read(WIDE, judge_kinds={"*": "model"}).judges.values()) == {"model"}


def test_a_survey_is_not_stored_transposed():
    text = "id,Q1,Q2,Q3\n1,80,20,60\n2,70,30,65\n"
    assert asked(text) == "layout"
    assert read(text, decisions={"layout": "survey"}).trees["tree"].tolist() == ["Q1", "Q2", "Q3"]
    text = "rater,age,gate,lamp\nann,34,80,20\nbo,51,70,30\ntruth,,yes,no\n"
    assert "same scale as the others': “age”" in " ".join(read(text).about.warnings)
    study = read(text, item_columns=["gate", "lamp"])
    assert (study.trees["truth"].tolist(), list(study.judges)) == ([True, False], ["ann", "bo"])


def test_one_judges_output_needs_no_judge_column_but_unknown_judges_do():
    assert list(read("id,verdict,gold\n1,pass,pass\n2,fail,pass\n").judges) == ["verdict"]
    assert asked("item,who,score,round\na,x,80,1\na,y,70,2\nb,y,60,1\nb,x,50,2\n") == "map"


def test_the_sheet_with_the_data_is_read_and_the_others_are_named():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Read me"
    for row in [("Column", "Meaning"), *((f"note {n}", "words") for n in range(9))]:
        book.active.append(row)
    data = book.create_sheet("Pilot")
    for row in [("film", "who", "belief"), ("a", "x", 60)]:
        data.append(row)
    book.save(buffer)
    with pytest.raises(NeedsDecision, match=r"sheet “Pilot” has no column for: item or tree\. It has: “film”"):
        read(buffer.getvalue(), "s.xlsx")
    study = read(buffer.getvalue(), "s.xlsx", mapping={"tree": "film", "judge": "who", "credence": "belief"})
    assert credences(study) == [60] and "not: Read me" in study.about.warnings[0]


EXPORTED = {
    "choices": "item,judge,choice,truth,variant,failure,tokens,topic,metadata.score,context\n"
    "a,m,none,none,1,,12,law,7,Why?\na,m,,none,2,server,,law,7,Why?\nb,m,B,C,1,,9,,8,How?\n",
    "words": "item,rater,rating,truth\na,x,Agree,Agree\nb,x,Strongly disagree,Neutral\n",
    "chains": "tree,context,step,claim,step_truth,kind,judge,credence\n"
    "t,Sum?,1,Add.,true,plan,m,90\nt,Sum?,2,Five.,false,sum,m,20\nt,Sum?,3,Done.,,end,,\n",
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("kind", EXPORTED)
def test_a_table_export_carries_everything_back(kind, suffix):
    study = read(EXPORTED[kind])
    study = replace(study, about=replace(study.about, budget=250, identities={"m": {"temperature": 0}}))
    back = read(study_bytes(study, suffix), f"s{suffix}")
    for table in ("trees", "steps", "judgments"):
        pd.testing.assert_frame_equal(getattr(back, table), getattr(study, table))
    assert replace(back.about, id="", warnings=[]) == replace(study.about, id="", warnings=[], headers={})


def questions(*rows):
    return read_answered_set([Source("q.jsonl", "\n".join(map(json.dumps, rows)).encode())], "q").questions.questions


def test_an_answer_key_is_a_label_before_it_is_a_text():
    tripod = read_set_path(CASES / "numbered-labels.jsonl")[0].questions[2]
    assert tripod.candidates[tripod.right[0]] == "3"
    listed = [{"label": "1", "text": "2"}, {"label": "2", "text": "3"}]
    assert questions({"question": "Legs?", "choices": listed, "answer": "2"})[0].right == (1,)
    lettered = [{"question": "Which?", "choices": ["x", "y"], "answer": "B"}] * 2
    with pytest.raises(NeedsDecision, match="a choice's text or its number"):
        questions(*lettered, {"question": "Legs?", "choices": ["2", "3"], "answer": "2"})


def test_choices_as_numpy_prints_them():
    found = read_set_path(CASES / "numpy-choices.csv")[0].questions
    assert [question.candidates for question in found] == [("oak", "fir", "elm"), ("lime", "cherry", "plum")]
    arrays = "{'text': array(['an oak', \"it's fir\"], dtype=object),\n 'label': array(['1', '2'], dtype=object)}"
    [question] = questions({"question": "Needles?", "choices": arrays, "answer": "2", "meta": {"grade": 3}})
    assert (question.candidates, question.right) == (("an oak", "it's fir"), (1,))
    assert question.metadata == {"meta.grade": "3"}
    assert questions({"question": "Legs?", "choices": "[2 3 4]"})[0].candidates == ("2", "3", "4")
    with pytest.raises(VoirdireError, match="cannot be read as a list"):
        questions({"question": "Needles?", "choices": "['oak', fir]"})
