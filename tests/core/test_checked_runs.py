"""A run's analyses as chains, and the vote that their weakest links weigh."""

from dataclasses import replace

import pytest
from app_pages import labelled, shown, text_of
from helpers import cli, cli_error
from stub_endpoint import prompt_of

from voirdire import core as vd
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.runs import Run
from voirdire.core.store.runs import rename_run, save_run

SOUND, FLAWED = (
    "Acme Corp. sued under 28 U.S.C. § 1332. It is in time.",
    "Acme sued. Ten is more than <b>twenty</b>. So it is late.",
)


@pytest.fixture
def run(workspace):
    """On the first eight questions, two flawed analyses outvote the sound one. On the last, one reply failed."""
    questions = [Question(f"q{n}", f"Is suit {n} in time?", ("Yes", "No"), (0,), analysis="THE KEY") for n in range(12)]
    right, wrong = (
        Opinion(0, probabilities=(0.9, 0.1), explanation=SOUND),
        Opinion(1, probabilities=(0.1, 0.9), explanation=FLAWED),
    )
    answers = {
        "a": [right] * 12,
        "b": [wrong] * 8 + [right] * 4,
        "c": [wrong] * 8 + [right] * 3 + [Opinion(failure="no")],
    }
    save_run(workspace, found := Run("mine", "suits", "test", questions, list(answers), None, [answers]))
    return found


@pytest.fixture
def judged(run, endpoint):
    endpoint.reply = lambda body: f"Answer: {5 if 'to judge: Ten is' in prompt_of(body) else 90}"
    cli("chains", "mine")
    cli("judge", "mine-analyses", "--model=stub:one")


def test_a_chain_has_each_sentence_and_the_choice_and_never_the_key(judged, endpoint):
    study = vd.load("mine-analyses")
    assert study.steps["claim"][study.steps["tree"] == "q0, a"].tolist() == [
        "Acme Corp. sued under 28 U.S.C. § 1332.",
        "It is in time.",
        "So the answer is (A) Yes",
    ]
    assert (len(study.trees), int(study.trees["truth"].sum())) == (35, 19)
    assert not any("THE KEY" in prompt_of(body) for body in endpoint.requests)
    assert vd.evaluate(study).counts.fp == 0 and vd.evaluate(study, threshold=4).counts.fp == 16


def test_the_checked_vote_overrules_two_flawed_analyses(workspace, judged):
    rename_run(workspace, "mine", "renamed")
    found = cli("chains", "renamed", "--json")
    assert (found["methods"]["checked_vote"]["value"], found["methods"]["majority"]["value"]) == (
        1,
        pytest.approx(1 / 3),
    )
    assert found["differences"]["majority"]["rescued"] == 8 and "beats the majority vote's 0.33" in found["conclusion"]
    overall = {row["signal"]: row["auroc"] for row in found["signals"] if not row["collaborator"]}
    assert overall == {"weakest link": 1, "confidence": 0.5}
    assert "checked_vote" not in vd.load_run("renamed").answers and not vd.checked_vote("renamed").warning


def test_the_pages_mark_the_weakest_step_and_compare_the_vote(judged, tmp_path):
    page = shown("models", run="mine", question="q0")
    assert '<mark class="">Ten is more than &lt;b&gt;twenty&lt;/b&gt;.</mark>' in text_of(page)
    assert "Checked vote" in text_of(page) and "Every step passed" in text_of(page)
    assert "tree=q0%2C+b" in [link.proto.query_string for link in page.main.get("page_link")][1]
    assert "first flagged" in text_of(shown("errors", study="mine-analyses", tree="q0, b"))
    assert "the checked vote gets 1.00" in text_of(shown("results", run="mine"))
    cli("report", "mine", "--to", tmp_path / "r.html")
    assert "the checked vote gets 1.00" in (tmp_path / "r.html").read_text()


def test_only_questions_that_were_judged_in_full_count(run, endpoint):
    endpoint.reply = lambda body: "Answer: 0"
    assert cli("chains", "mine", "--limit=5", "--json")["trees"] in (14, 15)
    assert "No question with a known answer has had every step" in cli_error("chains", "mine")
    assert "already the study" in cli_error("chains", "mine", "--limit=3")
    cli("judge", "mine-analyses", "--model=stub:one", "--limit=25")
    found = vd.checked_vote("mine")
    assert "without a usable judgment: 3 questions" in text_of(shown("results", run="mine"))
    assert len(found.verdicts) == 2 and "2 of 12 questions" in found.run.title
    assert found.differences.at["majority", "value"] == 0, "with no weight anywhere, it is the plain vote"
    assert "Checked (2)" in str(shown("models", run="mine").main.get("button_group")[0].proto)


def test_one_press_makes_the_chains(run):
    labelled(shown("results", run="mine").button, "Judge the analyses step by step").click().run()
    assert len(vd.load("mine-analyses").trees) == 35


def test_a_run_without_analyses_has_no_chains(run):
    silent = {name: [one.without_words() for one in own] for name, own in run.repeats[0].items()}
    with pytest.raises(vd.CannotCompute, match="wrote an analysis"):
        vd.analyses_as_chains(replace(run, repeats=[silent]))
