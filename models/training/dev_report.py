"""How a new collaborator does on dev, and whether its training collapsed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any

from voirdire.core.panels.aggregating import Answered
from voirdire.core.panels.confidence import Calibration, calibrated
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question, QuestionSet
from voirdire.core.panels.scores import intervals, score, tally
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.words import decimal
from voirdire.models.backends.local.description import ANALYSIS_FIRST
from voirdire.models.members import ModelPool

# Whether an answer was right before tuning, and after.
CHANGES = {"Put right": (False, True), "Still wrong": (False, False), "Spoiled": (True, False), "Right": (True, True)}
_FEWEST_TO_SEE_A_COLLAPSE = 20
_COLLAPSED_SHARE = 0.9
_REMEDY = "Try another seed, a lower learning rate or more steps."


def explains_anyway(pool: ModelPool, member: Collaborator) -> bool:
    """Whether its reasons cost nothing extra. Asking for them then lets a later run find the replies in the cache."""
    reasons_first = bool(member.adapter) and member.recipe.get("order") == ANALYSIS_FIRST
    return reasons_first or not pool.backend(member).capabilities.explains_on_demand


def dev_report(pool: ModelPool, question_set: QuestionSet, member: Collaborator, limit: int | None) -> dict[str, Any]:
    """The `member`'s scores on at most `limit` of the set's dev questions, with samples and warnings."""
    dev = question_set.require("dev", limit, labelled=True)
    opinions = pool.opinions(member, dev, explain=explains_anyway(pool, member))
    base = replace(member, name=member.model, adapter="")
    before = pool.opinions(base, dev, explain=False) if member.adapter else opinions
    baseline, calibration = no_reading_baseline(question_set, dev), Calibration.fit(dev, opinions)
    return {
        "dev_before": score(dev, before),
        "dev_questions": len(dev),
        "dev_after": score(dev, opinions),
        "dev_truncated": sum(opinion.truncated for opinion in opinions),
        "no_reading": score(dev, baseline),
        "gain_interval": intervals(tally(dev, opinions), tally(dev, baseline))["question_accuracy"],
        "calibration": calibration and asdict(calibration),
        "samples": _samples(pool, Answered(dev, {"before": before, "opinion": opinions}), base, member),
        "warnings": signs_of_collapse(dev, opinions, baseline) if member.adapter else [],
    }


def _samples(pool: ModelPool, dev: Answered, base: Collaborator, member: Collaborator) -> list[dict[str, Any]]:
    """The first dev question of each of the CHANGES that occurs, with how many there are like it."""
    changes = list(zip(dev.rights("before") == 1, dev.rights("opinion") == 1, strict=True))
    first = {kind: changes.index(change) for kind, change in CHANGES.items() if change in changes}
    questions, sure = [dev.questions[i] for i in first.values()], calibrated(dev, Answered())
    askers = {"before": base, "opinion": member} if member.adapter else {"opinion": member}
    explained = {key: pool.opinions(who, questions) for key, who in askers.items()}
    return [
        {
            "kind": kind if member.adapter else "Right" if changes[i][1] else "Wrong",
            "count": changes.count(changes[i]),
            "question": dev.questions[i].to_dict(),
            **{key: replace(own[n], calibrated=sure[key][i].calibrated).to_dict() for key, own in explained.items()},
        }
        for n, (kind, i) in enumerate(first.items())
    ]


def signs_of_collapse(
    questions: Sequence[Question], opinions: Sequence[Opinion], baseline: Sequence[Opinion]
) -> list[str]:
    """A sentence for each sign that a tuned model's `opinions` do not depend on the `questions`.

    `baseline` holds the answers that need no reading. A few questions show nothing, and give no sentence.
    """
    answered = [row for row in zip(questions, opinions, baseline, strict=True) if row[1].answer is not None]
    if len(answered) < _FEWEST_TO_SEE_A_COLLAPSE:
        return []
    signs = []
    accuracy = fmean(opinion.is_right(question) for question, opinion, _ in answered)
    no_reading = fmean(guess.is_right(question) for question, _, guess in answered)
    habits: dict[str, list[tuple[object, object]]] = {
        "chose the same letter": [(opinion.answer, question.right) for question, opinion, _ in answered],
        "wrote the same analysis": [(opinion.analysis, question.analysis) for question, opinion, _ in answered],
    }
    for habit, pairs in habits.items():
        [(given, times)], [(_, due)] = (Counter(side).most_common(1) for side in zip(*pairs, strict=True))
        if given != "" and times >= _COLLAPSED_SHARE * len(answered) > due:
            signs.append(f"Training collapsed: it {habit} for {times} of {len(answered)} dev questions. {_REMEDY}")
    if not signs and accuracy <= no_reading:
        scores = f"{decimal(accuracy)} against {decimal(no_reading)}"
        signs.append(f"Training did not help: on dev it does no better than not reading ({scores}). {_REMEDY}")
    return signs
