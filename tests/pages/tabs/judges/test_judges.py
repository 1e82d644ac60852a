"""The Judges page for each kind of data, and an aggregator that is added in one file."""

import json
import sys

import pytest
from app_pages import every_tab, labelled, shown, text_of
from helpers import AWKWARD, cli, read

from voirdire.core.judgments import aggregators
from voirdire.core.store.studies import save_study

CONTRARIAN = """
from voirdire.core.judgments.aggregators import Aggregator, shares


class Contrarian(Aggregator):
    name, label, about = "contrarian", "The contrarian", "The least popular choice."

    def predict_proba(self, table):
        return shares(1 / (1 + table.tally()))


AGGREGATOR = Contrarian
"""


def linked_html(app):
    """What the page hands to its components of links."""
    return " ".join(json.loads(part.proto.json).get("html", "") for part in app.get("bidi_component"))


@pytest.fixture
def verdicts(workspace):
    """Three judges on 40 items. The two weak ones fail together on the ten hard items."""
    rows = [
        f'q{n},"{AWKWARD}",{"ab"[n % 2]},{"hard" if n < 10 else "easy"},{judge},{"ab"[(n + wrong) % 2]},{judge} on q{n}'
        for n in range(40)
        for judge, wrong in (("<i>sharp</i>", n == 39), ("dull", n < 10), ("duller", n < 14))
    ]
    header = "tree,claim,truth,level,judge,choice,explanation"
    save_study(workspace, read("\n".join([header, *rows]), "verdicts.csv"))
    return {"study": "verdicts"}


def test_an_aggregator_in_one_file_reaches_the_command_and_the_page(verdicts, tmp_path, monkeypatch):
    (tmp_path / "contrarian.py").write_text(CONTRARIAN)
    monkeypatch.setattr(aggregators, "__path__", [*aggregators.__path__, str(tmp_path)])
    try:
        found = cli("audit", "verdicts", "--json")["aggregators"]
        assert (found["majority"]["accuracy"], found["contrarian"]["accuracy"]) == (0.75, 0.25)
        assert "The least popular choice." in text_of(shown("judges", **verdicts, tab="Panel"))
    finally:
        sys.modules.pop(f"{aggregators.__name__}.contrarian", None)


def test_every_tab_of_a_study_of_choices_answers_and_keeps_text_as_text(verdicts):
    tabs = every_tab("judges", **verdicts)
    said = {label: text_of(app) + linked_html(app) for label, app in tabs.items()}
    assert "&lt;i&gt;sharp&lt;/i&gt; is right 98% of the time" in said["Overview"]
    assert "loses to the best single judge" in said["Panel"]
    assert "to 0% where it is “hard”" in said["Slices"]
    assert "dull on q0" in said["Items"]
    assert not [
        label for label, html in said.items() if "<i>" in html or "<b>bold" in html or "vd-notice error" in html
    ]


def test_the_leaderboard_sorts_and_opens_a_judge(verdicts):
    html = linked_html(shown("judges", **verdicts, sort="Accuracy (95% interval)"))
    assert html.index(">duller<") < html.index(">dull<") < html.index("sharp&lt;/i&gt;<")
    mistakes = linked_html(shown("judges", **verdicts, judge="<i>sharp</i>"))
    assert "on q39" in mistakes
    assert "on q0" not in mistakes


def test_a_filter_and_prices_come_from_the_url(verdicts):
    assert "10 items" in text_of(shown("judges", **verdicts, where="level=hard"))
    priced = text_of(shown("judges", **verdicts, tab="Fewer judges", price=["<i>sharp</i>=5", "dull=1", "nobody=1"]))
    assert "The cheapest priced panel" in priced
    assert "price for “nobody” is ignored" in priced


def test_released_tabs_open_on_a_study_of_choices(verdicts):
    for tab in ("Disputed steps", "Without one judge", "People and models"):
        assert "which is not here" not in text_of(shown("judges", **verdicts, tab=tab))


def test_a_run_is_audited_with_its_families():
    assert "family" in text_of(shown("judges", source="run", run="civpro-recorded", tab="Items"))


def test_the_calibration_judge_lives_in_the_url():
    app = shown("judges", tab="Agreement")
    box = labelled(app.selectbox, "Calibration of")
    judge = box.options[1]
    box.select(judge).run()
    assert judge in app.query_params["calibration"]
    assert labelled(shown("judges", tab="Agreement", calibration=judge).selectbox, "Calibration of").value == judge
