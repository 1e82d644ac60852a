"""A question with the opinions on it, side by side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from voirdire.core.checked_runs import CheckedRun, Link
from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.panels.aggregating import VOTE, run_aggregators
from voirdire.core.panels.calibrated import Calibrated
from voirdire.core.panels.comparison import disagreeing_pairs
from voirdire.core.panels.opinions import IMPORTED, Opinion
from voirdire.core.panels.questions import Question, without_letters
from voirdire.core.panels.runs import ALONE, BESIDE, CHECKED, DETECTIVE, Run
from voirdire.core.report.fragments import render

_FAILURES = {UNUSABLE: "No usable answer", SERVER: "The server failed", NOT_ASKED: "Not asked"}


@dataclass(frozen=True)
class _Card:
    """`source` says whose `opinion` it is, and `silence` what to say where it has no analysis.

    A vote's `tie` holds the answers that got equally many. `link` is the weakest step of the analysis, if judged.
    """

    role: str
    source: str
    opinion: Opinion
    silence: str = "No analysis."
    tie: Sequence[int] = ()
    link: Link | None = None


def _tie(run: Run, position: int) -> list[int]:
    """The answers that share the most votes, if several do."""
    votes = Counter(answer for name in run.collaborators if (answer := run.answers[name][position].answer) is not None)
    leaders = sorted(answer for answer in votes if votes[answer] == max(votes.values()))
    return leaders if len(leaders) > 1 else []


def _html(question: Question, cards: list[_Card], verdict: _Card | None, others: list[_Card], stacked: bool) -> Markup:
    return render(
        "verdicts.html",
        question=question,
        candidates=without_letters(question.candidates),
        cards=cards,
        verdict=verdict,
        others=others,
        stacked=stacked,
        partings=[
            f"{a} and {b}" for (a, b), same in disagreeing_pairs([card.opinion for card in cards]).items() if same
        ],
        failures=_FAILURES,
    )


def opinions_html(question: Question, name: str, opinions: Mapping[str, Opinion]) -> Markup:
    """A `question` with the `opinions` of the model with this `name`, each under its heading."""
    return _html(question, [_Card(heading, name, one) for heading, one in opinions.items()], None, [], stacked=False)


def verdict_html(run: Run, position: int, *, stacked: bool = False, checked: CheckedRun | None = None) -> Markup:
    """The `run`'s question at `position`, with all opinions on it. `stacked` sets them one below another.

    Where the same run was `checked`, each analysis has its weakest link marked.
    """
    links = checked.links if checked else {}
    opinions = {name: own[position] for name, own in run.answers.items()}
    cards = [
        _Card(f"Collaborator {number}", _source(run, name), opinions[name], link=links.get((position, name)))
        for number, name in enumerate(run.collaborators, 1)
    ]
    verdict, ties = None, {VOTE: _tie(run, position)}
    if DETECTIVE in run.zero_shot:
        source = run.settings.get("descriptions", {}).get(run.detective, run.detective)
        verdict = _Card("Detective", source, opinions[DETECTIVE], "Its reasons have not been written.")
    elif run.detective:
        method = run_aggregators().get(run.detective)
        silence = "It weighs the collaborators' answers, and writes no reasons."
        verdict = _Card(
            "Detective",
            method.label if method else run.detective,
            opinions[DETECTIVE],
            silence,
            ties.get(run.detective, ()),
        )
    shown = (VOTE, Calibrated.name, *(BESIDE + model for model in run.beside), ALONE)
    others = [
        _Card(run.label(name), "", opinions[name], tie=ties.get(name, ()))
        for name in shown
        if name in opinions and name != run.detective
    ]
    if checked and (vote := checked.verdicts.get(position)):
        others.insert(int(run.detective != VOTE), _Card(run.label(CHECKED), "", vote, tie=vote.tied))
    return _html(run.questions[position], cards, verdict, others, stacked)


def _source(run: Run, name: str) -> str:
    """The name, and the base model where that says more."""
    model = run.models.get(name, name).partition(",")[0]
    base = model.rpartition("/")[2]
    return name if model in (name, IMPORTED) or base == name else f"{name} · {base}"
