"""What evaluation logs become. A log's own score is the authority, and our reading of an answer only adds detail.

Answers to multiple-choice questions become opinions, or choices with a variant for each epoch. Where models wrote
freely, their outputs are the items and the scorers are the judges.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.nested import cell_text, flattened
from voirdire.core.formats.question_tables.splits import split_named
from voirdire.core.formats.reader import Files
from voirdire.core.formats.readers.logs import Credit, Log, Sample, Score, differences, own_credit
from voirdire.core.formats.table import Table, table_of
from voirdire.core.formats.tables.columns import is_yes_or_no
from voirdire.core.formats.tables.metadata import TREE_PREFIX
from voirdire.core.judgments.failures import NOT_ASKED, is_scored
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import LETTERS, Question, QuestionSet, without_letters
from voirdire.core.words import count, listing

_TRUTHS = ("truth", "human_label", "human_grade", "gold", "ground_truth", "is_correct")
_MOST_VERDICTS = 10
_LONGEST_METADATA = 200

Row = dict[str, Any]
Answer = tuple[Log, Sample, str, Question, Opinion]


def log_contents(logs: Sequence[Log], files: Files) -> AnsweredSet | Table:
    """What the `logs` that were read from the `files` amount to."""
    warnings = [warning for log in logs for warning in log.warnings]
    if empty := [log.file for log in logs if not (log.samples and log.judges)]:
        if len(empty) == len(logs):
            raise VoirdireError(f"There is no scored sample in {listing(empty)}. Log the samples, and score them.")
        warnings.append(f"Logs with no scored sample were left out: {listing(empty)}.")
    logs = _told_apart([log for log in logs if log.samples and log.judges], warnings)
    asking = [
        log
        for log in logs
        if all(2 <= len(sample.choices) <= len(LETTERS) for sample in log.samples)
        and any(map(log.is_verdict, log.judges))
    ]
    if 0 < len(asking) < len(logs):
        other = next(log.file for log in logs if log not in asking)
        raise VoirdireError(f"{asking[0].file} is of multiple-choice questions, and {other} is not. Import them apart.")
    has_epochs, decisions = any(sample.epoch > 1 for log in logs for sample in log.samples), files.options.decisions
    if (decisions.get("read_as") or ("opinions" if asking and not has_epochs else "judgments")) == "opinions":
        if not asking:
            raise VoirdireError(f"{logs[0].file} holds no multiple-choice questions. Import it as judgments.")
        warnings += ["A model has one opinion on a question, so only the first epoch was read."] * has_epochs
        return _answered_set(logs, files, warnings)
    if choosing := asking or _with_verdicts_as_choices(logs):
        rows = [_choice_row(answer, by_letter=bool(asking)) for answer in _answers(choosing, warnings)]
        described = "Each sample is an item whose truth is its target, and each model is a judge."
    else:
        rows = list(_score_rows(logs, decisions.get("epochs") == "items", warnings))
        described = "Each output is an item, and each scorer a judge."
    return _table(logs, rows, warnings, described, files.options.mapping)


def _told_apart(logs: Sequence[Log], warnings: list[str]) -> list[Log]:
    """Other outputs under one model's name, or other scores of one output under one judge's, get a number."""
    seen: dict[object, list[object]] = defaultdict(list)

    def numbered(name: str, scope: object, content: object) -> str:
        if content not in (earlier := seen[name, scope]):
            earlier.append(content)
        if number := earlier.index(content):
            warnings.append(f"{log.file} has another run of “{name}”, which is called “{name} #{number + 1}”.")
        return f"{name} #{number + 1}" if number else name

    named = []
    for log in logs:
        model = numbered(log.model, log.task, [(s.id, s.epoch, s.output, s.probabilities) for s in log.samples])
        judges = {
            scorer: numbered(name, (log.task, model), [sample.score(scorer).value for sample in log.samples])
            for scorer, name in log.judges.items()
        }
        named.append(replace(log, model=model, judges=judges))
    return named


def _items(logs: Sequence[Log]) -> Iterator[tuple[Log, list[tuple[Sample, str, dict[str, str]]]]]:
    """Each log, with its samples' item names and metadata."""
    has_tasks, inputs = len({log.task for log in logs}) > 1, dict[str, str]()
    for log in logs:
        items = []
        if twice := [key for key, n in Counter((s.id, s.epoch) for s in log.samples).items() if n > 1]:
            raise VoirdireError(f"{log.file} has sample {twice[0][0]} twice in one epoch. Give each an id of its own.")
        for sample in log.samples:
            item = f"{log.task}/{sample.id}" if has_tasks else sample.id
            # Samples without ids of their own are numbered after a shuffle, so one number can mean two samples.
            if inputs.setdefault(item, sample.input) != sample.input:
                raise VoirdireError(
                    f"Sample {sample.id} in {log.file} is not the one of that id in an earlier log. Import them apart."
                )
            texts = {key: cell_text(value).strip() for key, value in flattened(sample.metadata).items()}
            metadata = {key: text for key, text in texts.items() if 0 < len(text) <= _LONGEST_METADATA}
            items.append((sample, item, metadata | ({"task": log.task} if has_tasks else {})))
        yield log, items


def _with_verdicts_as_choices(logs: Sequence[Log]) -> list[Log]:
    """Where the models are themselves judges, with one scorer and a few targets that recur, those are the choices."""
    samples = [sample for log in logs for sample in log.samples]
    if any(len(s.targets) != 1 for s in samples) or any([*map(log.is_verdict, log.judges)] != [True] for log in logs):
        return []
    targets = Counter({(log.task, s.id): s.targets[0].strip() for log in logs for s in log.samples}.values())
    verdicts = {target.casefold().strip(" ."): target for target in targets}

    def position(text: str) -> list[int]:
        return [number for number, verdict in enumerate(verdicts) if verdict == text.casefold().strip(" .\n")]

    def choosing(sample: Sample) -> Sample:
        scores = {name: replace(score, picked=position(score.answer)) for name, score in sample.scores.items()}
        return replace(sample, choices=list(verdicts.values()), right=position(sample.targets[0]), scores=scores)

    if not 2 <= len(verdicts) <= min(_MOST_VERDICTS, targets.total() / 1.5):
        return []
    said = [bool(position(score.answer)) for sample in samples for score in sample.scores.values()]
    return [replace(log, samples=list(map(choosing, log.samples))) for log in logs if 2 * sum(said) > len(said)]


def _opinion(sample: Sample, score: Score, right: Sequence[int]) -> Opinion:
    """Right or wrong as the `score` says. An answer that reads otherwise gives way, and the explanation notes that."""
    opinion = Opinion(None, explanation=cell_text(sample.output).strip(), tokens=sample.tokens)
    if score.number is None:  # the model is not to blame for its grader
        return replace(
            opinion,
            failure=f"the sample {score.why}",
            failure_kind=NOT_ASKED if is_scored(score.failure) else score.failure,
        )
    is_right, picked = score.number > 0.5, list(score.picked)
    fitting = [choice for choice in picked if not right or (choice in right) == is_right]
    if fitting and (is_right or len(picked) == 1):
        return replace(opinion, value=fitting[0], probabilities=tuple(sample.probabilities))
    if is_right and right:
        note = (
            f"\n\n[The log scores this as right, though it reads as “{sample.choices[picked[0]]}”.]" if picked else ""
        )
        return replace(opinion, value=right[0], explanation=(opinion.explanation + note).strip())
    failure = "hedged between answers" if picked[1:] else "the log scores it as wrong" if picked else "no answer found"
    return replace(opinion, failure=failure)


def _credit(score: Score, opinion: Opinion, question: Question) -> Credit:
    if score.number is None:
        return own_credit(score)
    if not question.right:
        return None, "had a target that is none of the choices"
    credit = float(opinion.is_right(question))
    return credit, "" if credit == score.number else "had partial credit, which counts as right above a half"


def _answers(logs: Sequence[Log], warnings: list[str], split: str = "test", *, once: bool = False) -> Iterator[Answer]:
    """Each scorer's view of each answer, or of the first epoch's (`once`), in the question's first order of choices.

    The view of a model's first scorer bears the model's name.
    """
    questions, chief = dict[str, Question](), dict[tuple[str, str], str]()
    for log, items in _items(logs):
        credits = {scorer: list[Credit]() for scorer in filter(log.is_verdict, log.judges)}
        if others := [name for scorer, name in log.judges.items() if scorer not in credits]:
            warnings.append(f"In {log.file}, scores that are not right or wrong were left out: {listing(others)}.")
        for sample, item, metadata in items:
            choices = tuple(without_letters([cell_text(choice).strip() for choice in sample.choices]))
            text, right = cell_text(sample.input).strip() or f"Sample {item}", tuple(sorted(sample.right)) or None
            question = questions.setdefault(item, Question(item, text, choices, right, split=split, metadata=metadata))
            if sorted(question.candidates) != sorted(choices):
                raise VoirdireError(f"Sample {sample.id} in {log.file} has other choices than in an earlier log.")
            ranks = (sorted(range(len(choices)), key=texts.__getitem__) for texts in (question.candidates, choices))
            order = [own for _, own in sorted(zip(*ranks, strict=True))]
            for scorer, own in credits.items():
                if once and sample.epoch > 1:
                    own.append((None, "came in a later epoch"))
                    continue
                score, name = sample.score(scorer), log.judges[scorer]
                opinion = _opinion(sample, score, [order[first] for first in question.right or ()]).reordered(order)
                own.append(_credit(score, opinion, question))
                is_chief = chief.setdefault((log.task, log.model), name) == name
                yield log, sample, log.model if is_chief else f"{log.model} by {name}", question, opinion
        warnings += differences(log, credits)


def _answered_set(logs: Sequence[Log], files: Files, warnings: list[str]) -> AnsweredSet:
    questions, opinions = {}, defaultdict[str, dict[str, Opinion]](dict)
    for _, _, judge, question, opinion in _answers(
        logs, warnings, split_named(files.options.split or "test"), once=True
    ):
        questions[question.id], opinions[judge][question.id] = question, opinion
    name = files.name or (logs[0].task.rpartition("/")[2] if len({log.task for log in logs}) == 1 else "logs")
    return AnsweredSet(QuestionSet(name, tuple(questions.values())), dict(opinions), warnings)


def _row(log: Log, sample: Sample, metadata: Mapping[str, str], **cells: Any) -> Row:
    place = f"{log.file}, sample {sample.id}, epoch {sample.epoch}"
    prefixed = {TREE_PREFIX + key: text for key, text in metadata.items()}
    return {"variant": f"epoch {sample.epoch}", "judge_kind": "model", "place": place, **cells, **prefixed}


def _choice_row(answer: Answer, *, by_letter: bool) -> Row:
    log, sample, judge, question, opinion = answer
    names, right = question.letters if by_letter else question.candidates, question.right or ()
    # A category has one truth, so every right answer of a question stands for its first.
    chosen = right[0] if opinion.is_right(question) else opinion.answer
    listed = "\n".join(f"({letter}) {text}" for letter, text in zip(names, question.candidates, strict=True))
    shown = {"context": question.text, "claim": listed} if by_letter else {"claim": question.text}
    item = {"tree": question.id, **shown, "truth": names[right[0]] if right else ""}
    said = {"choice": "" if chosen is None else names[chosen], "explanation": opinion.analysis}
    return _row(
        log,
        sample,
        question.metadata,
        **item,
        judge=judge,
        **said,
        failure=opinion.failure_kind,
        tokens=sample.tokens or "",
    )


def _score_rows(logs: Sequence[Log], epochs_are_items: bool, warnings: list[str]) -> Iterator[Row]:
    has_models, outputs, varying = len({log.model for log in logs}) > 1, dict[str, str](), set()
    # A scorer is on one scale in all the logs, though one of them may happen to hold only 0 and 1.
    scaled = {name for log in logs for scorer, name in log.judges.items() if not log.is_verdict(scorer)}
    for log, items in _items(logs):
        for sample, item, metadata in items:
            item = f"{item} by {log.model}" if has_models else item
            item = f"{item}, epoch {sample.epoch}" if epochs_are_items else item
            metadata = metadata | ({"model": log.model} if has_models else {})
            target = f"\n\nTarget: {' or '.join(sample.targets)}" * any(sample.targets)
            first = outputs[item] = outputs.get(item) or sample.output
            # A blank cell agrees with anything, so one row of a sample carries its long texts for all.
            shown, other = {"context": sample.input + target, "claim": first}, ""
            if sample.output != first and sample.scores:
                varying.add(item)
                other = f"[On this epoch's output: {sample.output}]\n\n"
            for scorer, judge in log.judges.items():
                score = sample.score(scorer)
                credence = score.value if judge in scaled or score.number is None else f"{100 * score.number:.9f}%"
                said = {"credence": credence, "failure": score.failure, "explanation": other + score.explanation}
                row, shown = _row(log, sample, metadata, tree=item, **shown, judge=judge, **said), {}
                yield row | {"variant": ""} if epochs_are_items else row
        warnings += differences(log, {})
    if varying:
        warnings.append(
            f"The output differs between epochs in {count(len(varying), 'sample')}, so a scorer that changes its grade "
            "may be right both times. To judge each output apart, make the epochs items."
        )


def _table(
    logs: Sequence[Log], rows: list[Row], warnings: list[str], described: str, mapping: Mapping[str, str]
) -> Table:
    table = table_of(logs[0].file if len(logs) == 1 else "The logs", rows)
    # What is left to repeat is a copy of a log, or a second scoring that kept the first.
    cells = table.cells.drop_duplicates(["tree", "judge", "variant"])
    if cells["variant"].nunique() == 1:
        cells = cells.drop(columns="variant")
    else:
        cells, described = cells.assign(variant_kind="repeat"), f"{described} Epochs are variants."
    roles = {role: role for role in ("credence", "choice", "context") if role in cells}
    known = [name for key in _TRUTHS if (name := TREE_PREFIX + key) in cells and is_yes_or_no(cells[name])]
    if known and "truth" not in cells and "truth" not in mapping:
        roles["truth"], described = known[0], f"{described} The truth is “{known[0]}”."
    places = cells["place"].str.removeprefix(f"{table.name}, ")
    return Table(table.name, cells.drop(columns="place"), warnings, roles=roles, places=places, described=described)
