"""A rubric on a study: its slots filled from each item's columns, and its place among the study's criteria."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales import Scale
from voirdire.core.judgments.scales.categories import category_key
from voirdire.core.studies.labels import TRUE_OR_FALSE, with_truths_on
from voirdire.core.studies.study import Study
from voirdire.core.studies.table import item_metadata
from voirdire.core.studies.truths import labels_of
from voirdire.core.words import count, listing

ORDERS = ("as given", "swapped")
# A name in braces, single or double. Braces around anything else, such as an example of JSON, are text.
_SLOT = re.compile(r"\\\{|(\{)?\{ *(\w[\w .-]*?) *\}(?(1)\})")
_TRUTHS = ("truth", "category", "step_truth", "expert_credence", "expert_note")
_FEWEST_TO_SEE_A_CODE = 10


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def slots_in(text: str) -> list[str]:
    """The names in the slots of a `text`, each once."""
    return list(dict.fromkeys(found[2] for found in _SLOT.finditer(text) if found[2]))


def item_columns(study: Study) -> pd.DataFrame:
    """A row for each step of the `study`, and a column for each name that a slot may have.

    `task` is the context, or else the claim, so that a starter suits more files.
    """
    fields = study.steps[["claim", "evidence", "rebuttal"]].assign(
        context=study.trees["context"].take(study.tree_of_step).array, tree=study.steps["tree"]
    )
    fields["task"] = fields["context"].mask(fields["context"] == "", fields["claim"])
    as_imported = {header: fields[name] for name, header in study.about.headers.items() if name in fields}
    return fields.assign(**as_imported, **{n: own for n, own in item_metadata(study).items() if n not in as_imported})


def slots_on_offer(study: Study) -> list[str]:
    """The columns of the `study` that hold something for a judge to read, by their names in its file."""
    columns, hidden = item_columns(study), {"tree", "task", study.about.headers.get("tree"), *study.about.headers}
    hidden -= set(item_metadata(study))
    return [
        name
        for name in columns
        if name not in hidden and (columns[name] != "").any() and not tells_truth(study, columns[name])
    ]


def tells_truth(study: Study, cells: pd.Series) -> bool:
    """Whether these `cells`, one for each step of the `study`, are its truths over again, in any code."""
    whole = study.truths[study.truths["step"] == ""].drop_duplicates("tree")
    truths = study.steps["tree"].map(labels_of(whole).set_axis(whole["tree"]))
    both = pd.DataFrame({"cell": cells, "truth": truths})[truths.notna() & (cells != "")]
    pairs = both.drop_duplicates()
    if not 1 < len(pairs) == pairs["cell"].nunique() == pairs["truth"].nunique():
        return False
    is_copy = (pairs["cell"].map(category_key) == pairs["truth"].map(category_key)).all()
    return bool(is_copy or len(both) >= max(_FEWEST_TO_SEE_A_CODE, 3 * len(pairs)))


def _columns_of(study: Study, rubric: Criterion) -> dict[str, pd.Series]:
    """By the key of each slot of the `rubric`. One that the `study` lacks is blank, as in a part of it."""
    columns = {_key(name): cells for name, cells in item_columns(study).items()}
    blank = pd.Series("", study.steps.index)
    return {key: columns.get(key, blank) for key in map(_key, slots_in(rubric.rubric))}


def check_slots(study: Study, rubric: Criterion) -> list[str]:
    """Warnings of blank slots. Refuses a `rubric` with a slot that the `study` lacks, or that gives its truth away."""
    columns, secret = _columns_of(study, rubric), {*map(_key, [*_TRUTHS, study.about.headers.get("truth", "truth")])}
    own, warnings = {*map(_key, item_metadata(study))}, []

    def on_offer() -> str:
        return f"The slots are: {listing((f'{{{name}}}' for name in slots_on_offer(study)), 20) or 'none'}."

    if not columns:
        raise VoirdireError(f"The rubric has no slot, so every item would get the same prompt. {on_offer()}")
    for name in slots_in(rubric.rubric):
        cells = columns[_key(name)]
        if _key(name) in secret - own or tells_truth(study, cells):
            raise VoirdireError(f"The rubric's slot {{{name}}} would show the judge the truth. Take it out.")
        if (blank := cells == "").all():
            raise VoirdireError(
                f"The rubric has the slot {{{name}}}, but no item of “{study.name}” has that. {on_offer()}"
            )
        if blank.any():
            warnings.append(f"The slot {{{name}}} is blank for {count(int(blank.sum()), study.step_noun)}.")
    for one, other in combinations(slots_in(rubric.rubric), 2):
        if _key(one) != _key(other) and len(study.steps) > 1 and columns[_key(one)].equals(columns[_key(other)]):
            warnings.append(f"The slots {{{one}}} and {{{other}}} hold the same text for every {study.step_noun}.")
    if absent := [name for name in rubric.swap if _key(name) not in columns]:
        raise VoirdireError(f"The rubric swaps {listing(absent)}, but its question has no such slot.")
    return warnings


def slot_texts(study: Study, rows: list[int]) -> list[list[str]]:
    """What fills the slots of the `study`'s rubric, for each of the steps at these `rows`."""
    return list(pd.DataFrame(_columns_of(study, study.criterion)).take(rows).to_numpy().tolist())


def filled(study: Study, rows: list[int], *, swapped: bool = False) -> Iterator[str]:
    """The `study`'s rubric for the steps at these `rows`, perhaps with its pair `swapped`."""
    rubric = study.criterion
    keys = list(dict.fromkeys(map(_key, slots_in(rubric.rubric))))
    if swapped:
        pair = list(map(_key, rubric.swap))
        keys = [pair[1 - pair.index(key)] if key in pair else key for key in keys]

    def fill(texts: list[str]) -> str:
        return _SLOT.sub(lambda slot: texts[keys.index(_key(slot[2]))] if slot[2] else "{", rubric.rubric)

    return map(fill, slot_texts(study, rows))


def _fits(held: Study, rubric: Criterion) -> bool:
    """Whether answers on the scale of the `rubric` can stand beside those that are `held`."""
    old, new = held.scale, rubric.scale
    if old.is_ordered:
        return (old.measure, old.span, len(old.categories)) == (new.measure, new.span, len(new.categories))
    return not new.is_ordered and any(old.read(label) is not None for label in new.labels)


def with_rubric(study: Study, rubric: Criterion, criterion: str | None = None) -> tuple[Study, str]:
    """The `study` with the `rubric` as one of its criteria, and the label of that.

    It words the `criterion` that is named, or else the one of its own name. A study's only criterion, if it has no
    name, takes the rubric's where its answers and truths fit. Otherwise the rubric is a further criterion.
    """
    criteria = {one.name: one for one in study.about.criteria}
    name = study.on(criterion).criterion.name if criterion else rubric.name
    if rubric.swap:
        study = replace(
            study, about=replace(study.about, variants=study.about.variants | dict.fromkeys(ORDERS, "order"))
        )
    if list(criteria) == [""] and (taken := _taken_over(study, rubric)):
        return taken, taken.criterion.label
    if name in criteria and (len((held := study.on(criteria[name].label)).judgments) or len(held.truths)):
        if not _fits(held, rubric):
            raise VoirdireError(
                f"The criterion “{held.criterion.label}” has another scale ({listing(held.scale.categories, 12)}). "
                "Keep that scale, or give the rubric another name."
            )
        rubric = replace(rubric, scale=_on_both(held, rubric))
    criteria[name] = rubric = replace(rubric, name=name)
    return replace(study, about=replace(study.about, criteria=tuple(criteria.values()))), rubric.label


def _on_both(held: Study, rubric: Criterion) -> Scale:
    """The rubric's own categories come first, in its order, as the stored answers spell them."""
    old, new = held.scale, rubric.scale
    if old.is_ordered:
        return old
    spelt = [label if (value := old.read(label)) is None else old.words(value) for label in new.labels]
    used = {*held.judgments["choice"].unique(), *held.truths["choice"].unique()}
    return replace(old, labels=tuple(dict.fromkeys([*spelt, *(label for label in old.labels if label in used)])))


def _taken_over(study: Study, rubric: Criterion) -> Study | None:
    if len(study.judgments):
        return study.with_criterion(replace(rubric, scale=_on_both(study, rubric))) if _fits(study, rubric) else None
    try:
        scale = TRUE_OR_FALSE if rubric.scale.has_threshold else rubric.scale
        return with_truths_on(study, scale, strict=True).with_criterion(rubric)
    except VoirdireError:
        return None
