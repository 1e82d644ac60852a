"""A run's methods side by side: scores, paired differences, rescues, filters and stability."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.panels.runs import METHODS, Run, method_label
from voirdire.core.panels.scores import SCORES, intervals, point_scores, score, tally


def method_scores(run: Run) -> dict[str, dict[str, float | None]]:
    return {name: score(run.questions, opinions) for name, opinions in run.answers.items()}


def score_frame(run: Run) -> pd.DataFrame:
    """A row for each method and score: its value and 95% interval."""
    rows = []
    for name, opinions in run.answers.items():
        tallies = tally(run.questions, opinions)
        values, bounds = point_scores(tallies), intervals(tallies)
        rows += [(name, key, values[key], *bounds[key]) for key in SCORES]
    return pd.DataFrame(rows, columns=["method", "score", "value", "low", "high"])


def score_table(run: Run) -> pd.DataFrame:
    frame = score_frame(run)
    frame["text"] = [f"{v:.3f} ({low:.2f}–{high:.2f})" for v, low, high in frame[["value", "low", "high"]].to_numpy()]
    table = pd.DataFrame({"Method": [method_label(name) for name in run.answers]})
    for key, (label, _) in SCORES.items():
        table[label] = frame.loc[frame["score"] == key, "text"].to_numpy()
    return table.assign(Failed=[sum(bool(o.failure) for o in opinions) for opinions in run.answers.values()])


def _right(run: Run, name: str) -> list[bool]:
    return [opinion.is_right(question) for question, opinion in zip(run.questions, run.answers[name], strict=True)]


def paired_table(run: Run, against: str) -> pd.DataFrame:
    """Each method minus `against`, on the same questions, with the answers that it rescued and spoiled."""
    base, base_right = tally(run.questions, run.answers[against]), np.array(_right(run, against))
    rows = []
    for name in (name for name in run.answers if name in METHODS and name != against):
        tallies, right = tally(run.questions, run.answers[name]), np.array(_right(run, name))
        bounds = intervals(tallies, base)
        row: dict[str, object] = {"Method": method_label(name)}
        for key in ("f1_macro", "question_accuracy"):
            difference = point_scores(tallies)[key] - point_scores(base)[key]
            row[SCORES[key][0]] = f"{difference:+.3f} ({bounds[key][0]:+.3f} to {bounds[key][1]:+.3f})"
        rows.append({**row, "Rescued": int((right & ~base_right).sum()), "Spoiled": int((~right & base_right).sum())})
    return pd.DataFrame(rows)


def does_the_detective_help(run: Run) -> str:
    if "cluedo" not in run.answers:
        return "This run has no detective."
    sentences = []
    for name in (name for name in ("cluedo", "calibrated") if name in run.answers):
        own, findings = tally(run.questions, run.answers[name]), []
        for rival in ("best_collaborator", "majority"):
            other = tally(run.questions, run.answers[rival])
            low, high = intervals(own, other)["f1_macro"]
            verb = "beats" if low > 0 else "loses to" if high < 0 else "cannot be told apart from"
            findings.append(f"{verb} the {method_label(rival).lower()} ({point_scores(other)['f1_macro']:.2f})")
        subject = "CLUEDO" if name == "cluedo" else "The calibrated detective"
        sentences.append(f"{subject} (macro F1 {point_scores(own)['f1_macro']:.2f}) {' and '.join(findings)}.")
    return " ".join(sentences)


def _changed(run: Run, position: int, *, for_the_better: bool) -> bool:
    if "cluedo" not in run.answers:
        return False
    vote, verdict = (run.answers[name][position].is_right(run.questions[position]) for name in ("majority", "cluedo"))
    return verdict == for_the_better and vote != for_the_better


def _false_positive(run: Run, position: int) -> bool:
    """The verdict accepts a wrong candidate that has a row."""
    question, verdict = run.questions[position], run.answers.get("cluedo", run.answers["majority"])[position]
    return bool(question.right) and not verdict.is_right(question) and any(verdict.labels(question))


FILTERS: Mapping[str, Callable[[Run, int], bool]] = {
    "All": lambda run, position: True,
    "Disagreement": lambda run, position: len({run.answers[name][position].answer for name in run.collaborators}) > 1,
    "Rescued": lambda run, position: _changed(run, position, for_the_better=True),
    "Spoiled": lambda run, position: _changed(run, position, for_the_better=False),
    "False positives": _false_positive,
    "Failures": lambda run, position: any(opinions[position].failure for opinions in run.answers.values()),
}


def filtered(run: Run) -> dict[str, list[int]]:
    """The positions of the questions that each filter keeps."""
    return {name: [i for i in range(len(run.questions)) if keeps(run, i)] for name, keeps in FILTERS.items()}


def stability_table(run: Run) -> pd.DataFrame:
    """Macro F1 as mean ± SD over the repeats, and the verdicts that flip when orders are shuffled."""
    if len(run.repeats) < 2 and not run.shuffles:
        raise CannotCompute("This run has one pass and no shuffles, so its stability is unknown.")
    repeats, shuffles = ([run.with_votes(answers) for answers in passes] for passes in (run.repeats, run.shuffles))
    rows = []
    for name in (name for name in run.answers if name != "no_reading"):
        row: dict[str, object] = {"Method": method_label(name)}
        for label, passes in (("repeats", repeats), ("shuffles", shuffles)):
            values = [score(run.questions, answers[name])["f1_macro"] for answers in passes]
            if len(values) > 1 and None not in values:
                spread = "deterministic" if run.deterministic and label == "repeats" else ""
                f1 = np.array(values, dtype=float)
                text = f"{f1.mean():.3f} ({spread})" if spread else f"{f1.mean():.3f} ± {f1.std(ddof=1):.3f}"
                row[f"Macro F1 over {len(values)} {label}"] = text
        if shuffles:
            pairs = [pair for answers in shuffles for pair in zip(run.answers[name], answers[name], strict=True)]
            row["Flipped verdicts"] = flipped = sum(first.answer != again.answer for first, again in pairs)
            row["Share flipped"] = round(flipped / len(pairs), 3)
        rows.append(row)
    return pd.DataFrame(rows)


def predictions(run: Run, method: str) -> pd.DataFrame:
    """One row a candidate, as SemEval wants it. A failed reply marks no candidate right."""
    rows = [
        (row_id, int(label))
        for question, opinion in zip(run.questions, run.answers[method], strict=True)
        for row_id, label in zip(
            question.row_ids or [f"{question.id}-{letter}" for letter in question.letters],
            opinion.labels(question),
            strict=True,
        )
    ]
    return pd.DataFrame(rows, columns=["idx", "label"])
