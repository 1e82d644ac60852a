import re
import shlex

import pytest
from helpers import AWKWARD, cli, cli_error, read

from voirdire import ROOT
from voirdire.cli import main
from voirdire.core.formats.writers.export import TEMPLATE, csv_bytes

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(file, language):
    return re.findall(rf"^```{language}\n(.*?)^```", file.read_text(encoding="utf-8"), re.M | re.S)


def test_the_notebook_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(ROOT / "docs/notebook.md", "python"):
        exec(block, names)
    assert len(names["grid"]) == 101 * 101 and (tmp_path / "precision.html").exists()


def test_the_documented_formats_are_read():
    [trees], [table] = (blocks(ROOT / "docs/data-formats.md", language) for language in ("yaml", "csv"))
    assert read(trees, "t.yaml").depths == [0, 1, 2] and len(read(table).judgments) == 3


def anchors(file):
    headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page_of_the_manual():
    readme = DOCS[0].read_text(encoding="utf-8")
    assert not [file.name for file in DOCS[1:] if f"](docs/{file.name}) |" not in readme]


def test_docs_links_and_flags_exist():
    for file in DOCS:
        text = file.read_text(encoding="utf-8")
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked = file.parent / (target or file.name)
            assert linked.exists() and (not anchor or anchor in anchors(linked)), (file.name, target, anchor)
        for line in re.findall(r"^voirdire (\w.*)", text.replace("\\\n", " "), re.M):
            words = shlex.split(line, comments=True)
            subcommands = getattr(main.get_command(None, words[0]), "commands", {})
            usage = cli(*words[: 2 if words[1:] and words[1] in subcommands else 1], "--help")
            assert all(word.partition("=")[0] in usage for word in words if word.startswith("--")), line
    listed = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert all(f"`{command}" in listed for command in main.list_commands(None))


def test_simulate_import_evaluate(tmp_path):
    cli("simulate", "--trees=10", "--steps=2", "--judges=3", "--seed=1", "--to", tmp_path / "s.xlsx")
    assert cli("import", tmp_path / "s.xlsx", "--json") == {
        "name": "s",
        "trees": 10,
        "steps": 20,
        "judgments": 60,
        "warnings": [],
    }
    result = cli("evaluate", "s", "--threshold=100", "--json")
    assert (result["precision"], result["fn"], result["provenance"]) == (None, 5, "simulated")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate nothing", "no study or file called “nothing”"),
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
    from html import unescape

    monkeypatch.chdir(tmp_path)
    (tmp_path / "my file.csv").write_bytes(csv_bytes(TEMPLATE.assign(claim=f"</script>{AWKWARD}")))
    cli("report", "my file.csv", "--threshold=20", "--exclude-judge=Bo", "--to", "first.html")
    report = (tmp_path / "first.html").read_text(encoding="utf-8")
    assert "<b>bold" not in report and "</script>$" not in report
    cli(*shlex.split(unescape(re.search(">voirdire (report .*?)<", report)[1])))
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report


def test_a_run_has_a_report(tmp_path):
    cli("report", "civpro-recorded", "--to", tmp_path / "run.html")
    report = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert all(words in report for words in ("Calibrated detective", "(synthetic)", "Data fingerprint"))
