"""A study with more judgments, or with another truth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.frames import conform
from voirdire.core.judgments.judgment import Item, Judgment
from voirdire.core.studies.joining import with_judges, without_replaced_failures
from voirdire.core.studies.schema import JUDGMENT_KEY, JUDGMENTS, RETIRED, REVIEW, STEP_KEY
from voirdire.core.studies.step_view import StepView, step_views
from voirdire.core.studies.study import Study


def with_judgments(
    study: Study,
    judgments: Sequence[Judgment],
    seen: Mapping[Item, StepView],
    kind: str,
    identity: Mapping[str, Any] | None = None,
) -> Study:
    """`study` with the `judgments` of a judge of this `kind` and `identity`, each on a step as it was `seen`.

    An answer on a step that was edited while the judge was at work goes among the retired.
    """
    if any(one.value is None and not one.failure_kind for one in judgments):
        raise ValueError("A judgment needs a value or a failure.")
    scales, judges = {one.name: one.scale for one in study.about.criteria}, [one.judge for one in judgments]
    rows = [dict(zip(STEP_KEY, one.item, strict=True)) | one.row(scales[one.criterion]) for one in judgments]
    new = conform(rows, RETIRED).assign(seen=[seen[one.item].to_json() for one in judgments])
    views, new["step_row"] = step_views(study), study.step_rows(new)
    current = np.array([views.get(row) == seen[one.item] for row, one in zip(new["step_row"], judgments, strict=True)])
    added = pd.concat([study.judgments, conform(new[current], JUDGMENTS)], ignore_index=True)
    return replace(
        with_judges(study, dict.fromkeys(judges, kind), dict.fromkeys(judges, identity) if identity else {}),
        judgments=without_replaced_failures(added).drop_duplicates(JUDGMENT_KEY),
        retired=pd.concat([study.retired, conform(new[~current & (new["failure"] == "")], RETIRED)]),
    )


def with_truth(study: Study, item: str, truth: bool | str | None, criterion: str | None = None) -> Study:
    """`study` with another `truth` for an `item` on a `criterion`: true or false, words of the scale, or None."""
    if not (study.trees["tree"] == item).any():
        raise VoirdireError(f"“{study.name}” no longer has “{item}”.")
    key = {"tree": item, "criterion": study.on(criterion).criterion.name}
    return study.with_truths([key | truth_cells(truth), key | {"source": REVIEW}])  # a review was of the old one


def truth_cells(truth: bool | str | None) -> dict[str, Any]:
    """A `truth` as the table of truths holds it."""
    return {"credence": 100.0 * truth} if isinstance(truth, bool) else {"choice": truth or ""}
