from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.calibration import fit_weights
from voirdire.core.panels.civpro import generate_civpro
from voirdire.core.panels.comparison import filtered, paired_table
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.runs import METHODS, Run
from voirdire.core.panels.scores import score
from voirdire.core.panels.voting import collaborators_agreement, majority_vote

QUESTION = Question("q", "Which?", ("x", "y", "z"), (0,))
FAILED = Opinion(failure="empty reply")


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=20))
def test_scores_equal_scikit_learns(pairs):
    questions = [Question("q", "Which?", QUESTION.candidates, (right,)) for right, _ in pairs]
    found = score(questions, [Opinion(said) for _, said in pairs])
    truth, said = ([row == pair[side] for pair in pairs for row in range(3)] for side in (0, 1))
    expected = precision_recall_fscore_support(truth, said, average="macro", zero_division=0)[:3]
    assert [found[f"{name}_macro"] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
    assert found["accuracy"] == pytest.approx(accuracy_score(truth, said))


def test_a_failed_reply_is_wrong_and_casts_no_vote():
    assert {key: score([QUESTION], [FAILED])[key] for key in ("accuracy", "failed")} == {"accuracy": 0, "failed": 1}
    assert majority_vote(QUESTION, [FAILED, FAILED, Opinion(2)]).answer == 2
    assert majority_vote(QUESTION, [FAILED]).failure


def test_no_order_settles_a_tie():
    winners = {
        QUESTION.reordered(order).candidates[
            majority_vote(QUESTION.reordered(order), [Opinion(a).reordered(order) for a in votes]).answer
        ]
        for votes in permutations(range(3))
        for order in permutations(range(3))
    }
    assert len(winners) == 1
    assert majority_vote(QUESTION, [Opinion(0, (0.5, 0.4, 0.1)), Opinion(1, (0, 1, 0))]).answer == 1


@pytest.mark.parametrize(("answers", "expected"), [((0, 1, 1), 1), ((0, 1, 2), 0), ((0, None, None), 0)])
def test_the_second_and_third_overrule_the_first_only_when_they_concur(answers, expected):
    assert collaborators_agreement([Opinion(answer) for answer in answers]).answer == expected


def test_calibration_trusts_the_member_who_is_right():
    random = Random(0)
    opinions = [[Opinion(random.randrange(3)), Opinion(0 if random.random() < 0.8 else 1)] for _ in range(200)]
    guesser, expert = fit_weights([QUESTION] * 200, opinions)
    assert expert > 4 * guesser


def test_rescues_and_spoils_are_counted_against_the_vote():
    answers = {"a": [Opinion(1), Opinion(0), Opinion(0)], "cluedo": [Opinion(0), Opinion(2), FAILED]}
    run = Run("r", "s", "test", [QUESTION] * 3, ["a"], "d", [answers])
    found = filtered(run)
    assert [found[name] for name in ("Rescued", "Spoiled", "False positives", "Failures")] == [[0], [1, 2], [1], [2]]
    assert paired_table(run, "majority").iloc[-1][["Rescued", "Spoiled"]].tolist() == [1, 2]
    assert Run.from_dict(run.to_dict()) == run


def test_the_recorded_run_is_on_todays_civpro():
    [run] = [load() for load in EMBEDDED_RUNS.values()]
    assert run.fingerprint == generate_civpro().fingerprint
    assert run.questions == generate_civpro().split("test", 200)
    assert set(METHODS) < set(run.answers) and run.synthetic
