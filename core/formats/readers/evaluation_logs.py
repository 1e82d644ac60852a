"""The logs of evaluation frameworks, once each framework's reader has put them in common terms.

Answers to multiple-choice questions become opinions, or choices with a variant for each epoch. Where models wrote
freely, their outputs are the items and the scorers are the judges.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.nested import cell_text, flattened
from voirdire.core.formats.question_tables.splits import split_named
from voirdire.core.formats.reader import Files
from voirdire.core.formats.table import Table, table_of
from voirdire.core.formats.tables.columns import booleans, is_yes_or_no, numbers
from voirdire.core.formats.tables.metadata import TREE_PREFIX
from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import LETTERS, Question, QuestionSet, without_letters
from voirdire.core.words import count, listing

_TRUTHS = ("truth", "human_label", "human_grade", "gold", "ground_truth", "is_correct")
_GRADES = {"C": "100%", "P": "50%", "I": "0%", "N": "0%"}
_OF_MODELS = "Each sample is an item whose truth is its target, and each model is a judge."
_MOST_VERDICTS = 10
_LONGEST_METADATA = 200


@dataclass(frozen=True)
class Score:
    """A scorer's `value` as text, "" where it could give none. `answer` is what it took the output to say."""

    value: str
    explanation: str = ""
    answer: str = ""


@dataclass(frozen=True)
class Sample:
    """One output of one model. `targets` are the right answers, and `failed` says that an error cut it short.

    A multiple-choice sample has `choices`, and positions among them in `right` and `picked`.
    """

    id: str
    input: str
    output: str = ""
    epoch: int = 1
    targets: Sequence[str] = ()
    choices: Sequence[str] = ()
    right: Sequence[int] = ()
    picked: Sequence[int] = ()
    probabilities: Sequence[float] = ()
    scores: Mapping[str, Score] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)
    tokens: int = 0
    failed: bool = False


@dataclass(frozen=True)
class Log:
    """One model's run of one task, from the file `file`."""

    file: str
    task: str
    model: str
    samples: Sequence[Sample]
    warnings: Sequence[str] = ()


def log_contents(logs: Sequence[Log], files: Files) -> AnsweredSet | Table:
    """What the `logs` that were read from the `files` amount to."""
    warnings = [warning for log in logs for warning in log.warnings]
    if empty := [log.file for log in logs if not log.samples]:
        if len(empty) == len(logs):
            raise VoirdireError(f"There is no sample in {listing(empty)}. Run the evaluation with its samples logged.")
        warnings.append(f"Logs with no sample were left out: {listing(empty)}.")
    logs = _with_distinct_models([log for log in logs if log.samples], warnings)
    asking = [log for log in logs if all(2 <= len(sample.choices) <= len(LETTERS) for sample in log.samples)]
    if 0 < len(asking) < len(logs):
        other = next(log.file for log in logs if log not in asking)
        raise VoirdireError(f"{asking[0].file} is of multiple-choice questions, and {other} is not. Import them apart.")
    epochs = max(sample.epoch for log in logs for sample in log.samples)
    read_as = files.options.decisions.get("read_as") or ("opinions" if asking and epochs == 1 else "judgments")
    if asking and read_as == "opinions":
        later = f"A model has one opinion on a question, so only the first of {epochs} epochs was read."
        return _answered_set(logs, files, warnings + [later] * (epochs > 1))
    if read_as == "opinions":
        raise VoirdireError(f"{logs[0].file} holds no multiple-choice questions. Import it as judgments.")
    if asking:
        return _table(logs, list(_choice_rows(logs)), warnings, _OF_MODELS, files.options.mapping)
    if verdicts := _verdicts(logs):
        return _table(logs, list(_verdict_rows(logs, verdicts)), warnings, _OF_MODELS, files.options.mapping)
    rows = _score_rows(logs, files.options.decisions.get("epochs") == "items", warnings)
    return _table(logs, rows, warnings, "Each output is an item, and each scorer a judge.", files.options.mapping)


def _with_distinct_models(logs: Sequence[Log], warnings: list[str]) -> list[Log]:
    """A second run of a task by one model is kept apart from the first. A second scoring of the same outputs is not."""
    runs: dict[tuple[str, str], list[list[tuple[str, int, str]]]] = defaultdict(list)
    named = []
    for log in logs:
        outputs, earlier = [(s.id, s.epoch, f"{s.output}{s.picked}") for s in log.samples], runs[log.task, log.model]
        if outputs not in earlier:
            earlier.append(outputs)
        if number := earlier.index(outputs):
            warnings.append(f"{log.file} is another run of “{log.model}”, and is called “{log.model} #{number + 1}”.")
        named.append(replace(log, model=f"{log.model} #{number + 1}") if number else log)
    return named


def _samples(logs: Sequence[Log]) -> Iterator[tuple[Log, Sample, str, dict[str, str]]]:
    """Each sample with its item's name and metadata."""
    has_tasks, inputs = len({log.task for log in logs}) > 1, dict[str, str]()
    for log in logs:
        for sample in log.samples:
            item = f"{log.task}/{sample.id}" if has_tasks else sample.id
            # Samples without ids of their own are numbered after a shuffle, so one number can mean two samples.
            if inputs.setdefault(item, sample.input) != sample.input:
                raise VoirdireError(
                    f"Sample {sample.id} in {log.file} is not the one of that id in an earlier log. Import them apart."
                )
            texts = {key: cell_text(value).strip() for key, value in flattened(sample.metadata).items()}
            metadata = {key: text for key, text in texts.items() if 0 < len(text) <= _LONGEST_METADATA}
            yield log, sample, item, metadata | ({"task": log.task} if has_tasks else {})


def _questions(logs: Sequence[Log], split: str) -> Iterator[tuple[Log, Sample, Question, Opinion]]:
    """Each sample with its question, and with its answer in the order in which the question was first seen."""
    questions: dict[str, Question] = {}
    for log, sample, item, metadata in _samples(logs):
        choices = tuple(without_letters([cell_text(choice).strip() for choice in sample.choices]))
        right = tuple(sorted(sample.right)) or None
        text = cell_text(sample.input).strip() or f"Sample {item}"
        question = questions.setdefault(item, Question(item, text, choices, right, split=split, metadata=metadata))
        if sorted(question.candidates) != sorted(choices):
            raise VoirdireError(f"Sample {sample.id} in {log.file} has other choices than in an earlier log.")
        unmoved = list(range(len(choices)))
        order = dict(
            zip(*(sorted(unmoved, key=texts.__getitem__) for texts in (question.candidates, choices)), strict=True)
        )
        failure = "hedged between answers" if len(sample.picked) > 1 else "" if sample.picked else "no answer found"
        opinion = Opinion(
            None if failure else sample.picked[0],
            probabilities=tuple(sample.probabilities),
            explanation=cell_text(sample.output).strip(),
            failure="an error cut the sample short" if failure and sample.failed else failure,
            failure_kind=SERVER if failure and sample.failed else "",
            tokens=sample.tokens,
        )
        if len(sample.right) > 1 and sorted(sample.picked) == sorted(sample.right):
            opinion = replace(opinion, value=sample.picked[0], failure="", failure_kind="")
        yield log, sample, question, opinion.reordered([order[position] for position in unmoved])


def _answered_set(logs: Sequence[Log], files: Files, warnings: list[str]) -> AnsweredSet:
    questions, opinions = {}, defaultdict[str, dict[str, Opinion]](dict)
    for log, _, question, opinion in _questions(logs, split_named(files.options.split or "test")):
        questions[question.id] = question
        opinions[log.model].setdefault(question.id, opinion)
    name = files.name or (logs[0].task.rpartition("/")[2] if len({log.task for log in logs}) == 1 else "logs")
    return AnsweredSet(QuestionSet(name, tuple(questions.values())), dict(opinions), warnings)


def _row(log: Log, sample: Sample, item: str, metadata: Mapping[str, str], **cells: Any) -> dict[str, Any]:
    prefixed = {TREE_PREFIX + key: text for key, text in metadata.items()}
    place = f"{log.file}, sample {sample.id}, epoch {sample.epoch}"
    return {
        "tree": item,
        "variant": f"epoch {sample.epoch}",
        "judge_kind": "model",
        "place": place,
        **cells,
        **prefixed,
    }


def _choice_rows(logs: Sequence[Log]) -> Iterator[dict[str, Any]]:
    for log, sample, question, opinion in _questions(logs, "test"):
        right = question.right or ()
        # A category has one truth, so every right answer of a question stands for its first.
        answer = right[0] if opinion.is_right(question) else opinion.answer
        yield _row(
            log,
            sample,
            question.id,
            question.metadata,
            context=question.text,
            claim="\n".join(f"({letter}) {text}" for letter, text in zip(LETTERS, question.candidates, strict=False)),
            truth=LETTERS[right[0]] if right else "",
            judge=log.model,
            choice="" if answer is None else LETTERS[answer],
            explanation=opinion.analysis,
            failure=opinion.failure_kind,
            tokens=sample.tokens or "",
        )


def _verdicts(logs: Sequence[Log]) -> dict[str, str]:
    """Where the models are themselves judges, with one scorer and a few targets that recur: those targets."""
    samples = [sample for log in logs for sample in log.samples]
    if any(len(sample.targets) != 1 or len(sample.scores) > 1 for sample in samples):
        return {}
    targets = Counter({sample.id: sample.targets[0].strip() for sample in samples}.values())
    verdicts = {target.casefold(): target for target in targets}
    said = [score.answer.strip(" .").casefold() in verdicts for sample in samples for score in sample.scores.values()]
    is_few = 2 <= len(verdicts) <= _MOST_VERDICTS and 1.5 * len(verdicts) <= targets.total()
    return verdicts if is_few and 2 * sum(said) > len(said) else {}


def _verdict_rows(logs: Sequence[Log], verdicts: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    for log, sample, item, metadata in _samples(logs):
        score, target = next(iter(sample.scores.values()), Score("")), sample.targets[0].strip()
        choice = target if score.value == "C" else verdicts.get(score.answer.strip(" .").casefold(), "")
        failure = "" if choice else SERVER if sample.failed else UNUSABLE
        cells = {"claim": sample.input, "truth": target, "judge": log.model, "choice": choice, "failure": failure}
        yield _row(log, sample, item, metadata, **cells, explanation=sample.output, tokens=sample.tokens or "")


def _score_rows(logs: Sequence[Log], epochs_are_items: bool, warnings: list[str]) -> list[dict[str, Any]]:
    has_models, outputs, rows = len({log.model for log in logs}) > 1, dict[str, str](), []
    scorers = {log.file: list(dict.fromkeys(name for s in log.samples for name in s.scores)) for log in logs}
    if not any(scorers.values()):
        raise VoirdireError(f"Nothing in {listing(scorers)} has been scored.")
    varying = set()
    for log, sample, item, metadata in _samples(logs):
        item = f"{item} by {log.model}" if has_models else item
        item = f"{item}, epoch {sample.epoch}" if epochs_are_items else item
        metadata = metadata | ({"model": log.model} if has_models else {})
        context = f"{sample.input}\n\nTarget: {' or '.join(sample.targets)}" if any(sample.targets) else sample.input
        first, other = outputs.setdefault(item, sample.output), ""
        if sample.output != first:
            varying.add(item)
            other = f"[On this epoch's output: {sample.output}]\n\n"
        for scorer in scorers[log.file]:
            score = sample.scores.get(scorer, Score(""))
            failure = "" if score.value else UNUSABLE if scorer in sample.scores else NOT_ASKED
            cells = {"context": context, "claim": first, "judge": scorer, "credence": score.value, "failure": failure}
            row = _row(log, sample, item, metadata, **cells, explanation=other + score.explanation)
            rows.append(row | {"variant": ""} if epochs_are_items else row)
    if varying:
        warnings.append(
            f"The output differs between epochs in {count(len(varying), 'sample')}, so a scorer that changes its grade "
            "may be right both times. To judge each output apart, make the epochs items."
        )
    return rows


def _as_credences(values: pd.Series) -> pd.Series:
    """One scorer's grades, yes and no, or numbers from 0 to 1, in per cent. Anything else is left to the importer."""
    given = values[values != ""]
    if given.isin(_GRADES).all():
        return values.replace(_GRADES)
    shares = numbers(values).fillna(booleans(values).astype("float64"))
    if shares[given.index].between(0, 1).all():
        return ((100 * shares).round(9).astype("str") + "%").fillna("")
    return values


def _table(
    logs: Sequence[Log], rows: list[dict[str, Any]], warnings: list[str], described: str, mapping: Mapping[str, str]
) -> Table:
    table = table_of(logs[0].file if len(logs) == 1 else "The logs", rows)
    cells = table.cells.drop_duplicates(["tree", "judge", "variant"], keep="last")
    if cells["variant"].nunique() == 1:
        cells = cells.drop(columns="variant")
    else:
        cells, described = cells.assign(variant_kind="repeat"), f"{described} Epochs are variants."
    if "credence" in cells:
        cells = cells.assign(credence=cells.groupby("judge")["credence"].transform(_as_credences))
    roles = {role: role for role in ("credence", "choice", "context") if role in cells}
    known = [name for key in _TRUTHS if (name := TREE_PREFIX + key) in cells and is_yes_or_no(cells[name])]
    if known and "truth" not in cells and "truth" not in mapping:
        roles["truth"], described = known[0], f"{described} The truth is “{known[0]}”."
    return Table(
        table.name, cells.drop(columns="place"), warnings, roles=roles, places=cells["place"], described=described
    )
