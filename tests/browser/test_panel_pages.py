"""The Models and Results pages, on imported opinions and a loopback endpoint."""

import re

import pytest
from driving import choose, press, settle, type_in
from playwright.sync_api import expect
from stub_endpoint import StubEndpoint, prompt_of

from voirdire.benchmarks.browser import serving
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question, QuestionSet
from voirdire.core.store.collaborators import Collaborator, save_collaborators
from voirdire.core.store.importing import store_opinions
from voirdire.core.store.question_sets import save_set
from voirdire.core.store.runs import load_run, run_versions
from voirdire.core.store.workspace import Workspace

QUIZ = QuestionSet("quiz", tuple(Question(f"q{n}", f"Is {n} even?", ("Yes", "No"), (n % 2,)) for n in range(20)))


def say(workspace, model, answer):
    said = {q.id: Opinion(answer(n), analysis=f"I divided {n} by two. " * 30) for n, q in enumerate(QUIZ.questions)}
    store_opinions(workspace, QUIZ, {model: said})


@pytest.fixture(scope="module")
def site(tmp_path_factory, real_data):
    workspace = Workspace(tmp_path_factory.mktemp("panels"))
    save_set(workspace, QUIZ)
    say(workspace, "careful", lambda n: n % 2)
    say(workspace, "hasty", lambda n: n % 2 if n < 5 else 0)
    save_collaborators(workspace, Collaborator("hosted", "stub:one", "civpro"))
    with StubEndpoint() as stub:
        settings = {"VOIRDIRE_ENDPOINT_STUB_URL": stub.url, "VOIRDIRE_MIRROR": str(real_data("mmlu-pro").parent)}
        with serving(VOIRDIRE_HOME=str(workspace.folder), **settings) as address:
            yield address, workspace, stub


def enter(page, label, text):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(text)
    page.get_by_role("option", name=text).first.click()
    settle(page)


def test_verdicts_open_on_a_disagreement_and_fit_a_phone(site, visitor):
    page = visitor(f"{site[0]}/models?run=quiz-recorded", viewport={"width": 390, "height": 800})
    expect(page.locator(".vd-claim")).to_have_text("Is 5 even?")
    expect(page.locator(".vd-opinion h5")).to_have_text(["Collaborator 1", "Collaborator 2", "Detective"])
    assert all(300 < card.bounding_box()["width"] < 390 for card in page.locator(".vd-opinion").all())
    page.goto(f"{site[0]}/results?run=quiz-recorded")
    expect(page.locator(".vd-notice").first).to_contain_text("The detective is right on 100% of 20 questions")
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_typed_question_loses_the_sample_context_and_outlasts_another_tab(site, visitor):
    address, _, stub = site
    page = visitor(f"{address}/models?tab=Ask")
    expect(page.get_by_label("Context (optional)")).to_have_value(re.compile("diverse"))
    type_in(page, "Your question", "Is the sky blue?")
    type_in(page, "Candidates, one a line", "A) Yes\nB) No")
    expect(page.get_by_label("Context (optional)")).to_have_value("")
    enter(page, "Detective", "stub:boss")
    press(page, "Endpoints", "tab")
    press(page, "Ask", "tab")
    expect(page.get_by_label("Your question")).to_have_value("Is the sky blue?")
    press(page, "Get a verdict")
    expect(page.locator(".vd-opinion.detective")).to_contain_text(re.compile(r"stub:boss\s+\(A\) Yes"))
    assert not any("diverse" in prompt_of(body) or "A) A)" in prompt_of(body) for body in stub.requests)


def test_a_panel_runs_as_it_was_chosen_and_its_run_is_measured_renamed_and_deleted(site, visitor):
    address, workspace, stub = site
    page = visitor(f"{address}/models?tab=Run+a+panel&set=quiz")
    enter(page, "Detective", "stub:boss")
    page.get_by_text("Detective's prompts and settings").click()
    type_in(page, "Prompt with the opinions", "Decide. {question} {candidates} {opinions}")
    press(page, "Endpoints", "tab")
    say(workspace, "latecomer", lambda n: 1)
    press(page, "Run", "tab")
    press(page, "Run this panel")
    press(page, "Compare the methods", "link")
    expect(page.get_by_test_id("stCode")).to_contain_text("careful --collaborator hasty --detective stub:boss")
    expect(page.get_by_test_id("stCode")).to_contain_text("--prompt prompt.txt")
    assert any(prompt_of(body).startswith("Decide.") for body in stub.requests)

    press(page, "Stability", "tab")
    type_in(page, "Repeats", "1")
    press(page, "Measure stability")
    expect(page.locator(".vd-table")).to_contain_text("Changed in shuffles")
    press(page, "The paper's questions", "tab")
    expect(page.get_by_text(re.compile(r"Job \d"))).to_have_count(0)

    press(page, "Methods", "tab")
    press(page, "Edit")
    type_in(page, "Name of the run", "final")
    press(page, "Rename")
    expect(page.get_by_role("combobox", name="Run")).to_have_value("final")
    assert f"run={load_run(workspace, 'final').id}" in page.url
    press(page, "Edit")
    press(page, "Delete this run")
    expect(page.get_by_text("Deleted the run “final”.")).to_be_visible()
    assert not {"final", "quiz-test-1"} & set(run_versions(workspace))


def test_enter_takes_the_name_that_was_typed(site, visitor):
    page = visitor(f"{site[0]}/models?tab=Run&set=civpro-hard")
    box = page.get_by_role("combobox", name="Collaborators")
    for name in ("HuggingFaceTB/SmolLM2-135M", "google/flan-t5-small"):
        box.fill(name)
        expect(page.get_by_role("option", name=name).first).to_be_visible()
        box.press("Enter")
        settle(page)
    chosen = page.get_by_test_id("stMultiSelect").first.inner_text().split()[1:]
    assert chosen == ["HuggingFaceTB/SmolLM2-135M", "google/flan-t5-small"]


def test_a_set_with_one_split_is_offered_a_seeded_one(site, visitor):
    page = visitor(f"{site[0]}/models?tab=Train&set=quiz")
    expect(page.get_by_text("14 train, 3 dev, 3 test")).to_be_visible()
    expect(page.get_by_role("button", name="Train", exact=True)).to_have_count(0)
    press(page, "Make a seeded split")
    expect(page.get_by_role("button", name="Train", exact=True)).to_be_visible()
    expect(page.locator(".vd-table")).to_contain_text("careful")


def test_one_press_opens_five_models_on_real_law_questions(site, visitor):
    page = visitor(f"{site[0]}/models")
    press(page, "Real law questions")
    expect(page.locator(".vd-opinions > .vd-opinion")).to_have_count(5)
    boxes = [card.bounding_box() for card in page.locator(".vd-opinions > .vd-opinion").all()]
    assert len({box["y"] for box in boxes}) == 1 and min(box["width"] for box in boxes) > 190
    page.get_by_text("Full width").click()
    expect(page.locator(".vd-opinions.stacked")).to_be_visible()
    choose(page, "Run", "civpro-recorded")
    expect(page.locator(".vd-opinions:not(.stacked)")).to_be_visible()
