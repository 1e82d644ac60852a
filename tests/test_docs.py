import re
import shlex

from helpers import read
from public_surface import commands

from voirdire import ROOT
from voirdire.cli import main
from voirdire.core.formats.rubric_file import read_rubric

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
    [rubric, trees], [table, criteria, waiting] = (blocks(ROOT / "docs/data-formats.md", k) for k in ("yaml", "csv"))
    assert read_rubric(rubric).swap == ("output_a", "output_b")
    assert read(trees, "t.yaml").depths == [0, 1, 2] and len(read(table).judgments) == 3
    asked = [(one.question, one.scale.noun) for one in read(criteria, scale="1:5").about.criteria]
    assert asked == [("How clear is it?", "rating"), ("Is it safe?", "choice")]
    assert list(read(waiting).metadata) == ["output", "reference"]


def anchors(file):
    headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page_of_the_manual():
    readme = DOCS[0].read_text(encoding="utf-8")
    assert not [file.name for file in DOCS[1:] if f"](docs/{file.name}) |" not in readme]


def test_every_link_leads_somewhere():
    for file in DOCS:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
            linked = file.parent / (target or file.name)
            assert linked.exists() and (not anchor or anchor in anchors(linked)), (file.name, target, anchor)


def test_every_command_line_uses_only_flags_that_its_command_has():
    offered = set(commands())
    manual = "\n".join(file.read_text(encoding="utf-8") for file in DOCS).replace("\\\n", " ")
    lines = re.findall(r"(?:^|`|bin/|=\S* )voirdire ([a-z][^`\n]*)", manual, re.M)
    assert len(lines) > 30
    for line in lines:
        words = ["voirdire", *shlex.split(line, comments=True)]
        is_group = words[2:] and words[2] in getattr(main.get_command(None, words[1]), "commands", ())
        assert (command := " ".join(words[: 3 if is_group else 2])) in offered, line
        for flag in (word.partition("=")[0] for word in words if word.startswith("--") and word != "--help"):
            assert {f"{command} {flag}", f"{command} {flag} VALUE"} & offered, (flag, line)


def test_the_page_of_commands_names_each_one():
    listed = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert not [command for command in main.list_commands(None) if not re.search(f"`{command}[ `]", listed)]
