"""The Models and Results pages, without a browser."""

import json

import pytest
from app_pages import every_tab, labelled, shown, text_of
from helpers import cli
from stub_endpoint import StubEndpoint

from voirdire import ROOT
from voirdire.core.panels import comparison
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.runs import Run
from voirdire.core.store.collaborators import Collaborator, delete_collaborator, save_collaborators
from voirdire.core.store.endpoints import added_addresses
from voirdire.core.store.question_sets import delete_set, load_set
from voirdire.core.store.runs import find_imported_run, rename_run, save_run
from voirdire.models.detective import LIVE_DETECTIVE
from voirdire.models.fetching import Fetching
from voirdire.models.live import LiveVerdict
from voirdire.models.panel import PanelSpec
from voirdire.pages.parts.work.model_forms import UNTUNED_PANEL
from voirdire.pages.tabs.models import asking


def test_no_tab_concludes_from_an_incomplete_run(workspace):
    save_run(workspace, Run.from_dict(json.loads((ROOT / "tests/fixtures/run-1.json").read_text())))
    tabs = every_tab("results")
    for app in (tabs["Methods"], tabs["Stability"], shown("models")):
        assert "This run is incomplete: a server failed to give 2 replies" in text_of(app)
        assert not any(words in text_of(app) for words in ("is right on", "Question accuracy", "CLUEDO"))
    assert all(column in text_of(tabs["Methods"]) for column in ("Unusable", "Server failed", "Not asked"))


def test_a_rerun_works_nothing_out_again(workspace, monkeypatch):
    question, calls = Question("q", "Which?", ("x", "y"), (0,)), []
    save_run(workspace, Run("r", "s", "test", [question], ["a"], "majority", [{"a": [Opinion(0)]}]))
    for name in ("intervals", "_answers_given"):
        usual = getattr(comparison, name)
        monkeypatch.setattr(comparison, name, lambda *given, usual=usual: calls.append(usual) or usual(*given))
    apps = [shown("results", tab="Methods"), shown("models")]
    assert len(set(calls)) == 2
    calls.clear()
    assert not any(app.run().exception for app in apps) and not calls


def test_ask_fetches_small_models_on_a_fresh_install(monkeypatch):
    fetched, requests = [], []
    monkeypatch.setattr(asking, "fetch", lambda models: fetched.extend(models) or [Fetching(models[0], 1, 2)])
    monkeypatch.setattr(asking, "request_verdict", lambda _, *request: requests.append(request))
    monkeypatch.setattr(asking, "_verdict", lambda request: None)
    assert not labelled(shown("models", tab="Ask").button, "Get a verdict").click().run().exception
    [(question, panel)] = requests
    assert fetched == [*panel.collaborators, panel.detective] == [*UNTUNED_PANEL, LIVE_DETECTIVE]
    assert question.context and len(question.candidates) == 2


def test_a_live_verdict_by_the_vote_sides_with_most_collaborators(monkeypatch):
    question, answers = Question("live", "Which?", ("one", "two")), {"a": 0, "b": 1, "c": 1}
    opinions = {name: [Opinion(answer)] for name, answer in answers.items()}
    live = LiveVerdict("done", question, PanelSpec(list(answers), "majority"), opinions)
    drawn = []
    monkeypatch.setattr(asking, "fetch", lambda models: [])
    monkeypatch.setattr(asking, "request_verdict", lambda *_: 1)
    monkeypatch.setattr(asking, "live_verdict", lambda *_: live)
    monkeypatch.setattr(asking.st, "html", lambda html, **_: drawn.append(str(html)))
    assert not labelled(shown("models", tab="Ask").button, "Get a verdict").click().run().exception
    verdict = "".join(drawn).partition("vd-opinion detective")[2]
    assert "Majority vote" in verdict and "<b>(B)</b>" in verdict

    live, drawn[:] = LiveVerdict("done", question, PanelSpec(list(answers), "fitted"), opinions), []
    assert not labelled(shown("models", tab="Ask").button, "Get a verdict").click().run().exception
    assert "Collaborator 3" in "".join(drawn) and "vd-opinion detective" not in "".join(drawn)
    assert "There is no verdict. “fitted” must be fitted" in "".join(drawn)

    live, drawn[:] = LiveVerdict("done", question, PanelSpec(["a", "b"], "majority"), opinions), []
    assert not labelled(shown("models", tab="Ask").button, "Get a verdict").click().run().exception
    assert "The vote is a tie between (A) and (B)</b>" in "".join(drawn)


def test_the_chosen_collaborators_stay_when_the_sets_list_changes(workspace):
    def train(name, f1):
        save_collaborators(workspace, Collaborator(name, name, "civpro", report={"dev_after": {"f1_macro": f1}}))

    app = shown("models", tab="Run a panel")
    train("first", 0.5)
    train("second", 0.6)
    assert labelled(app.run().multiselect, "Collaborators").value == ["first", "second"]
    train("better", 0.9)
    assert labelled(app.run().multiselect, "Collaborators").value == ["first", "second"]
    delete_collaborator(workspace, "first")
    assert labelled(app.run().multiselect, "Collaborators").value == ["second"]
    assert "no longer here: first" in text_of(app)


def test_a_link_keeps_to_its_run_when_another_takes_the_name(workspace):
    def store(text):
        question = Question("q", text, ("x", "y"), (0,))
        return save_run(workspace, Run("r", "s", "test", [question], ["a"], None, [{"a": [Opinion(0)]}]))

    first = store("The first?")
    rename_run(workspace, "r", "kept")
    store("The second?")
    assert "The first?" in text_of(shown("models", run=first.id)) and "The second?" in text_of(shown("models", run="r"))
    assert labelled(shown("judges", run=first.id).selectbox, "Run").value == "kept (run)"


def test_opinions_on_a_set_that_took_a_deleted_ones_name_open_their_own_run(workspace, tmp_path):
    for text in ("Old?", "New?"):
        (tmp_path / "quiz.csv").write_text(f"id,question,A,B,answer\n1,{text},x,y,A\n")
        (tmp_path / "said.csv").write_text("question,model,answer\n1,m,A\n")
        cli("questions", "import", tmp_path / "quiz.csv")
        cli("questions", "opinions", "quiz", tmp_path / "said.csv")
        assert find_imported_run(workspace, load_set(workspace, "quiz")).questions[0].text == text
        assert "undefined" not in text_of(shown("models", tab="Train", set="quiz"))
        delete_set(workspace, "quiz")


@pytest.mark.parametrize(
    ("tab", "button"),
    [
        ("Ask", "Get a verdict"),
        ("Train", "Train"),
        ("Run a panel", "Train three and run them"),
        ("Judge a study", "Start judging"),
    ],
)
def test_a_button_that_starts_work_says_how_long_it_takes(tab, button):
    app = shown("models", tab=tab)
    assert labelled(app.button, button) and "This takes a" in text_of(app) and len(app.tabs) == 5


def test_an_endpoint_is_added_by_its_address_and_only_on_a_press(workspace, monkeypatch):
    with StubEndpoint() as stub:
        stub.key = None
        monkeypatch.setenv("VOIRDIRE_ENDPOINT_OLLAMA_KEY", "meant for another address")
        app = shown("models", tab="Endpoints")
        labelled(app.text_input, "Address").set_value(stub.url.removeprefix("http://").removesuffix("v1")).run()
        assert not stub.headers
        labelled(app.text_input, "Address").set_value(stub.url.removeprefix("http://").removesuffix("v1"))
        labelled(app.button, "Add and list its models").click().run()
        assert added_addresses(workspace) == {"ollama": stub.url}
        assert "ollama:two" in labelled(shown("models", tab="Ask").multiselect, "Collaborators").options
        assert len(stub.headers) == 1
        assert cli("run", "civpro", "--collaborator=ollama:two", "--limit=2", "--split=dev", "--json")["compared"] == 2
        assert "another address" not in str(stub.headers)
    app = shown("models", tab="Endpoints")
    labelled(app.text_input, "Address").set_value(stub.url)
    labelled(app.text_input, "Name").set_value("gone")
    assert "“gone” failed" in text_of(labelled(app.button, "Add and list its models").click().run())
    assert list(added_addresses(workspace)) == ["ollama"]
