import re
import shlex
from html import unescape

import pytest
from helpers import AWKWARD, cli, cli_error

from voirdire.core.formats.writers import templates


def test_simulate_import_evaluate(tmp_path):
    cli("simulate", "--trees=10", "--steps=2", "--judges=3", "--seed=1", "--to", tmp_path / "s.xlsx")
    imported = cli("import", tmp_path / "s.xlsx", "--json")
    assert {column["read"] + column["blank"] for column in imported.pop("columns")} == {60}
    assert imported == {
        "name": "s",
        "trees": 10,
        "steps": 20,
        "judgments": 60,
        "answers": 60,
        "failures": 0,
        "warnings": [],
    }
    result = cli("evaluate", "s", "--threshold=100", "--json")
    assert (result["precision"], result["fn"], result["provenance"]) == (None, 5, "simulated")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate nothing", "no study, run, question set or file called “nothing”"),
        ("evaluate example --depth 9", "no depth 9"),
        ("evaluate example --percentile nan", "between 0 and 100"),
        ("evaluate example --min-judgments 99", "Lower the minimum"),
        ("export example --to out.pdf", "not as “.pdf”"),
        ("export example --to no/such/folder.csv", "cannot be written"),
        ("run civpro", "no collaborators yet"),
        ("train civpro --steps 0", "above zero"),
        ("jobs cancel 7", "no job 7"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(arguments, cause):
    assert cause in cli_error(*arguments.split())


def test_a_reports_own_command_rebuilds_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my file.csv").write_text(
        re.sub(r"(It|The train) [\w ]+\.", f'"</script>{AWKWARD}"', templates.JUDGMENTS)
    )
    cli("report", "my file.csv", "--threshold=20", "--exclude-judge=Bo", "--to", "first.html")
    report = (tmp_path / "first.html").read_text(encoding="utf-8")
    assert "<b>bold" not in report and "</script>$" not in report
    cli(*shlex.split(unescape(re.search(">voirdire (report .*?)<", report)[1])))
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report


def test_a_run_has_a_report(tmp_path):
    cli("report", "civpro-recorded", "--to", tmp_path / "run.html")
    report = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert all(words in report for words in ("Calibrated detective", "(synthetic)", "Data fingerprint"))
