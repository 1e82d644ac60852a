"""The paper's three questions in sentences and tables: what it found, and what comes out here."""

from collections.abc import Iterable, Mapping
from statistics import fmean, stdev
from typing import Any

import pandas as pd

from voirdire.core.panels import paper
from voirdire.core.panels.aggregating import Answered
from voirdire.core.panels.contrasts import CONDITIONS, PAPER, RECORDED, YOURS
from voirdire.core.panels.runs import Run
from voirdire.core.panels.scores import SCORES, score
from voirdire.core.words import count, decimal, difference, joined


def _tally(rows: pd.DataFrame, rival: str) -> str:
    ahead, behind = rows["low"] > 0, rows["high"] < 0
    signs = {"ahead of": ahead, "behind": behind, "not clearly different from": ~(ahead | behind)}
    (first, times), *rest = [(words, among.sum()) for words, among in signs.items() if among.any()]
    parts = [f"{first} “{rival}”" + f" in {times} of {len(rows)} comparisons" * (len(rows) > 1)]
    parts += [f"{words} it in {times}" for words, times in rest]
    return joined(parts, ", and ")


def contrast_finding(kind: str, frame: pd.DataFrame) -> str:
    """What a `contrast_frame`, given as `frame`, says of the first condition of its `kind`, by macro F1."""
    frame, (first, second) = frame[frame["score"] == "f1_macro"].dropna(subset="value"), CONDITIONS[kind]
    sentences = [
        f"{opening}, “{first}” is {_tally(rows, second)}."
        for source, opening in ((RECORDED, "In the recorded results"), (YOURS, "In your own results"))
        if len(rows := frame[frame["source"] == source])
    ]
    if len(theirs := frame[frame["source"] == PAPER]):
        return " ".join(
            [*sentences, f"In the paper it scores higher in {(theirs['value'] > 0).sum()} of {len(theirs)}."]
        )
    return " ".join([*sentences, "The paper always answers first."])


def contrast_table(kind: str, frame: pd.DataFrame) -> pd.DataFrame:
    """A `contrast_frame` of this `kind`, given as `frame`, to be read."""
    first, second = (condition.capitalize() for condition in CONDITIONS[kind])
    return pd.DataFrame(
        {
            "From": row["source"],
            "Model": row["label"],
            "Score": SCORES[row["score"]][0],
            first: row["first"],
            second: row["second"],
            "Difference": difference(row["value"], row["low"], row["high"], 3),
            "Dev questions": row["questions"] or "",
            "Seeds": row["seeds"] or "",
        }
        for row in frame.to_dict("records")
    )


def beside_the_paper(run: Run) -> pd.DataFrame:
    """Macro F1 with its standard deviation over repeats, of the methods that the paper and the `run` both have."""
    passes = [Answered(run.questions, run.with_methods(answers)) for answers in run.repeats]
    passes = [one.take(one.asked_of_all()) for one in passes]
    rows = []
    for name in (name for name in paper.METHODS if name in run.answers):
        own = [score(one.questions, one.answers[name])["f1_macro"] or 0 for one in passes]
        figures = {f"Here, {count(len(own), 'repeat')}": (fmean(own), stdev(own) if len(own) > 1 else None)}
        figures |= {f"The paper, {split}": pair for split, pair in paper.METHODS[name].items()}
        cells = {
            key: decimal(mean) + (f" ± {decimal(sd, 3)}" if sd is not None else "")
            for key, (mean, sd) in figures.items()
        }
        rows.append({"Method": run.label(name), **cells})
    return pd.DataFrame(rows)


def seed_table(results: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Each seed's question accuracy, for those of the `results` that were tuned with several, and any failures."""
    return pd.DataFrame(
        {
            "Model": f"{result['model']} on {result['set']}",
            "Condition": row["condition"],
            "Question accuracy by seed": ", ".join(map(decimal, row.get("by_seed", ()))),
            "Unusable": row.get("failed", 0),
        }
        for result in results
        for row in result["rows"]
        if len(row.get("by_seed", ())) > 1 or row.get("failed")
    )
