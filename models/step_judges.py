"""Models as judges of steps, and a detective who reads a step's judges before giving its own credence."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count as numbers
from pathlib import Path
from statistics import median
from typing import Any, TypedDict

from voirdire.core.errors import VoirdireError
from voirdire.core.frames import records
from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.judgments.judgment import Item, Judgment
from voirdire.core.panels.opinions import LOW_ANSWER_MASS
from voirdire.core.store.appending import add_judgments
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import check_name
from voirdire.core.studies.joining import with_judges
from voirdire.core.studies.schema import STEP_KEY
from voirdire.core.studies.step_view import StepView, step_views
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Selection, admitted_judgments
from voirdire.core.words import count, percent, shorten
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.cache import Asker
from voirdire.models.members import ModelPool
from voirdire.models.step_prompts import STEP, describe_judges, entailment_prompt, step_prompt, usual_instructions

_FAILED_BECAUSE = {UNUSABLE: "got no usable answer", SERVER: "met a server failure", NOT_ASKED: "could not be asked"}


@dataclass(frozen=True)
class StepJudge:
    """Who is to judge which steps of a study.

    Attributes:
        depth: None is every depth.
        detective: It reads the judgments of `panel` first.
        prompt: The user's own instructions; None is the usual ones.
        name: The judge's name in the study; None makes one from the model's.
    """

    study: str
    model: str
    explain: bool = True
    depth: int | None = None
    detective: bool = False
    panel: str | None = None
    prompt: str | None = None
    name: str | None = None


class Judged(TypedDict):
    """`failed` counts the steps left without a credence, and `failures` counts them by kind."""

    study: str
    judge: str
    kind: str
    judgments: int
    failed: int
    failures: dict[str, int]
    warnings: list[str]


@dataclass(frozen=True)
class Assignment:
    """What a judge has yet to be asked: a prompt for each of `views`, which stand by their row in the study's steps."""

    study: Study
    name: str
    kind: str
    identity: dict[str, Any]
    asker: Asker
    views: dict[int, StepView]
    prompts: list[Prompt]


def assign_steps(pool: ModelPool, study: Study, judge: StepJudge) -> Assignment:
    """The steps of `study` on which the `judge` has given no credence, as prompts. Nothing is asked of `pool` yet."""
    if study.about.measure == "choice":
        raise VoirdireError(f"The judges of “{study.name}” choose among categories, and a model gives credences.")
    member = pool.member(judge.model)
    asker = pool.asker(member)
    asker = replace(asker, backend=asker.backend.as_step_judge())
    can = asker.backend.capabilities
    if can.classifier and judge.detective:
        raise VoirdireError(f"“{judge.model}” is a classifier. A detective must be a model that reads explanations.")
    if can.classifier and judge.prompt is not None:
        raise VoirdireError(f"“{judge.model}” is a classifier, which reads no prompt.")

    selection = Selection(study.name, judge.depth, panel=judge.panel)
    panel = selection.resolved(study).panel
    kind = "detective" if judge.detective else "model"
    over = f" over {'all judges' if panel == 'both' else panel}" if judge.detective else ""
    # Judges that were stored with no identity had no instructions, and an endpoint's can go on as it began.
    unrecorded = {name for name, own in study.judges.items() if own == kind and name not in study.about.identities}
    goes_on = member.name + over in unrecorded and not can.uses_machine and not judge.name
    instructions = (STEP if goes_on else usual_instructions(study)) if judge.prompt is None else judge.prompt
    identity: dict[str, Any] = {"model": member.model, "settings": asker.backend.identity[:16]}
    identity |= {} if can.classifier else {"prompt": instructions, "explains": judge.explain}
    identity |= {"reads": panel} if judge.detective else {}
    if goes_on and instructions == STEP:
        name, identity = member.name + over, {}
    else:
        name = _name(study, judge, member, identity, over)
        with_judges(study, {name: kind}, {name: identity})  # a clash should stop the job before anything is paid for

    views = _unjudged(study, name, judge.depth)
    others = _panels(study, selection) if judge.detective else dict.fromkeys(views, "")
    views = {row: view for row, view in views.items() if row in others}
    trees = study.steps["tree"].tolist()
    prompts = [
        replace(
            entailment_prompt(view) if can.classifier else step_prompt(view, instructions, judge.explain, others[row]),
            groups=(trees[row],),
        )
        for row, view in views.items()
    ]
    return Assignment(study, name, kind, identity, asker, views, prompts)


def judge_steps(pool: ModelPool, judge: StepJudge) -> Judged:
    """Ask the `judge`, through `pool`, about every step that it has not judged, and add its judgments to the study."""
    work = assign_steps(pool, load_study(pool.workspace, judge.study), judge)
    replies = work.asker.ask(work.prompts, f"{work.name} judges steps")
    keys = list(work.study.steps[STEP_KEY].itertuples(index=False, name=None))
    seen: dict[Item, StepView] = {keys[row]: view for row, view in work.views.items()}
    rated = [_rated(work, step, reply) for step, reply in zip(seen, replies, strict=True)]
    if rated:
        add_judgments(pool.workspace, work.study.name, rated, seen, work.kind, work.identity)
    failures = Counter(reply.failure_kind for reply in replies if reply.failure)
    return Judged(
        study=work.study.name,
        judge=work.name,
        kind=work.kind,
        judgments=len(rated) - failures.total(),
        failed=failures.total(),
        failures=dict(failures),
        warnings=list(_warnings(work.name, replies)),
    )


def _name(study: Study, judge: StepJudge, member: Collaborator, identity: Mapping[str, Any], over: str) -> str:
    """The name that this very judge already has in the study, or else the shortest that is free."""
    if judge.name is not None:
        if check_name(judge.name) in study.judges and judge.name.strip() not in study.about.identities:
            raise VoirdireError(
                f"“{study.name}” already has a judge called “{judge.name}”. Give this one another name."
            )
        return check_name(judge.name)
    if same := [name for name, stored in study.about.identities.items() if stored == identity and name in study.judges]:
        return same[0]
    # A Hugging Face id can do without its owner. A folder's last part is often just "final".
    is_hub_id = member.name == member.model and ":" not in member.name and not Path(member.name).exists()
    names = [Path(member.name).name + over] if is_hub_id else []
    if free := [name for name in [*names, member.name + over] if name not in study.judges]:
        return free[0]
    return next(name for n in numbers(2) if (name := f"{member.name}{over} ({n})") not in study.judges)


def _unjudged(study: Study, name: str, depth: int | None) -> dict[int, StepView]:
    study.require_depth(depth)
    judgments = study.judgments
    judged = set(judgments.loc[(judgments["judge"] == name) & (judgments["failure"] == ""), "step_row"])
    depths = study.steps["depth"].tolist()
    views = {row: view for row, view in step_views(study).items() if depth in (None, depths[row])}
    if views and not any(view.claim for view in views.values()):
        raise VoirdireError(f"The steps of “{study.name}” have no claim text, so a model has nothing to judge.")
    return {row: view for row, view in views.items() if view.claim and row not in judged}


def _panels(study: Study, selection: Selection) -> dict[int, str]:
    """What a detective reads of each step's judges."""
    admitted = study.judgments[admitted_judgments(study, selection)].dropna(subset="credence")
    if admitted.empty:
        raise VoirdireError("A detective reads the judges' credences, and this panel has given none.")
    return {row: describe_judges(records(rows)) for row, rows in admitted.groupby("step_row")}


def _rated(work: Assignment, step: Item, reply: Reply) -> Judgment:
    asked = Judgment(tokens=reply.tokens, item=step, criterion=work.study.criterion.name, judge=work.name)
    if not reply.failure:
        return replace(asked, value=round(100 * reply.probabilities[0], 1), explanation=reply.analysis)
    why = f"No credence: {reply.failure}." + (f" It wrote: {shorten(reply.raw, 2000)}" if reply.raw.strip() else "")
    return replace(asked, explanation=why, failure=reply.failure, failure_kind=reply.failure_kind)


def _warnings(name: str, replies: Sequence[Reply]) -> Iterator[str]:
    for kind, because in _FAILED_BECAUSE.items():
        if causes := Counter(reply.failure for reply in replies if reply.failure_kind == kind):
            yield f"{count(causes.total(), 'step')} {because}; most often: {causes.most_common(1)[0][0].rstrip('.')}."
    masses = [reply.answer_mass for reply in replies if reply.answer_mass is not None]
    if masses and median(masses) < LOW_ANSWER_MASS:
        yield (
            f"On a typical step, “{name}” put only {percent(median(masses))} of its probability on yes or no. "
            "It would have written something else, so its credences may mean little."
        )
