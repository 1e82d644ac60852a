"""The cohort that a command analyses, and how its output names it."""

from voirdire.cli.output import warn
from voirdire.core.formats.options import ImportOptions
from voirdire.core.lookup import open_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort


def open_cohort(reference: str, options: ImportOptions, selection: Selection) -> Cohort:
    study = open_study(Workspace(), reference, options)
    cohort = select_cohort(study, selection)
    warn([*study.about.warnings, cohort.describe_left_out()])
    return cohort.require_trees()


def heading(cohort: Cohort) -> str:
    label = f" ({cohort.study.provenance})" if cohort.study.provenance else ""
    return f"{cohort.study.name}{label}, depth {cohort.depth}: {cohort.describe()}"


def scope(cohort: Cohort) -> dict[str, object]:
    return {"depth": cohort.depth, "left_out": list(cohort.left_out), "provenance": cohort.study.provenance}
