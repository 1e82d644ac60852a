import re
import shlex

from helpers import cli, read

from voirdire import ROOT
from voirdire.cli import main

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
