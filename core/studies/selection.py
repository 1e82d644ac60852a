"""The choices behind every page, URL and command, and the steps and judgments that they let in."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from voirdire.core.arrays import Bools
from voirdire.core.errors import VoirdireError
from voirdire.core.studies.study import Study
from voirdire.core.where import Where, describe_where, matching_rows
from voirdire.core.words import listing

# Detectives are in no panel: they read the other judges, so they are not independent of them.
JUDGED_BY = {"people": ("person",), "models": ("model",), "both": ("person", "model", "simulated")}


@dataclass(frozen=True)
class Selection:
    """None stands for the study's own default.

    Attributes:
        min_judgments: How many judges a tree needs on each of its steps.
        panel: The kinds of judge, as a key of JUDGED_BY.
        where: Conditions on the trees' metadata.
        rule: The name of the rule that scores a step from its credences.
        tree_rule: The name of the rule that scores a tree from its steps.
        criterion: The name of what the judges were asked, where a study has several.
        good: Where the truths are ratings, the least that counts as true; by default the first point above the middle.
    """

    study: str = ""
    depth: int | None = None
    min_judgments: int | None = None
    panel: str | None = None
    excluded_judges: tuple[str, ...] = ()
    drop_contaminated: bool = False
    where: Where = ()
    rule: str = "percentile"
    tree_rule: str = "weakest link"
    criterion: str | None = None
    good: float | None = None

    @property
    def narrowing(self) -> str:
        """What it leaves out on purpose, in words that follow a count of judgments; or ""."""
        without = [*self.excluded_judges, *["contaminated judgments"] * self.drop_contaminated]
        where = f" where {describe_where(self.where)}" if self.where else ""
        return where + (f", without {listing(without)}" if without else "")

    def resolved(self, study: Study) -> Selection:
        """With the defaults of `study` filled in, and checked against it."""
        minimum = study.about.min_judgments if self.min_judgments is None else self.min_judgments
        if minimum < 1:
            raise VoirdireError(f"The minimum of judgments must be at least 1, not {minimum}.")
        panel = self.panel or ("people" if "person" in study.judges.values() else "both")
        if panel not in JUDGED_BY:
            raise VoirdireError(f"“{panel}” is not a kind of panel. Choose one of: {listing(JUDGED_BY)}.")
        if unknown := [judge for judge in self.excluded_judges if judge not in study.judges]:
            raise VoirdireError(f"The study “{study.name}” has no judge called {listing(unknown)}.")
        depth = study.require_depth(self.depth)
        return replace(self, study=study.name, depth=depth, min_judgments=minimum, panel=panel)


def selected_steps(study: Study, selection: Selection) -> Bools:
    """Which steps of `study` are at the depth of `selection`, in a tree that meets its conditions."""
    selected = np.asarray(study.steps["depth"].to_numpy() == study.require_depth(selection.depth))
    if selection.where:
        selected &= matching_rows(study.metadata, selection.where)[study.tree_of_step]
    return selected


def panel_judgments(study: Study, selection: Selection) -> Bools:
    """Which judgments of `study`, at any depth, are by the panel of `selection`. Failures and choices are too."""
    kinds = JUDGED_BY[selection.resolved(study).panel or ""]
    judges = [kind in kinds and judge not in selection.excluded_judges for judge, kind in study.judges.items()]
    admitted = np.array(judges, dtype=bool)[study.judge_of_judgment]
    if selection.drop_contaminated:
        admitted &= ~study.judgments["contaminated"].to_numpy()
    return admitted


def admitted_judgments(study: Study, selection: Selection) -> Bools:
    """Those of the `panel_judgments` that hold a credence, and so can enter a score."""
    return np.asarray(panel_judgments(study, selection) & ~np.isnan(study.judgments["credence"].to_numpy()))
