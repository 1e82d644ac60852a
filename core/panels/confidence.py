"""How likely an opinion is to be right, fitted on dev answers.

A tuned model is all but certain of the option that its analysis names. What doubt it has shows in the analysis.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
import pandas as pd

from voirdire.core.judgments.auroc import auroc
from voirdire.core.judgments.cross_fitting import FOLDS
from voirdire.core.panels.aggregating import Answered
from voirdire.core.panels.opinions import Answers, Opinion
from voirdire.core.panels.questions import Question

FEWEST_TO_CALIBRATE = 20
_NEAREST_CERTAINTY = 1e-4


def _signs(opinion: Opinion) -> dict[str, float]:
    """The log-odds of the chosen option and of the whole analysis, where they are known."""
    analysis = opinion.analysis_log_probability
    logs = {"option": None if opinion.own_probability is None else math.log(opinion.own_probability + 1e-12)}
    logs["analysis"] = None if opinion.answer is None else analysis
    known = {name: min(log, -_NEAREST_CERTAINTY) for name, log in logs.items() if log is not None}
    return {name: log - math.log(-math.expm1(log)) for name, log in known.items()}


@dataclass(frozen=True)
class Calibration:
    """A logistic curve. `weights` are those of the log-odds of the "option" and of the "analysis"."""

    weights: dict[str, float]
    intercept: float

    @classmethod
    def fit(cls, questions: Sequence[Question], opinions: Sequence[Opinion]) -> Calibration | None:
        """To the `opinions` on those `questions` whose answer is known. None where too few state a probability."""
        pairs = [(_signs(o), o.is_right(q)) for q, o in zip(questions, opinions, strict=True) if q.right and _signs(o)]
        if len(pairs) < FEWEST_TO_CALIBRATE:
            return None
        from sklearn.linear_model import LogisticRegression

        signs = pd.DataFrame([own for own, _ in pairs]).dropna(axis="columns")
        right = np.array([is_right for _, is_right in pairs])
        # Platt's targets stop short of 0 and 1, so that a dev split without an error does not promise certainty.
        targets = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))
        curve = LogisticRegression().fit(
            np.tile(signs, (2, 1)), np.repeat([1, 0], len(right)), sample_weight=np.r_[targets, 1 - targets]
        )
        return cls(dict(zip(signs, curve.coef_[0].tolist(), strict=True)), float(curve.intercept_[0]))

    def applied(self, opinion: Opinion) -> Opinion:
        """The `opinion` with its calibrated confidence, if it has all that the curve reads."""
        signs = _signs(opinion)
        if not self.weights.keys() <= signs.keys():
            return opinion
        log_odds = self.intercept + sum(weight * signs[name] for name, weight in self.weights.items())
        return replace(opinion, calibrated=round((1 + math.tanh(log_odds / 2)) / 2, 4))


def _by(dev: Answered, name: str, opinions: Sequence[Opinion]) -> list[Opinion]:
    fitted = Calibration.fit(dev.questions, dev.answers[name]) if name in dev.answers else None
    return [fitted.applied(opinion) if fitted else opinion for opinion in opinions]


def calibrated(own: Answered, dev: Answered) -> Answers:
    """The opinions in `own`, each member's calibrated on its answers in `dev`.

    Opinions that are on dev questions themselves are calibrated a fifth at a time, on the other four.
    """
    if not own.questions or own.questions[0].split != "dev":
        return {name: _by(dev, name, opinions) for name, opinions in own.answers.items()}
    answers = {name: list(opinions) for name, opinions in own.answers.items()}
    for fold in range(FOLDS):
        others = own.take([i for i in range(len(own.questions)) if i % FOLDS != fold])
        for name, opinions in answers.items():
            opinions[fold::FOLDS] = _by(others, name, opinions[fold::FOLDS])
    return answers


def confidence_frame(answered: Answered, members: Sequence[str]) -> pd.DataFrame:
    """A row for each of the `members` that states a confidence on the `answered` questions whose answer is known.

    It holds its `accuracy` there, its `mean` confidence, whether that `is_calibrated`, and the AUROC with which it
    tells right from wrong: `value`, `low` and `high`.
    """
    rows = []
    for name in members:
        pairs = zip(answered.questions, answered.answers[name], strict=True)
        if stated := [(q, o) for q, o in pairs if q.right and o.confidence is not None]:
            right, sure = np.array([o.is_right(q) for q, o in stated]), np.array([o.confidence for _, o in stated])
            area = astuple(auroc(sure, right)) if 0 < right.sum() < len(right) else (np.nan,) * 3
            rows.append((name, right.mean(), sure.mean(), all(o.calibrated is not None for _, o in stated), *area))
    return pd.DataFrame(rows, columns=["member", "accuracy", "mean", "is_calibrated", "value", "low", "high"])
