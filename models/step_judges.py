"""Models as judges of steps, and a detective who reads a step's judges before giving its own credence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.store.studies import load_study, update_study
from voirdire.core.trees.cohort import Selection, admitted_judgments
from voirdire.core.trees.editing import Rated, with_judgments
from voirdire.core.trees.step_view import StepView, split_quotes, step_views
from voirdire.core.trees.study import STEP_KEY, Study, records
from voirdire.core.words import count, listing, shorten
from voirdire.models.backends.base import CONTEXT, Prompt
from voirdire.models.backends.cache import Asker
from voirdire.models.members import ModelPool, endpoint_and_model
from voirdire.models.prompts import YES_NO

_ASK = "Is the claim true, yes or no?"
_LONGEST_QUOTED_EXPLANATION = 160


def _grounds(view: StepView) -> list[str]:
    lines = [f"Subclaim: {subclaim}" for subclaim in view.subclaims]
    lines += [f'Quote in support: "{quote}"' for quote in split_quotes(view.quotes)]
    lines += [f'Quote in rebuttal: "{quote}"' for quote in split_quotes(view.rebuttal)]
    return lines + ([f"The rebuttal explains: {view.rebuttal_explanation}"] if view.rebuttal_explanation else [])


def step_prompt(view: StepView, explain: bool, others: str = "") -> Prompt:
    """All that a person is shown, and no more. Only `others`, the judges that a detective reads, may be cut."""
    lines = [*_grounds(view), f"Claim: {view.claim}", *([CONTEXT] if others else []), view.question, _ASK]
    return Prompt("\n".join(lines), YES_NO, YES_NO, others, explain, graded=True)


def judge_name(model: str) -> str:
    return model if endpoint_and_model(model) else Path(model).name


def judge_steps(pool: ModelPool, study_name: str, model: str, depth: int | None, explain: bool) -> dict[str, Any]:
    """Add a model's judgments on every step that it has not judged yet, at one depth or at all."""
    study, name = load_study(pool.workspace, study_name), judge_name(model)
    views = _unjudged(study, name, "model", depth)
    asker, is_classifier = _asker(pool, model)
    prompts = [
        Prompt(view.claim, YES_NO, YES_NO, " ".join(_grounds(view))) if is_classifier else step_prompt(view, explain)
        for view in views.values()
    ]
    return _record(pool, study, name, "model", views, asker, prompts)


def detect_steps(pool: ModelPool, selection: Selection, model: str, explain: bool) -> dict[str, Any]:
    study = load_study(pool.workspace, selection.study)
    panel = selection.resolved(study).panel
    name = f"{judge_name(model)} over {'all judges' if panel == 'both' else panel}"
    asker, is_classifier = _asker(pool, model)
    if is_classifier:
        raise VoirdireError(f"“{model}” is a classifier. A detective must be a model that reads explanations.")
    panels = {
        row: records(rows) for row, rows in study.judgments[admitted_judgments(study, selection)].groupby("step_row")
    }
    views = {row: view for row, view in _unjudged(study, name, "detective", selection.depth).items() if row in panels}
    if not panels:
        raise VoirdireError("A detective reads the judges' credences, and this panel has given none.")
    prompts = [step_prompt(view, explain, _describe_judges(panels[row])) for row, view in views.items()]
    return _record(pool, study, name, "detective", views, asker, prompts)


def _describe_judges(judgments: Sequence[Mapping[str, Any]]) -> str:
    """The credences come first, so that a short context window cuts only explanations."""
    ordered = sorted(judgments, key=lambda judgment: (judgment["credence"], judgment["explanation"]))
    chances = ", ".join(f"{judgment['credence']:.0f}%" for judgment in ordered)
    lines = [f"Judges, who can be wrong, gave these chances: {chances}."]
    for judgment in ordered:
        if judgment["explanation"]:
            said = shorten(judgment["explanation"], _LONGEST_QUOTED_EXPLANATION)
            lines.append(f"One who gave {judgment['credence']:.0f}% wrote: {said}")
    return "\n".join(lines)


def _unjudged(study: Study, name: str, kind: str, depth: int | None) -> dict[int, StepView]:
    if study.judges.get(name, kind) != kind:
        raise VoirdireError(f"The study already has a judge called “{name}”, of kind {study.judges[name]}.")
    study.require_depth(depth)
    judged = set(study.judgments.loc[study.judgments["judge"] == name, "step_row"])
    depths = study.steps["depth"].tolist()
    views = {row: view for row, view in step_views(study).items() if row not in judged and depth in (None, depths[row])}
    if views and not any(view.claim for view in views.values()):
        raise VoirdireError(f"The steps of “{study.name}” have no claim text, so a model has nothing to judge.")
    return {row: view for row, view in views.items() if view.claim}


def _asker(pool: ModelPool, model: str) -> tuple[Asker, bool]:
    asker = pool.asker(pool.member(model))
    backend = asker.backend.as_step_judge()
    return replace(asker, backend=backend), backend.capabilities.classifier


def _record(
    pool: ModelPool, study: Study, name: str, kind: str, views: dict[int, StepView], asker: Asker, prompts: list[Prompt]
) -> dict[str, Any]:
    replies = asker.ask(prompts, f"{name} judges steps")
    keys = list(study.steps[STEP_KEY].itertuples(index=False, name=None))
    rated = [
        Rated(keys[row], view, round(100 * reply.probabilities[0], 1), reply.analysis)
        for (row, view), reply in zip(views.items(), replies, strict=True)
        if not reply.failure
    ]
    if rated:
        update_study(pool.workspace, study.name, lambda latest: with_judgments(latest, name, kind, rated))
    failures = [reply.failure for reply in replies if reply.failure]
    if failures:
        pool.progress.log(f"{count(len(failures), 'reply', 'replies')} gave no credence: {listing(set(failures), 3)}.")
    return {"study": study.name, "judge": name, "kind": kind, "judgments": len(rated), "failed": len(failures)}
