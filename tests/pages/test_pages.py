"""Every tab, without a browser, on ordinary and on degenerate studies."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
from app_pages import every_tab, labelled, shown, text_of
from helpers import TREES_YAML, cli_error, read, study_of
from streamlit.testing.v1 import AppTest

from voirdire import ROOT
from voirdire.core.store.studies import load_study, save_study
from voirdire.pages.parts.frame import navigation

STUDY_PAGES = ("explore", "errors", "reliability", "judges")
DEGENERATE = {
    "one class": ({name: (True, [60, ord(name)]) for name in "abcd"}, "4 true and 0 false"),
    "one judge": ({name: (name < "c", [ord(name) - 40]) for name in "abcd"}, "only one judge"),
    "identical ratings": ({name: (name < "c", [50, 50]) for name in "abcd"}, "Every credence is the same"),
    "no truth": ({name: (None, [60, ord(name)]) for name in "abcd"}, "No item here is known to be true or false"),
    "three trees": ({name: (name < "c", [20, ord(name)]) for name in "abc"}, "2 true and 1 false"),
}


@pytest.mark.parametrize("case", DEGENERATE)
def test_a_degenerate_study_gets_sentences_and_no_nan(workspace, case):
    trees, sentence = DEGENERATE[case]
    save_study(workspace, study_of(trees))
    apps = [app for page in (*STUDY_PAGES, "data") for app in every_tab(page, study="study").values()]
    text = " ".join(map(text_of, [*apps, shown("models", tab="Judge a study", study="study")]))
    assert sentence in text and 'role="alert"' not in text
    # "None" may begin a sentence, or be one.
    faults = re.finditer(r"\b(nan|inf)\b|(?<!\. )\bNone\b(?!\.| (of|is) )|<NA>|&lt;NA&gt;", text)
    assert not [text[max(0, fault.start() - 80) : fault.end() + 40] for fault in faults]


def test_an_unjudged_study_says_what_to_do(workspace):
    save_study(workspace, read(TREES_YAML, "t.yaml"))
    assert "nobody has judged them yet" in text_of(shown("explore"))


def test_the_example_opens_on_all_its_trees_with_some_accepted():
    app = shown("errors")
    assert "32 trees" in text_of(app) and "False positive<" in text_of(app)
    assert "False positive<" not in text_of(shown("errors", threshold="50"))


def test_a_stale_link_warns_and_still_shows_the_page():
    text = text_of(shown("errors", study="gone", depth="9", threshold="-4", exclude="nobody", tree="lost"))
    assert all(word in text for word in ("“gone”", "“9”", "“-4”", "leaves out nobody", "called “lost”"))


def test_a_link_to_an_unknown_tab_warns():
    assert "the tab “Gone”, which is not here. Showing “Trees”" in text_of(shown("errors", tab="Gone"))
    assert "asks for the tab" not in text_of(shown("errors", tab="Reasons"))


def test_a_renamed_tab_opens_under_its_old_name():
    app = AppTest.from_string(
        "import streamlit as st\nfrom voirdire.pages.parts.frame import url\n"
        "url.tabs({'One': lambda: st.text(1), 'Two': lambda: st.text(2)}, renamed={'Second': 'Two'})"
    )
    app.query_params["tab"] = "Second"
    assert [text.value for text in app.run().text] == ["2"] and not text_of(app)


def test_tags_are_stored_and_summed_up(workspace):
    app = shown("errors", study="simulated")
    labelled(app.multiselect, "Reasons").select("step too complex")
    labelled(app.button, "Save tags").click().run()
    assert load_study(workspace, "simulated").tags["reason"].tolist() == ["step too complex"]
    assert "Split the step" in text_of(shown("errors", study="simulated", tab="Reasons"))


def test_an_untouched_editor_shows_the_note_that_another_tab_saved():
    waiting, other = (shown("errors", study="simulated") for _ in range(2))
    labelled(other.text_area, "Note").set_value("from the other tab")
    labelled(other.button, "Save tags").click().run()
    assert labelled(waiting.run().text_area, "Note").value == "from the other tab"


def test_a_frozen_plan_is_confirmed_only_on_later_data(workspace):
    save_study(workspace, replace(study_of({"old": (True, [90], [80])}), name="earlier"))
    app = shown("reliability", study="simulated", tab="Plan a study")
    labelled(app.button, "Freeze this plan").click().run()
    save_study(workspace, replace(study_of({"new": (True, [90], [80])}), name="later"))
    save_study(workspace, replace(study_of({"old": (True, [90], [80])}), name="again"))
    for study in ("simulated", "earlier", "again", "later"):
        text = text_of(labelled(app.run().selectbox, "Score against it").select(study).run())
        assert ("Confirmatory" in text) == (study == "later"), study


def test_a_demo_offers_nothing_that_writes(monkeypatch):
    monkeypatch.setenv("VOIRDIRE_DEMO", "1")
    apps = [app for page in navigation.ICONS for app in every_tab(page).values()]
    buttons = [button for app in apps for button in app.button]
    assert {button.label for button in buttons if not button.disabled} == {"Previous", "Next"}
    assert len(buttons) > 10 and not any(app.get("file_uploader") for app in apps)
    assert not any(box.proto.accept_new_options for app in apps for box in app.selectbox)


def test_listening_beyond_loopback_needs_a_password_or_a_demo(monkeypatch):
    from voirdire.cli.commands import serve

    monkeypatch.setattr(serve, "listen", lambda *_: pytest.fail("it went on to listen"))
    assert "VOIRDIRE_PASSWORD" in cli_error("serve", "--host=0.0.0.0", "--port=8501")


def test_no_page_imports_torch():
    pages = ", ".join(navigation.ICONS)
    code = f"import sys; from voirdire.pages import {pages}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], cwd=ROOT, text=True).strip() == "False"


def test_the_first_screen_imports_no_slow_library():
    slow = {"scipy", "sklearn", "openai", "openpyxl", "requests", "krippendorff", "huggingface_hub", "latex2mathml"}
    code = "import sys, voirdire.app, voirdire.pages.explore as page; page.prepare(); print(*sys.modules)"
    assert not slow & set(subprocess.check_output([sys.executable, "-P", "-c", code], cwd=ROOT, text=True).split())


def test_a_study_of_several_criteria_has_a_picker_that_links_keep(workspace):
    sizes = {"clear": 4, "kind": 6}
    rows = [f"i{n},{name},{n % 2},Al,{10 * n}" for name, size in sizes.items() for n in range(size)]
    save_study(workspace, read("\n".join(["item,criterion,truth,judge,credence", *rows]), scale="0:100"))
    app = shown("errors", study="study", threshold="15")
    assert "4 judgments" in text_of(app)
    labelled(app.selectbox, "Criterion").select("kind").run()
    assert "6 judgments" in text_of(app) and app.query_params["threshold"] != "15"
    assert all("criterion=kind" in link.proto.query_string for link in app.sidebar.get("page_link"))
    labelled(app.selectbox, "Study").select("example").run()
    assert "criterion" not in app.query_params and "Criterion" not in [box.label for box in app.selectbox]
    assert "the criterion “gone”" in text_of(shown("errors", study="study", criterion="gone"))
