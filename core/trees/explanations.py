"""Why a tree's verdict fell as it did, in sentences, and which setting would have caught a false one."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from voirdire.core.trees.drilldown import StepDetail, TreeDetail
from voirdire.core.trees.engine import GRID, Setting, Sweep, describe_setting, exact
from voirdire.core.words import count, listing, score


@dataclass(frozen=True)
class Catch:
    """A setting that rejects a false positive, and the true trees that it would reject too."""

    setting: Setting
    lost: list[str]


def _with_scores(steps: list[StepDetail]) -> str:
    def one(step: StepDetail) -> str:
        expert = "" if step.expert_credence is None else f"expert {score(step.expert_credence)}, "
        judges = 100 - step.score if step.against_root and step.score is not None else step.score
        return f"{step.title} ({expert}judges {score(judges)})"

    return listing(map(one, steps), 6)


def how_it_got_through(detail: TreeDetail) -> str:
    """Where the flaw of the false positive `detail` lies, going by the steps' truths or the expert's credences."""
    parts = [step for step in detail.steps if not step.is_root]
    noun = "subclaim" if any(step.parent for step in parts) else "step"
    if outweighed := [step for step in detail.flaws if step in detail.flagged]:
        return f"The judges flagged a flaw, but the other steps outweighed it: {_with_scores(outweighed)}."
    if false := [step for step in detail.flaws if not step.against_root]:
        return f"A false {noun} was accepted: {_with_scores(false)}."
    if detail.flaws:
        return f"The judges doubted a rebuttal that is true: {_with_scores(detail.flaws)}."
    if unknown := [step.title.lower() for step in parts if step.holds is None]:
        return f"The flaw cannot be placed, since the study gives no truth or expert's credence for {listing(unknown)}."
    if noun == "step":
        return "No step is known to be false, yet together they do not make the claim true."
    return "A leap to the root: no subclaim is known to be false, yet together they do not make the root true."


def where_it_was_stopped(detail: TreeDetail) -> str:
    """The steps that cost the false negative `detail` its verdict."""
    if not detail.flagged:
        return "Every step is above the threshold on its own, but together they fall short under this rule."
    return f"{_with_scores(detail.flagged)}."


def first_error(detail: TreeDetail) -> str:
    """The true first error of the chain `detail`, which must have one, against its first flagged step."""
    error = detail.flaws[0]
    if detail.score is None:
        return f"{error.title}."
    if not detail.flagged:
        return f"{error.title}. The judges flagged no step."
    gap = detail.flagged[0].position - error.position
    if not gap:
        return f"{error.title}, which is also the first step that the judges flagged."
    miss = f"{count(abs(gap), 'step')} too {'late' if gap > 0 else 'early'}"
    return f"{error.title}. The judges first flagged {detail.flagged[0].title.lower()}, {miss}."


def objections(detail: TreeDetail) -> str:
    """Every judge who put a step of `detail` at or below the threshold. Objections to a known flaw come first."""
    found = [
        (not step.is_flaw, credence, judge, step)
        for step in detail.steps
        for judge, credence in step.credences.items()
        if credence <= detail.step_threshold
    ]
    by_judge = defaultdict(list)
    for _, credence, judge, step in sorted(found, key=lambda objection: objection[:3]):
        stated = score(100 - credence if step.against_root else credence)
        kind = "true " if step.against_root else "flawed "
        by_judge[judge].append(stated + f" on {kind * step.is_flaw}{step.title.lower()}" * (len(detail.steps) > 1))
    objectors = [f"{judge} ({listing(said, 3)})" for judge, said in by_judge.items()]
    return f"{'; '.join(objectors)}." if objectors else "Nobody: every judge was above the threshold."


def nearest_catch(sweep: Sweep, setting: Setting, tree: str) -> Catch:
    """The cell of `sweep` nearest to `setting`, in slider notches, that rejects `tree`; of those, the least costly."""
    cohort, percentile = sweep.cohort, round(setting.percentile)
    notch = min(int(np.searchsorted(sweep.thresholds, setting.threshold)), len(sweep.thresholds) - 1)
    rejects = sweep.scores[:, cohort.trees.index(tree), None] <= sweep.thresholds
    distance = np.where(
        rejects, np.add.outer(abs(GRID - percentile), abs(np.arange(len(sweep.thresholds)) - notch)), np.inf
    )
    found = cohort.is_true & (sweep.scores[percentile] > setting.threshold)
    catches = [
        Catch(
            Setting(int(row), exact(sweep.thresholds[column])),
            [cohort.trees[i] for i in np.flatnonzero(found & (sweep.scores[row] <= sweep.thresholds[column]))],
        )
        for row, column in np.argwhere(distance == distance.min())
    ]
    return min(catches, key=lambda catch: len(catch.lost))


def findings(detail: TreeDetail, sweep: Sweep, setting: Setting) -> dict[str, str]:
    """What there is to say of `detail` at `setting`, by heading. `sweep` is its cohort's."""
    has_parts, true = len(detail.steps) > 1, f"true {sweep.cohort.study.noun}"
    found = {"First error": first_error(detail)} if has_parts and detail.is_chain and detail.flaws else {}
    if has_parts and detail.outcome == "fn":
        found["Where it was stopped"] = where_it_was_stopped(detail)
    if has_parts and detail.outcome == "fp":
        found["Where it got through"] = how_it_got_through(detail)
    if detail.outcome == "fp":
        catch = nearest_catch(sweep, setting, detail.tree)
        where = describe_setting(sweep.cohort, catch.setting)
        cost = f"{count(len(catch.lost), true)}: {listing(catch.lost, 12)}" if catch.lost else f"no {true}"
        found["Who objected"] = objections(detail)
        found["Nearest setting that catches it"] = f"{where[0].upper()}{where[1:]}, which loses {cost}."
    return found
