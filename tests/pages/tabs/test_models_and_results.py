"""The Models and Results pages, without a browser."""

import json

from app_pages import every_tab, labelled, shown, text_of

from voirdire import ROOT
from voirdire.core.panels import comparison
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.runs import Run
from voirdire.core.store.collaborators import Collaborator, delete_collaborator, save_collaborators
from voirdire.core.store.runs import save_run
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
    apps = [shown("results"), shown("models")]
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
    assert fetched == panel.collaborators == list(UNTUNED_PANEL) and panel.detective == "majority"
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
