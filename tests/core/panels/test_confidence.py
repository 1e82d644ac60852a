from dataclasses import replace

import numpy as np
import pytest

from voirdire.core.panels.aggregating import Answered
from voirdire.core.panels.confidence import calibrated, confidence_frame
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question


def overconfident(split, size, seed):
    """Always 99.9% sure of its option, and right as often as its analysis is likely."""
    random = np.random.default_rng(seed)
    chances = random.uniform(0.3, 0.99, size)
    questions = [
        Question(str(n), "Which?", ("x", "y", "z"), (int(random.random() > p),), split=split)
        for n, p in enumerate(chances)
    ]
    opinions = [Opinion(0, (0.999, 0.001, 0), analysis_log_probability=float(np.log(p))) for p in chances]
    return Answered(questions, {"a": opinions})


def test_the_analysis_makes_an_overconfident_model_honest():
    dev, test = overconfident("dev", 400, 0), overconfident("test", 2000, 1)
    [before] = confidence_frame(test, ["a"]).itertuples()
    [after] = confidence_frame(Answered(test.questions, calibrated(test, dev)), ["a"]).itertuples()
    assert (before.mean, before.value, before.is_calibrated) == (pytest.approx(0.999), 0.5, False)
    assert abs(after.mean - after.accuracy) < 0.05 and after.value > 0.7 and after.is_calibrated


@pytest.mark.parametrize("split", ["dev", "test"])
def test_no_confidence_depends_on_its_own_questions_answer(split):
    dev, own = overconfident("dev", 50, 0), overconfident(split, 50, 1)
    flipped = Answered(
        [replace(own.questions[0], right=(1 - own.questions[0].right[0],)), *own.questions[1:]], own.answers
    )
    assert calibrated(own, dev)["a"][0].calibrated == calibrated(flipped, dev)["a"][0].calibrated is not None


def test_too_few_dev_answers_leave_it_uncalibrated_and_it_says_so():
    [opinion, *_] = calibrated(overconfident("test", 50, 1), overconfident("dev", 19, 0))["a"]
    assert opinion.sureness == "100% confident, uncalibrated" and "confidence" not in opinion.to_dict()


def test_a_dev_split_without_an_error_promises_no_certainty():
    dev = overconfident("dev", 30, 0)
    dev = Answered([replace(question, right=(0,)) for question in dev.questions], dev.answers)
    [opinion, *_] = calibrated(overconfident("test", 5, 1), dev)["a"]
    assert opinion.confidence == pytest.approx(31 / 32, abs=0.001)
    assert Opinion.from_dict(opinion.to_dict()) == opinion and opinion.to_dict()["confidence"] == opinion.confidence
    assert sum(opinion.beliefs) == pytest.approx(1) and opinion.beliefs[0] == opinion.confidence
