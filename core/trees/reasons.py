"""Reasons that researchers give for errors, and what to try against each."""

import pandas as pd

from voirdire.core.trees.engine import Evaluation

MITIGATIONS = {
    "missing evidence overlooked": "Let the rebuttal say in its own words what the evidence leaves out.",
    "step too complex": "Split the step until each part asks for one inference.",
    "ambiguous or figurative evidence": "Allow longer quotes, or a rebuttal that explains the context.",
    "root claim may not be false": "Have a second reader of the source confirm each truth.",
    "weak rebuttals": "Let a rebuttal be a claim with evidence of its own.",
    "indirect evidence": "Use deeper trees, so that scattered hints can add up.",
    "root claim's truth is unclear": "Drop claims on which two readers of the source disagree.",
    "tree gave too little evidence": "Pilot each tree on one judge, and revise it before the study.",
    "claim poorly defined": "Reword the claim so that it has one reading.",
    "subclaims too specific": "Claim no more in a subclaim than the root needs.",
}


def reason_table(evaluation: Evaluation) -> pd.DataFrame:
    """Each reason at the depth of `evaluation`: its trees, how many are errors now, and its mitigation."""
    verdicts, tags = evaluation.verdicts, evaluation.cohort.study.tags
    outcomes = dict(zip(verdicts["tree"], verdicts["outcome"], strict=True))
    rows = []
    for reason, group in tags[(tags["depth"] == evaluation.cohort.depth) & (tags["reason"] != "")].groupby("reason"):
        trees = group["tree"].unique()
        found = [outcomes.get(tree) for tree in trees]
        authors = ", ".join(sorted({author or "you" for author in group["author"]}))
        mitigation = MITIGATIONS.get(reason) or "; ".join(note for note in group["note"].unique() if note)
        rows.append((reason, found.count("fp"), found.count("fn"), mitigation, authors, ", ".join(trees)))
    columns = ["Reason", "False positives", "False negatives", "Mitigation", "Tagged by", "Trees"]
    return pd.DataFrame(rows, columns=columns).sort_values(columns[1:3], ascending=False, ignore_index=True)
