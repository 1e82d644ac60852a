"""Drawing the items of a study that people are to check, and what they are shown."""

from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.quantities import quantity_of
from voirdire.core.judgments.reference import score_against
from voirdire.core.judgments.sampling import STRATEGIES, doubts, draw, joined_chances
from voirdire.core.judgments.slices import sliceable
from voirdire.core.studies.about import Draw, Sample
from voirdire.core.studies.labels import label_scale
from voirdire.core.studies.rubrics import filled, item_columns, slots_on_offer
from voirdire.core.studies.schema import SHOWN
from voirdire.core.studies.selection import Selection
from voirdire.core.studies.study import Study
from voirdire.core.studies.table import scored_scale, study_table
from voirdire.core.words import count, listing


def waiting(study: Study) -> list[str]:
    """The items in the `study`'s sample that have no truth yet, in the order in which they are handed out."""
    unchecked = set(study.trees["tree"][~study.is_checked & ~np.isnan(study.chances)])
    return [item for item in study.sample.chances if item in unchecked]


def _doubts(study: Study) -> Floats:
    """Of each tree, on its most doubtful step. One that nobody has judged gets the mean."""
    table = study_table(study, Selection(panel="both", min_judgments=1))
    names = table.items["tree"].mask(table.items["tree"] == "", table.items["item"])
    found = pd.Series(doubts(table)).groupby(names).max().reindex(study.trees["tree"])
    return np.asarray(found.fillna(found.mean()).fillna(0).to_numpy())


def _checked_before(study: Study) -> dict[str, float]:
    """The chances of the items that were checked before any sample, if nothing shows that they were picked."""
    if study.judgments.empty or not study.is_checked.any():
        return {}
    quantity = quantity_of(score_against(study_table(study, Selection(panel="both", min_judgments=1))))
    if quantity.blind_spot or not quantity.looks_random or not quantity.seen.checked.any():
        return {}
    return dict.fromkeys(study.trees["tree"][study.is_checked], float(study.is_checked.mean()))


def next_sample(study: Study, size: int, strategy: str = "uniform", seed: int = 0) -> tuple[Sample, list[str]]:
    """The sample of a `study` of one criterion with `size` more items, by this `strategy` and `seed`; and notes."""
    if strategy not in STRATEGIES:
        raise VoirdireError(f"“{strategy}” is no way to draw a sample. Choose one of: {listing(STRATEGIES)}.")
    left, notes = np.flatnonzero(~study.is_checked & np.isnan(study.chances)), []
    if not 1 <= size <= len(left):
        raise VoirdireError(
            f"“{study.name}” has {count(len(left), study.noun)} neither checked nor drawn, so {size:,} cannot be drawn."
        )
    doubt = _doubts(study)[left] if strategy == "uncertain" and len(study.judgments) else np.zeros(len(left))
    if strategy == "uncertain" and np.ptp(doubt) < 1e-9:
        notes.append(f"No judge is surer of one {study.noun} than of another, so the draw is uniform.")
        strategy = "uniform"
    sample = study.sample
    if not sample.chances and (checked := int(study.is_checked.sum())):
        earlier = _checked_before(study)
        sample = Sample(earlier, assumed=len(earlier))
        role = "are taken to be a uniform sample" if earlier else "may have been picked, and stand only for themselves"
        notes.append(f"The {checked:,} that were checked before {role}.")
    drawn, chances = draw(doubt, size, seed)
    names = [*sample.chances, *study.trees["tree"].take(left[drawn])]
    joined = joined_chances(np.array(list(sample.chances.values())), chances).round(12).clip(max=1).tolist()
    record: Any = strategy, size, seed, len(study.trees)
    of_claims = scored_scale(study).has_threshold and not study.scale.has_threshold
    return Sample(
        dict(zip(names, joined, strict=True)), (*sample.draws, Draw(*record)), sample.assumed, of_claims
    ), notes


def outgrown(study: Study) -> str:
    """A warning where items joined the `study` after its sample was first drawn, or ""."""
    added = len(study.trees) - study.sample.draws[0].items if study.sample.draws else 0
    return f"{count(added, study.noun)} came after the sample was drawn, and had no chance to be in it." * (added > 0)


def _without_rubric(study: Study, trees: Ints) -> list[str]:
    """An item's words; a tree's root and its source; or a whole chain. Where it has none, its columns of free text."""
    steps, columns = study.steps, item_columns(study)
    free = [] if (steps["claim"] != "").any() else [n for n in slots_on_offer(study) if n not in sliceable(columns)]
    is_top = (steps["parent"] == "") & (steps["depth"] == steps.groupby("tree")["depth"].transform("max"))
    rows_of, texts = pd.Series(steps.index[is_top]).groupby(study.tree_of_step[is_top]).agg(list), []
    for tree in trees:
        own, about = steps.take(rows_of.get(tree, [])).sort_values("position"), study.trees.iloc[tree]
        parts = [about["source"], about["context"], *own["claim"], *(own["evidence"] if study.is_flat else [])]
        parts += [f"{name}: {cell}" for name in free for cell in columns[name][own.index] if cell not in parts]
        texts.append("\n\n".join(filter(None, [*parts, study.criterion.wording or "Is this true?"])))
    return texts


def shown_texts(study: Study, items: list[str]) -> list[str]:
    """What a person reads of each of these `items` of the `study`: its rubric as a model gets it, and no judgment."""
    trees = pd.Index(study.trees["tree"]).get_indexer(items)
    if study.criterion.rubric and study.is_flat:
        return list(filled(study, np.unique(study.tree_of_step, return_index=True)[1][trees].tolist()))
    return _without_rubric(study, trees)


def sheet(study: Study, items: list[str]) -> pd.DataFrame:
    """For a spreadsheet in which these `items` of the `study` get their truths."""
    answers = f"\n\nAs the truth, write {label_scale(study).reply_wanted.replace('one choice out of', 'one of')}."
    criterion = {"criterion": study.criterion.name} if study.criterion.name else {}
    return pd.DataFrame(
        {"tree": items, **criterion, SHOWN: [text + answers for text in shown_texts(study, items)], "truth": ""}
    )
