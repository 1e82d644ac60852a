import sys
from dataclasses import replace
from itertools import permutations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.judgments import aggregators
from voirdire.core.panels import scores
from voirdire.core.panels.aggregating import Answered, aggregated, best_on_dev, fitted_weights, ranked_methods
from voirdire.core.panels.comparison import filtered, method_scores, opening_position, paired_frame, same_analyses
from voirdire.core.panels.composing import imported_run
from voirdire.core.panels.opinions import UNASKED, Opinion
from voirdire.core.panels.predictions import predictions
from voirdire.core.panels.questions import NONE_OF_THE_ABOVE, Question, QuestionSet, without_letters
from voirdire.core.panels.runs import Run
from voirdire.core.panels.voting import collaborators_agreement
from voirdire.core.report.findings import cautions, does_the_detective_help
from voirdire.core.report.tables import score_table
from voirdire.core.report.verdicts import verdict_html

QUESTION = Question("q", "Which?", ("x", "y", "z"), (0,))
FAILED = Opinion(failure="empty reply")
LOST = Opinion(failure="error 429", failure_kind="server")


def quiz(size, split="test", seed=0):
    random = Random(seed)
    return [
        replace(QUESTION, id=f"{split}{n}", text=f"{split} {n}?", right=(random.randrange(3),), split=split)
        for n in range(size)
    ]


def guesses(questions, accuracy, seed):
    random = Random(f"guesses {seed}")
    return [Opinion((q.right[0] + (random.random() > accuracy) * random.choice((1, 2))) % 3) for q in questions]


def run_of(questions, **answers):
    collaborators = [name for name in answers if name != "cluedo"]
    return Run("r", "s", "test", questions, collaborators, "boss" if "cluedo" in answers else None, [answers])


def vote(question, opinions):
    answered = Answered([question], {str(n): [opinion] for n, opinion in enumerate(opinions)})
    return aggregated(answered, list(answered.answers), Answered(), wanted=["majority"])["majority"][0]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([0, 1, 2, "unusable", "unasked"])), min_size=1))
def test_the_score_equals_scikit_learns_on_the_exported_predictions(pairs):
    pairs = [(0, 0), *pairs]
    questions = [
        Question(f"q{n}", "Which?", ("x", "y", NONE_OF_THE_ABOVE), (right,), row_ids=(f"{n}-0", f"{n}-1"))
        for n, (right, _) in enumerate(pairs)
    ]
    said = [{"unusable": FAILED, "unasked": UNASKED}.get(answer) or Opinion(answer) for _, answer in pairs]
    run = Run("r", "s", "test", questions, ["a"], None, [{"a": said}])
    exported, found = predictions(run, "a", "baseline"), method_scores(run)["a"]
    truth = [int(pairs[int(number)][0] == int(row)) for number, row in exported["idx"].str.split("-")]
    expected = precision_recall_fscore_support(truth, exported["baseline"], average="macro", zero_division=0)[:3]
    assert [found[f"{name}_macro"] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
    assert found["accuracy"] == pytest.approx(accuracy_score(truth, exported["baseline"]))


def test_only_an_unusable_reply_is_scored():
    found = scores.score([QUESTION] * 4, [Opinion(0), FAILED, LOST, UNASKED])
    assert [found[key] for key in ("question_accuracy", "failed", "server_failures", "not_asked")] == [0.5, 1, 1, 1]
    assert scores.score([QUESTION], [LOST])["f1_macro"] is None
    assert vote(QUESTION, [FAILED, FAILED, Opinion(2)]).answer == 2
    kinds = [vote(QUESTION, panel).failure_kind for panel in ([FAILED, UNASKED], [FAILED, LOST], [UNASKED])]
    assert kinds == ["unusable", "server", "not_asked"]


def test_no_order_settles_a_tie():
    winners = {
        QUESTION.reordered(order).candidates[
            vote(QUESTION.reordered(order), [Opinion(answer).reordered(order) for answer in votes]).answer
        ]
        for votes, order in zip(permutations(range(3)), reversed(list(permutations(range(3)))), strict=True)
    }
    assert len(winners) == 1
    assert vote(QUESTION, [Opinion(0, (0.5, 0.4, 0.1)), Opinion(1, (0, 1, 0))]).answer == 1


@pytest.mark.parametrize(("answers", "expected"), [((0, 1, 1), 1), ((0, 1, 2), 0), ((0, None, None), 0)])
def test_the_second_and_third_overrule_the_first_only_when_they_concur(answers, expected):
    assert collaborators_agreement([Opinion(answer) for answer in answers]).answer == expected


def test_the_calibrated_detective_trusts_the_member_who_is_right():
    questions = quiz(200)
    answers = {"guesser": guesses(questions, 1 / 3, 1), "expert": guesses(questions, 0.8, 2)}
    weights = fitted_weights(Answered(questions, answers), list(answers))
    assert weights["expert"] > 4 * weights["guesser"]


def test_cross_fitting_never_lets_a_questions_truth_move_its_own_verdict():
    questions = quiz(15)
    answers = {name: guesses(questions, 0.55, name) for name in "abc"}

    def verdicts(questions):
        answered = Answered(questions, answers)
        return aggregated(answered, list(answers), Answered()) | ranked_methods(answered, list(answers), [])

    before, moved_others = verdicts(questions), 0
    assert {"calibrated", "best_collaborator", "agreement"} <= set(before)
    for position in range(0, 15, 4):
        changed = [replace(q, right=((q.right[0] + 1) % 3,)) if i == position else q for i, q in enumerate(questions)]
        after = verdicts(changed)
        assert all(after[name][position] == before[name][position] for name in before)
        moved_others += after["calibrated"] != before["calibrated"]
    assert moved_others == 4


def test_without_dev_the_best_collaborator_is_cross_fitted_or_withheld():
    questions = quiz(40)
    answers = {"aaa": guesses(questions, 0.5, 1), "zzz": guesses(questions, 1, 2)}
    run = run_of(questions, **answers, cluedo=guesses(questions, 0.75, 3))
    assert method_scores(run)["best_collaborator"]["question_accuracy"] == 1
    assert "loses to the best collaborator, zzz (100%)" in does_the_detective_help(run)
    few = run_of(questions[:5], **{name: opinions[:5] for name, opinions in run.repeats[0].items()})
    assert "best_collaborator" not in few.answers and "beats" not in does_the_detective_help(few)
    assert method_scores(few)["best_collaborator"]["question_accuracy"] is None


@pytest.mark.parametrize(
    ("accuracies", "expected"),
    [((0.8, 0.8, 0.8, 0.5), "majority"), ((0.5, 0.5, 0.5, 1), None), ((0.95, 0.35, 0.35, 0.4), "fitted")],
)
def test_the_default_detective_leaves_the_vote_only_for_a_clear_lead(accuracies, expected):
    questions, names = quiz(120, "dev"), ["a", "b", "c", "detective:boss"]
    dev = Answered(questions, {n: guesses(questions, share, n) for n, share in zip(names, accuracies, strict=True)})
    chosen = best_on_dev(dev, names[:3], fitted_weights(dev, names))
    allowed = {"majority": {"majority"}, None: {"detective:boss"}, "fitted": {"calibrated", "weighted", "dawid_skene"}}
    assert chosen in allowed[expected]


def test_a_new_aggregator_file_appears_among_a_runs_methods(tmp_path, monkeypatch):
    (tmp_path / "contrary.py").write_text(
        "from voirdire.core.judgments.aggregators import Aggregator, shares\n"
        "class Contrary(Aggregator):\n"
        "    name, label, about = 'contrary', 'What nobody chose', 'The candidates with no vote.'\n"
        "    def predict_proba(self, table):\n"
        "        return shares(1.0 * (table.tally() == 0))\n"
        "AGGREGATOR = Contrary\n"
    )
    stored = run_of([QUESTION], a=[Opinion(1)], b=[Opinion(2)]).completed().to_dict()
    monkeypatch.setattr(aggregators, "__path__", [*aggregators.__path__, str(tmp_path)])
    try:
        run = Run.from_dict(stored)
        assert method_scores(run)["contrary"]["question_accuracy"] == 1
        assert "What nobody chose" in score_table(run)["Method"].tolist()
    finally:
        sys.modules.pop(f"{aggregators.__name__}.contrary", None)


@pytest.mark.parametrize(("size", "first", "second"), [(4, 0.9, 0.6), (20, 0.95, 0.8), (60, 0.5, 0.5)])
def test_intervals_hold_their_level(size, first, second, monkeypatch):
    monkeypatch.setattr(scores, "_DRAWS", 1000)
    right, wrong = scores.tally([QUESTION] * 2, [Opinion(0), Opinion(1)])
    truths = [scores.point_scores(np.array([share * right + (1 - share) * wrong])) for share in (first, second)]
    random, covered = np.random.default_rng(0), []
    for _ in range(100):
        one, other = (np.where(random.random((size, 1)) < share, right, wrong) for share in (first, second))
        alone, paired = scores.intervals(one), scores.intervals(one, other)
        covered.append(
            [low <= truths[0][key] <= high for key, (low, high) in alone.items()]
            + [low <= truths[0][key] - truths[1][key] <= high for key, (low, high) in paired.items()]
        )
    assert np.mean(covered, axis=0).min() >= 0.93


def test_intervals_are_no_wider_than_they_need_be():
    right, wrong = scores.tally([QUESTION] * 2, [Opinion(0), Opinion(1)])
    bounds = scores.intervals(np.array([right] * 150 + [wrong] * 50))
    # With three candidates, macro F1 is (1 + 3 × accuracy) / 4, so its interval follows from the exact one.
    assert bounds["f1_macro"] == pytest.approx([(1 + 3 * end) / 4 for end in bounds["question_accuracy"]], abs=0.004)


@pytest.mark.parametrize(("size", "verb"), [(1, "cannot be told apart from"), (5, "cannot be told"), (6, "It beats")])
def test_a_few_questions_prove_nothing(size, verb):
    run = run_of([QUESTION] * size, a=[Opinion(1)] * size, cluedo=[Opinion(0)] * size)
    assert verb in does_the_detective_help(run)
    assert (paired_frame(run, "majority").query("method == 'cluedo'")["low"] > 0).any() == (size == 6)


def test_nothing_is_concluded_from_an_incomplete_run():
    run = run_of([QUESTION] * 20, a=[Opinion(0)] * 20, cluedo=[Opinion(0)] * 8 + [LOST] * 12)
    assert does_the_detective_help(run).startswith("This run is incomplete: a server failed to give 12 replies")
    assert method_scores(run)["cluedo"]["question_accuracy"] == 1 and filtered(run)["Spoiled"] == []
    assert "The server failed" in verdict_html(run, 19)
    for conclusion in (score_table, lambda run: predictions(run, "cluedo")):
        with pytest.raises(CannotCompute, match="incomplete"):
            conclusion(run)
    finished_anyway = replace(run, skips_failures=True)
    assert "100% of the 8 questions that all were asked" in does_the_detective_help(finished_anyway)
    assert "the server of Detective failed on 12" in cautions(finished_anyway)[0]


def test_methods_are_compared_on_the_questions_that_all_were_asked():
    run = run_of([QUESTION] * 4, a=[Opinion(0), Opinion(0), Opinion(1), Opinion(1)], b=[Opinion(0)] * 2 + [UNASKED] * 2)
    run = replace(run, detective="majority")
    assert [method_scores(run)[name]["question_accuracy"] for name in "ab"] == [1, 1]
    assert "100% of the 2 questions that all were asked" in does_the_detective_help(run)
    assert cautions(run) == ["The scores leave out 2 questions that not all answered: b was not asked 2."]


def test_a_low_share_of_probability_on_the_answers_is_a_warning():
    run = run_of([QUESTION], low=[Opinion(0, answer_mass=0.012)], high=[Opinion(0, answer_mass=0.9)])
    [caution] = cautions(run)
    assert caution.startswith("low typically put only 1.2% of its probability")


def test_rescues_and_spoils_are_counted_against_the_vote():
    run = run_of([QUESTION] * 3, a=[Opinion(1), Opinion(0), Opinion(0)], cluedo=[Opinion(0), Opinion(2), FAILED])
    found = filtered(run)
    assert [found[name] for name in ("Rescued", "Spoiled", "False positives", "Failures")] == [[0], [1, 2], [1], [2]]
    assert paired_frame(run, "majority").iloc[-1][["rescued", "spoiled"]].tolist() == [1, 2]


def test_disagreement_opens_the_page_and_shared_analyses_are_counted():
    same, other = "It is late, since 45 is more than 30.", "It is in time."
    run = run_of(
        [QUESTION] * 4,
        a=[Opinion(0, analysis=same), Opinion(0), Opinion(0, analysis=same), Opinion(0, analysis=same)],
        b=[Opinion(0, analysis=same), FAILED, Opinion(1, analysis=same.upper()), Opinion(1, analysis=other)],
    )
    assert (opening_position(run), filtered(run)["Disagreement"], same_analyses(run)) == (2, [2, 3], (1, 2))
    assert sum("Collaborators 1 and 2 wrote the same analysis" in verdict_html(run, i) for i in range(4)) == 1


def test_a_run_gives_the_table_of_judgments():
    questions = [replace(q, family=family, metadata={"year": "2020"}) for q, family in zip(quiz(2), "uv", strict=True)]
    first = {"a": [Opinion(1, analysis="Why."), FAILED], "old": [Opinion(0)] * 2, "cluedo": [Opinion(2), UNASKED]}
    run = Run("r", "s", "test", questions, ["a", "old"], "boss", [first], [first], imported=["old"], synthetic=True)
    table = run.completed().judgment_table
    assert {name: judge.kind for name, judge in table.judges.items()} == {
        "a": "model",
        "old": "model",
        "Detective": "detective",
    }
    frame = table.to_frame()
    assert frame.groupby("judge")["variant"].nunique().to_dict() == {"a": 2, "old": 1, "Detective": 2}
    assert frame.loc[0, ["choice", "explanation", "family", "year"]].tolist() == ["B", "Why.", "u", "2020"]
    assert set(frame["failure"]) == {"", "unusable", "not_asked"} and table.provenance == "synthetic"
    assert [question.family for question in run.narrowed((("family", "v"),)).questions] == ["v"]


def test_imported_opinions_get_a_detective_with_no_model():
    questions = quiz(150)
    opinions = {name: guesses(questions, share, name) for name, share in {"a": 0.35, "b": 0.35, "c": 0.9}.items()}
    run = imported_run(QuestionSet("s", tuple(questions)), opinions)
    assert run.detective == "calibrated" and "cross-fitted" in run.models["calibrated"]
    assert "It beats the majority vote" in does_the_detective_help(run)


@pytest.mark.parametrize(
    "option",
    [
        *("Both A and B", "both (a) and (c)", "All of the above", "None of the above.", "A and C", "(A), (B) or (C)"),
        *("Neither B nor C", "B only", "a & b", "Options 1 and 2", "The first two options", "A and B are correct"),
    ],
)
def test_options_that_refer_to_others_keep_their_order(option):
    question = Question("q", "Which?", ("fir", "pine", "oak", option))
    assert {tuple(question.shuffled_order(Random(seed))) for seed in range(5)} == {(0, 1, 2, 3)}


@pytest.mark.parametrize("option", ["A jury trial", "I and II only", "Either a judge or a jury", "Both are liable"])
def test_other_options_are_shuffled(option):
    question = Question("q", "Which?", ("fir", "pine", option, NONE_OF_THE_ABOVE), row_ids=("1", "2", "3"))
    assert len({tuple(question.shuffled_order(Random(seed))) for seed in range(5)}) > 1


def test_a_candidates_own_letter_is_shown_once():
    question = Question("q", "Which?", ("A) Yes", "B) No"))
    assert "A) Yes" not in verdict_html(run_of([question], a=[Opinion(0)]), 0)
    assert without_letters(["A. Lincoln", "G. Washington"]) == ("A. Lincoln", "G. Washington")


def test_a_seeded_split_keeps_copies_together_and_unanswered_questions_in_test():
    questions = [*quiz(100), *quiz(100), Question("open", "Open?", ("x", "y"))]
    dealt = QuestionSet("s", tuple(questions)).dealt()
    assert [len(dealt.split(split)) for split in ("train", "dev", "test")] == [140, 30, 31]
    assert not dealt.leak_warnings() and dealt == QuestionSet("s", tuple(questions)).dealt()
    with pytest.raises(VoirdireError, match="cannot be split"):
        dealt.dealt()


@pytest.mark.parametrize("name", EMBEDDED_RUNS)
def test_an_embedded_run_has_every_kind_of_method(name):
    run = EMBEDDED_RUNS[name]()
    assert {"best_collaborator", "majority", "detective_alone", "cluedo", "calibrated", "no_reading"} < set(run.answers)
    assert run.synthetic and not run.server_failures and len(run.compared.questions) == len(run.questions)
