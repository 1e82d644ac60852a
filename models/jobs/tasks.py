"""What each kind of job does. A spec and a result are plain JSON."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from voirdire.core.lookup import open_set
from voirdire.core.panels.comparison import method_scores
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.runs import load_run, save_experiment, save_run, set_reasons
from voirdire.core.trees.cohort import Selection
from voirdire.models.experiments import run_experiment
from voirdire.models.members import ModelPool
from voirdire.models.panel import PANEL_SIZE, PanelSpec, run_panel, seat_panel
from voirdire.models.step_judges import detect_steps, judge_steps
from voirdire.models.training.collaborator import add_zero_shot, train_collaborator, trained_once
from voirdire.models.training.recipes import Recipe

Spec = Mapping[str, Any]


def _made(make: Callable[..., Collaborator]) -> Callable[[ModelPool, Spec], dict[str, Any]]:
    def task(pool: ModelPool, spec: Spec) -> dict[str, Any]:
        question_set, recipe = open_set(pool.workspace, spec["set"]), Recipe(**spec["recipe"])
        collaborator = make(pool, question_set, spec["name"], spec["model"], recipe, spec.get("dev_limit"))
        return {"name": collaborator.name, **{key: v for key, v in collaborator.report.items() if key != "samples"}}

    return task


def _stored_run(pool: ModelPool, question_set: QuestionSet, panel: PanelSpec) -> dict[str, Any]:
    run = save_run(pool.workspace, run_panel(pool, question_set, panel))
    return {
        "run": run.name,
        "title": run.title,
        "methods": method_scores(run),
        "weights": run.weights,
        "warnings": run.notes,
    }


def _run(pool: ModelPool, spec: Spec) -> dict[str, Any]:
    return _stored_run(pool, open_set(pool.workspace, spec["set"]), PanelSpec.from_dict(spec["panel"]))


def _pipeline(pool: ModelPool, spec: Spec) -> dict[str, Any]:
    question_set, recipe = open_set(pool.workspace, spec["set"]), Recipe(**spec["recipe"])
    panel = PanelSpec.from_dict(spec["panel"])
    names = [f"{spec['name']}-{number + 1}" for number in range(PANEL_SIZE)]
    panel = replace(panel, collaborators=names)
    question_set.require(panel.split)
    seat_panel(pool, panel, question_set.name)
    for number, name in enumerate(names):
        trained_once(pool, question_set, name, spec["model"], replace(recipe, seed=recipe.seed + number), panel.limit)
    return _stored_run(pool, question_set, panel)


def _experiment(pool: ModelPool, spec: Spec) -> dict[str, Any]:
    question_set, recipe = open_set(pool.workspace, spec["set"]), Recipe(**spec["recipe"])
    result = run_experiment(pool, spec["kind"], question_set, spec["model"], recipe, spec.get("dev_limit"))
    save_experiment(pool.workspace, spec["kind"], result)
    return result


def _reasons(pool: ModelPool, spec: Spec) -> dict[str, Any]:
    run, position = load_run(pool.workspace, spec["run"]), spec["position"]
    panel = PanelSpec.from_dict({"detective": run.detective, "settings": run.settings["settings"]})
    seated = seat_panel(pool, replace(panel, collaborators=run.collaborators), run.set_name)
    answers = {name: opinions[position : position + 1] for name, opinions in run.repeats[0].items()}
    detective = seated.detective()
    assert detective
    [verdict] = detective.explained([run.questions[position]], seated.by_question(answers), answers["cluedo"])
    set_reasons(pool.workspace, run.name, position, verdict.analysis or "The detective wrote nothing.")
    return {"run": run.name}


def _judge(pool: ModelPool, spec: Spec) -> dict[str, Any]:
    if spec.get("detective"):
        selection = Selection(spec["study"], spec.get("depth"), panel=spec.get("panel"))
        return detect_steps(pool, selection, spec["model"], spec["explain"])
    return judge_steps(pool, spec["study"], spec["model"], spec.get("depth"), spec["explain"])


TASKS: Mapping[str, Callable[[ModelPool, Spec], dict[str, Any]]] = {
    "train": _made(train_collaborator),
    "zero-shot": _made(add_zero_shot),
    "run": _run,
    "pipeline": _pipeline,
    "experiment": _experiment,
    "reasons": _reasons,
    "judge": _judge,
}
