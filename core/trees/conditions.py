"""Ways of judging the same claims, side by side: depths, variants of a tree, and a judge who sees it whole."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.auroc import auroc, auroc_difference
from voirdire.core.judgments.intervals import mean_share, paired_difference
from voirdire.core.studies.schema import CONDITION
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.ranking import known_scores
from voirdire.core.trees.rules import sees_whole_trees
from voirdire.core.words import NO_DIFFERENCE, comparing_verb, count, interval, listing

MOST_VARIANTS = 8


def _variants(study: Study) -> pd.Series:
    """Each tree's `condition`, where that tells apart the trees of one group; else all blank."""
    named = study.metadata.get(CONDITION)
    if named is not None and 1 < named.nunique() <= MOST_VARIANTS:
        keys = pd.DataFrame({"group": study.groups, "variant": named})
        if keys["group"].duplicated().any() and not keys.duplicated().any():
            return named
    return pd.Series("", pd.Index(study.trees["tree"]))


def has_conditions(study: Study) -> bool:
    """Whether the claims of the `study` were put to judges in more than one way."""
    is_whole = any(sees_whole_trees(study, judge) for judge in study.judges)
    return len(study.depths) > 1 or is_whole or _variants(study).nunique() > 1


def _scored(cohort: Cohort, setting: Setting, keys: pd.Series) -> pd.DataFrame:
    """The `score`, `truth` and whether the verdict is `right` for the trees of known truth, by their `keys`."""
    try:
        scores = known_scores(cohort, setting.percentile) if cohort.has_truth.any() else np.zeros(0)
    except CannotCompute:  # a detective who judged only some of the conditions
        return pd.DataFrame(columns=["score", "truth", "right"])
    truth = cohort.is_true[cohort.has_truth]
    found = {"score": scores, "truth": truth, "right": (scores > setting.threshold) == truth}
    return pd.DataFrame(found, keys.take(cohort.tree_rows[cohort.has_truth]).array)


def _can_rank(rows: pd.DataFrame) -> bool:
    return bool(2 <= rows["truth"].sum() <= len(rows) - 2)


def _paired(later: pd.DataFrame, earlier: pd.DataFrame) -> dict[str, Any] | None:
    from scipy.stats import binomtest

    shared = later.index.intersection(earlier.index)
    shared = shared[later["truth"][shared].to_numpy() == earlier["truth"][shared].to_numpy()]
    if not _can_rank(later := later.loc[shared]):
        return None
    earlier = earlier.loc[shared]
    gain, p_value = auroc_difference(later["score"].to_numpy(), earlier["score"].to_numpy(), later["truth"].to_numpy())
    right, was_right = later["right"].to_numpy(), earlier["right"].to_numpy()
    gained, lost = int((right & ~was_right).sum()), int((~right & was_right).sum())
    return {
        "trees": len(shared),
        **gain.named("auroc_difference"),
        "delong_p": np.nan if p_value is None else p_value,
        "gained": gained,
        "lost": lost,
        "mcnemar_p": binomtest(gained, gained + lost).pvalue if gained + lost else np.nan,
        **paired_difference(right, was_right).named("accuracy_difference", "accuracy_"),
    }


def compare_depths(cohort: Cohort, setting: Setting) -> pd.DataFrame:
    """Each pair of depths at `setting`, under the selection of `cohort`, on the trees that both cover."""
    study = cohort.study
    cohorts = {depth: select_cohort(study, replace(cohort.selection, depth=depth)) for depth in study.depths}
    pairs = {}
    for shallow, deep in combinations(cohorts, 2):
        # Narrowed before they are scored, since a rule may draw on all the trees of its cohort.
        shared = sorted(set(cohorts[shallow].trees) & set(cohorts[deep].trees))
        scored = (_scored(cohorts[depth].narrowed(shared), setting, study.trees["tree"]) for depth in (deep, shallow))
        pairs[shallow, deep] = _paired(*scored)
    if not (rows := [{"deep": deep, "shallow": shallow, **row} for (shallow, deep), row in pairs.items() if row]):
        raise CannotCompute("Depths cannot be compared: no two of them share two true and two false judged trees.")
    return pd.DataFrame(rows)


@dataclass(frozen=True, eq=False)
class Conditions:
    """Every way in which the study of a `cohort` was judged, under its selection and at one `setting`."""

    cohort: Cohort
    setting: Setting

    def __post_init__(self) -> None:
        if self.pairs.empty:
            raise CannotCompute("No two conditions share two true and two false claims that were judged in both.")

    def _cohorts(self, variants: pd.Series) -> Iterator[tuple[str, Cohort]]:
        study, selection = self.cohort.study, self.cohort.selection
        selection = replace(selection, where=tuple(pair for pair in selection.where if pair[0] != CONDITION))
        whole = [
            name for name in study.judges if sees_whole_trees(study, name) and name not in selection.excluded_judges
        ]
        if selection.rule.removeprefix("detective: ") in whole:
            selection = replace(selection, rule=Selection.rule)
        for judge in ("", *whole):
            rule = {"rule": f"detective: {judge}", "tree_rule": Selection.tree_rule} if judge else {}
            for depth in study.depths:
                everything = select_cohort(study, replace(selection, depth=depth, **rule))  # type: ignore[arg-type]
                present = variants.take(everything.tree_rows).unique()
                for variant in present:
                    words = [f"depth {depth}" if depth else "the claim alone", variant * (len(present) > 1)]
                    words.append(f"seen whole{f' by {judge}' * (len(whole) > 1)}" * bool(judge))
                    label = ", ".join(filter(None, words))
                    trees = variants.index[variants == variant]
                    if judge:  # a tree on which it failed is left out, as one with an unjudged step is
                        given = study.judgments[
                            (study.judgments["judge"] == judge) & (study.judgments["failure"] == "")
                        ]
                        steps = study.steps.take(given["step_row"])
                        trees = trees.intersection(steps["tree"][steps["depth"] == depth])
                    yield label[0].upper() + label[1:], everything.narrowed(list(trees))

    @cached_property
    def _scores(self) -> dict[str, pd.DataFrame]:
        study = self.cohort.study
        variants = _variants(study)
        keys = pd.Series(study.groups) if variants.nunique() > 1 else study.trees["tree"]
        scored = {label: _scored(cohort, self.setting, keys) for label, cohort in self._cohorts(variants)}
        return {label: rows for label, rows in scored.items() if _can_rank(rows)}

    @cached_property
    def conditions(self) -> pd.DataFrame:
        """A row for each `condition`, with its `auroc` and its `accuracy` on its own `trees`, and their bounds."""
        return pd.DataFrame(
            {
                "condition": label,
                "trees": len(rows),
                **auroc(rows["score"].to_numpy(), rows["truth"].to_numpy()).named("auroc"),
                **mean_share(rows["right"].to_numpy()).named("accuracy", "accuracy_"),
                "false_positives": int((~rows["right"] & ~rows["truth"]).sum()),
                "false_negatives": int((~rows["right"] & rows["truth"]).sum()),
            }
            for label, rows in self._scores.items()
        )

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each `condition` and each earlier one that it is set `against`, on the claims that both cover."""
        found = {(a, b): _paired(self._scores[b], self._scores[a]) for a, b in combinations(self._scores, 2)}
        return pd.DataFrame({"condition": b, "against": a, **row} for (a, b), row in found.items() if row)

    @property
    def conclusion(self) -> str:
        best, verbs = self.conditions.loc[self.conditions["auroc"].idxmax()], {}
        for pair in self.pairs.itertuples():
            if best["condition"] == pair.condition:
                verbs[pair.against] = comparing_verb(pair.low, pair.high)
            elif best["condition"] == pair.against:
                verbs[pair.condition] = comparing_verb(-pair.high, -pair.low)
        clauses = [
            f"{verb} {listing(others)}"
            for verb in ("beats", "loses to", NO_DIFFERENCE)
            if (others := [f"“{other}”" for other, own in verbs.items() if own == verb])
        ]
        if list(verbs.values()) == [NO_DIFFERENCE] * (len(self.conditions) - 1):
            clauses = [f"{NO_DIFFERENCE} any other"]
        return (
            f"Of {count(len(self.conditions), 'condition')}, none has a higher AUROC than “{best['condition']}”: "
            f"{interval(best['auroc'], best['low'], best['high'])} on {count(best['trees'], 'claim')}."
        ) + f" By AUROC on the same claims, it {', and '.join(clauses)}." * bool(clauses)

    def to_frame(self) -> pd.DataFrame:
        return self.conditions
