"""Every tab, without a browser, on ordinary and on degenerate studies."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
from helpers import TREES_YAML, cli_error, read, study_of
from streamlit.testing.v1 import AppTest

from voirdire import ROOT
from voirdire.core.store.studies import load_study, save_study
from voirdire.pages.parts import components, navigation

TREE_TABS = {
    "explore": [""],
    "errors": ["Trees", "Reasons", "All verdicts"],
    "reliability": ["Best setting", "This setting", "Rules", "Plan a study"],
    "judges": ["Overview", "Disputed steps", "Without one judge", "People and models"],
    "data": ["Studies", "Write trees", "Collect"],
    "models": ["Judge steps"],
}
DEGENERATE = {
    "one class": ({name: (True, [60, ord(name)]) for name in "abcd"}, "4 true and 0 false"),
    "one judge": ({name: (name < "c", [ord(name) - 40]) for name in "abcd"}, "only one judge"),
    "identical ratings": ({name: (name < "c", [50, 50]) for name in "abcd"}, "Every credence is the same"),
    "no truth": ({name: (None, [60, ord(name)]) for name in "abcd"}, "No tree has a known truth"),
    "three trees": ({name: (name < "c", [20, ord(name)]) for name in "abc"}, "2 true and 1 false"),
}


@pytest.fixture(autouse=True)
def without_routing(monkeypatch):
    """AppTest starts a fresh runtime for each run, and draws one page with no navigation around it."""
    monkeypatch.setattr(components, "_component", components._component.__wrapped__)
    monkeypatch.setattr(navigation, "link", lambda *_, **__: None)


def shown(page, **parameters):
    app = AppTest.from_string(
        f"from voirdire.pages import {page}\nfrom voirdire.pages.parts.text import explaining_errors\n"
        f"with explaining_errors():\n    {page}.show()",
        default_timeout=120,
    )
    app.query_params.update(parameters)
    app.run()
    assert not app.exception, (page, parameters, app.exception[0].stack_trace, app.exception[0].message)
    return app


def text_of(app):
    return " ".join([*(element.proto.body for element in app.get("html")), *(metric.value for metric in app.metric)])


@pytest.mark.parametrize("case", DEGENERATE)
def test_a_degenerate_study_gets_sentences_and_no_nan(workspace, case):
    trees, sentence = DEGENERATE[case]
    save_study(workspace, study_of(trees))
    text = " ".join(text_of(shown(page, tab=tab, study="study")) for page, tabs in TREE_TABS.items() for tab in tabs)
    assert sentence in text and 'role="alert"' not in text
    assert not re.search(r"\b(nan|inf|None)\b(?!\.)|<NA>", text)


def test_an_unjudged_study_says_what_to_do(workspace):
    save_study(workspace, read(TREES_YAML, "t.yaml"))
    assert "nobody has judged them yet" in text_of(shown("explore"))


def test_the_example_opens_on_all_its_trees_with_some_accepted():
    app = shown("errors")
    assert "32 trees" in text_of(app) and "False positive<" in text_of(app)
    assert "False positive<" not in text_of(shown("errors", threshold="50"))


def test_a_stale_link_warns_and_still_shows_the_page():
    text = text_of(shown("errors", study="gone", depth="9", threshold="-4", exclude="nobody", tree="lost"))
    assert all(word in text for word in ("“gone”", "“9”", "“-4”", "leaves out nobody", "no tree “lost”"))


def test_tags_are_stored_and_summed_up(workspace):
    app = shown("errors", study="simulated")
    next(box for box in app.multiselect if box.label == "Reasons").select("step too complex")
    next(button for button in app.button if button.label == "Save tags").click().run()
    assert load_study(workspace, "simulated").tags["reason"].tolist() == ["step too complex"]
    assert "Split the step" in text_of(shown("errors", study="simulated", tab="Reasons"))


def test_a_frozen_plan_is_confirmed_on_new_data(workspace):
    save_study(workspace, replace(study_of({"new": (True, [90], [80])}), name="later"))
    app = shown("reliability", study="simulated", tab="Plan a study")
    next(button for button in app.button if button.label == "Freeze this plan").click().run()
    assert "cannot confirm it" in text_of(app)
    assert "Confirmatory" in text_of(app.selectbox(key="plan-0").select("later").run())


def test_a_demo_offers_nothing_that_writes(monkeypatch):
    monkeypatch.setenv("VOIRDIRE_DEMO", "1")
    tabs = {
        **TREE_TABS,
        "models": ["Verdicts", "Ask", "Train", "Run a panel", "Judge steps"],
        "data": ["Studies", "Import", "Question sets"],
    }
    tabs["results"] = ["Methods", "Multiple or single choice", "Stability"]
    apps = [shown(page, tab=tab) for page, labels in tabs.items() for tab in labels]
    buttons = [button for app in apps for button in app.button]
    assert {button.label for button in buttons if not button.disabled} == {"Previous", "Next"}
    assert len(buttons) > 10 and not any(app.get("file_uploader") for app in apps)
    assert not any(box.proto.accept_new_options for app in apps for box in app.selectbox)


def test_listening_beyond_loopback_needs_a_password_or_a_demo(monkeypatch):
    from voirdire.cli import serving

    monkeypatch.setattr(serving, "_listen", lambda *_: pytest.fail("it went on to listen"))
    assert "VOIRDIRE_PASSWORD" in cli_error("serve", "--host=0.0.0.0", "--port=8501")


def test_no_page_imports_torch():
    pages = ", ".join(navigation.ICONS)
    code = f"import sys; from voirdire.pages import {pages}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], cwd=ROOT, text=True).strip() == "False"
