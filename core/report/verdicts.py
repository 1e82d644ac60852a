"""A question with the opinions on it, side by side."""

from dataclasses import dataclass
from itertools import combinations

from markupsafe import Markup

from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.panels.aggregating import VOTE, run_aggregators
from voirdire.core.panels.calibrated import Calibrated
from voirdire.core.panels.opinions import IMPORTED, Opinion
from voirdire.core.panels.questions import Question, without_letters
from voirdire.core.panels.runs import ALONE, BESIDE, DETECTIVE, Run
from voirdire.core.report.fragments import render
from voirdire.core.words import percent

_FAILURES = {UNUSABLE: "No usable answer", SERVER: "The server failed", NOT_ASKED: "Not asked"}


@dataclass(frozen=True)
class _Card:
    """`source` says whose `opinion` it is, and `silence` what to say where it has no analysis."""

    role: str
    source: str
    opinion: Opinion
    silence: str = "No analysis."


def _partings(opinions: list[Opinion]) -> list[str]:
    """The numbers of the collaborators whose answers differ although their analyses do not, as “1 and 3”."""
    answered = [(number, opinion) for number, opinion in enumerate(opinions, 1) if opinion.answer is not None]
    return [
        f"{one} and {other}"
        for (one, first), (other, second) in combinations(answered, 2)
        if first.answer != second.answer and first.shares_analysis_with(second)
    ]


def _html(question: Question, cards: list[_Card], verdict: _Card | None, others: list[_Card], stacked: bool) -> Markup:
    return render(
        "verdicts.html",
        question=question,
        candidates=without_letters(question.candidates),
        cards=cards,
        verdict=verdict,
        others=others,
        stacked=stacked,
        partings=_partings([card.opinion for card in cards]),
        failures=_FAILURES,
        percent=percent,
    )


def opinion_html(question: Question, name: str, opinion: Opinion) -> Markup:
    """A `question` with the one `opinion` of the collaborator with this `name`."""
    return _html(question, [_Card("Collaborator", name, opinion)], None, [], stacked=False)


def verdict_html(run: Run, position: int, *, stacked: bool = False) -> Markup:
    """The `run`'s question at `position`, with all opinions on it. `stacked` sets them one below another."""
    opinions = {name: own[position] for name, own in run.answers.items()}
    cards = [
        _Card(f"Collaborator {number}", _source(run, name), opinions[name])
        for number, name in enumerate(run.collaborators, 1)
    ]
    verdict = None
    if DETECTIVE in run.zero_shot:
        source = run.settings.get("descriptions", {}).get(run.detective, run.detective)
        verdict = _Card("Detective", source, opinions[DETECTIVE], "Its reasons have not been written.")
    elif run.detective:
        method = run_aggregators().get(run.detective)
        silence = "It weighs the collaborators' answers, and writes no reasons."
        verdict = _Card("Detective", method.label if method else run.detective, opinions[DETECTIVE], silence)
    shown = (VOTE, Calibrated.name, *(BESIDE + model for model in run.beside), ALONE)
    others = [
        _Card(run.label(name), "", opinions[name]) for name in shown if name in opinions and name != run.detective
    ]
    return _html(run.questions[position], cards, verdict, others, stacked)


def _source(run: Run, name: str) -> str:
    """The name, and the base model where that says more."""
    model = run.models.get(name, name).partition(",")[0]
    base = model.rpartition("/")[2]
    return name if model in (name, IMPORTED) or base == name else f"{name} · {base}"
