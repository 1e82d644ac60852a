from dataclasses import replace

import pytest

import voirdire.core as vd
from voirdire import ROOT
from voirdire.core.checked_runs import analyses_study
from voirdire.core.examples import EMBEDDED_RUNS, EMBEDDED_SETS, EMBEDDED_STUDIES, OPENING_RUN
from voirdire.core.formats.reading import read_study_file
from voirdire.core.panels.comparison import filtered, opening_position, slice_frame
from voirdire.core.panels.opinions import UNASKED, Opinion
from voirdire.core.report.findings import does_the_detective_help, how_stable
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.engine import evaluate
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.search import Objective
from voirdire.core.trees.thresholds import opening_setting


def test_the_example_is_the_committed_trees_judged_by_models():
    example, written = EMBEDDED_STUDIES["example"](), read_study_file(ROOT / "data/example-trees.yaml")
    assert example.steps.equals(written.steps) and example.trees.equals(written.trees)
    assert (len(example.trees), example.trees["truth"].sum(), example.depths) == (32, 16, [0, 1, 2, 3])
    assert list(example.judges.values()).count("model") >= 4
    assert example.provenance == "model-written, model-labelled"


def test_the_example_opens_with_both_kinds_of_error_and_holds_up_on_held_out_trees():
    example = EMBEDDED_STUDIES["example"]()
    cohort = select_cohort(example, Selection(depth=example.usual_depth))
    counts = evaluate(cohort, opening_setting(cohort)).counts
    assert min(counts.tp, counts.fp, counts.fn, counts.tn) > 0
    assert fit(cohort, Objective(), permutations=1).to_dict()["cross_validated"]["accuracy"] >= 0.75


@pytest.mark.parametrize("name", EMBEDDED_RUNS)
def test_a_recorded_run_is_on_todays_questions_and_keeps_its_hosted_detectives_replies(name):
    run = EMBEDDED_RUNS[name]()
    todays = EMBEDDED_SETS[run.set_name]()
    assert run.fingerprint == todays.fingerprint and run.questions == todays.split("test", 200) and run.synthetic
    assert len({run.models[name].partition(",")[0] for name in run.collaborators}) == 3
    assert all(words in run.models[run.detective] for words in ("model-labelled", "not reproducible"))
    for method in ("cluedo", "detective_alone"):
        for question, verdict in zip(run.questions, run.answers[method], strict=True):
            assert verdict.raw.endswith(f"Answer: {question.letters[verdict.answer]}")


@pytest.mark.parametrize(
    ("name", "verb"), [("civpro-recorded", "cannot be told apart from"), ("civpro-small-panel", "beats")]
)
def test_the_finding_compares_the_detective_with_the_vote_and_with_itself_alone(name, verb):
    finding = does_the_detective_help(EMBEDDED_RUNS[name]())
    assert f"It {verb} the majority vote" in finding and "it gets 100%, so they make no clear difference" in finding


def test_on_the_hard_set_the_opinions_help_only_with_the_local_rules():
    run = EMBEDDED_RUNS[OPENING_RUN]()
    finding, gains = does_the_detective_help(run), slice_frame(run, "family")
    assert "It beats the majority vote (97%) and the best" in finding and "it gets 69%, so they help" in finding
    assert (gains["low"] > 0).tolist() == gains.index.str.startswith("local").tolist()
    assert how_stable(run) == "Asked afresh, it changed 0 of 400 answers with the opinions, and 37 of 400 alone."


def test_stability_is_not_concluded_in_silence_from_missing_or_unusable_replies():
    run = EMBEDDED_RUNS[OPENING_RUN]().among([0, 1])

    def said(later):
        return how_stable(replace(run, repeats=[run.repeats[0], {**run.repeats[0], "cluedo": [later] * 2}]))

    assert said(UNASKED).endswith("its stability is unknown.")
    assert said(Opinion(failure="no letter", failure_kind="unusable")) == (
        "Asked afresh, it changed 2 of 2 answers with the opinions, and 0 of 2 alone. "
        "A move to or from an unusable reply counts as a change, and it gave 2."
    )


def test_models_opens_on_a_rescued_question_with_calibrated_opinions():
    run = EMBEDDED_RUNS[OPENING_RUN]()
    assert next(iter(EMBEDDED_RUNS)) == OPENING_RUN and opening_position(run) in filtered(run)["Rescued"]
    assert all(opinion.calibrated for name in run.collaborators for opinion in run.answers[name])


@pytest.mark.parametrize("name", [OPENING_RUN, "civpro-recorded"])
def test_a_recorded_run_finds_its_judged_analyses(name):
    found = vd.checked_vote(name)
    remade = analyses_study(found.whole, "remade", 60)
    assert found.study.steps.equals(remade.steps) and found.study.trees.equals(remade.trees)
    assert len(found.verdicts) == 60 and found.study.provenance == "synthetic, model-written, model-labelled"
