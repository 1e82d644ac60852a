"""An evaluation log in terms that every framework shares, and the check of an import against the log's own totals."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev, variance
from typing import Any

from voirdire.core.judgments.failures import NOT_ASKED, UNUSABLE
from voirdire.core.words import count, decimal, listing, signed

_WORDS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0, "true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_STATISTICS: Mapping[str, Callable[[list[float]], float]] = {
    "accuracy": fmean,
    "mean": fmean,
    "perplexity": lambda values: math.exp(-fmean(values)),
    "stderr": lambda values: stdev(values) / math.sqrt(len(values)) if values[1:] else 0,
    "std": lambda values: stdev(values) if values[1:] else 0,
    "var": lambda values: variance(values) if values[1:] else 0,
}


@dataclass(frozen=True)
class Score:
    """A scorer's `value` as text; or else the kind of its `failure`, and `why` as a clause about the sample.

    `answer` is what the output was taken to say, and `picked` the positions of the choices that this names.
    """

    value: str = ""
    explanation: str = ""
    answer: str = ""
    picked: Sequence[int] = ()
    failure: str = UNUSABLE
    why: str = "got no grade"

    @property
    def number(self) -> float | None:
        try:
            return number if math.isfinite(number := float(self.value)) else None
        except ValueError:
            return _WORDS.get(self.value, _WORDS.get(self.value.lower()))


@dataclass(frozen=True)
class Sample:
    """One output of one model. `targets` are the right answers, and `right` their positions among any `choices`.

    `unscored` stands in for each score that the sample lacks.
    """

    id: str
    input: str
    output: str = ""
    epoch: int = 1
    targets: Sequence[str] = ()
    choices: Sequence[str] = ()
    right: Sequence[int] = ()
    probabilities: Sequence[float] = ()
    scores: Mapping[str, Score] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)
    tokens: int = 0
    unscored: Score = Score(failure=NOT_ASKED, why="went unscored")

    def score(self, scorer: str) -> Score:
        return self.scores.get(scorer, self.unscored)


@dataclass(frozen=True)
class Total:
    """The `value` that a log reports for one `statistic` of a `scorer`, whose epochs a `reducer` made into one."""

    scorer: str
    statistic: str
    value: float
    reducer: str = "mean"


@dataclass(frozen=True)
class Log:
    """One model's run of one task, from the file `file`.

    `judges` names each scorer that is a judge, the chief one first. `size` is how many samples the `totals` count.
    """

    file: str
    task: str
    model: str
    samples: Sequence[Sample]
    judges: Mapping[str, str]
    totals: Sequence[Total] = ()
    size: int = 0
    warnings: Sequence[str] = ()

    def is_verdict(self, scorer: str) -> bool:
        """Whether the `scorer` says how right a sample is, from 0 to 1."""
        numbers = [score.number for sample in self.samples if (score := sample.score(scorer)).value]
        return all(number is not None and 0 <= number <= 1 for number in numbers)


# What a sample counts for once it is imported, and a clause on why, wherever that is not its score in the log.
Credit = tuple[float | None, str]


def own_credit(score: Score) -> Credit:
    """What a sample counts for where its `score` is imported as it is."""
    return (
        score.number,
        "" if score.number is not None else "had a score that is no number" if score.value else score.why,
    )


def differences(log: Log, credits: Mapping[str, Sequence[Credit]]) -> Iterator[str]:
    """A warning for the totals of the `log` that the import does not bear out. `credits` are by scorer and sample."""
    unchecked, by_scorer = [], defaultdict(list)
    for total in log.totals:
        by_scorer[total.scorer, total.reducer].append(total)
    for (scorer, reducer), totals in by_scorer.items():
        own = credits.get(scorer) or [own_credit(sample.score(scorer)) for sample in log.samples]
        epochs = defaultdict[str, list[float]](list)
        for sample, (credit, _) in zip(log.samples, own, strict=True):
            epochs[sample.id] += [] if credit is None else [credit]
        values, gaps = [fmean(one) for one in epochs.values() if one], []
        for total in totals:
            if total.statistic not in _STATISTICS or not values:
                unchecked.append(f"{total.statistic} of “{scorer}”")
            elif not math.isclose(
                ours := _STATISTICS[total.statistic](values), total.value, rel_tol=1e-4, abs_tol=5e-4
            ):
                gap = f"{decimal(ours, 3)} here ({signed(ours - total.value, 3)})"
                gaps.append(f"{total.statistic} is {decimal(total.value, 3)} in the log and {gap}")
        if gaps:
            causes = [f"{count(n, 'sample')} {why}" for why, n in Counter(why for _, why in own if why).items()]
            if reducer != "mean" and len(epochs) < len(own):
                causes.append(f"the log reduces epochs by “{reducer}”, while each counts alike here")
            if log.size not in (0, len(own)):
                causes.append(f"the file holds {count(len(own), 'sample')}, but the log counts {log.size:,}")
            cause = "; ".join(causes) or "the log's total does not follow from its samples' scores, which stand"
            yield f"In {log.file}, by “{scorer}”, {', and '.join(gaps)}: {cause}."
    if unchecked:
        yield f"In {log.file}, these totals were not recomputed: {listing(dict.fromkeys(unchecked))}."
