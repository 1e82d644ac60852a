"""Reasons that researchers give for errors, and what to try against each."""

from collections.abc import Mapping

import pandas as pd

from voirdire.core.studies.study import Study
from voirdire.core.trees.engine import Evaluation

_OF_ANY_CLAIM = {
    "missing evidence overlooked": "Let the rebuttal say in its own words what the evidence leaves out.",
    "ambiguous or figurative evidence": "Allow longer quotes, or a rebuttal that explains the context.",
    "root claim may not be false": "Have a second reader of the source confirm each truth.",
    "weak rebuttals": "Let a rebuttal be a claim with evidence of its own.",
    "root claim's truth is unclear": "Drop claims on which two readers of the source disagree.",
    "claim poorly defined": "Reword the claim so that it has one reading.",
}
_OF_A_CHOICE = {
    "key may be wrong": "Review it under Suspect truths.",
    "several answers are right": "Reword the options so that only one holds.",
    "question unclear": "Reword the question so that it has one reading.",
    "shared misconception": "Add a judge of another kind: more of the same will err together.",
    "context missing": "Show the judges what the key relies on.",
}
_OF_A_TREE = {
    **_OF_ANY_CLAIM,
    "step too complex": "Split the step until each part asks for one inference.",
    "indirect evidence": "Use deeper trees, so that scattered hints can add up.",
    "tree gave too little evidence": "Pilot each tree on one judge, and revise it before the study.",
    "subclaims too specific": "Claim no more in a subclaim than the root needs.",
}
MITIGATIONS = _OF_A_TREE | _OF_A_CHOICE


def usual_reasons(study: Study) -> list[str]:
    """Those that can apply to an error in `study`."""
    return list(_OF_A_CHOICE if not study.scale.is_ordered else _OF_ANY_CLAIM if study.is_flat else _OF_A_TREE)


def reason_table(evaluation: Evaluation) -> pd.DataFrame:
    """Each reason at the depth of `evaluation`: its trees, how many are errors now, and its mitigation."""
    cohort, verdicts = evaluation.cohort, evaluation.verdicts
    outcomes = dict(zip(verdicts["tree"], verdicts["outcome"], strict=True))
    return count_reasons(cohort.study, cohort.depth, outcomes, {"fp": "False positives", "fn": "False negatives"})


def count_reasons(study: Study, depth: int, outcomes: Mapping[str, str], errors: Mapping[str, str]) -> pd.DataFrame:
    """Each reason at a `depth` of the `study`, with how many of its items' `outcomes` are each of the `errors`."""
    tags, rows = study.tags[(study.tags["depth"] == depth) & (study.tags["reason"] != "")], []
    for reason, group in tags.groupby("reason"):
        trees = group["tree"].unique()
        found = [outcomes.get(tree) for tree in trees]
        authors = ", ".join(sorted({author or "you" for author in group["author"]}))
        mitigation = MITIGATIONS.get(reason) or "; ".join(note for note in group["note"].unique() if note)
        rows.append((reason, *map(found.count, errors), mitigation, authors, ", ".join(trees)))
    columns = ["Reason", *errors.values(), "Mitigation", "Tagged by", f"{study.noun.capitalize()}s"]
    return pd.DataFrame(rows, columns=columns).sort_values(list(errors.values()), ascending=False, ignore_index=True)
