"""Models as judges of a study's items or steps, and a detective who reads the other judges before it answers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count as numbers
from pathlib import Path
from statistics import median
from typing import Any, TypedDict

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.judgments.judgment import Item, Judgment
from voirdire.core.panels.opinions import LOW_ANSWER_MASS
from voirdire.core.store.appending import add_judgments
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import check_name
from voirdire.core.studies.joining import with_judges
from voirdire.core.studies.schema import STEP_KEY
from voirdire.core.studies.selection import Selection, panel_judgments
from voirdire.core.studies.step_view import StepView, step_views
from voirdire.core.studies.study import Study
from voirdire.core.words import count, listing, percent, shorten
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.cache import Asker
from voirdire.models.members import ModelPool
from voirdire.models.step_prompts import (
    STEP,
    asks_if_true,
    describe_judges,
    entailment_prompt,
    step_prompt,
    usual_instructions,
)

_FAILED_BECAUSE = {UNUSABLE: "got no usable answer", SERVER: "met a server failure", NOT_ASKED: "could not be asked"}


@dataclass(frozen=True)
class StepJudge:
    """Who is to judge which steps of a study.

    Attributes:
        depth: None is every depth.
        detective: It reads the judgments of `panel` first.
        prompt: The user's own instructions; None is the usual ones.
        name: The judge's name in the study; None makes one from the model's.
        criterion: None is the study's first.
    """

    study: str
    model: str
    explain: bool = True
    depth: int | None = None
    detective: bool = False
    panel: str | None = None
    prompt: str | None = None
    name: str | None = None
    criterion: str | None = None


class Judged(TypedDict):
    """`failed` counts the steps left without an answer, and `failures` counts them by kind."""

    study: str
    criterion: str
    judge: str
    kind: str
    judgments: int
    failed: int
    failures: dict[str, int]
    warnings: list[str]


@dataclass(frozen=True)
class Assignment:
    """What a judge has yet to be asked: a prompt for each of `views`. `study` has the one criterion."""

    study: Study
    name: str
    kind: str
    identity: dict[str, Any]
    asker: Asker
    views: dict[Item, StepView]
    prompts: list[Prompt]

    def ask(self) -> list[Reply]:
        return self.asker.ask(self.prompts, f"{self.name} judges {judged_noun(self.study)}s")


def assign_steps(pool: ModelPool, whole: Study, judge: StepJudge) -> Assignment:
    """The steps of the `whole` study on which the `judge` has no answer, as prompts. Nothing is asked of `pool` yet."""
    study, member = whole.on(judge.criterion), pool.member(judge.model)
    if len(study.scale.anchors) < 2:
        raise VoirdireError(f"“{study.name}” names fewer than two {study.scale.noun}s, so there is nothing to ask.")
    asker = pool.asker(member)
    asker = replace(asker, backend=pool.step_judge(asker.backend))
    can = asker.backend.capabilities
    beyond_a_classifier = {
        "reads no explanations, and so is no detective": judge.detective,
        "reads no prompt": judge.prompt is not None,
        "can only say whether a claim is true. Name a language model": not asks_if_true(study.criterion),
    }
    if can.classifier and (why := next((why for why, holds in beyond_a_classifier.items() if holds), None)):
        raise VoirdireError(f"“{judge.model}” is a classifier, which {why}.")

    selection = Selection(study.name, judge.depth, panel=judge.panel)
    panel = selection.resolved(study).panel
    kind = "detective" if judge.detective else "model"
    over = f" over {'all judges' if panel == 'both' else panel}" if judge.detective else ""
    is_plain = all(map(asks_if_true, whole.about.criteria))
    # Judges that were stored with no identity had no instructions, and an endpoint's can go on as it began.
    unrecorded = {name for name, own in study.judges.items() if own == kind and name not in study.about.identities}
    goes_on = is_plain and member.name + over in unrecorded and not can.uses_machine and not judge.name
    instructions = (STEP if goes_on else usual_instructions(study)) if judge.prompt is None else judge.prompt
    identity: dict[str, Any] = {"model": member.model, "settings": asker.backend.identity[:16]}
    identity |= {} if can.classifier else {"prompt": instructions, "explains": judge.explain}
    # One judge answers every criterion, and is not the one whom an earlier version asked yes or no of a rating.
    identity |= {} if is_plain or can.classifier else {"prompt": judge.prompt, "asked": "on each criterion's scale"}
    identity |= {"reads": panel} if judge.detective else {}
    if goes_on and instructions == STEP:
        name, identity = member.name + over, {}
    else:
        name = _name(study, judge, member, identity, over)
        with_judges(study, {name: kind}, {name: identity})  # a clash should stop the job before anything is paid for

    def prompt(view: StepView, others: str) -> Prompt:
        if can.classifier:
            return entailment_prompt(view)
        return step_prompt(view, study.criterion, instructions, judge.explain, others, can.scores_options)

    views = _unjudged(study, name, judge.depth)
    others = _panels(study, selection) if judge.detective else dict.fromkeys(views, "")
    keys = list(study.steps[STEP_KEY].itertuples(index=False, name=None))
    rows = [row for row in views if row in others]
    prompts = [replace(prompt(views[row], others[row]), groups=(keys[row][0],)) for row in rows]
    return Assignment(study, name, kind, identity, asker, {keys[row]: views[row] for row in rows}, prompts)


def judge_steps(pool: ModelPool, judge: StepJudge) -> Judged:
    """Ask the `judge`, through `pool`, about every step that it has not judged, and add its judgments to the study."""
    work = assign_steps(pool, load_study(pool.workspace, judge.study), judge)
    if replies := work.ask():
        judgments = [_on_scale(work, step, reply) for step, reply in zip(work.views, replies, strict=True)]
        add_judgments(pool.workspace, work.study.name, judgments, work.views, work.kind, work.identity)
    failures = Counter(reply.failure_kind for reply in replies if reply.failure)
    return Judged(
        study=work.study.name,
        criterion=work.study.criterion.name,
        judge=work.name,
        kind=work.kind,
        judgments=len(replies) - failures.total(),
        failed=failures.total(),
        failures=dict(failures),
        warnings=list(_warnings(work, replies)),
    )


def judged_noun(study: Study) -> str:
    """What a judge of the `study` sees one of at a time."""
    return "item" if study.noun == "item" else "step"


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
        raise VoirdireError(
            f"The {judged_noun(study)}s of “{study.name}” have no claim text, so a model has nothing to judge."
        )
    return {row: view for row, view in views.items() if view.claim and row not in judged}


def _panels(study: Study, selection: Selection) -> dict[int, str]:
    """What a detective reads of each step's judges."""
    scale, given = study.scale, study.judgments[panel_judgments(study, selection)]
    given = given.assign(value=scale.values(given[scale.column])).dropna(subset="value")
    if given.empty:
        raise VoirdireError(f"A detective reads the judges' {scale.noun}s, and this panel has given none.")
    return {
        row: describe_judges(scale, zip(own["value"], own["explanation"], strict=True))
        for row, own in given.groupby("step_row")
    }


def _on_scale(work: Assignment, step: Item, reply: Reply) -> Judgment:
    scale = work.study.scale
    judgment = replace(Judgment(**vars(reply)), item=step, criterion=work.study.criterion.name, judge=work.name)
    if not reply.failure:
        return replace(judgment, value=scale.value_of(reply.choice or 0, reply.probabilities))
    wrote = f" It wrote: {shorten(reply.raw, 2000)}" if reply.raw.strip() else ""
    return replace(judgment, value=None, explanation=f"No {scale.noun}: {reply.failure}.{wrote}")


def _warnings(work: Assignment, replies: Sequence[Reply]) -> Iterator[str]:
    noun, scale = judged_noun(work.study), work.study.scale
    for kind, because in _FAILED_BECAUSE.items():
        if causes := Counter(reply.failure for reply in replies if reply.failure_kind == kind):
            yield f"{count(causes.total(), noun)} {because}; most often: {causes.most_common(1)[0][0].rstrip('.')}."
    masses = [reply.answer_mass for reply in replies if reply.answer_mass is not None]
    if masses and median(masses) < LOW_ANSWER_MASS:
        yield (
            f"On a typical {noun}, “{work.name}” put only {percent(median(masses))} of its probability on the answers "
            f"({listing(scale.anchors)}). It would have written something else, so its {scale.noun}s may mean little."
        )
