"""An answer column: letters, the choices' own text, or numbers whose base is certain or stated."""

import json
import re
from collections.abc import Mapping, Sequence

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.options import DECISIONS, ImportOptions
from voirdire.core.formats.tables.columns import Columns
from voirdire.core.panels.questions import LETTERS
from voirdire.core.words import count, listing

Positions = tuple[int, ...]
ByRow = Mapping[int, Sequence[str]]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _read(answer: str, choices: Sequence[str], how: str) -> Positions:
    """The positions that an answer names when it is read in one way; none if it cannot be read so."""
    if how == "text":
        exact = tuple(i for i, choice in enumerate(choices) if choice == answer)
        forms = [{_plain(c), _plain(f"{LETTERS[i]}) {c}"), _plain(f"{LETTERS[i]}. {c}")} for i, c in enumerate(choices)]
        return exact or tuple(i for i, written in enumerate(forms) if _plain(answer) in written)
    parts = [part.strip(" ().\"'") for part in re.split(r"[,;]", answer.strip("[]"))]
    if how == "letter":
        positions = [LETTERS.find(part.upper()) if len(part) == 1 else -1 for part in parts]
    else:
        numbers = [re.fullmatch(r"([0-9]{1,2})(\.0)?", part) for part in parts]
        positions = [int(number[1]) - int(how[0]) if number else -1 for number in numbers]
    return tuple(sorted(set(positions))) if all(0 <= position < len(choices) for position in positions) else ()


def read_answers(
    columns: Columns, choices: ByRow, options: ImportOptions, labels: ByRow | None = None
) -> dict[int, Positions]:
    """By row of the `columns`' table, the positions among its `choices`, which may have `labels` of their own.

    A blank answer has no entry, and a bad one that the `options` let pass has no positions.
    """
    given = {row: answer for row, answer in columns.text("answer").items() if answer and row in choices}
    labelled = {row: (own.index(given[row]),) for row, own in (labels or {}).items() if given.get(row) in own}
    # Numbers that miss their labels now and then are positions, which only happen to look like labels elsewhere.
    misses = [
        row for row, own in (labels or {}).items() if own and row not in labelled and given.get(row, "").isdigit()
    ]
    if "answers" in options.decisions or misses:
        labelled = {}
    given = {row: answer for row, answer in given.items() if row not in labelled}
    return labelled | (_unlabelled(columns, given, choices, options) if given else {})


def _unlabelled(
    columns: Columns, given: dict[int, str], choices: ByRow, options: ImportOptions
) -> dict[int, Positions]:
    ways = [options.decisions["answers"]] if "answers" in options.decisions else DECISIONS["answers"][1]
    readings = {how: {row: _read(answer, choices[row], how) for row, answer in given.items()} for how in ways}
    fits = {how: sum(map(bool, reading.values())) for how, reading in readings.items()}
    best = [how for how in ways if fits[how] == max(fits.values())]
    answers = readings[best[0]]
    by_number = best[0].endswith("based") and len(ways) > 1
    # Letters in some rows and texts in others are no conflict.
    mixed = set(best) == {"letter", "text"} and not any(answers[row] and readings["text"][row] for row in given)
    # A base is certain only where every answer fits it: otherwise one slip could shift all the others.
    if (not mixed and any(readings[how] != answers for how in best)) or (by_number and fits[best[0]] < len(given)):
        rivals = best if len(best) > 1 else ["0-based", "1-based"]
        raise NeedsDecision(
            f"{columns.place(next(iter(given)), 'answer')} and the other answers could be read as: {listing(rivals)}.",
            "answers",
        )
    if len(ways) > 1 and not by_number:
        # Among letters, a lone "2" may be the second choice as well as the choice "2".
        for row in [row for row in given if "letter" in best and readings["text"][row]]:
            if readings["1-based"][row] not in ((), readings["text"][row]):
                raise NeedsDecision(
                    f"{columns.place(row, 'answer')} could be a choice's text or its number.", "answers"
                )
        answers = {row: found or readings["letter"][row] or readings["text"][row] for row, found in answers.items()}
    if bad := [row for row, positions in answers.items() if not positions]:
        if "bad_answers" not in options.decisions:
            shown = json.dumps([choice[:30] for choice in choices[bad[0]]], ensure_ascii=False)
            message = f"{columns.place(bad[0], 'answer')} is not among the choices {shown}"
            raise NeedsDecision(f"{message} ({count(len(bad), 'such row')}).", "bad_answers")
        done = "skipped" if options.decisions["bad_answers"] == "skip" else "kept with no answer"
        columns.table.warnings.append(f"{count(len(bad), 'row')} whose answer is not among the choices: {done}.")
    return answers
