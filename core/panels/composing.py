"""From a panel's opinions to a run: rank, weigh, and choose the detective, never on a question's own truth."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.aggregating import (
    FEWEST_QUESTIONS,
    VOTE,
    Answered,
    best_on_dev,
    fitted_weights,
    ranking,
    run_aggregators,
)
from voirdire.core.panels.calibrated import Calibrated
from voirdire.core.panels.confidence import calibrated
from voirdire.core.panels.opinions import IMPORTED, Answers
from voirdire.core.panels.questions import SPLITS, Question, QuestionSet
from voirdire.core.panels.runs import BESIDE, DETECTIVE, NO_READING, Run
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.words import count, listing

_LEAST_SHARED = 0.8


def blank_run(question_set: QuestionSet, questions: list[Question], collaborators: Sequence[str]) -> Run:
    """A run of these `collaborators` on some `questions` from one split of a `question_set`, with no opinions yet."""
    split = questions[0].split
    return Run(
        name="",
        set_name=question_set.name,
        split=split,
        questions=questions,
        collaborators=list(collaborators),
        detective=None,
        repeats=[],
        synthetic=question_set.synthetic,
        credit=question_set.credit,
        fingerprint=question_set.fingerprint,
        created=date.today().isoformat(),
        notes=question_set.leak_warnings(),
        split_size=len(question_set.split(split)),
    )


def composed(run: Run, question_set: QuestionSet, dev: Answered, weighed: Sequence[str], detective: str | None) -> Run:
    """The finished run.

    Args:
        run: With its passes, in which every zero-shot detective still stands `beside`.
        question_set: Where its questions come from.
        dev: Opinions on other questions, to rank, fit and choose on. It may be empty.
        weighed: The keys of the calibrated detective's members.
        detective: One of those beside, an aggregator's name, "" for the best on dev, or None.
    """
    own = Answered(run.questions, {name: run.repeats[0][name] for name in weighed})
    dev, own = (answered.take(answered.asked_of_all()) for answered in (dev, own))
    fitted_on = dev if dev.known >= FEWEST_QUESTIONS else own
    run = replace(
        run,
        dev=_without_words(dev),
        ranking=ranking(dev, run.collaborators) if dev.known else [],
        weights=fitted_weights(fitted_on, weighed) if fitted_on.known >= FEWEST_QUESTIONS else {},
    )
    if question_set.labelled("train") or (question_set.labelled("dev") and run.split != "dev"):
        baseline = no_reading_baseline(question_set, run.questions)
        run = replace(run, repeats=[{**run.repeats[0], NO_READING: baseline}, *run.repeats[1:]])
    if detective is not None:
        run = _with_detective(run, detective) if detective else _with_detective(run, *_chosen(run))
    run = run.completed()
    if run.detective and DETECTIVE not in run.answers:
        raise VoirdireError(
            f"The detective “{run.detective}” does not suit these opinions, or has fewer than {FEWEST_QUESTIONS} "
            f"answered questions to be fitted on. Methods that do: {listing(run.answers.keys() & run_aggregators())}."
        )
    return run


def _without_words(dev: Answered) -> Answered:
    questions = [replace(question, context="", analysis="") for question in dev.questions]
    return Answered(questions, {name: [o.without_words() for o in own] for name, own in dev.answers.items()})


def _chosen(run: Run) -> tuple[str, str]:
    """The default detective, and why it is."""
    if run.dev.known >= FEWEST_QUESTIONS:
        best = best_on_dev(run.dev, run.collaborators, run.weights)
        why = f"chosen on {count(run.dev.known, 'dev question')}"
        return best.removeprefix(BESIDE), why + ", where no other method was clearly better" * (best == VOTE)
    if run.weights:
        return Calibrated.name, "cross-fitted on this run's questions, since no dev questions stand apart"
    return VOTE, "since too few answers are known to fit or choose another"


def _with_detective(run: Run, detective: str, why: str = "") -> Run:
    """A zero-shot `detective` leaves those beside, and its opinions and weight take the detective's key."""
    what = run.models[detective] if detective in run.beside else f"the {run.label(detective).lower()}"
    key = {BESIDE + detective: DETECTIVE}

    def renamed(answers: Answers) -> Answers:
        return {key.get(name, name): opinions for name, opinions in answers.items()}

    return replace(
        run,
        detective=detective,
        beside=[model for model in run.beside if model != detective],
        models={**run.models, detective: f"{what}, {why}" if why else what},
        repeats=list(map(renamed, run.repeats)),
        shuffles=list(map(renamed, run.shuffles)),
        dev=Answered(run.dev.questions, renamed(run.dev.answers)),
        weights={key.get(name, name): weight for name, weight in run.weights.items()},
    )


def _comparable(shown: Answered, seated: Sequence[str]) -> list[str]:
    """Those already `seated`, and each other model that leaves most of the shared questions to compare on."""
    asked = {name: {i for i, one in enumerate(own) if one.is_scored} for name, own in shown.answers.items()}
    kept: list[str] = []
    shared = set(range(len(shown.questions)))
    for name in sorted(asked, key=lambda name: (name not in seated, -len(asked[name]))):
        if name in seated or not kept or len(shared & asked[name]) >= _LEAST_SHARED * len(shared):
            kept.append(name)
            shared &= asked[name]
    return [name for name in asked if name in kept]


def imported_run(question_set: QuestionSet, opinions: Answers, seated: Sequence[str] = ()) -> Run:
    """A run of imported `opinions`, which cover the `question_set` in order.

    It is on the last split that has any, or on which those `seated` in the run before it can still be compared.
    """
    everything, seated = Answered(question_set.questions, opinions), [name for name in seated if name in opinions]

    def answered(split: str, names: Sequence[str], by: Callable[[Iterable[bool]], bool]) -> Answered:
        rows = [i for i, q in enumerate(everything.questions) if q.split == split]
        part = Answered(everything.questions, {name: opinions[name] for name in names})
        return part.take([i for i in rows if by(opinions[name][i].is_scored for name in names)])

    splits = [split for split in SPLITS if answered(split, seated or list(opinions), all if seated else any).questions]
    if not splits:
        raise VoirdireError(f"No opinions have been imported on the set “{question_set.name}”.")
    split = splits[-1]
    names = _comparable(answered(split, list(opinions), any), seated)
    shown, dev = answered(split, names, any), answered("dev", names, all)
    dev = dev if split != "dev" and dev.known >= FEWEST_QUESTIONS else Answered()
    shown, dev = (Answered(part.questions, calibrated(part, dev)) for part in (shown, dev))
    seats = [word for name in names for word in ("--collaborator", name)]
    run = replace(
        blank_run(question_set, list(shown.questions), names),
        repeats=[shown.answers],
        models=dict.fromkeys(names, IMPORTED),
        imported=names,
        command=shlex.join(["voirdire", "run", question_set.name, *seats, "--split", split]),
    )
    if others := [name for name in opinions if name not in names]:
        note = (
            f"Left out of this comparison, for having opinions on too few of its {split} questions: {listing(others)}."
        )
        run = replace(run, notes=[*run.notes, note])
    return composed(run, question_set, dev, names, "")
