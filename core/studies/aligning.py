"""Which of a study's trees, steps and judges the rows of an appended file mean."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.studies.schema import TABLES
from voirdire.core.studies.study import Study
from voirdire.core.words import count, listing


def _likeness(name: str) -> str:
    """Spreadsheets and data frames turn 1 into 1.0 and 007 into 7, and people vary their capitals."""
    whole = re.fullmatch(r"0*([0-9]+)(\.0+)?", name)
    return whole[1] if whole else name.casefold()


def _twins(stored: Iterable[str], new: Iterable[str]) -> dict[str, str]:
    """Each new name that is not stored, with the stored name that it resembles. A file with both tells them apart."""
    old, given = dict.fromkeys(stored), dict.fromkeys(new)
    alike = {_likeness(name): name for name in old if name not in given}
    return {name: alike.pop(_likeness(name)) for name in given if name not in old and _likeness(name) in alike}


def with_stored_names(study: Study, new: Study, look_alikes: str | None) -> tuple[Study, list[str]]:
    """`new`, and warnings. `look_alikes` says whether names like the study's are the "same" or "different" ones."""
    trees, judges = _twins(study.trees["tree"], new.trees["tree"]), _twins(study.judges, new.judges)
    of_step = new.steps["tree"].map(lambda name: trees.get(name, name))
    stored_steps, new_steps = _steps_by_tree(study.steps), _steps_by_tree(new.steps.assign(tree=of_step))
    steps = {tree: _twins(stored_steps.get(tree, ()), names) for tree, names in new_steps.items()}
    found = [(new.noun, trees), ("judge", judges), *(("step", twins) for twins in steps.values())]
    pairs = list(dict.fromkeys(f"{noun} “{a}” and “{b}”" for noun, twins in found for a, b in twins.items()))
    if not pairs:
        return new, []
    if look_alikes is None:
        raise NeedsDecision(
            f"Names in the file look like names in “{study.name}”: {listing(pairs, 4)}. Nothing was added.",
            "look_alikes",
        )
    if look_alikes == "different":
        return new, [f"Names that look alike were kept apart: {listing(pairs, 4)}."]

    def renamed(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.assign(**{c: [to.get(n, n) for n in rows[c]] for c, to in columns.items() if c in rows})
        own = [column for column in ("step", "parent") if column in rows]
        return rows.assign(
            **{c: [steps.get(t, {}).get(n, n) for t, n in zip(rows["tree"], rows[c], strict=True)] for c in own}
        )

    columns = {"tree": trees, "judge": judges}
    changed = replace(
        new,
        judges={judges.get(judge, judge): kind for judge, kind in new.judges.items()},
        about=replace(new.about, identities={judges.get(j, j): known for j, known in new.about.identities.items()}),
        **{table: renamed(getattr(new, table)) for table in TABLES},
    )
    return changed, [f"Names that look alike were taken as the same: {listing(pairs, 4)}."]


def _steps_by_tree(steps: pd.DataFrame) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for tree, step in zip(steps["tree"], steps["step"], strict=True):
        names.setdefault(tree, []).append(step)
    return names


# A version of a tree: each step's claim and evidence.
Version = dict[str, tuple[str, str]]


def _versions(steps: pd.DataFrame) -> dict[str, dict[int, Version]]:
    versions: dict[str, dict[int, Version]] = {}
    for tree, depth, step, claim, evidence in steps[["tree", "depth", "step", "claim", "evidence"]].to_numpy():
        versions.setdefault(tree, {}).setdefault(depth, {})[step] = (claim, evidence)
    return versions


def _holds(stored: Version, new: Version) -> bool:
    return all(
        step in stored and all(text in ("", old) for text, old in zip(words, stored[step], strict=True))
        for step, words in new.items()
    )


def at_stored_depths(study: Study, new: Study, depths: Sequence[int]) -> tuple[Study, list[str]]:
    """`new`, whose depth was only guessed, with each tree at the depth where its steps are stored; and warnings.

    `depths` are the least and the greatest depth of the whole study, of which `study` may be a part.
    """
    stored, landing, by_shape = _versions(study.steps), {}, []
    for tree, versions in _versions(new.steps).items():
        guessed, given = next(iter(versions.items()))
        own = stored.get(tree, {})
        fitting = [depth for depth, version in own.items() if _holds(version, given)]
        if len(fitting) > 1:
            alike = [depth for depth in fitting if own[depth].keys() == given.keys()]
            if alike != [guessed]:
                raise VoirdireError(
                    f"The file has no depth column, and its steps of “{tree}” are stored at depths "
                    f"{listing(sorted(fitting))}. Add a depth column to say which was judged."
                )
            landing[tree] = guessed
            by_shape.append(f"{tree} (depth {guessed})")
        elif fitting:
            landing[tree] = fitting[0]
        elif not own:
            landing[tree] = max(guessed, depths[0]) if len(set(depths)) == 1 else guessed
        else:
            # Steps with words of their own are a new version. Bare ids are a slip, which `appended` will name.
            landing[tree] = guessed if all(claim for claim, _ in given.values()) else max(own)
    warning = (
        f"The file has no depth column. For {count(len(by_shape), 'tree')} stored at several depths, the judgments "
        f"went to the version with exactly the file's steps: {listing(by_shape, 4)}."
    )
    truths = new.truths.assign(depth=new.truths["tree"].map(landing).where(new.truths["step"] != "", 0))
    moved = replace(new, steps=new.steps.assign(depth=new.steps["tree"].map(landing)), truths=truths)
    return moved, [warning] if by_shape else []
