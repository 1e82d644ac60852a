"""Run a panel on a split, and come back to a run for its stability or its reasons."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain

from voirdire.core.documents import typed
from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.failures import SERVER
from voirdire.core.panels.aggregating import FEWEST_QUESTIONS, Answered
from voirdire.core.panels.composing import blank_run, composed
from voirdire.core.panels.judgments import metadata_frame
from voirdire.core.panels.opinions import Answers
from voirdire.core.panels.questions import SPLITS, Question, QuestionSet
from voirdire.core.panels.runs import BESIDE, Run
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.opinions import collaborators_for, default_panel, stored_opinions
from voirdire.core.where import matching_rows, parse_where
from voirdire.core.words import count, listing
from voirdire.models.detective import AUTO, FITTED, NONE, Case
from voirdire.models.members import ModelPool
from voirdire.models.panel import Panel, PanelSpec, Pass, seat_panel


def run_panel(pool: ModelPool, question_set: QuestionSet, spec: PanelSpec, reference: str = "") -> Run:
    """Do what `spec` asks on a `question_set`, through `pool`. `reference` is the set's file, if it is not stored."""
    if not spec.collaborators:
        spec = replace(spec, collaborators=default_panel(collaborators_for(pool.workspace, question_set)))
    question_set.require(spec.split)
    panel = seat_panel(pool, spec, question_set.name, question_set.questions)
    passes, dev_passes = planned_passes(panel, question_set)
    answers = panel.work([*passes, *dev_passes])
    dev = Answered(dev_passes[0].questions, answers[-1]) if dev_passes else Answered()

    asked = [member for member in (*panel.members, *panel.detectives) if not member.imported]
    models = {member.name: _describe_detective(panel, member) for member in panel.detectives}
    models |= {member.name: member.describe() for member in panel.members}
    run = replace(
        blank_run(question_set, list(passes[0].questions), spec.collaborators),
        repeats=answers[: spec.repeats],
        shuffles=answers[spec.repeats : len(passes)],
        beside=spec.zero_shot,
        imported=[member.name for member in panel.members if member.imported],
        models=models | spec.descriptions,
        settings={**asdict(spec), "recipes": {member.name: member.recipe for member in panel.members}},
        deterministic=all(pool.backend(member).capabilities.deterministic for member in asked),
        command=spec.command(reference or question_set.name),
        skips_failures=pool.progress.skips_failed,
        dev_server_failures=sum(o.failure_kind == SERVER for opinions in dev.answers.values() for o in opinions),
    )
    weighed = [*spec.collaborators, *(BESIDE + member.name for member in panel.weighed)]
    detective = {None: "", AUTO: "", FITTED: "", NONE: None}.get(spec.detective, spec.detective)
    return composed(run, question_set, dev, weighed, detective)


def rehearse_panel(pool: ModelPool, question_set: QuestionSet, spec: PanelSpec) -> None:
    """Ask the `pool` all that `run_panel` would for this `question_set` and `spec`, and make nothing of it."""
    panel = seat_panel(pool, spec, question_set.name, question_set.questions)
    replace(panel, dev=None).work([*chain(*planned_passes(panel, question_set))])


def planned_passes(panel: Panel, question_set: QuestionSet) -> tuple[list[Pass], list[Pass]]:
    """The `panel`'s passes through its split of the `question_set`, and the one through dev if that is of use."""
    spec, covered = panel.spec, _with_imported_opinions(panel, question_set)
    in_split = covered.split(spec.split)
    if not in_split:
        raise VoirdireError(_why_none_is_covered(panel, question_set))
    matches = matching_rows(metadata_frame(in_split), parse_where(spec.where))
    if not matches.any():
        raise VoirdireError(f"No {spec.split} question meets all of: {listing(spec.where)}.")
    narrowed = replace(covered, questions=tuple(q for q, matching in zip(in_split, matches, strict=True) if matching))
    questions = narrowed.split(spec.split, spec.limit)
    passes = [Pass(questions, with_reasons=spec.settings.write_reasons), *_further(questions, spec)]

    dev = covered.labelled("dev", spec.limit) if spec.split != "dev" else []
    # A handful of dev questions ranks worse than cross-fitting on the run's own, where there are enough of those.
    is_of_use = len(dev) >= FEWEST_QUESTIONS or (dev and Answered(questions).known < FEWEST_QUESTIONS)
    return passes, [Pass(dev, is_for_fitting=True)] if is_of_use else []


def _further(questions: Sequence[Question], spec: PanelSpec) -> list[Pass]:
    repeats = [Pass(questions, repeat) for repeat in range(1, spec.repeats)]
    return [*repeats, *(Pass(questions, shuffle=seed) for seed in range(spec.shuffles))]


def _with_imported_opinions(panel: Panel, question_set: QuestionSet) -> QuestionSet:
    """Only the questions on which every imported collaborator has an opinion: no other could be compared."""
    questions, workspace = question_set.questions, panel.pool.workspace
    imported = Answered(
        questions, {m.name: stored_opinions(workspace, m.name, questions) for m in panel.members if m.imported}
    )
    return replace(question_set, questions=tuple(questions[i] for i in imported.asked_of_all()))


def _why_none_is_covered(panel: Panel, question_set: QuestionSet) -> str:
    def coverage(name: str) -> str:
        sizes = {
            split: sum(o.is_scored for o in stored_opinions(panel.pool.workspace, name, question_set.split(split)))
            for split in SPLITS
        }
        return listing(count(size, f"{split} question") for split, size in sizes.items() if size) or "none of them"

    covers = "; ".join(f"“{m.name}” has opinions on {coverage(m.name)}" for m in panel.members if m.imported)
    return f"No {panel.spec.split} question of “{question_set.name}” has an opinion from every collaborator: {covers}."


def _describe_detective(panel: Panel, member: Collaborator) -> str:
    can, settings = panel.pool.backend(member).capabilities, panel.spec.settings
    traits = {
        "tuned" if member.adapter else "zero-shot": True,
        "run on this machine": can.uses_machine,
        "answered in batches": can.deferred,
        "averaged over orders": can.scores_options and settings.average_orders,
        "its liking for letters divided out": can.scores_options and settings.remove_letter_prior,
    }
    return ", ".join([member.model, *(trait for trait, holds in traits.items() if holds)])


def spec_of(run: Run) -> PanelSpec:
    """What the `run` was asked to do."""
    return replace(typed(PanelSpec, run.settings), collaborators=run.collaborators, split=run.split)


def reseated(pool: ModelPool, run: Run) -> Panel:
    """The `run`'s own panel, asked through `pool`. One whose collaborators are no longer what they were is refused."""
    spec = spec_of(run)
    panel = seat_panel(pool, spec, run.set_name, run.questions)
    recipes = run.settings.get("recipes", {})
    changed = [
        member.name
        for member in panel.members
        if member.imported != (member.name in run.imported) or member.recipe != recipes.get(member.name, {})
    ]
    if changed:
        raise VoirdireError(
            f"This workspace does not hold {listing(changed)} as the run had them, so they cannot be asked again. "
            "Run a panel of your own under Models, and measure that."
        )
    # Further passes must be made as the first was, or answers would seem to change that did not.
    if all(opinion.calibrated is None for name in run.collaborators for opinion in run.answers[name]):
        return replace(panel, dev=None)
    keys = {key: BESIDE + model for key, model in run.zero_shot.items()}
    return replace(panel, dev=Answered(run.dev.questions, {keys.get(k, k): own for k, own in run.dev.answers.items()}))


def further_passes(panel: Panel, run: Run, repeats: int, shuffles: int) -> tuple[list[Answers], list[Answers]]:
    """What the `reseated` `panel` says after the `run`'s first pass: in so many `repeats` in all, and `shuffles`."""
    keys = {BESIDE + model: key for key, model in run.zero_shot.items()}
    answers = panel.work(_further(run.questions, replace(panel.spec, repeats=repeats, shuffles=shuffles)))
    passes = [{keys.get(name, name): own for name, own in one.items()} for one in answers]
    return passes[: repeats - 1], passes[repeats - 1 :]


def written_reasons(pool: ModelPool, run: Run, position: int) -> dict[str, str]:
    """Each local detective's reasons by its key, asked through `pool`, on the `run`'s question at `position`."""
    panel = seat_panel(pool, replace(spec_of(run), descriptions={}), run.set_name, run.questions)
    members = {member.name: member for member in panel.detectives}
    case = Case(run.questions[position], [run.answers[name][position] for name in run.collaborators])
    reasons = {}
    for key, model in run.zero_shot.items():
        if (verdict := run.answers[key][position]).answer is not None and not verdict.analysis:
            [explained] = panel.detective(members[model]).explained([case], [verdict])
            reasons[key] = explained.analysis or "The detective wrote nothing."
    return reasons
