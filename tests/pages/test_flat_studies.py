"""Flat data of each kind on the pages and in the commands: it is called items, and all that is said of it is true."""

import html
import json
import re

import pytest
from app_pages import every_tab, labelled, shown, text_of
from click.testing import CliRunner
from flat_studies import flat_study
from helpers import cli

from voirdire.cli import main
from voirdire.core.store.studies import load_study, save_study

# What each kind of study must say somewhere, on the pages and in the commands alike.
SAYS = {
    "credences": "40 items, 120 judgments; 8 of unknown truth",
    "grouped": "come in 10 groups",
    "criteria": "40 items, 120 judgments",
    "rated-claims": "from 0, for the rating 1, to 100, for 5",
    "ratings": "A truth of 4 or better counts as true",
    "unchecked": "No item here is known to be true or false",
    "categories": "40 items, 3 judges, 120 judgments",
    "unjudged": "has 40 items, and nobody has judged them yet",
}
_SHOWN_KEYS = ("title", "text", "name", "ticktext", "note", "noun", "stepNoun", "scoredBy", "dotTitles")


def tree_words(text):
    return [found[0] for found in re.finditer(r"(?i).{0,50}\b(trees?|steps?)\b.{0,30}", text)]


def readable(markup):
    """The text and the tooltips of some HTML."""
    markup = re.sub(r"(?s)<(script|style)>.*?</\1>", "", markup)
    return html.unescape(" ".join([re.sub(r"<[^>]+>", " ", markup), *re.findall(r'title="([^"]*)"', markup)]))


def drawn(data, key=""):
    """The texts that a script draws from its `data`."""
    if key in ("payload", "figure") and isinstance(data, str):
        data = json.loads(data)
    if isinstance(data, dict):
        return [text for name, inner in data.items() for text in drawn(inner, name)]
    if isinstance(data, list):
        return [text for inner in data for text in drawn(inner, key)]
    return [data] if isinstance(data, str) and key in _SHOWN_KEYS else []


def all_words(app):
    """What a visitor can read: text, labels, tooltips, options and charts."""
    words = [readable(text_of(app))]
    for node in app.main:
        proto = getattr(node, "proto", None)
        for part in (proto, getattr(proto, "popover", None)):
            words += [getattr(part, name, "") for name in ("label", "help", "placeholder")]
        words += [*getattr(node, "options", ()), proto.body if node.type in ("markdown", "subheader") else ""]
        if node.type == "bidi_component":
            data = json.loads(proto.json or proto.mixed.json)
            words += [*drawn(data), readable(data.get("html", ""))]
    return "\n".join(map(str, words))


@pytest.mark.parametrize("name", SAYS)
def test_pages_speak_of_items(workspace, name):
    save_study(workspace, flat_study(name))
    apps = [app for page in ("explore", "errors", "reliability") for app in every_tab(page, study=name).values()]
    apps.append(shown("data", tab="Collect", study=name))
    text = "\n".join(map(all_words, apps))
    assert SAYS[name] in text and not any('role="alert"' in text_of(app) for app in apps)
    assert tree_words(text.replace("Write trees", "")) == []
    assert f"{name} 40 items" in " ".join(readable(text_of(shown("data", study=name))).split())


@pytest.mark.parametrize("name", SAYS)
def test_commands_speak_of_items(workspace, tmp_path, name):
    save_study(workspace, flat_study(name))
    table, report = tmp_path / "copy.json", tmp_path / "report.html"
    lines = [[command, name] for command in ("evaluate", "certify", "estimate")]
    lines += [["evaluate", name, flag] for flag in ("--threshold=100", "--min-judgments=9", "--where=topic=a")]
    lines += [["export", name, f"--to={table.with_suffix(suffix)}"] for suffix in (".csv", ".xlsx", ".json")]
    lines += [["fit", name, "--repeats=2"], ["report", name, f"--to={report}"]]
    results = [
        CliRunner().invoke(main, line, catch_exceptions=False)
        for line in [*lines, ["import", str(table), "--name=copy"]]
    ]
    text = "\n".join(result.output for result in results)
    assert SAYS[name] in text and "“copy”: 40 items" in text
    if report.exists():
        text += readable(report.read_text(encoding="utf-8"))
    assert report.exists() == (name != "unjudged")
    assert tree_words(text) == []


def test_trees_are_still_called_so():
    assert tree_words(all_words(shown("explore", study="simulated")))
    assert "60 trees, 240 steps" in cli("evaluate", "simulated")


def test_a_command_takes_one_criterion_and_names_it(workspace):
    save_study(workspace, study := flat_study("criteria"))
    for criterion in ("clear", "kind"):
        own = study.on(criterion)
        scores = own.judgments.groupby("step_row")["credence"].quantile(0.25)
        printed = cli("evaluate", "criteria", f"--criterion={criterion}", "--json")
        assert (printed["criterion"], printed["tp"]) == (criterion, ((scores > 50) & own.trees["truth"]).sum())
    assert "With --criterion, choose kind" in CliRunner().invoke(main, ["evaluate", "criteria"]).stderr


def test_an_items_card_gives_ratings_in_their_own_points(workspace):
    save_study(workspace, study := flat_study("ratings"))
    text = text_of(shown("errors", study="ratings", tree="i3"))
    given = study.scale.values(study.judgments.query("step_row == 3")["credence"])
    assert [float(value) for value in re.findall(r'vd-credence"[^>]*>([\d.]+)<', text)] == sorted(given)
    assert f"Its truth is {study.trees['category'][3]}." in text and "unknown truth" not in text.split("<article")[1]


def test_a_truth_is_saved_on_the_chosen_criterion(workspace):
    save_study(workspace, flat_study("unchecked"))
    app = shown("data", tab="Write trees", study="unchecked", tree="i3", criterion="kind")
    labelled(app.selectbox, "Its truth").set_value("4")
    labelled(app.button, "Save the truth").click().run()
    truths = load_study(workspace, "unchecked").truths
    assert truths[["tree", "criterion", "choice"]].to_numpy().tolist() == [["i3", "kind", "4"]]
