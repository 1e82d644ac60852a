"""What a run shows, and what to keep in mind when reading it, in sentences."""

from statistics import median

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.yardsticks import ACCURACY
from voirdire.core.panels.aggregating import FEWEST_QUESTIONS, VOTE
from voirdire.core.panels.calibrated import Calibrated
from voirdire.core.panels.comparison import (
    method_scores,
    require_complete,
    slice_frame,
    stability_frame,
    was_asked_alone,
)
from voirdire.core.panels.opinions import LOW_ANSWER_MASS
from voirdire.core.panels.predictions import predicted_positions
from voirdire.core.panels.runs import ALONE, BESIDE, DETECTIVE, Run
from voirdire.core.panels.scores import failure_counts, score
from voirdire.core.words import NO_DIFFERENCE, comparing_verb, count, listing, percent

_GAPS = {"not_asked": "{who} was not asked {number}", "server_failures": "the server of {who} failed on {number}"}


def does_the_detective_help(run: Run) -> str:
    """The `run`'s detective against the vote and the best collaborator, or why that cannot be said."""
    try:
        require_complete(run)
        if DETECTIVE not in run.answers:
            return "This run has no detective."
        if not run.compared.questions:
            return "No question was put to every member, so there is nothing to compare."
    except CannotCompute as error:
        return str(error)
    shares = {name: scores["question_accuracy"] for name, scores in method_scores(run).items()}
    if shares[DETECTIVE] is None:
        return "None of these questions has a known answer, so there is nothing to score."
    subject = "The detective, which here is the majority vote," if run.detective == VOTE else "The detective"
    sentences = [f"{subject} is right on {percent(shares[DETECTIVE])} of {_compared(run)}."]
    best_first = sorted(run.collaborators, key=lambda name: -(shares[name] or 0))
    rivals = {"the majority vote": [VOTE]} if run.detective != VOTE else {}
    rivals[f"the best collaborator, {best_first[0]}"] = best_first
    sentences.append(_in_one_sentence([_against(run, who, names) for who, names in rivals.items()]))
    if was_asked_alone(run) and shares.get(ALONE) is not None:
        effect = {"beats": "they help", "loses to": "they harm"}.get(
            _against(run, "", [ALONE])[0], "they make no clear difference"
        )
        sentences.append(f"Without the collaborators' opinions it gets {percent(shares[ALONE])}, so {effect}.")
    if waived := sum(verdict.waived for verdict in run.answers[DETECTIVE]):
        asked = f"{len(run.questions) - waived:,} of {count(len(run.questions), 'question')}"
        sentences.append(f"It was asked only {asked}; on the others, the collaborators' unanimous answer stands.")
    others = {Calibrated.name: "the calibrated detective", **{BESIDE + model: model for model in run.beside}}
    if beside := [
        f"{what} gets {percent(shares[k])}" for k, what in others.items() if k in shares and k != run.detective
    ]:
        sentences.append(f"Beside it, {' and '.join(beside)}.")
    return " ".join(sentences)


def _compared(run: Run) -> str:
    questions = count(run.compared.known, "question")
    return questions if len(run.compared.questions) == len(run.questions) else f"the {questions} that all were asked"


def _in_one_sentence(findings: list[tuple[str, str]]) -> str:
    verbs, rivals = zip(*findings, strict=True)
    if len(set(verbs)) > 1:
        return f"It {' and '.join(f'{verb} {rival}' for verb, rival in findings)}."
    return f"It {verbs[0]} {(' or ' if verbs[0] == NO_DIFFERENCE else ' and ').join(rivals)}."


def _against(run: Run, who: str, best_first: list[str]) -> tuple[str, str]:
    rivals = [run.compared.outcomes(name) for name in best_first]
    lead = ACCURACY.lead(run.compared.outcomes(DETECTIVE), rivals, len(rivals))
    return comparing_verb(lead.low, lead.high), f"{who} ({percent(rivals[0]['hit'].mean())})"


def where_it_gains(run: Run, column: str) -> str:
    """Where the `run`'s detective gains or loses, by a metadata `column` and the intervals of `slice_frame`."""
    frame = slice_frame(run, column)
    gains, loses = frame["low"] > 0, frame["high"] < 0
    openings = ("The opinions help the detective on", "They harm it on", "They make no clear difference on")
    if not was_asked_alone(run):
        openings = ("The detective beats the vote on", "It loses to the vote on", "It cannot be told from the vote on")
    parts = [
        (opening, frame.index[among]) for opening, among in zip(openings, (gains, loses, ~gains & ~loses), strict=True)
    ]
    return " ".join(
        f"{opening} {listing(f'“{name}”' for name in names) or f'no {column}'}."
        for number, (opening, names) in enumerate(parts)
        if len(names) or not number
    )


def how_stable(run: Run) -> str:
    """How many answers the `run`'s detective changed, with the opinions and alone, if it was asked afresh."""
    if run.deterministic or len(run.repeats) < 2 or DETECTIVE not in run.zero_shot:
        return ""
    frame = stability_frame(run)
    frame = frame[frame["kind"] == "repeats"].set_index("method")
    if not frame["pairs"].any():
        return "No question was put to every member in every repeat, so its stability is unknown."
    changed = {name: f"{row['flipped']:,} of {row['pairs']:,}" for name, row in frame.iterrows()}
    alone = f" with the opinions, and {changed[ALONE]} alone" if was_asked_alone(run) and ALONE in changed else ""
    names = (DETECTIVE, ALONE) if alone else (DETECTIVE,)
    unusable = sum(failure_counts(answers[name])["failed"] for answers in run.repeats for name in names)
    caveat = f" A move to or from an unusable reply counts as a change, and it gave {unusable:,}." * bool(unusable)
    return f"Asked afresh, it changed {changed[DETECTIVE]} answers{alone}.{caveat}"


def provenance(run: Run) -> str:
    """Where the `run`'s questions, opinions and verdicts come from."""
    sentences = [f"{run.title}; made on {run.created}.", "Opinions and verdicts are model-labelled."]
    if run.detective:
        sentences.append(f"Detective: {run.models.get(run.detective, run.detective).rstrip('.')}.")
    return " ".join(sentences)


def how_it_was_fitted(run: Run) -> str:
    """What the `run`'s ranking and fitted methods have seen."""
    if run.dev.known >= FEWEST_QUESTIONS:
        return f"Collaborators were ranked, and methods fitted, on {count(run.dev.known, 'dev question')}."
    if run.ranking:
        dev = f"only {count(run.dev.known, 'dev question')}" if run.dev.known else "dev"
        return f"Collaborators were ranked on {dev}. No fitted method saw the answer of a question that it decides."
    if "best_collaborator" not in run.answers:
        return (
            f"The best collaborator and the fitted methods are left out: they need dev questions, or at least "
            f"{FEWEST_QUESTIONS} known answers here."
        )
    return (
        "No dev questions stand apart, so the best collaborator and the fitted methods are cross-fitted: each fifth "
        "of the questions is decided by a choice or a fit made on the other four."
    )


def _tied_on_dev(run: Run) -> list[str]:
    scores = {name: score(run.dev.questions, run.dev.answers[name])["f1_macro"] for name in run.ranking}
    return [name for name in run.ranking if scores[name] == scores[run.ranking[0]]]


def cautions(run: Run) -> list[str]:
    """What a reader of the `run`'s figures should know first."""
    found = list(run.notes)
    if run.dev.known and len(tied := _tied_on_dev(run)) > 1:
        found.append(f"{' and '.join(tied)} tied on dev. {tied[0]} ranks first only for being listed first.")
    if not run.server_failures and (left_out := len(run.questions) - len(run.compared.questions)):
        gaps = [
            words.format(who=run.label(name), number=f"{number:,}")
            for name in (*run.collaborators, *run.zero_shot, ALONE)
            for key, words in _GAPS.items()
            if (number := failure_counts(run.answers.get(name, []))[key])
        ]
        found.append(f"The scores leave out {count(left_out, 'question')} that not all answered: {listing(gaps)}.")
    for name in (*run.collaborators, *run.zero_shot):
        opinions, who = run.answers[name], run.zero_shot.get(name, name)
        masses = [opinion.answer_mass for opinion in opinions if opinion.answer_mass is not None]
        if masses and median(masses) < LOW_ANSWER_MASS:
            found.append(
                f"{who} typically put only {percent(median(masses), 1)} of its probability on the answers where they "
                "were read, so its choices may not be what it would write."
            )
        if cut := sum(opinion.analyses_cut > 0 for opinion in opinions):
            found.append(f"The analyses did not fit {who} on {count(cut, 'question')}, and were shortened there.")
        if cut := sum(opinion.truncated for opinion in opinions):
            found.append(f"The context did not fit {who} on {count(cut, 'question')}, and was cut there.")
    return found


def prediction_coverage(run: Run, method: str) -> str:
    """How much of the `run`'s split the predictions of a `method` cover."""
    covered = len(predicted_positions(run, method))
    if covered == run.split_size:
        return f"The predictions cover all {count(covered, 'question')} of the {run.split} split."
    if not run.split_size:
        return f"The predictions cover {count(covered, 'question')}, which may not be the whole {run.split} split."
    return f"The predictions cover {covered:,} of {count(run.split_size, 'question')} in the {run.split} split."
