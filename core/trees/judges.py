"""The judges themselves: agreement, bias, calibration, and how much each one matters."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints, group_means
from voirdire.core.errors import CannotCompute
from voirdire.core.trees.cohort import Cohort, select_cohort
from voirdire.core.trees.engine import Evaluation, Setting, evaluate
from voirdire.core.trees.ranking import auroc
from voirdire.core.trees.rules.bias_corrected import steps_and_biases
from voirdire.core.words import listing

MOST_JUDGES_LEFT_OUT = 60
_MOST_CELLS_FOR_LIBRARY = 2_000_000


def alpha(steps: Ints, credences: Floats) -> float:
    """Krippendorff's alpha for interval data."""
    paired = np.bincount(steps)[steps] > 1 if len(steps) else np.zeros(0, dtype=bool)
    steps, credences = np.unique(steps[paired], return_inverse=True)[1], credences[paired]
    if len(steps) == 0 or steps.max() == 0:
        raise CannotCompute("Agreement needs at least two steps with two judgments each.")
    values, codes = np.unique(credences, return_inverse=True)
    if len(values) == 1:
        raise CannotCompute("Every credence is the same, so agreement beyond chance is undefined.")
    sizes = np.bincount(steps)
    if len(sizes) * len(values) ** 2 <= _MOST_CELLS_FOR_LIBRARY:
        import krippendorff

        counts = np.zeros((len(sizes), len(values)), dtype=int)
        np.add.at(counts, (steps, codes), 1)
        return float(krippendorff.alpha(value_counts=counts, value_domain=values, level_of_measurement="interval"))
    # The library holds steps × values × values numbers. For interval data the same alpha is a ratio of variances.
    within = np.bincount(steps, (credences - group_means(steps, credences)[steps]) ** 2) * sizes / (sizes - 1)
    return float(1 - within.sum() / len(steps) / credences.var(ddof=1))


def alpha_by_depth(cohort: Cohort) -> pd.DataFrame:
    """On the cohort's trees at every depth, so that the depths can be compared."""
    rows = []
    for depth in cohort.study.depths:
        same = select_cohort(cohort.study, replace(cohort.selection, depth=depth), cohort.trees)
        try:
            value, note = alpha(same.step_of_judgment, same.stated_credences), ""
        except CannotCompute as error:
            value, note = None, str(error)
        rows.append({"depth": depth, "alpha": value, "trees": len(same.trees), "note": note})
    return pd.DataFrame(rows)


def judgment_frame(cohort: Cohort) -> pd.DataFrame:
    """A row a judgment. A step that rests on subclaims is `conditional`: judges were told to assume those true."""
    study, rows = cohort.require_trees().study, cohort.step_rows[cohort.step_of_judgment]
    supporters = study.parent_rows[~study.steps["rebuts"].to_numpy()]
    conditional = np.isin(np.arange(len(study.steps)), supporters)
    expert = study.steps["expert_credence"].to_numpy()
    truth = study.trees["truth"].to_numpy(float, na_value=np.nan)[study.tree_of_step]
    holds = np.where(np.isnan(expert) | (expert == 50), np.where(study.is_root, truth, np.nan), expert > 50)
    judges = cohort.judge_of_judgment
    return pd.DataFrame(
        {
            "judge": pd.Categorical.from_codes(judges, list(study.judges)),
            "kind": pd.Categorical(list(study.judges.values())).take(judges),
            "step": cohort.step_of_judgment,
            "credence": cohort.stated_credences,
            "expert": np.where(np.isnan(expert), 100 * holds, expert)[rows],
            "conditional": conditional[rows],
            "brier": (cohort.stated_credences / 100 - holds[rows]) ** 2,
        }
    )


def judge_table(cohort: Cohort) -> pd.DataFrame:
    frame = judgment_frame(cohort)
    shares_a_step = cohort.judgments_per_step[frame["step"]] > 1
    frame["bias"] = np.where(shares_a_step, steps_and_biases(cohort)[1][cohort.judge_of_judgment], np.nan)
    frame["root_brier"] = frame["brier"].where(frame["conditional"])
    frame["brier"] = frame["brier"].mask(frame["conditional"])
    table = frame.groupby(["judge", "kind"], observed=True).agg(
        Judgments=("credence", "size"),
        Mean=("credence", "mean"),
        Bias=("bias", "mean"),
        Spread=("credence", "std"),
        Brier=("brier", "mean"),
        **{"Brier on root steps": ("root_brier", "mean")},
    )
    table = (
        table.reset_index().astype({"judge": "str", "kind": "str"}).rename(columns={"judge": "Judge", "kind": "Kind"})
    )
    return table.dropna(axis=1, how="all").round({"Mean": 1, "Bias": 1, "Spread": 1}).round(3)


def calibration(cohort: Cohort, judge: str | None = None) -> pd.DataFrame:
    """The expert's mean credence in each fifth of the judges' scale, with conditional steps apart."""
    frame = judgment_frame(cohort).dropna(subset="expert")
    frame = frame if judge is None else frame[frame["judge"] == judge]
    if frame.empty:
        raise CannotCompute("Calibration needs an expert's credence, or a truth, for the steps that were judged.")
    bins = frame.groupby(["conditional", (frame["credence"] // 20).clip(upper=4).rename("bin")])
    return bins.agg(
        credence=("credence", "mean"), expert=("expert", "mean"), judgments=("expert", "size")
    ).reset_index()


def most_disputed(cohort: Cohort, most: int = 25) -> pd.DataFrame:
    spread = judgment_frame(cohort).groupby("step")["credence"].agg(["size", "std", "min", "median", "max"])
    spread = spread[spread["std"] > 0].nlargest(most, "std")
    if spread.empty:
        raise CannotCompute("No step has two different credences, so there is no disagreement to show.")
    steps = cohort.study.steps.iloc[cohort.step_rows[spread.index]][["tree", "step", "claim"]].reset_index(drop=True)
    names = {"size": "judgments", "std": "spread", "min": "lowest", "max": "highest"}
    return steps.join(spread.reset_index(drop=True).round(1)).rename(columns=names).rename(columns=str.capitalize)


def _summary(evaluation: Evaluation) -> dict[str, object]:
    cohort, counts = evaluation.cohort, evaluation.counts
    comparable = min(cohort.is_true.sum(), cohort.is_false.sum()) > 1
    area = auroc(evaluation.scores[cohort.has_truth], cohort.is_true[cohort.has_truth]) if comparable else None
    values = {"Precision": counts.precision, "Accuracy": counts.accuracy, "AUROC": area and area.value}
    return {"Trees": len(cohort.trees), **{name: value and round(value, 3) for name, value in values.items()}}


def without_each_judge(cohort: Cohort, setting: Setting) -> pd.DataFrame:
    """On the same trees, whatever their count falls to; a tree drops out only if a step has no judge left."""
    counts = judgment_frame(cohort)["judge"].value_counts()
    judges = list(counts[counts > 0].index[:MOST_JUDGES_LEFT_OUT])
    if len(judges) < 2:
        raise CannotCompute("There is only one judge, so nobody would be left.")
    everyone = evaluate(cohort, setting)
    accepted = pd.Series(everyone.accepted, cohort.trees)

    def rows() -> Iterator[dict[str, object]]:
        yield {"Left out": "nobody", **_summary(everyone), "Verdicts flipped": 0, "Which": ""}
        for judge in judges:
            others = replace(
                cohort.selection, min_judgments=1, excluded_judges=(*cohort.selection.excluded_judges, judge)
            )
            rest = evaluate(select_cohort(cohort.study, others, cohort.trees), setting)
            before = accepted[rest.cohort.trees]
            flipped = before.index[before.to_numpy() != rest.accepted]
            yield {"Left out": judge, **_summary(rest), "Verdicts flipped": len(flipped), "Which": listing(flipped, 4)}

    return pd.DataFrame(rows())


def people_and_models(cohort: Cohort, setting: Setting) -> pd.DataFrame:
    """People, models, both, and each model alone, on the trees that people and models have all judged in full."""
    study, base = cohort.study, replace(cohort.selection, min_judgments=1)
    kinds = {judge: kind for judge, kind in study.judges.items() if judge not in base.excluded_judges}
    models = [judge for judge, kind in kinds.items() if kind == "model"]
    if not models:
        raise CannotCompute("No model has judged this study yet. Add one on the Models page, under Judge steps.")
    names = ("people", "models", "both") if "person" in kinds.values() else ("models",)
    panels = {name.capitalize(): replace(base, panel=name) for name in names}
    trees = cohort.trees
    for selection in panels.values():
        trees = select_cohort(study, selection, trees).trees
    if not trees:
        raise CannotCompute("No tree at this depth has been judged in full by both people and models.")
    for model in models:
        panels[f"{model} alone"] = replace(base, panel="models", excluded_judges=tuple(set(study.judges) - {model}))
    rows = []
    for name, selection in panels.items():
        own = select_cohort(study, selection, trees)
        if own.trees:
            rows.append({"Panel": name, **_summary(evaluate(own, setting))})
    return pd.DataFrame(rows)
