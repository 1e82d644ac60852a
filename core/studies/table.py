"""A study as the table of judgments that aggregators and the audit read."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.judgments.scales import UNKNOWN, Scale
from voirdire.core.judgments.table import Judge, JudgmentTable
from voirdire.core.studies.selection import JUDGED_BY, Selection, panel_judgments
from voirdire.core.studies.study import Study
from voirdire.core.where import matching_rows


def conditional_steps(study: Study) -> Bools:
    """The steps of `study` that rest on subclaims, which their judges were told to assume true."""
    return np.isin(np.arange(len(study.steps)), study.parent_rows[~study.steps["rebuts"].to_numpy()])


def claim_truths(study: Study) -> Floats:
    """Whether each step of `study` holds (1 or 0, else NaN): by its own truth, the expert, or for a root its tree's."""
    expert = study.steps["expert_credence"].to_numpy()
    of_tree = study.trees["truth"].to_numpy(float, na_value=np.nan)[study.tree_of_step]
    inferred = np.where(np.isnan(expert) | (expert == 50), np.where(study.is_root, of_tree, np.nan), expert > 50)
    stated = study.steps["step_truth"].to_numpy(float, na_value=np.nan)
    return np.where(np.isnan(stated), inferred, stated)


def item_metadata(study: Study) -> pd.DataFrame:
    """A row for each step of `study`: its tree's metadata, and its own."""
    of_trees, own = study.metadata.take(study.tree_of_step).reset_index(drop=True), study.step_metadata
    return of_trees.assign(**{name: own[name].mask(own[name] == "", of_trees.get(name, "")) for name in own})


def with_audit_panel(study: Study, selection: Selection) -> Selection:
    """`selection`, resolved for `study`. Among choices there is no published figure to keep, so all judges sit."""
    everyone = selection.panel is None and not study.on(selection.criterion).scale.is_ordered
    return (replace(selection, panel="both") if everyone else selection).resolved(study)


def scored_scale(study: Study) -> Scale:
    """The scale on which `study` is scored. Ratings of claims that are true or false are read as credences."""
    return study.scale.for_claims() if study.truths["credence"].notna().any() else study.scale


def step_references(study: Study, scale: Scale) -> tuple[Ints, Floats]:
    """Each step of `study`: its truth as a position on the `scale`, and its value there if that is graded."""
    if not scale.has_threshold:
        values = scale.read_all(study.trees["category"])[study.tree_of_step]
        return scale.positions(values), values
    # A judge who assumed false subclaims to be true is not wrong to accept what follows from them.
    is_fair = ~conditional_steps(study) | study.steps["step_truth"].notna().to_numpy()
    truths, expert = (np.where(is_fair, part, np.nan) for part in (claim_truths(study), study.steps["expert_credence"]))
    return np.nan_to_num(truths, nan=UNKNOWN).astype(int), expert


def _covered_steps(study: Study, selection: Selection, metadata: pd.DataFrame, trees: Sequence[str] | None) -> Bools:
    covered = np.asarray(study.steps["depth"].to_numpy() == selection.depth)
    if (minimum := selection.min_judgments or 1) > 1:
        answered = panel_judgments(study, selection) & (study.judgments["failure"] == "").to_numpy()
        judges = study.judgments.loc[answered, ["step_row", "judge"]].drop_duplicates()["step_row"]
        too_few = covered & (np.bincount(judges, minlength=len(covered)) < minimum)
        covered &= ~np.isin(study.tree_of_step, study.tree_of_step[too_few])
    if trees is not None:
        covered &= study.steps["tree"].isin(trees).to_numpy()
    return np.asarray(covered & matching_rows(metadata, selection.where))


def _judges(study: Study, selection: Selection, present: Ints) -> dict[str, Judge]:
    names, seated = list(study.judges), JUDGED_BY[selection.panel or ""]
    judges = {}
    for name in (names[position] for position in present):
        identity = ", ".join(f"{key} {value}" for key, value in study.about.identities.get(name, {}).items() if value)
        judges[name] = Judge(study.judges[name], identity, study.judges[name] in seated)
    return judges


def study_table(
    study: Study, selection: Selection | None = None, trees: Sequence[str] | None = None, threshold: float = 50
) -> JudgmentTable:
    """The judged steps of a study as items, with every judgment on them, failures included.

    Where only whole trees have a truth, and judges saw whole trees, the items are the trees.

    Args:
        study: Its judges may have given credences, ratings or choices.
        selection: Its `panel` says who is seated; judges of other kinds are in the table too, and enter no aggregator.
        trees: Narrows the candidates.
        threshold: A credence above it says "true".
    """
    selection = with_audit_panel(study, selection or Selection())
    study = study.on(selection.criterion)
    metadata, scale = item_metadata(study), scored_scale(study)
    step_of = study.judgments["step_row"].to_numpy()
    kept = _covered_steps(study, selection, metadata, trees)[step_of]
    kept &= ~np.isin(list(study.judges), selection.excluded_judges)[study.judge_of_judgment]
    if selection.drop_contaminated:
        kept &= ~study.judgments["contaminated"].to_numpy()
    step_rows, item_rows = np.unique(step_of[kept], return_inverse=True)
    steps, judgments = study.steps.take(step_rows), study.judgments[kept]

    at_depth = study.tree_of_step[study.steps["depth"].to_numpy() == selection.depth]
    sizes = np.bincount(at_depth, minlength=len(study.trees))[study.tree_of_step[step_rows]]
    rebuttals = ("\n\nRebuttal: " + steps["rebuttal"]).where(steps["rebuttal"] != "", "")
    truths, values = step_references(study, scale)
    items = {
        "item": steps["tree"].where(sizes == 1, steps["tree"] + " / " + steps["step"]),
        "text": steps["claim"],
        "context": study.trees["context"].take(study.tree_of_step[step_rows]).array,
        "evidence": (steps["evidence"] + rebuttals).str.strip(),
        "tree": steps["tree"],
        "group": study.groups[study.tree_of_step[step_rows]].astype(str),
        "position": steps["position"],
        "truth": truths[step_rows],
        "value": values[step_rows],
        "chance": study.chances[study.tree_of_step[step_rows]],
    }
    choices = scale.positions(scale.values(judgments[scale.column]))
    said = judgments[["judge", "variant", "credence", "explanation", "failure"]]
    is_mixed = bool({"model", "detective"} & set(study.judges.values())) and not re.search(
        "model|simul", study.provenance
    )
    table = JudgmentTable(
        pd.DataFrame(items),
        said.assign(item_row=item_rows, choice=choices, tokens=judgments["tokens"].fillna(0)),
        _judges(study, selection, np.unique(study.judge_of_judgment[kept])),
        scale,
        metadata.take(step_rows),
        threshold,
        study.name,
        ", ".join(filter(None, ["partly model-labelled" * is_mixed, study.provenance])),
        noun="step" if (sizes > 1).any() else "item",
        variants=study.about.variants,
        criterion=study.criterion.name,
        sampling=study.sample.describe(),
    )
    if scale.has_threshold and table.noun == "step" and not (table.has_truth.any() or steps["rebuts"].any()):
        whole = _whole_trees(table, study, sizes)
        return whole if whole.has_truth.any() and len(whole.judgments) else table
    return table


def _whole_trees(steps: JudgmentTable, study: Study, sizes: Ints) -> JudgmentTable:
    """A judge's credence in a tree is its lowest on any step, with the reasons given there, if it saw them all."""
    tree_of, names = steps.items["tree"].factorize()
    said = steps.judgments.assign(item_row=tree_of[steps.item_of], due=sizes[steps.item_of])[steps.scored]
    key = ["item_row", "judge", "variant"]
    each = said.groupby(key, observed=True)["tokens"]
    said = said.assign(tokens=each.transform("sum"))[each.transform("size") == said["due"]]
    weakest = said.sort_values("credence", na_position="first", kind="stable").drop_duplicates(key).sort_index()
    trees = study.trees.set_index("tree").loc[names]
    rows = pd.Index(study.trees["tree"]).get_indexer(names)
    items = {
        "item": names.array,
        "group": study.groups[rows].astype(str),
        "chance": study.chances[rows],
        "text": [study.root_claims.get(name, "") for name in names],
        "context": trees["context"].array,
        "truth": trees["truth"].to_numpy(int, na_value=UNKNOWN),
    }
    judgments, metadata = weakest.drop(columns="due"), study.metadata.loc[names]
    return replace(steps, items=pd.DataFrame(items), judgments=judgments, metadata=metadata, noun="tree")
