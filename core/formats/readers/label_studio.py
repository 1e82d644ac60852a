"""Label Studio's full JSON export: a list of tasks, each with its data, annotations and predictions."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from voirdire.core.errors import VoirdireError, as_damage
from voirdire.core.formats.files.nested import cell_text, flattened
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.annotations import control_roles, control_value
from voirdire.core.formats.table import Table, header_key, table_of
from voirdire.core.words import count

_OWN_COLUMNS = ("task", "annotator", "judge_kind", "ground_truth")
_TRUTH = "marked as ground truth taken for the truth"

# A control, the index of the item that it is about where a task has several, and its value.
Result = tuple[str, int | None, str]


def _recognises(files: Files) -> bool:
    if not files.first.mentions("data", "result", "from_name"):
        return False
    tasks = [task for task in files.first.records if isinstance(task.get("data"), dict)]
    return any(task.keys() & {"annotations", "completions", "predictions"} for task in tasks)


def _judges(
    task: Mapping[str, Any], keeps_cancelled: bool, notes: Counter[tuple[str, str]]
) -> Iterator[tuple[str, str, Any]]:
    """Each annotation or prediction, after its judge's name and kind, which a ground truth lacks.

    What needs a word to the user is counted in `notes`.
    """
    for annotation in task.get("annotations") or task.get("completions") or []:
        author = annotation.get("completed_by")
        name = (author.get("email") or author.get("id")) if isinstance(author, dict) else author
        if not keeps_cancelled and (annotation.get("was_cancelled") or annotation.get("skipped")):
            notes["cancelled annotation", "left out"] += 1
        elif annotation.get("ground_truth"):
            notes["annotation", _TRUTH] += 1
            yield "", "", annotation
        else:
            yield "annotator" if name is None else cell_text(name), "person", annotation
    for prediction in task.get("predictions") or []:
        if isinstance(prediction, dict):
            yield str(prediction.get("model_version") or "model"), "model", prediction
        else:
            notes["prediction", "left out, since the export has only ids for them"] += 1


def _results(annotation: Mapping[str, Any], controls: dict[str, str]) -> Iterator[Result]:
    """Each control that is met is noted in `controls`, with the role that it can play."""
    for result in annotation.get("result") or []:
        role, text = control_value(result.get("value") or {})
        if role:
            name = f"result.{result['from_name']}" if result["from_name"] in _OWN_COLUMNS else result["from_name"]
            controls[name] = role
            yield name, None if result.get("item_index") is None else int(result["item_index"]), text


def _item(task: Mapping[str, Any], number: int, index: int | None, controls: Mapping[str, str]) -> dict[str, Any]:
    """The name and the data of a task, or of its item at `index`, which has its own entry of each list."""
    data = {
        key: value[index] if index is not None and isinstance(value, list) and index < len(value) else value
        for key, value in task["data"].items()
    }
    cells = {f"data.{key}" if key in (*controls, *_OWN_COLUMNS) else key: v for key, v in flattened(data).items()}
    return {"task": f"{cell_text(task.get('id', number))}{'' if index is None else f', item {index}'}", **cells}


def _table(files: Files) -> Table:
    name, tasks, mapping = files.only.name, files.only.records, files.options.mapping
    keeps_cancelled, controls, notes = (
        files.options.decisions.get("rejected") == "keep",
        dict[str, str](),
        Counter[tuple[str, str]](),
    )
    judged = [
        [(judge, kind, list(_results(one, controls))) for judge, kind, one in _judges(task, keeps_cancelled, notes)]
        for task in tasks
    ]
    roles = control_roles(name, controls, mapping)
    wanted = mapping.get("credence") or mapping.get("choice") or roles.get("credence") or roles.get("choice")
    if not wanted:
        raise VoirdireError(f"{name} holds no rating, number or choice on a whole task. Marked regions are not read.")
    rated = next((control for control in controls if header_key(control) == header_key(wanted)), wanted)
    rows = []
    for number, (task, own) in enumerate(zip(tasks, judged, strict=True), 1):
        indices = [index for _, _, results in own for control, index, _ in results if control == rated]
        for index in dict.fromkeys(indices or [None]):
            item = _item(task, number, index, controls)
            rows += [item | {"annotator": "", rated: item.get(rated, "")}] * (not own)
            for judge, kind, results in own:
                answers = {control: text for control, at, text in results if at in (None, index)}
                # A control that answers twice makes two rows, and the importer asks what to do with them.
                for text in [text for control, at, text in results if (control, at) == (rated, index)] or [
                    item.get(rated, "")
                ]:
                    said = {"judge_kind": kind, **answers, rated: text} if judge else {rated: "", "ground_truth": text}
                    rows.append(item | {"annotator": judge} | said)
    cells = table_of(name, rows).cells
    roles |= {"tree": "task", "judge": "annotator"} | ({"truth": "ground_truth"} if notes["annotation", _TRUTH] else {})
    warnings = [f"{count(number, noun)} {fate}." for (noun, fate), number in notes.items()]
    return Table(name, cells, warnings, roles=roles, places="task " + cells["task"])


def _read(files: Files) -> Table:
    with as_damage(f"{files.first.name} cannot be read as a Label Studio export"):
        return _table(files)


READER = Reader("label-studio", "Label Studio export", _recognises, _read, decisions=("rejected",))
