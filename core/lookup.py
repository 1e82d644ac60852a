"""A study or a question set by its stored name or by its file. For commands and notebooks, never for pages."""

from dataclasses import replace
from pathlib import Path

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_set_path, read_study_file
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.question_sets import load_set, set_versions
from voirdire.core.store.runs import run_versions
from voirdire.core.store.studies import load_study, save_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.labels import label_scale, with_truths_on
from voirdire.core.studies.schema import STEP_KEY, TRUTH_KEY, UNRECORDED_ARRIVAL
from voirdire.core.studies.study import Study


def is_study_file(workspace: Workspace, reference: str) -> bool:
    """Whether `reference` is a file, or a folder of logs. A stored name comes first."""
    return reference not in study_versions(workspace) and bool(reference) and Path(reference).exists()


def is_run(workspace: Workspace, reference: str) -> bool:
    """Whether `reference` names a run. A study of that name comes first."""
    return reference in run_versions(workspace) and reference not in study_versions(workspace)


def open_study(
    workspace: Workspace, reference: str, options: ImportOptions | None = None, *, words: bool = True
) -> Study:
    """The study that `reference` names, with its `words` or not; or else the one in that file, read with `options`."""
    if is_study_file(workspace, reference):
        return read_study_file(Path(reference), options=options)
    return load_study(workspace, reference, words=words)


def stored_study_name(workspace: Workspace, reference: str) -> str:
    """For commands that add to the study `reference`. A file is imported, unless all that it says is stored already."""
    study = open_study(workspace, reference)
    if not is_study_file(workspace, reference):
        return study.name
    if study.name not in study_versions(workspace):
        save_study(workspace, study)
    elif differing := _difference(load_study(workspace, study.name), study):
        raise VoirdireError(
            f"{reference} differs from the stored study “{study.name}” in its {differing}. To use the file, import it "
            f"with another --name, and give that name here. To go on with what is stored, give “{study.name}”."
        )
    return study.name


def _difference(stored: Study, read: Study) -> str:
    """The part in which a file departs from its stored copy, which may have gained judgments since; or ""."""
    if any(one.rubric for one in stored.about.criteria) or stored.about.samples:
        stored, read = _as_imported(stored, read)
    for part, key in (("trees", ["tree"]), ("steps", STEP_KEY), ("truths", TRUTH_KEY)):
        old, new = (getattr(study, part).sort_values(key, ignore_index=True) for study in (stored, read))
        if not old.equals(new):
            return part
    held, given = stored.keyed_judgments(), read.keyed_judgments().drop(columns="arrived")
    in_file = (held.merge(given, how="left", on=list(given), indicator=True)["_merge"] == "both").to_numpy()
    # What arrived together with the file's judgments came from the file, and has since been taken out of it.
    imported_at = set(held["arrived"][in_file]) - {UNRECORDED_ARRIVAL}
    if in_file.sum() != len(given) or held["arrived"][~in_file].isin(imported_at).any():
        return "judgments"
    if not read.judges.items() <= stored.judges.items():
        return "judges' kinds"
    return "minimum of judgments" if read.about.min_judgments != stored.about.min_judgments else ""


def _as_imported(stored: Study, read: Study) -> tuple[Study, Study]:
    """The two, apart from the labels of a sample, and from the name and the scale that a rubric gave."""
    truths = stored.truths[(stored.truths["source"] != "people") | (stored.truths["step"] != "")]
    if len(read.about.criteria) == 1 and not read.criterion.name:
        read = with_truths_on(read, label_scale(stored), strict=False).with_criterion(stored.criterion)
    return replace(stored, truths=truths), read


def set_reference(workspace: Workspace, reference: str) -> str:
    """`reference` as it names the same set from any working folder, as a job that is resumed later needs."""
    is_path = reference not in set_versions(workspace) and Path(reference).exists()
    return str(Path(reference).resolve()) if is_path else reference


def open_set(workspace: Workspace, reference: str) -> QuestionSet:
    """The question set that `reference` names, or else the one in that file or folder."""
    if reference not in set_versions(workspace) and Path(reference).exists():
        return read_set_path(Path(reference))[0]
    return load_set(workspace, reference)
