"""Label Studio's full JSON export: a list of tasks, each with its data, annotations and predictions."""

from collections.abc import Iterator, Mapping
from typing import Any

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.files.nested import flattened
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.annotations import control_roles, control_value
from voirdire.core.formats.table import Table, table_of
from voirdire.core.words import count, listing

_OWN_COLUMNS = ("task", "annotator", "judge_kind", "ground_truth")


def _annotations(task: Mapping[str, Any]) -> list[Any]:
    return list(task.get("annotations") or task.get("completions") or [])


def _recognises(files: Files) -> bool:
    if not files.first.mentions("data", "result", "from_name"):
        return False
    tasks = [task for task in files.first.records if isinstance(task.get("data"), dict)]
    return any(task.keys() & {"annotations", "completions", "predictions"} for task in tasks)


def _answers(annotation: Mapping[str, Any], controls: dict[str, str]) -> dict[str, str]:
    """By control. Each control that is met is noted in `controls`, with the role that it can play."""
    answers = {}
    for result in annotation.get("result") or []:
        role, text = control_value(result.get("value") or {})
        if role:
            name = result["from_name"]
            name = f"result.{name}" if name in _OWN_COLUMNS else name
            controls[name], answers[name] = role, text
    return answers


def _judges(task: Mapping[str, Any], keeps_cancelled: bool) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    """Each annotation or prediction, after its judge's name and kind."""
    for annotation in _annotations(task):
        if keeps_cancelled or not (annotation.get("was_cancelled") or annotation.get("skipped")):
            author = annotation.get("completed_by")
            name = (author.get("email") or author.get("id")) if isinstance(author, dict) else author
            yield "annotator" if name is None else str(name), "person", annotation
    # Some exports list only the predictions' ids.
    for prediction in task.get("predictions") or []:
        if isinstance(prediction, dict):
            yield str(prediction.get("model_version") or "model"), "model", prediction


def _table(files: Files) -> Table:
    name, tasks, controls = files.only.name, files.only.records, dict[str, str]()
    keeps_cancelled = files.options.decisions.get("rejected") == "keep"
    judged = [
        [
            (judge, kind, _answers(one, controls), one.get("ground_truth"))
            for judge, kind, one in _judges(task, keeps_cancelled)
        ]
        for task in tasks
    ]
    roles, rivals = control_roles(controls, files.options.mapping)
    if rivals:
        raise NeedsDecision(f"In {name}, the credence or the choice could be any of: {listing(rivals)}.", "map", rivals)
    rated = (
        roles["credence"]
        or roles["choice"]
        or files.options.mapping.get("credence")
        or files.options.mapping.get("choice")
    )
    if not rated:
        raise VoirdireError(f"{name} holds no rating, number or choice on a whole task. Marked regions are not read.")
    rows, truths = [], 0
    for number, (task, own) in enumerate(zip(tasks, judged, strict=True), 1):
        data = {
            f"data.{key}" if key in (*controls, *_OWN_COLUMNS) else key: v for key, v in flattened(task["data"]).items()
        }
        truth = next(({"ground_truth": answers.get(rated)} for _, _, answers, is_truth in own if is_truth), {})
        shared = {"task": task.get("id", number), **data, **truth}
        judgments = [
            {"annotator": j, "judge_kind": kind, **answers} for j, kind, answers, is_truth in own if not is_truth
        ]
        rows += [shared | judgment for judgment in judgments or [{"annotator": "", rated: ""}]]
        truths += bool(truth)
    cells = table_of(name, rows).cells
    cancelled = sum(len(_annotations(task)) for task in tasks) - sum(j[1] == "person" for own in judged for j in own)
    roles |= {"tree": "task", "judge": "annotator"} | ({"truth": "ground_truth"} if truths else {})
    return Table(name, cells, roles=roles, places="task " + cells["task"]).noting(
        f"{count(cancelled, 'cancelled annotation')} left out." if cancelled else "",
        f"{count(truths, 'annotation')} marked as ground truth taken for the truth." if truths else "",
    )


def _read(files: Files) -> Table:
    try:
        return _table(files)
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise VoirdireError(f"{files.first.name} cannot be read as a Label Studio export: {cause}.") from error


READER = Reader("label-studio", "Label Studio export", _recognises, _read, decisions=("rejected",))
