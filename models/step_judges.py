"""Models as judges of a study's items or steps, and a detective who reads the other judges before it answers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count as numbers
from pathlib import Path
from statistics import median
from typing import Any, TypedDict

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.rubric_file import read_rubric
from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.judgments.judgment import Item, Judgment
from voirdire.core.panels.opinions import LOW_ANSWER_MASS
from voirdire.core.store.appending import add_judgments
from voirdire.core.store.checking import save_rubric
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import check_name
from voirdire.core.studies.joining import RUBRIC_PART, WHOLE_TREES, differences, with_judges
from voirdire.core.studies.quotes import verified
from voirdire.core.studies.rubrics import ORDERS, check_slots, filled, item_columns, slots_in, with_rubric
from voirdire.core.studies.schema import STEP_KEY
from voirdire.core.studies.selection import Selection, panel_judgments
from voirdire.core.studies.step_view import StepView, step_views
from voirdire.core.studies.study import Study
from voirdire.core.words import count, listing, percent, shorten
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.cache import Asker
from voirdire.models.backends.chat.requests import message_text
from voirdire.models.members import ModelPool
from voirdire.models.step_prompts import (
    STEP,
    asks_if_true,
    describe_judges,
    entailment_prompt,
    rubric_prompt,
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
        rubric: The text of a rubric file. None keeps what the criterion has.
        limit: Only so many of the steps that it has yet to judge.
        whole_trees: It reads all steps of a tree at once and judges the root, as a baseline outside the panel.
        mark_quotes: It is told which quotes are in the source text.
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
    rubric: str | None = None
    limit: int | None = None
    whole_trees: bool = False
    mark_quotes: bool = True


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
    """What a judge has yet to be asked: a prompt for each step and variant in `asked`. `study` has one criterion."""

    study: Study
    name: str
    kind: str
    identity: dict[str, Any]
    asker: Asker
    views: dict[Item, StepView]
    asked: list[tuple[Item, str]]
    prompts: list[Prompt]
    notes: list[str]

    def ask(self) -> list[Reply]:
        return self.asker.ask(self.prompts, f"{self.name} judges {judged_noun(self.study)}s")

    def preview(self, items: int = 1) -> list[str]:
        """The words that the model gets for the first so many `items`, in each order."""
        words = Prompt.filled if self.asker.backend.capabilities.uses_machine else message_text
        first = list(self.views)[:items]
        return [words(prompt) for (step, _), prompt in zip(self.asked, self.prompts, strict=True) if step in first]


def _as_asked(whole: Study, judge: StepJudge) -> tuple[Study, list[str]]:
    """The criterion of the `whole` study that the `judge` is asked, with any rubric of its own; and notes."""
    study, notes = whole.on(judge.criterion), []
    if judge.rubric is not None:
        worded, label = with_rubric(whole, read_rubric(judge.rubric), judge.criterion)
        study, is_further = worded.on(label), len(worded.about.criteria) > len(whole.about.criteria)
        if is_further:
            notes.append(f"“{label}” is a further criterion of the study, with truths of its own. Choose it by name.")
        elif not whole.criterion.name and (len(whole.truths) or len(whole.judgments)):
            notes.append(f"The truths and judgments that the study came with are taken to be on “{label}”.")
    if columns := [slot for slot in slots_in(judge.prompt or "") if slot in item_columns(study) and slot != "step"]:
        raise VoirdireError(f"The instructions would be sent with {{{columns[0]}}} unfilled. Put that in a rubric.")
    return study, notes + (check_slots(study, study.criterion) if study.criterion.rubric else [])


def _identity(whole: Study, study: Study, judge: StepJudge, instructions: str) -> dict[str, Any]:
    """What decides a language model's answers on the `study`, which is one criterion of the `whole`."""
    identity = {"prompt": instructions, "explains": judge.explain}
    if (asked := study.criterion).rubric:
        return identity | {
            "asked": "by rubric",
            RUBRIC_PART + asked.label: [asked.rubric, *asked.swap, *asked.scale.anchors],
        }
    # One judge answers every criterion, and is not the one whom an earlier version asked yes or no of a rating.
    is_plain = all(asks_if_true(one) for one in whole.about.criteria if not one.rubric)
    return identity | ({} if is_plain else {"prompt": judge.prompt, "asked": "on each criterion's scale"})


def assign_steps(pool: ModelPool, whole: Study, judge: StepJudge) -> Assignment:
    """The steps of the `whole` study on which the `judge` has no answer, as prompts. Nothing is asked of `pool` yet."""
    (study, notes), member = _as_asked(whole, judge), pool.member(judge.model)
    if len(study.scale.anchors) < 2:
        raise VoirdireError(f"“{study.name}” names fewer than two {study.scale.noun}s, so there is nothing to ask.")
    asker = pool.asker(member)
    asker = replace(asker, backend=pool.step_judge(asker.backend))
    can = asker.backend.capabilities
    beyond_a_classifier = {
        "reads no explanations, and so is no detective": judge.detective,
        "reads no prompt": judge.prompt is not None,
        "reads one step at a time": judge.whole_trees,
        "can only say whether a claim is true. Name a language model": not asks_if_true(study.criterion),
    }
    if can.classifier and (why := next((why for why, holds in beyond_a_classifier.items() if holds), None)):
        raise VoirdireError(f"“{judge.model}” is a classifier, which {why}.")

    selection = Selection(study.name, judge.depth, panel=judge.panel)
    panel = selection.resolved(study).panel
    kind = "detective" if judge.detective or judge.whole_trees else "model"
    over = f" over {'all judges' if panel == 'both' else panel}" if judge.detective else ""
    over += " on whole trees" * judge.whole_trees
    views = _judgeable(study, judge.depth)
    below = _below_roots(study, views, judge) if judge.whole_trees else dict.fromkeys(views, ())
    sources = study.trees["source"].take(study.tree_of_step).tolist()
    is_plain = all(map(asks_if_true, (*whole.about.criteria, study.criterion)))
    # Judges that were stored with no identity had no instructions, and an endpoint's can go on as it began.
    unrecorded = {name for name, own in study.judges.items() if own == kind and name not in study.about.identities}
    goes_on = is_plain and member.name + over in unrecorded and not can.uses_machine and not judge.name
    instructions = (STEP if goes_on else usual_instructions(study)) if judge.prompt is None else judge.prompt
    identity: dict[str, Any] = {"model": member.model, "settings": asker.backend.identity[:16]}
    identity |= {} if can.classifier else _identity(whole, study, judge, instructions)
    identity |= {"reads": panel} if judge.detective else {}
    identity |= {WHOLE_TREES: True} if judge.whole_trees else {}
    # A judge who began without the marks goes on without, so that all its answers are to like prompts.
    marks = judge.mark_quotes and not (can.classifier or goes_on or study.criterion.rubric)
    marks = marks and any(sources) and identity not in study.about.identities.values()
    if marks := marks and any(sources[row] and view.all_quotes for row, view in step_views(study).items()):
        identity |= {"quotes": "marked where verified"}
    if goes_on and instructions == STEP:
        name, identity = member.name + over, {}
    else:
        name = _name(study, judge, member, identity, over)
        with_judges(study, {name: kind}, {name: identity})  # a clash should stop the job before anything is paid for

    def prompts_on(rows: list[int], variant: str) -> list[Prompt]:
        if can.classifier:
            return [entailment_prompt(views[row]) for row in rows]
        how = [(instructions, judge.explain, others[row], can.scores_options) for row in rows]
        if study.criterion.rubric:
            texts = filled(study, rows, swapped=variant == ORDERS[1])
            return [rubric_prompt(text, study.scale, *own) for text, own in zip(texts, how, strict=True)]
        quotes = [[quote for view in (views[row], *below[row]) for quote in view.all_quotes * marks] for row in rows]
        return [
            step_prompt(views[row], study.criterion, *own, verified(shown, sources[row]), below[row])
            for row, own, shown in zip(rows, how, quotes, strict=True)
        ]

    if judge.detective and study.criterion.swap:
        raise VoirdireError("A detective would read the judges' answers in one order, and the pair in another.")
    variants = ORDERS if study.criterion.swap else ("",)
    others = _panels(study, selection) if judge.detective else dict.fromkeys(views, "")
    done = {variant: _judged(study, name, variant) for variant in variants}
    rows = [row for row in below if row in others and any(row not in own for own in done.values())][: judge.limit]
    keys = list(study.steps[STEP_KEY].itertuples(index=False, name=None))
    # A step of one tree would tell a reader of the other trees of its group, which may share their text.
    kin = study.steps["tree"].tolist() if study.is_flat else list(map(str, study.groups[study.tree_of_step]))
    asked, prompts = [], []
    for variant in variants:
        due = [row for row in rows if row not in done[variant]]
        asked += [(keys[row], variant) for row in due]
        prompts += [replace(own, groups=(kin[row],)) for row, own in zip(due, prompts_on(due, variant), strict=True)]
    return Assignment(
        study, name, kind, identity, asker, {keys[row]: views[row] for row in rows}, asked, prompts, notes
    )


def judge_steps(pool: ModelPool, judge: StepJudge) -> Judged:
    """Ask the `judge`, through `pool`, about every step that it has not judged, and add its judgments to the study."""
    work = assign_steps(pool, load_study(pool.workspace, judge.study), judge)
    if replies := work.ask():
        if judge.rubric is not None:
            save_rubric(pool.workspace, work.study.name, read_rubric(judge.rubric), judge.criterion)
        judgments = [_on_scale(work, *asked, reply) for asked, reply in zip(work.asked, replies, strict=True)]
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
        warnings=[*work.notes, *_warnings(work, replies)],
    )


def judged_noun(study: Study) -> str:
    """What a judge of the `study` sees one of at a time."""
    return "item" if study.noun == "item" else "step"


def _short_name(member: Collaborator) -> str:
    """A Hugging Face id can do without its owner. A folder's last part is often just "final"."""
    is_hub_id = member.name == member.model and ":" not in member.name and not Path(member.name).exists()
    return Path(member.name).name if is_hub_id else member.name


def _version(study: Study, judge: StepJudge, member: Collaborator, identity: Mapping[str, Any], over: str) -> str:
    """The name of the version of this judge that has this very rubric, or else of the next."""
    first = _short_name(member) + over if judge.name is None else check_name(judge.name)
    names = (f"{first} v{number}" if number > 1 else first for number in numbers(1))
    stored = {name: study.about.identities.get(name, {}) for name in study.judges}
    if judge.name is None and (same := [name for name, own in stored.items() if identity.items() <= own.items()]):
        return same[0]
    return next(name for name in names if name not in stored or not differences(stored[name], identity))


def _name(study: Study, judge: StepJudge, member: Collaborator, identity: Mapping[str, Any], over: str) -> str:
    """The name that this very judge already has in the study, or else the shortest that is free."""
    if study.criterion.rubric:
        return _version(study, judge, member, identity, over)
    if judge.name is not None:
        if check_name(judge.name) in study.judges and judge.name.strip() not in study.about.identities:
            raise VoirdireError(
                f"“{study.name}” already has a judge called “{judge.name}”. Give this one another name."
            )
        return check_name(judge.name)
    if same := [name for name, stored in study.about.identities.items() if stored == identity and name in study.judges]:
        return same[0]
    if free := [name for name in (_short_name(member) + over, member.name + over) if name not in study.judges]:
        return free[0]
    return next(name for n in numbers(2) if (name := f"{member.name}{over} ({n})") not in study.judges)


def _judged(study: Study, name: str, variant: str) -> set[int]:
    answers = study.judgments[(study.judgments["judge"] == name) & (study.judgments["failure"] == "")]
    return set(answers["step_row"][answers["variant"] == variant] if variant else answers["step_row"])


def _judgeable(study: Study, depth: int | None) -> dict[int, StepView]:
    study.require_depth(depth)
    depths = study.steps["depth"].tolist()
    views = {row: view for row, view in step_views(study).items() if depth in (None, depths[row])}
    if not (found := {row: view for row, view in views.items() if view.claim or study.criterion.rubric}):
        raise VoirdireError(
            f"The {judged_noun(study)}s of “{study.name}” have no claim text, so a model has nothing to judge. A "
            "rubric can show it their other columns."
        )
    return found


def _below_roots(study: Study, views: Mapping[int, StepView], judge: StepJudge) -> dict[int, Sequence[StepView]]:
    """The other steps of each version of a tree among the `views`, by the row of its root."""
    if judge.detective or study.is_flat or study.has_chains or study.criterion.rubric:
        raise VoirdireError("Only a study of claim trees can be judged whole, and neither by a detective nor a rubric.")
    versions = study.steps.take(list(views)).groupby(["tree", "depth"]).groups.values()
    return {
        root: [views[row] for row in rows if row != root] for rows in versions for root in rows if study.is_root[root]
    }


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


def _on_scale(work: Assignment, step: Item, variant: str, reply: Reply) -> Judgment:
    scale = work.study.scale
    judgment = replace(
        Judgment(**vars(reply)), item=step, criterion=work.study.criterion.name, judge=work.name, variant=variant
    )
    if not reply.failure:
        value = scale.value_of(reply.choice or 0, reply.probabilities)
        return replace(judgment, value=1 - value if variant == ORDERS[1] and value < 2 else value)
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
