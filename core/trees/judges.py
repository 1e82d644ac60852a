"""The judges of a cohort of trees: agreement, bias, calibration, and how much each one matters to the verdicts."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.agreement import alpha
from voirdire.core.judgments.auroc import area_if_comparable
from voirdire.core.judgments.biases import judge_biases
from voirdire.core.studies.table import claim_truths, conditional_steps, scored_scale, step_references
from voirdire.core.trees.cohort import Cohort, select_cohort
from voirdire.core.trees.engine import Evaluation, Setting, evaluate

MOST_JUDGES_LEFT_OUT = 60


def alpha_by_depth(cohort: Cohort) -> pd.DataFrame:
    """On the `cohort`'s trees at every depth, so that the depths can be compared."""
    rows = []
    for depth in cohort.study.depths:
        same = select_cohort(cohort.study, replace(cohort.selection, depth=depth), cohort.trees)
        try:
            value, note = alpha(cohort.study.scale, same.step_of_judgment, same.stated_credences), ""
        except CannotCompute as error:
            value, note = None, str(error)
        rows.append({"depth": depth, "alpha": value, "trees": len(same.trees), "note": note})
    return pd.DataFrame(rows)


def _judgment_frame(cohort: Cohort) -> pd.DataFrame:
    """A row a judgment. A step that rests on subclaims is `conditional`: judges were told to assume those true."""
    study, rows = cohort.require_trees().study, cohort.step_rows[cohort.step_of_judgment]
    expert, holds = study.steps["expert_credence"].to_numpy(), claim_truths(study)
    judges = cohort.judge_of_judgment
    return pd.DataFrame(
        {
            "judge": pd.Categorical.from_codes(judges, list(study.judges)),
            "kind": pd.Categorical(list(study.judges.values())).take(judges),
            "step": cohort.step_of_judgment,
            "credence": cohort.stated_credences,
            "expert": np.where(np.isnan(expert), 100 * holds, expert)[rows],
            "conditional": conditional_steps(study)[rows],
            "brier": (cohort.stated_credences / 100 - holds[rows]) ** 2,
        }
    )


def judge_statistics(cohort: Cohort) -> pd.DataFrame:
    """A row for each judge of the `cohort`: the `mean`, `bias` and `spread` of its credences, and its Brier scores.

    `conditional_brier` is on the steps that rest on subclaims, at whatever level, and `brier` on all the others.
    """
    frame, study, judges = _judgment_frame(cohort), cohort.study, cohort.judge_of_judgment
    scale = scored_scale(study)
    expected = scale.cell(step_references(study, scale)[1])[cohort.step_rows[cohort.step_of_judgment]]
    frame["bias"] = judge_biases(cohort.step_of_judgment, judges, cohort.stated_credences, expected, len(study.judges))[
        judges
    ]
    frame["conditional_brier"] = frame["brier"].where(frame["conditional"])
    frame["brier"] = frame["brier"].mask(frame["conditional"])
    statistics = frame.groupby(["judge", "kind"], observed=True).agg(
        judgments=("credence", "size"),
        mean=("credence", "mean"),
        bias=("bias", "mean"),
        spread=("credence", "std"),
        brier=("brier", "mean"),
        conditional_brier=("conditional_brier", "mean"),
    )
    statistics.attrs["against"] = "the panel" if np.isnan(expected).all() else "the expert"
    return statistics.reset_index().astype({"judge": "str", "kind": "str"})


def credence_against_expert(cohort: Cohort, judge: str | None = None) -> pd.DataFrame:
    """The expert's mean credence in each fifth of the scale of the `cohort`'s judges, or of the one named `judge`.

    Conditional steps stand apart. A known truth counts as an expert's 0 or 100.
    """
    frame = _judgment_frame(cohort).dropna(subset="expert")
    frame = frame if judge is None else frame[frame["judge"] == judge]
    if frame.empty:
        raise CannotCompute("Calibration needs an expert's credence, or a truth, for what was judged.")
    bins = frame.groupby(["conditional", (frame["credence"] // 20).clip(upper=4).rename("bin")])
    return bins.agg(
        credence=("credence", "mean"), expert=("expert", "mean"), judgments=("expert", "size")
    ).reset_index()


def most_disputed(cohort: Cohort, most: int = 25) -> pd.DataFrame:
    """The `most` steps of the `cohort` whose credences have the greatest `spread`, a standard deviation."""
    credences = _judgment_frame(cohort).groupby("step")["credence"]
    spread = credences.agg(judgments="size", spread="std", lowest="min", median="median", highest="max")
    spread = spread[spread["spread"] > 0].nlargest(most, "spread")
    if spread.empty:
        raise CannotCompute(
            f"No {cohort.study.step_noun} has two different credences, so there is no disagreement to show."
        )
    steps = cohort.study.steps.iloc[cohort.step_rows[spread.index]][["tree", "step", "claim"]].reset_index(drop=True)
    return steps.join(spread.reset_index(drop=True))


def _scores(evaluation: Evaluation) -> dict[str, Any]:
    cohort, counts = evaluation.cohort, evaluation.counts
    known = cohort.has_truth
    return {
        "trees": len(cohort.trees),
        "accepted": int(evaluation.accepted.sum()),
        "precision": np.nan if counts.precision is None else counts.precision,
        "accuracy": np.nan if counts.accuracy is None else counts.accuracy,
        "auroc": area_if_comparable(evaluation.scores[known], cohort.is_true[known]),
    }


def without_each_judge(cohort: Cohort, setting: Setting) -> pd.DataFrame:
    """The verdicts at `setting` without each of the `cohort`'s busiest judges; the first row leaves out nobody.

    The trees are the same, whatever their count of judgments falls to. One drops out only if a step has no judge left.
    `flipped` lists the trees whose verdict changes.
    """
    counts = _judgment_frame(cohort)["judge"].value_counts()
    judges = list(counts[counts > 0].index[:MOST_JUDGES_LEFT_OUT])
    if len(judges) < 2:
        raise CannotCompute("There is only one judge, so nobody would be left.")
    everyone = evaluate(cohort, setting)
    accepted = pd.Series(everyone.accepted, cohort.trees)
    rows: list[dict[str, Any]] = [{"left_out": "", **_scores(everyone), "flipped": ()}]
    for judge in judges:
        others = replace(cohort.selection, min_judgments=1, excluded_judges=(*cohort.selection.excluded_judges, judge))
        rest = evaluate(select_cohort(cohort.study, others, cohort.trees), setting)
        before = accepted[rest.cohort.trees]
        flipped = tuple(before.index[before.to_numpy() != rest.accepted])
        rows.append({"left_out": judge, **_scores(rest), "flipped": flipped})
    return pd.DataFrame(rows)


def people_and_models(cohort: Cohort, setting: Setting) -> pd.DataFrame:
    """People, models, both, and each model alone at `setting`, all on the same trees of the `cohort`.

    Those are the trees that the people, and each model that has a row, judged in full. A model that would leave under
    half of the trees gets no row of its own; `attrs["too_few"]` names those.
    """
    study, base = cohort.require_trees().study, replace(cohort.selection, min_judgments=1)
    kinds = {judge: kind for judge, kind in study.judges.items() if judge not in base.excluded_judges}
    models = [judge for judge, kind in kinds.items() if kind == "model"]
    if not models:
        raise CannotCompute("No model has judged this study yet. Add one under Models → Run.")
    names = ("people", "models", "both") if "person" in kinds.values() else ("models",)
    panels = {name.capitalize(): replace(base, panel=name) for name in names}
    trees = cohort.trees
    for selection in panels.values():
        trees = select_cohort(study, selection, trees).trees
    if not trees:
        raise CannotCompute(f"No {study.noun} at this depth has been judged in full by both people and models.")
    if not cohort.narrowed(trees).has_truth.any():
        raise CannotCompute(f"None of these {study.noun}s has a known truth, so the panels cannot be scored.")

    alone = {
        model: replace(base, panel="models", excluded_judges=tuple(judge for judge in study.judges if judge != model))
        for model in models[:MOST_JUDGES_LEFT_OUT]
    }
    judged = {model: set(select_cohort(study, selection, trees).trees) for model, selection in alone.items()}
    shared, too_few = set(trees), set()
    for model in sorted(judged, key=lambda model: -len(judged[model])):
        if 2 * len(shared & judged[model]) < len(trees):
            too_few.add(model)
        else:
            shared &= judged[model]
    panels |= {f"{model} alone": selection for model, selection in alone.items() if model not in too_few}
    scores = {name: _scores(evaluate(select_cohort(study, own, list(shared)), setting)) for name, own in panels.items()}
    frame = pd.DataFrame([{"panel": name, **row} for name, row in scores.items()])
    frame.attrs["too_few"] = sorted(too_few)
    return frame
