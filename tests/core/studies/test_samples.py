"""A sample from its draw to its truths, by the sheet, the dashboard and judging links."""

import re

import pandas as pd
import pytest
from app_pages import labelled, shown, text_of
from helpers import cli, cli_error, read
from starlette.testclient import TestClient
from warnings_of import cli_warnings

from voirdire import core as vd
from voirdire.core.formats.rubric_file import read_rubric
from voirdire.core.store.checking import save_rubric
from voirdire.core.store.links import Site, ask_for_labels, invite, load_collection, note_server
from voirdire.core.studies.samples import waiting
from voirdire.pages.judging.server import judging_app

ANSWERS = {"choices": ("pass", "fail"), "ratings": (5, 1), "credences": (90, 20)}
LABELS = {"choices": ("Pass ", "no"), "ratings": ("1", "1.0"), "credences": ("TRUE", "fail")}
STORED = {"choices": {"pass", "fail"}, "ratings": {"1"}, "credences": {"True", "False"}}


def stored(kind="choices", items=40):
    """The judges split on the first ten items."""
    rows = [
        {"item": f"i{n}", "claim": f"=Task {n}", "output": f"<i>Out</i> {n}", "judge": judge, "explanation": "SECRET"}
        | {"choice" if kind == "choices" else "credence": ANSWERS[kind][n < 10 and judge == "gpt-4"]}
        for n in range(items)
        for judge in ("gpt-4", "llama")
    ]
    return vd.save(vd.load(pd.DataFrame(rows), scale={"ratings": "1:5"}.get(kind)), "graded")


def truths():
    trees = vd.load("graded").trees
    return set(trees["category"]) - {""} or set(trees["truth"].dropna().astype(str))


@pytest.mark.parametrize("kind", ANSWERS)
def test_a_sheet_is_blind_and_comes_back_as_truths_on_the_studys_scale(tmp_path, kind):
    file = tmp_path / "sheet.csv"
    assert cli("sample", stored(kind), "--size=8", "--to", file, "--json")["items"] == 8
    sheet, before = pd.read_csv(file, dtype=str), vd.load("graded")
    assert sheet["truth"].isna().all() and "SECRET" not in file.read_text() and "Task " in file.read_text()
    assert before.sample.chances == dict.fromkeys(sheet["tree"], 0.2)
    sheet.assign(truth=[*LABELS[kind] * 3, "", "?"]).to_csv(file, index=False, sep=";")
    for _ in range(2):
        cli("import", file, "--append", "--name=graded")
    study = vd.load("graded")
    assert truths() == STORED[kind] and set(study.truths["source"]) == {"people"} and study.scale == before.scale
    assert waiting(study) == list(sheet["tree"][6:]) and study.judgments.equals(before.judgments)
    assert cli("estimate", "graded", "--json")["checked"] == 6


def test_careless_sheets_change_nothing(tmp_path):
    cli("sample", stored(), "--size=3", "--to", file := tmp_path / "sheet.csv")
    assert "may hold labels" in cli_error("sample", "graded", "--size=3", "--to", file)
    assert "37 items neither checked nor drawn" in cli_error(
        "sample", "graded", "--size=38", "--to", tmp_path / "b.csv"
    )
    sheet = pd.read_csv(file, dtype=str)
    sheet.assign(truth=["pass", "pas", "fail"]).to_csv(file, index=False)
    assert "“pas”, which lies outside the scale" in cli_error("import", file, "--append", "--name=graded")
    assert "Append it to the study" in cli_error("import", file)
    sheet.assign(truth="pass", tree=["i1", "i2", "x"]).to_csv(file, index=False)
    assert "has no item x" in cli_error("import", file, "--append", "--name=graded") and not truths()
    assert cli("sample", "graded", "--size=0", "--to", tmp_path / "again.xlsx", "--json")["items"] == 3
    sheet.assign(truth=["pass", "fail", "pass"])[["tree", "truth"]].to_csv(file, index=False)
    cli("import", file, "--append", "--name=graded")
    assert truths() == {"pass", "fail"}


def test_doubt_raises_the_chance_and_later_items_are_named(tmp_path):
    vd.label("graded", vd.sample(stored(), 8, "uncertain").assign(truth="pass"))
    study = vd.load("graded")
    assert {(int(item[1:]) < 10, chance) for item, chance in study.sample.chances.items()} == {
        (True, 0.5),
        (False, 0.1),
    }
    assert "unequal chances" in cli_warnings("audit", "graded") and "are unsure (seed 0)" in vd.estimate(study).method
    (tmp_path / "more.csv").write_text("item,judge,choice\nlate,llama,pass\n")
    cli("import", tmp_path / "more.csv", "--append", "--name=graded")
    assert "1 item came after the sample" in cli_warnings("estimate", "graded")


def test_the_dashboard_labels_and_undoes():
    app = shown("data", tab="Collect", task="sample", study=stored())
    labelled(app.number_input, "Items to draw").set_value(7)
    labelled(app.button, "Draw the sample").click().run()
    for label in ("pass", "fail", "pass", "pass", "fail", "fail", "Undo"):
        assert "SECRET" not in text_of(app) and f"=Task {waiting(vd.load('graded'))[0][1:]}" in text_of(app)
        labelled(app.button, label).click().run()
    labelled(app.number_input, "Margin wanted, ± percentage points").set_value(25.0).run()
    assert re.search(r"With 5 labels, .* About \d+ more labels? would give ± 25", text_of(app))
    assert "An estimated" in text_of(shown("reliability", study="graded"))


def test_links_show_the_rubric_and_their_answers_are_truths_that_never_vote(workspace):
    save_rubric(workspace, stored(), read_rubric("name: ok\nquestion: Is {output} fine?\nscale: [pass, fail]"))
    first, second = vd.sample("graded", 2)["tree"]
    invite(workspace, "graded", ["Ann", "Bo"])
    ask_for_labels(workspace, "graded", "ok")
    client = TestClient(judging_app(workspace, note_server(workspace, "graded", Site())))
    links = {name: f"/judge/{token}" for name, token in load_collection(workspace, "graded").tokens.items()}
    pages = {name: client.get(link).text for name, link in links.items()}
    assert f"Is &lt;i&gt;Out&lt;/i&gt; {first[1:]} fine?" in pages["Ann"] and f"; {second[1:]} fine" in pages["Bo"]

    def answer(name, choice):
        ticket = re.search(r'name="ticket" value="(.*?)"', pages[name])[1]
        return client.post(links[name], data={"ticket": ticket, "choice": choice}).text

    assert "nothing more" in answer("Ann", "pass") and "has been corrected" in answer("Ann", "fail")
    vd.label("graded", {second: "fail"})
    assert "their label stands" in answer("Bo", "pass")
    study = vd.load("graded")
    assert truths() == {"fail"} and len(study.truths) == 2 and set(study.judges) == {"gpt-4", "llama"}
    ask_for_labels(workspace, "graded", None)
    assert " fine?" in (page := client.get(links["Ann"]).text) and "Explain your answer" in page


@pytest.mark.parametrize(("cell", "chances"), [("n/a", {"b": 0.5}), ("25%", {"a": 0.25, "b": 0.5}), ("#DIV/0!", {})])
def test_a_stray_cell_among_the_chances_is_named(cell, chances):
    study = read(f"item,judge,choice,truth,chance\na,m,pass,pass,{cell}\nb,m,fail,pass,0.5\nc,m,pass,,\n")
    assert study.sample.chances == chances
    assert any("row 2, column “chance”" in warning for warning in study.about.warnings) == (not chances)


def test_a_sheet_is_on_one_criterion():
    with pytest.raises(vd.VoirdireError, match="row 3, column “criterion”"):
        read("tree,criterion,what the judge sees,truth\na,right,Is it?,yes\nb,Right.,And this?,no\n")
