"""The study that holds a run's analyses as chains."""

from voirdire.core.checked_runs import CheckedRun, analyses_id, analyses_study
from voirdire.core.errors import VoirdireError
from voirdire.core.panels.runs import Run
from voirdire.core.store.studies import load_study, save_study, study_with_id
from voirdire.core.store.workspace import Workspace


def analyses_name(workspace: Workspace, run: Run) -> str | None:
    """The name of that study for this `run`, if the `workspace` has one."""
    return study_with_id(workspace, analyses_id(run))


def save_analyses(
    workspace: Workspace, run: Run, limit: int | None = None, seed: int = 0, name: str | None = None
) -> str:
    """Store what `analyses_study` makes of a `run`, its `limit` and `seed`, under a `name` or the run's. Gives that."""
    if not name and (stored := analyses_name(workspace, run)):
        raise VoirdireError(f"The analyses of “{run.name}” are already the study “{stored}”. Give a new one a name.")
    study = analyses_study(run, (name or f"{run.name[:80]}-analyses").strip(), limit, seed)
    save_study(workspace, study)
    return study.name


def load_checked(workspace: Workspace, run: Run) -> CheckedRun | None:
    """The `run` with that study, if the `workspace` has one."""
    name = analyses_name(workspace, run)
    return CheckedRun(run, load_study(workspace, name, words=False)) if name else None
