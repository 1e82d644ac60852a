"""From the command line, each kind of table is read on the right scale, or stops with a remedy that works."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import cli, cli_error, read

from voirdire.cli import main
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.writers.export import study_bytes
from voirdire.core.store.studies import load_study

CASES = Path(__file__).parents[3] / "fixtures/cases/scales"
TWICE = "item,truth,judge,choice,variant\n" + "".join(f"{i},A,m,{c},{v}\n" for i in "ab" for c, v in ("Ax", "By"))


def accuracies(*arguments):
    return {name: judge["accuracy"] for name, judge in cli("audit", *arguments, "--json")["judges"].items()}


def test_a_scale_that_runs_downwards_keeps_its_truths():
    assert accuracies(CASES / "reversed-scale.csv", "--scale", "5:1") == pytest.approx({"A": 1, "B": 3 / 15})


def test_the_order_of_an_answers_labels_means_nothing():
    assert accuracies(CASES / "multi-label.csv") == {"a": 1, "b": 1}


def test_a_timid_worker_is_named_and_read_like_the_others(workspace):
    result = CliRunner().invoke(main, ["evaluate", str(CASES / "timid-worker.csv")])
    assert "“W0” lie between 2 and 9" in result.stderr and "TP 4, FP 0, FN 0, TN 4" in result.stdout
    cli("import", CASES / "timid-worker.csv")
    assert load_study(workspace, "timid-worker").judgments["credence"][:3].tolist() == [8, 63, 91]


def test_windows_1252_is_read(workspace):
    cli("import", CASES / "german-cp1252.csv")
    explanation = load_study(workspace, "german-cp1252").judgments["explanation"][0]
    assert explanation == "Der Betrag ist „zu groß“ für das Gericht."


def test_outputs_that_nobody_has_judged_are_items_that_wait(workspace):
    assert "2 items" in cli("import", CASES / "answers.csv")
    study = load_study(workspace, "answers")
    assert (study.judges, study.metadata["output"].tolist()) == ({}, ["100 °C", "Five"])


def test_a_label_beside_nested_answers_is_not_taken_for_the_answer():
    mapped = (CASES / "gold-label.jsonl", "--map", "tree=pair_id", "--map", "judge=judge_name")
    assert "nested in “judgments.decision”, and “label” may be the truth" in cli_error("audit", *mapped)
    assert accuracies(*mapped, "--map", "choice=judgments.decision") == {"m": pytest.approx(6 / 12)}


@pytest.mark.parametrize("kind", ["order", "repeat"])
def test_what_the_variants_are_is_stated_and_survives_an_export(workspace, tmp_path, kind):
    (file := tmp_path / "twice.csv").write_text(TWICE)
    assert "orders or repeats" in cli("import", file, "--name", "unsaid", "--json")["warnings"][0]
    assert not cli("import", file, "--variants", kind, "--json")["warnings"]
    study = load_study(workspace, "twice")
    assert study.about.variants == read(study_bytes(study, ".csv")).about.variants == {"x": kind, "y": kind}


@pytest.mark.parametrize("options", [{"scale": "1:5"}, {"levels": ("bad", "fair", "good")}, {}])
def test_items_that_wait_keep_their_scale_through_an_export(options):
    study = read((CASES / "answers.csv").read_bytes(), **options)
    assert read(study_bytes(study, ".csv")).about.criteria == study.about.criteria


def test_an_exports_facts_survive_a_data_frame_or_are_named():
    table = "tree,judge,credence,study_min_judgments\nt,A,80,{}\nt,B,70,\n"
    assert read(table.format("2.0")).about.min_judgments == 2
    with pytest.raises(VoirdireError, match="min_judgments is 'two', but should be a valid integer"):
        read(table.format("two"))


@pytest.mark.parametrize(
    ("row", "names"), [("1,Style", "style, Style"), ("1,**style**", "style, **style**"), ("\uff11,facts", "1, \uff11")]
)
def test_criteria_and_items_that_differ_only_in_form_are_named(row, names):
    study = read(f"item,criterion,judge,credence\n1,style,A,80\n2,facts,A,70\n2,style,A,60\n{row},B,50\n")
    assert f"Names that differ only in case or form were kept apart: {names}." in study.about.warnings


def test_ids_that_look_alike_are_a_question_across_criteria_too():
    table = "item,criterion,judge,credence\n1,style,A,80\n1.0,facts,A,70\n2,style,A,60\n2,facts,A,50\n"
    with pytest.raises(VoirdireError, match="looks like the"):
        read(table)
    assert read(table, decisions={"look_alikes": "same"}).trees["tree"].tolist() == ["1", "2"]


def test_a_choice_in_bold_is_the_same_choice():
    study = read("item,judge,choice\na,m,left\nb,m,left\nc,m,**left**\nd,m,**\n")
    assert study.judgments["choice"].tolist() == ["left", "left", "left", "**"]


@pytest.mark.parametrize("header", ["credence,choice", "score,verdict", "sure,said"])
def test_each_criterion_takes_the_column_of_answers_that_it_fills(header):
    rows = "a,true,m,80,\nb,true,m,20,\na,safe,m,,yes\nb,safe,m,,no\na,waiting,,,\n"
    mapping = {"credence": "sure", "choice": "said"} if "sure" in header else {}
    study = read(f"item,criterion,judge,{header}\n{rows}", mapping=mapping)
    for each in (study, read(study_bytes(study, ".csv"))):
        assert each.on("true").judgments["credence"].tolist() == [80, 20]
        assert each.on("safe").judgments["choice"].tolist() == ["yes", "no"]
        assert each.on("waiting").judgments.empty and each.metadata.empty
