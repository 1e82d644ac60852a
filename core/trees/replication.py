"""Each figure that the Ought post published, beside the one computed from its data now."""

from collections.abc import Iterator
from dataclasses import astuple, replace

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.words import count, listing

# As published: (depth, percentile, threshold) -> the figures.
_TABLE_2 = {(0, 72, 59): "2 / 0 / 23 / 26", (1, 30, 69): "9 / 2 / 16 / 24", (2, 1, 23): "10 / 1 / 14 / 24"}
_TABLE_3 = {(2, 1, 29): "0.90 / 0.38 / 0.67", (2, 25, 50): "0.60 / 0.50 / 0.59", (2, 50, 75): "0.60 / 0.25 / 0.55"}

Row = tuple[str, str, str, str]  # figure, published, computed, why they would differ


def replication_table(study: Study) -> pd.DataFrame:
    """On the post's own cohort, whatever was added to `study`: its trees and judges, and four judgments a step."""
    if study.about.origin != "ought" or not {0, 1, 2} <= set(study.depths):
        raise CannotCompute("Replication applies to the Ought study. Download it on the Data page.")
    study = _as_published(study)
    cohorts = {
        depth: select_cohort(study, Selection(depth=depth, min_judgments=4, panel="people")) for depth in (0, 1, 2)
    }
    rows = [*_tables(cohorts), *_errors(cohorts[2]), *_baseline(cohorts[0]), *_design(cohorts)]
    table = pd.DataFrame(rows, columns=["Figure", "Published", "Computed now", "Why they differ"])
    same = table["Published"] == table["Computed now"]
    table["Why they differ"] = table["Why they differ"].replace("", "The stored data has been changed.").mask(same, "")
    table.insert(3, "Agrees", same)
    return table


def _as_published(study: Study) -> Study:
    """The judgments that came first, by the post's numbered judges on its linked reviews, and only their trees."""
    judgments = study.judgments[study.judgments["judge"].str.fullmatch(r"J\d\d")]
    judgments = judgments[~(judgments["arrived"] > judgments["arrived"].min())]
    judged = study.trees["tree"].isin(study.steps["tree"].take(judgments["step_row"]))
    trees = study.trees[judged & (study.trees["link"] != "")]
    kept = (study.steps["tree"].isin(trees["tree"]) & (study.steps["depth"] <= 2)).to_numpy()
    judgments = judgments[kept[judgments["step_row"]]]
    judgments = judgments.assign(step_row=np.cumsum(kept)[judgments["step_row"]] - 1)
    return replace(study, trees=trees, steps=study.steps[kept], judgments=judgments)


def _tables(cohorts: dict[int, Cohort]) -> Iterator[Row]:
    for (depth, percentile, threshold), published in (_TABLE_2 | _TABLE_3).items():
        counts = evaluate(cohorts[depth], Setting(percentile, threshold)).counts
        where = f"depth {depth} at {percentile}/{threshold}"
        if (depth, percentile, threshold) in _TABLE_2:
            yield f"Table 2, {where}: TP / FP / FN / TN", published, " / ".join(map(str, astuple(counts))), ""
        else:
            computed = " / ".join("undefined" if v is None else f"{v:.2f}" for v in counts.metrics().values())
            yield f"Table 3, {where}: precision / recall / accuracy", published, computed, ""


def _errors(cohort: Cohort) -> Iterator[Row]:
    evaluation = evaluate(cohort, Setting(25, 50))
    everything = evaluate(select_cohort(cohort.study, Selection(depth=2, min_judgments=1, panel="people")), Setting())
    outside = everything.verdicts.query("outcome == 'fp'")["tree"]
    outside = outside[outside.isin(list(cohort.left_out))]
    why = f"The post's list includes {listing(outside)}, which is outside its {len(cohort.trees)} trees."
    yield "False positives at 25/50", "9", str(evaluation.counts.fp), why
    yield "False negatives at 25/50", "12", str(evaluation.counts.fn), ""
    low = evaluation.scores < 25
    computed = f"{(low & cohort.is_true).sum()} / {(low & cohort.is_false).sum()}"
    yield "True / false trees with a step below 25, at percentile 25", "1 / 9", computed, ""


def _baseline(cohort: Cohort) -> Iterator[Row]:
    tree = cohort.tree_of_step[cohort.step_of_judgment]
    medians = [pd.Series(cohort.credences[among[tree]]).median() for among in (cohort.is_true, cohort.is_false)]
    yield "Depth 0: median credence on true / false claims", "50 / 50", f"{medians[0]:g} / {medians[1]:g}", ""

    choices = cohort.study.judgments["forced_choice"].to_numpy(float, na_value=0.5)[cohort.judgment_rows]
    lead = np.bincount(tree, choices - 0.5, len(cohort.trees))
    right = int((((lead > 0) & cohort.is_true) | ((lead < 0) & cohort.is_false)).sum())
    ties = [f"{cohort.trees[i]} ({'true' if cohort.is_true[i] else 'false'})" for i in np.flatnonzero(lead == 0)]
    as_false = right + int(((lead == 0) & cohort.is_false).sum())
    why = f"{count(len(ties), 'tree')} tie: {listing(ties)}. Counting a tie as “false” gives {as_false}."
    yield "Depth 0: forced choice right, by majority", "20 of 51", f"{right} of {len(cohort.trees)}", why


def _design(cohorts: dict[int, Cohort]) -> Iterator[Row]:
    deep, study = cohorts[2], cohorts[2].study
    yield "Trees at depth 2", "49", str(len(deep.trees)), ""
    same_trees = sum(len(cohort.narrowed(deep.trees).credences) for cohort in cohorts.values())
    parts = " + ".join(f"{len(cohort.credences):,}" for cohort in cohorts.values())
    why = f"The post adds {parts}: it keeps {listing(deep.left_out)} at depths 0 and 1, and drops them at depth 2."
    yield f"Judgments on the {len(deep.trees)} trees", "2,722", f"{same_trees:,}", why

    roots = study.steps[study.is_root & (study.steps["depth"] == 2)].set_index("tree")["expert_credence"]
    certainty = np.maximum(roots, 100 - roots)
    why = f"Below 90: {listing(certainty.index[certainty < 90])}."
    yield "The expert's least certainty on a root claim", "90", f"{certainty.min():g}", why
    sizes = study.steps[study.steps["depth"] == 2].groupby("tree").size()
    yield "Most steps in a tree", "5", str(sizes.max()), f"More than 5: {listing(sizes.index[sizes > 5])}."
