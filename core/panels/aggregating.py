"""A run's methods that need no model: every aggregator, fitted on dev or else cross-fitted on the run's questions."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints
from voirdire.core.judgments.aggregators import Aggregator, aggregators
from voirdire.core.judgments.cross_fitting import cross_fit, held_out_probabilities, table_folds
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.panels.calibrated import Calibrated
from voirdire.core.panels.judgments import judgment_table
from voirdire.core.panels.opinions import Answers, Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.scores import from_totals, tally
from voirdire.core.panels.voting import collaborators_agreement, settled

FEWEST_QUESTIONS = 10  # with a known answer, to fit anything on
VOTE = "majority"
RANKED_METHODS = ("best_collaborator", "agreement")


@dataclass(frozen=True)
class Answered:
    """Some questions, and each member's opinions on them."""

    questions: Sequence[Question] = ()
    answers: Answers = field(default_factory=dict)

    @property
    def known(self) -> int:
        """How many of the questions have a known answer."""
        return sum(bool(question.right) for question in self.questions)

    def take(self, positions: Sequence[int]) -> Answered:
        """Only the questions at these `positions`."""
        answers = {name: [opinions[i] for i in positions] for name, opinions in self.answers.items()}
        return Answered([self.questions[i] for i in positions], answers)

    def asked_of_all(self) -> list[int]:
        """The positions of the questions on which every member had its say."""
        return [i for i in range(len(self.questions)) if all(own[i].is_scored for own in self.answers.values())]

    def table(self, names: Sequence[str], letters: int = 0) -> JudgmentTable:
        """The opinions of those with these `names`, over at least so many `letters`."""
        return judgment_table(self.questions, {"": {name: self.answers[name] for name in names}}, letters=letters)

    def outcomes(self, name: str) -> pd.DataFrame:
        """`rights` on the questions with a known answer, as `yardsticks` reads them."""
        known = [bool(question.right) for question in self.questions]
        return pd.DataFrame({"hit": self.rights(name), "group": range(len(known))})[known]

    def rights(self, name: str) -> Floats:
        """What the member with this `name` earns on each question, from 0 to 1."""
        return np.array([o.credit(q) for q, o in zip(self.questions, self.answers[name], strict=True)], dtype=float)


def run_aggregators() -> dict[str, type[Aggregator]]:
    """The aggregators that a run may use."""
    return {**aggregators(), Calibrated.name: Calibrated}


def ranking(answered: Answered, collaborators: Sequence[str]) -> list[str]:
    """The `collaborators` by their macro F1 on what they `answered`, best first."""
    [order] = _orders(answered, collaborators, np.ones((1, answered.known)))
    return [collaborators[position] for position in order]


def _orders(answered: Answered, collaborators: Sequence[str], counted: Floats) -> Ints:
    """For each row of `counted`, which weighs the questions with a known answer, the collaborators best first."""
    tallies = np.stack([tally(answered.questions, answered.answers[name]) for name in collaborators], axis=1)
    return np.asarray(np.argsort(-from_totals(np.tensordot(counted, tallies, 1))["f1_macro"], axis=1, kind="stable"))


def ranked_methods(answered: Answered, collaborators: Sequence[str], ranked: Sequence[str]) -> Answers:
    """The best collaborator and the collaborators' agreement, or nothing where no ranking can be had.

    Args:
        answered: The questions and the collaborators' opinions.
        collaborators: Their names.
        ranked: The same names as dev ranked them. If empty, each fold is answered by the other folds' ranking.
    """
    if ranked or len(collaborators) == 1:
        rankings = [ranked or collaborators] * len(answered.questions)
    elif answered.known >= FEWEST_QUESTIONS:
        table = answered.table(collaborators)
        comparable = np.isin(np.arange(len(answered.questions)), answered.asked_of_all())

        def predict(shown: Ints) -> Ints:
            orders = _orders(answered, collaborators, ((shown != UNKNOWN) & comparable)[:, table.has_truth])
            return np.repeat(orders[:, None], shown.shape[1], axis=1)

        rankings = [[collaborators[i] for i in row] for row in cross_fit(table.truth, table_folds(table), predict)[0]]
    else:
        return {}
    by_rank = [[answered.answers[name][i].without_words() for name in names] for i, names in enumerate(rankings)]
    return {
        "best_collaborator": [opinions[0] for opinions in by_rank],
        "agreement": [collaborators_agreement(opinions) for opinions in by_rank],
    }


def aggregated(
    answered: Answered,
    collaborators: Sequence[str],
    dev: Answered,
    weights: Mapping[str, float] | None = None,
    wanted: Collection[str] | None = None,
) -> Answers:
    """Every aggregator's verdicts. One that needs the truth is left out where too few answers are known.

    Args:
        answered: The questions to decide, and the opinions on them.
        collaborators: Whose opinions the aggregators read.
        dev: Other questions to fit on. With too few of them, aggregators are cross-fitted on `answered`.
        weights: The calibrated detective's members, who may include zero-shot detectives, with their weights. These
            stand in for a fit on `dev`, but not for cross-fitting.
        wanted: The names of the aggregators to run; by default, all.
    """
    letters = max(len(question.candidates) for question in (*answered.questions, *dev.questions))
    plain, verdicts = answered.table(collaborators, letters), {}
    for name, method in run_aggregators().items():
        if (wanted is not None and name not in wanted) or (name != VOTE and not method.suits(plain)):
            continue
        members, known_fit = collaborators, None
        if method is Calibrated and weights:
            members, known_fit = list(weights), Calibrated(list(weights.values()))
        table = plain if members == collaborators else answered.table(members, letters)
        if method.needs_truth and dev.known >= FEWEST_QUESTIONS:
            fitted = known_fit or method().fit(dev.table(members, letters))
            probabilities = fitted.predict_proba(table.without_truth())
        elif not method.needs_truth or answered.known >= FEWEST_QUESTIONS:
            probabilities = held_out_probabilities(method, table)
        else:
            continue
        verdicts[name] = _opinions(answered, members, probabilities, keep_probabilities=method.needs_truth)
    return verdicts


def _opinions(
    answered: Answered, members: Sequence[str], probabilities: Floats, *, keep_probabilities: bool
) -> list[Opinion]:
    """Only a fitted method's probabilities are a confidence; a vote's shares are not."""
    opinions = []
    for i, (question, row) in enumerate(zip(answered.questions, probabilities, strict=True)):
        offered = row[: len(question.candidates)]
        opinion = settled(question, offered, [answered.answers[name][i] for name in members])
        if keep_probabilities and not opinion.failure:
            opinion = replace(opinion, probabilities=tuple(offered.round(4).tolist()))
            opinion = replace(opinion, calibrated=opinion.own_probability)
        opinions.append(opinion)
    return opinions


def fitted_weights(answered: Answered, members: Sequence[str]) -> dict[str, float]:
    """The calibrated detective's weight for each of the `members`, fitted on what they `answered`."""
    return dict(zip(members, Calibrated().fit(answered.table(members)).weights, strict=True))


def best_on_dev(dev: Answered, collaborators: Sequence[str], weights: Mapping[str, float]) -> str:
    """The name of the most accurate method on `dev`, where fitted ones are cross-fitted.

    The candidates are the vote of the `collaborators`, the aggregators, and the zero-shot detectives among the members
    that have `weights`. The vote stays unless another leads it by more than one standard error, since the best of
    several is often ahead by luck. A tie goes to a zero-shot detective, which can give its reasons.
    """
    zero_shot = {name: dev.answers[name] for name in weights if name not in collaborators}
    candidates = Answered(dev.questions, {**zero_shot, **aggregated(dev, collaborators, Answered(), weights)})
    gains = {name: candidates.rights(name) - candidates.rights(VOTE) for name in candidates.answers}
    leads = {name: gain.sum() for name, gain in gains.items() if gain.sum() > np.sqrt(np.abs(gain).sum())}
    return max(leads, key=leads.__getitem__, default=VOTE)
