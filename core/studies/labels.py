"""Truths as people write them, put on a study's own scale."""

from dataclasses import replace
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.scales import Scale
from voirdire.core.judgments.scales.categories import MISSING, Categories, as_boolean
from voirdire.core.studies.study import Study
from voirdire.core.studies.table import scored_scale
from voirdire.core.studies.truths import labels_of, stated
from voirdire.core.words import count, listing

TRUE_OR_FALSE = Categories(("true", "false"))


def label_scale(study: Study) -> Scale:
    """On which an item of the `study` is checked. A claim is true or false, though judges give it a credence."""
    return TRUE_OR_FALSE if study.sample.of_claims or scored_scale(study).has_threshold else study.scale


def label_cells(scale: Scale, label: str) -> dict[str, Any] | None:
    """A `label` on this `label_scale`, as the table of truths holds it; None if it is not on it."""
    value = scale.read(label)
    if value is None and (meaning := as_boolean(label)) is not None and not scale.is_ordered:
        alike = [own for name, own in scale.options.items() if as_boolean(name) is meaning]
        value = alike[0] if len(alike) == 1 else None
    if value is None:
        return {"credence": None, "choice": ""} if label.strip().lower() in MISSING else None
    is_claim = scale is TRUE_OR_FALSE
    return {"credence": 100.0 * (value == 0) if is_claim else None, "choice": "" if is_claim else scale.words(value)}


def with_truths_on(study: Study, scale: Scale, *, strict: bool) -> Study:
    """`study` with the truths of its whole items on this `label_scale`. One that is not stays, unless `strict`."""
    whole = study.truths[study.truths["step"] == ""]
    labels = labels_of(whole)
    cells = {label: label_cells(scale, label) for label in labels.unique()}
    is_off = labels.isin([label for label, own in cells.items() if own is None])
    if strict and is_off.any():
        others = f" So do those of {count(int(is_off.sum()) - 1, 'more item')}." * bool(is_off.sum() > 1)
        raise VoirdireError(
            f"The truth of “{whole['tree'][is_off].iat[0]}” is “{labels[is_off].iat[0]}”, which lies outside the "
            f"scale: {listing(scale.categories, 12)}.{others} Nothing was changed."
        )
    truths = study.truths.copy()
    for column in ("credence", "choice"):
        known = {label: own[column] for label, own in cells.items() if own}
        truths.loc[whole.index[~is_off], column] = labels[~is_off].map(known).astype(truths[column].dtype)
    return replace(study, truths=stated(truths))
