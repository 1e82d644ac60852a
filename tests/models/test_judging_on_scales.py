"""A model is asked what the people were asked, and its answers are stored on their scale."""

import re
import sys
from dataclasses import replace

import pytest
from app_pages import labelled, shown, text_of
from batch_replies import answer_lines, requests_in, write_lines
from helpers import SEQ2SEQ, cli, cli_error
from stub_endpoint import prompt_of

from voirdire.core.judgments import scales
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.scales.rating import Rating
from voirdire.core.store.jobs import insert_job, list_jobs
from voirdire.core.store.studies import load_study, save_study, update_study
from voirdire.core.studies.about import About
from voirdire.core.studies.study import Study
from voirdire.models.backends.kinds.local import LocalBackend

REVIEWS = {"loved": "A wonderful, moving film. I loved every minute.", "hated": "A dull, stupid film. I hated it."}
STARS = Criterion("stars", Rating(ends=(1, 5)))
MOOD = Criterion("mood", Categories(("clearly negative", "clearly positive")), "What is the mood of this review?")
SPOILS = Criterion("spoils")
GRADES = """
from voirdire.core.judgments.scales import Scale


class Grade(Scale):
    measure = noun = "grade"
    question = "What grade does this earn?"
    options = {"F": 0, "C": 50, "A": 100}

    def read(self, text):
        return super().read(text.replace("top marks", "A"))


SCALE = Grade
"""


@pytest.fixture
def reviews(workspace):
    """Stores items, by default with nobody's judgment, and gives a reader of the values that a judge then has."""

    def store(*criteria, judgments=()):
        steps = [{"tree": name, "claim": text} for name, text in REVIEWS.items()]
        judges = {row["judge"]: "person" for row in judgments}
        items = [{"tree": name} for name in REVIEWS]
        save_study(workspace, Study("reviews", items, steps, list(judgments), judges, About(criteria=criteria)))

        def values(judge, criterion=None):
            study = load_study(workspace, "reviews").on(criterion)
            own = study.judgments[study.judgments["judge"] == judge].sort_values("step_row")
            return study.scale.values(own[study.scale.column]).tolist()

        return values

    return store


def answer_schema(body):
    return body["response_format"]["json_schema"]["schema"]["properties"]["answer"]


def by_the_schema(body):
    loved, schema = "wonderful" in prompt_of(body), answer_schema(body)
    return f"It shows.\nAnswer: {schema['enum'][-loved] if 'enum' in schema else 10 + 70 * loved}"


def test_one_judge_answers_each_criterion_on_its_own_scale(endpoint, reviews):
    values, endpoint.reply = reviews(STARS, MOOD, SPOILS), by_the_schema
    expected = {"stars": [5, 1], "mood": [1, 0], "spoils": [80, 10]}
    for criterion, right in expected.items():
        result = cli("judge", "reviews", "--model=stub:one", "--criterion", criterion, "--json")
        assert (result["judge"], result["criterion"], result["judgments"]) == ("stub:one", criterion, 2)
        assert values("stub:one", criterion) == right
    assert cli("judge", "reviews", "--model=stub:one", "--json")["judgments"] == 0
    stars, mood, spoils = endpoint.requests[::2]
    assert answer_schema(stars)["enum"] == [*"12345"] and "“stars”" in prompt_of(stars)
    assert MOOD.question in prompt_of(mood) and "“spoils”" in prompt_of(spoils)
    assert not re.search("yes or no|lying|claim", " ".join(map(prompt_of, endpoint.requests)), re.IGNORECASE)
    assert "It has: stars, mood, spoils" in cli_error("judge", "reviews", "--model=stub:one", "--criterion=plot")


def test_a_batch_is_read_on_the_scale_and_a_rating_outside_it_is_no_vote(workspace, reviews, tmp_path):
    values = reviews(STARS)
    job = cli("judge", "reviews", "--model=batch:big", "--json")
    lines = answer_lines(requests_in(job["requests"]), lambda body: "3.5" if "loved" in prompt_of(body) else "0")
    result = cli("jobs", "answer", job["job"], write_lines(tmp_path / "replies.jsonl", lines), "--json")
    assert values("batch:big") == pytest.approx([3.5, float("nan")], nan_ok=True)
    assert result["warnings"] == ["1 item got no usable answer; most often: gave 0, which is outside the scale."]


def test_repeating_a_command_takes_up_the_job_that_an_earlier_version_left_awaiting(workspace, reviews):
    reviews(Criterion())
    spec = {"study": "reviews", "model": "batch:big", "explain": True, "prompt": None}
    with workspace.write() as db:
        job = insert_job(db, "judge", spec, "")
    cli("jobs", "resume", job)
    assert cli("judge", "reviews", "--model=batch:big", "--json")["job"] == job and len(list_jobs(workspace)) == 1


@pytest.mark.parametrize(
    ("criterion", "cell", "read"),
    [(STARS, {"credence": 75}, "ratings: 4."), (MOOD, {"choice": "clearly positive"}, "choices: clearly positive.")],
)
def test_a_detective_reads_the_judges_in_the_scales_own_words(endpoint, reviews, criterion, cell, read):
    values = reviews(criterion, judgments=[{"judge": "Ann", "criterion": criterion.name, **cell}])
    endpoint.reply = by_the_schema
    result = cli("judge", "reviews", "--model=stub:one", "--detective", "--json")
    [asked] = endpoint.requests
    assert f"gave these {read}" in prompt_of(asked) and values(result["judge"]) == [
        max(criterion.scale.anchors.values())
    ]


def test_a_judge_that_an_earlier_version_asked_yes_or_no_of_a_rating_is_not_continued(
    workspace, endpoint, reviews, tmp_path
):
    reviews(Criterion())
    (tmp_path / "own.txt").write_text("Be fair.")
    judge, endpoint.reply = (
        ["judge", "reviews", "--model=stub:one", "--prompt", tmp_path / "own.txt", "--json"],
        by_the_schema,
    )
    cli(*judge)
    rated = (replace(STARS, name=""),)
    update_study(workspace, "reviews", lambda study: replace(study, about=replace(study.about, criteria=rated)))
    assert cli(*judge)["judge"] == "stub:one (2)"


def test_a_scale_in_one_file_can_be_asked(endpoint, reviews, tmp_path, monkeypatch, request):
    (tmp_path / "grade.py").write_text(GRADES)
    monkeypatch.setattr(scales, "__path__", [*scales.__path__, str(tmp_path)])
    scales.scales.cache_clear()
    request.addfinalizer(lambda: (scales.scales.cache_clear(), sys.modules.pop(f"{scales.__name__}.grade")))
    values = reviews(Criterion(scale=scales.scales()["grade"]()))
    endpoint.reply = lambda body: "Answer: top marks" if "loved" in prompt_of(body) else '{"answer": "C"}'
    cli("judge", "reviews", "--model=stub:one")
    assert values("stub:one") == [100, 50] and answer_schema(endpoint.requests[0])["enum"] == ["F", "C", "A"]


def test_what_cannot_be_asked_is_refused(endpoint, reviews, monkeypatch):
    reviews(STARS, Criterion("lone", Categories(("pass",))))
    assert "fewer than two choices" in cli_error("judge", "reviews", "--model=stub:one", "--criterion=lone")
    monkeypatch.setattr(f"{LocalBackend.__module__}.is_classifier", lambda _, fetch: True)
    assert "can only say whether a claim is true" in cli_error("judge", "reviews", "--model=lab/nli")


def test_the_page_asks_the_criterion_that_is_picked(workspace, reviews):
    reviews(STARS, MOOD)
    app = shown("models", tab="Judge steps", study="reviews", criterion="mood")
    assert labelled(app.selectbox, "Criterion").options == ["stars", "mood"]
    assert "one item at a time" in text_of(app) and not re.search(r"\b(step|tree)s?\b", text_of(app))
    labelled(app.button, "Start judging").click().run()
    assert [job.spec["criterion"] for job in list_jobs(workspace)] == ["mood"]


def test_a_real_model_rates_and_sorts_items(reviews):
    values = reviews(replace(STARS, question="How many stars does this reviewer give the film?"), MOOD)
    judge = cli("judge", "reviews", f"--model={SEQ2SEQ}", "--no-explain", "--json")["judge"]
    loved, hated = values(judge)
    assert 1 <= hated < loved <= 5
    cli("judge", "reviews", f"--model={SEQ2SEQ}", "--no-explain", "--criterion=mood")
    assert values(judge, "mood") == [1, 0]
