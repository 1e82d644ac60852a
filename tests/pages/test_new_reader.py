import sys

import pytest
from app_pages import shown, text_of
from helpers import cli

from voirdire.core.formats import readers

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
    assert "Found 2 trees, 2 steps, 2 judgments" in text_of(app) and "Format: Tally marks." in text_of(app)


def test_the_preview_is_worked_out_again_only_when_an_option_changes(monkeypatch):
    from voirdire.pages.tabs.data import importing

    calls, charts = [], importing._charts
    monkeypatch.setattr(importing, "_charts", lambda found: calls.append(found) or charts(found))
    app = shown("data", tab="Import")
    app.file_uploader[0].set_value([("a.csv", b"item,judge,score,gold\na,x,80,1\nb,x,20,0\n", "text/csv")]).run()
    next(box for box in app.text_input if box.label == "Name").set_value("other").run()
    assert len(calls) == 1
    next(box for box in app.text_input if box.label == "Values that mean no answer").set_value("20").run()
    assert [len(study.judgments) for study in calls] == [2, 1]
