"""The notebook API: a file or a DataFrame in, DataFrames and Plotly figures out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts import dots
from voirdire.core.charts.heatmap import heatmap as _heatmap
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_study, read_study_file
from voirdire.core.lookup import open_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees import engine, fitting
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.search import Objective
from voirdire.core.trees.study import Study


def _cohort(study: Study, selection: Mapping[str, Any]) -> Cohort:
    return select_cohort(study, Selection(**selection)).require_trees()


def load(
    source: str | Path | pd.DataFrame,
    *,
    mapping: Mapping[str, str] | None = None,
    scale: str | None = None,
    **decisions: str,
) -> Study:
    """A study from a file, a DataFrame, or a name in the workspace. `decisions` are as in `voirdire import`."""
    options = ImportOptions(mapping or {}, scale, decisions=decisions)
    if isinstance(source, pd.DataFrame):
        return read_study(source, options=options)
    if Path(source).is_file():
        return read_study_file(Path(source), options=options)
    return open_study(Workspace(), str(source))


def evaluate(study: Study, percentile: float = 25, threshold: float = 50, **selection: Any) -> engine.Evaluation:
    """`.counts` is the confusion matrix and `.verdicts` a DataFrame. `selection` holds fields of `Selection`."""
    return engine.evaluate(_cohort(study, selection), engine.Setting(percentile, threshold))


def sweep(study: Study, **selection: Any) -> pd.DataFrame:
    """A row for each of the 101 × 101 settings."""
    return engine.sweep(_cohort(study, selection)).to_frame()


def fit(
    study: Study, objective: str = "recall", min_precision: float = 0.8, seed: int = 0, **selection: Any
) -> fitting.Fit:
    """`.setting` is the best setting, and `.to_frame()` sets its fitted scores beside the held-out ones."""
    return fitting.fit(_cohort(study, selection), Objective(objective, min_precision), seed=seed)


def heatmap(study: Study, metric: str = "precision", **selection: Any) -> go.Figure:
    return _heatmap(engine.sweep(_cohort(study, selection)), metric).update_layout(
        title=metric.capitalize(), margin_t=40
    )


def tree_dots(study: Study, percentile: float = 25, threshold: float = 50, **selection: Any) -> go.Figure:
    return dots.tree_dots(_cohort(study, selection), engine.Setting(percentile, threshold))


def step_dots(study: Study, threshold: float = 50, **selection: Any) -> go.Figure:
    return dots.step_dots(_cohort(study, selection), engine.Setting(threshold=threshold))
