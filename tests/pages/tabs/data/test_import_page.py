import sys
from pathlib import Path

import pytest
from app_pages import labelled, shown, text_of
from helpers import cli

from voirdire.core.formats import readers
from voirdire.core.store.opinions import opinions_on
from voirdire.core.store.question_sets import load_set
from voirdire.core.store.studies import load_study
from voirdire.pages.tabs.data import importing

TALLIES = """
from voirdire.core.formats.reader import Reader
from voirdire.core.formats.table import table_of


def _read(files):
    lines = [line.split() for line in files.only.text.splitlines()[1:]]
    rows = [{"item": item, "judge": judge, "credence": 10 * len(marks)} for item, judge, marks in lines]
    return table_of(files.only.name, rows)


READER = Reader("tallies", "Tally marks", lambda files: files.first.data.startswith(b"TALLIES"), _read)
"""
FILE = b"TALLIES\ngate ann ||||||||\nlamp ann ||\n"


@pytest.fixture
def added_reader(tmp_path, monkeypatch):
    (tmp_path / "tallies.py").write_text(TALLIES)
    monkeypatch.setattr(readers, "__path__", [*readers.__path__, str(tmp_path)])
    yield
    sys.modules.pop(f"{readers.__name__}.tallies", None)


def test_a_reader_in_one_file_reaches_the_commands_and_the_pages(added_reader, tmp_path):
    (tmp_path / "votes.txt").write_bytes(FILE)
    assert "Tally marks" in cli("import", "--help")
    assert "2 judgments.\nFormat: Tally marks." in cli("import", tmp_path / "votes.txt")
    app = shown("data", tab="Import")
    assert "Tally marks" in text_of(app)
    app.file_uploader[0].set_value([("votes.txt", FILE, "text/plain")]).run()
    assert "Found 2 items, 2 judgments" in text_of(app) and "Format: Tally marks." in text_of(app)


def test_the_preview_is_worked_out_again_only_when_an_option_changes(monkeypatch):
    calls, charts = [], importing._charts
    monkeypatch.setattr(importing, "_charts", lambda found: calls.append(found) or charts(found))
    app = shown("data", tab="Import")
    app.file_uploader[0].set_value([("a.csv", b"item,judge,score,gold\na,x,80,1\nb,x,20,0\n", "text/csv")]).run()
    labelled(app.text_input, "Name").set_value("other").run()
    assert len(calls) == 1
    labelled(app.text_input, "Values that mean no answer").set_value("20").run()
    assert [len(study.judgments) for study in calls] == [2, 1]


def uploaded(text, name, kind=None, **parameters):
    app = shown("data", tab="Import", **parameters)
    if kind:
        app.segmented_control[0].set_value(kind).run()
    return app.file_uploader[0].set_value([(name, text.encode(), "text/csv")]).run()


def test_an_append_asks_about_names_that_look_alike(workspace, tmp_path):
    (tmp_path / "s.csv").write_text("item,judge,score\n1,ann,90\n")
    cli("import", tmp_path / "s.csv")
    app = uploaded("item,judge,score\n1.0,bo,30\n", "s.csv")
    app.checkbox[0].check().run()
    labelled(app.button, "Import").click().run()
    assert "look like names in “s”" in text_of(app)
    labelled(app.selectbox, "Names that look alike, such as 1 and 1.0").set_value("same").run()
    labelled(app.button, "Import").click().run()
    assert load_study(workspace, "s").size == {"trees": 1, "steps": 1, "judgments": 2}


def test_questions_and_then_opinions_that_add_up(workspace):
    app = uploaded("id,question,A,B,answer\nq1,Sky?,red,blue,B\nq2,Grass?,green,pink,A\n", "quiz.csv", "Questions")
    labelled(app.button, "Import").click().run()
    for row in ("q1,m,B", "q2,m,B"):
        app = uploaded(f"question,model,answer\n{row}\n", "said.csv", "Opinions", set="quiz")
        assert "Found 1 opinion" in text_of(app)
        labelled(app.button, "Import").click().run()
        assert not app.exception
    assert [opinion.answer for opinion in opinions_on(workspace, load_set(workspace, "quiz"))["m"]] == [1, 1]


def test_the_page_can_say_what_the_variants_are(workspace):
    app = uploaded("item,judge,choice,variant\na,m,A,first\na,m,B,second\n", "s.csv")
    assert "orders or repeats" in text_of(app)
    labelled(app.selectbox, "What the variants are").set_value("repeat").run()
    assert "orders or repeats" not in text_of(app)
    labelled(app.button, "Import").click().run()
    assert load_study(workspace, "s").about.variants == {"first": "repeat", "second": "repeat"}


SHEETS = Path(__file__).parents[3] / "fixtures/cases/sheets"


@pytest.mark.parametrize(("button", "items", "judges"), [("a rater", "Q", "R"), ("an item", "R", "Q")])
def test_each_reading_of_a_sheet_has_a_button_that_imports_it(workspace, button, items, judges):
    app = uploaded((SHEETS / "named-raters.csv").read_text(), "s.csv")
    assert "is each row a rater or an item?" in text_of(app)
    labelled(app.button, f"Each row is {button}").click().run()
    assert "24 judgments" in text_of(app) and "Cells read" in text_of(app)
    labelled(app.button, "Import").click().run()
    study = load_study(workspace, "s")
    assert ({tree[0] for tree in study.trees["tree"]}, {judge[0] for judge in study.judges}) == ({items}, {judges})


def test_an_upload_and_its_answers_outlast_another_tab_until_they_are_imported(workspace):
    app = uploaded((SHEETS / "named-raters.csv").read_text(), "s.csv")
    labelled(app.button, "Each row is a rater").click().run()
    labelled(app.text_input, "Name").set_value("kept").run()
    app.segmented_control[0].set_value("Questions").run()
    assert "s.csv" not in text_of(app)
    app.segmented_control[0].set_value("Judgments").run()
    for tab in ("Collect", "Import"):
        app.query_params["tab"] = tab
        app.run()
    labelled(app.button, "Import").click().run()
    assert len(load_study(workspace, "kept").judges) == 6 and not app.session_state["uploads"]


def test_the_preview_follows_a_file_that_is_replaced_or_removed():
    app = uploaded("item,judge,score\na,x,80\n", "s.csv")
    app.file_uploader[0].set_value([("t.csv", b"item,judge,score\na,x,80\nb,x,20\n", "text/csv")]).run()
    assert "Found 2 items" in text_of(app)
    app.file_uploader[0].clear().run()
    assert "Found" not in text_of(app)


def test_answers_and_failures_are_counted_apart(tmp_path):
    rows = "item,judge,credence,failure\na,m,80,\nb,m,20,\nc,m,,server\n"
    said = "3 judgments (2 answers, 1 failure)"
    assert said in text_of(uploaded(rows, "s.csv"))
    (tmp_path / "s.csv").write_text(rows)
    assert said in cli("import", tmp_path / "s.csv")
    found = cli("import", tmp_path / "s.csv", "--name", "again", "--json")
    assert [found[key] for key in ("judgments", "answers", "failures")] == [3, 2, 1]
