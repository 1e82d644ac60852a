"""Explore, Errors and Reliability on choices, and the review of truths."""

import json

import pytest
from app_pages import every_tab, labelled, shown, text_of
from helpers import cli, read

from voirdire.core.store.studies import load_study, save_study

# Everyone is right, but for one vote on i4. The key of i2 is wrong.
PETS = ("dog", "cat")
ROWS = "item,judge,choice,truth,explanation\n" + "".join(
    f"i{n},{judge},{PETS[n % 2 or (n, judge) == (4, 'c')]},{PETS[n % 2 or n == 2]},Said by {judge}\n"
    for n in range(40)
    for judge in "abc"
)


@pytest.fixture(autouse=True)
def pets(workspace):
    save_study(workspace, read(ROWS, "pets.csv"))


def test_a_suspect_truth_is_corrected_everywhere_and_its_original_is_kept(workspace, tmp_path):
    assert cli("audit", "pets", "--json")["suspect_truths"] == ["i2"]
    app = shown("errors", tab="Suspect truths")
    assert labelled(app.selectbox, "Or the truth is").value == "dog" and "Said by b" in text_of(app)
    assert "from “cat” to “dog”" in text_of(labelled(app.button, "Correct the key").click().run())

    assert cli("evaluate", "pets", "--json")["precision"] == 1
    for page in ("explore", "errors", "reliability", "judges"):
        assert "1 truth was corrected on review. Corrections that the judges prompted flatter" in text_of(shown(page))
    cli("report", "pets", "--to", tmp_path / "pets.html")
    assert "1 truth was corrected on review" in (tmp_path / "pets.html").read_text()
    cli("export", "pets", "--to", tmp_path / "pets.json")
    assert read((tmp_path / "pets.json").read_bytes(), "pets.json").reviews.to_numpy().tolist() == [
        ["i2", "dog", "cat"]
    ]

    labelled(app.button, "Undo").click().run()
    assert "You confirmed" in text_of(labelled(app.button, "The key is right").click().run())
    assert load_study(workspace, "pets").corrections == 0 and cli("evaluate", "pets", "--json")["wrong"] == 1


def test_the_pages_say_what_the_commands_do():
    tabs = every_tab("reliability", judges="3", agreement="3", floor="90", guaranteed="80")
    commands = {
        "This setting": ["evaluate", "--agreement=3"],
        "Best setting": ["fit", "--min-precision=0.9"],
        "Guarantee": ["certify", "--min-precision=0.8"],
    }
    assert set(tabs) == {*commands, "Estimate"}
    for tab, (name, flag) in commands.items():
        assert cli(name, "pets", flag).splitlines()[1] in text_of(tabs[tab])
    assert "39 of 40 items are decided" in text_of(tabs["This setting"])


def test_a_run_is_copied_to_be_corrected(workspace):
    app = shown("errors", run="civpro-small-panel", agreement="3")
    assert "decided wrongly" in text_of(app) or "escalated" in text_of(app)
    labelled(app.button, "Copy as a study").click().run()
    copy, run = (
        cli("evaluate", name, "--agreement=3", "--json") for name in ("civpro-small-panel-copy", "civpro-small-panel")
    )
    assert all(copy[key] == run[key] for key in ("decided", "right")) and labelled(app.button, "Save tags")
    assert "synthetic, model-written, model-labelled" in text_of(app)


def test_prices_are_stored_with_the_study(workspace, tmp_path):
    app = shown("judges", tab="Fewer judges")
    labelled(app.number_input, "Price 1").set_value(0.5).run()
    assert list(load_study(workspace, "pets").about.prices.values()) == [0.5]
    assert labelled(shown("judges", tab="Panel", open="Prices").number_input, "Price 1").value == 0.5
    cli("export", "pets", "--to", tmp_path / "pets.json")
    assert json.loads((tmp_path / "pets.json").read_text())["about"]["prices"]
    assert "link" not in text_of(shown("judges", tab="Panel", open="Prices", exclude=["a", "b"]))


def test_ratings_with_a_rated_truth_open_in_the_explorer(workspace):
    rows = "item,judge,rating,truth\n" + "".join(
        f"i{n},{judge},{1 + n % 5},{1 + n % 5}\n" for n in range(20) for judge in "ab"
    )
    save_study(workspace, read(rows, "rated.csv", scale="1:5"))
    app = shown("explore", study="rated")
    assert "A truth of 4 or better counts as true" in text_of(app) and labelled(app.selectbox, "Good from").value == "4"
    assert [cli("evaluate", "rated", *good, "--json")[key] for good in ([], ["--good=3"]) for key in ("tp", "fn")] == [
        8,
        0,
        8,
        4,
    ]
