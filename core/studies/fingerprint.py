"""A digest of a study's content. Frozen plans quote it, so these lists are never reordered, only added to."""

import hashlib
import json

import pandas as pd

from voirdire.core.studies.schema import TRUTHS

# For trees, steps, judgments and truths in turn: the sort order, the fields that always enter, and those that enter
# only where some row departs from the value given. A study that uses no later field keeps its first fingerprint.
_FIELDS: tuple[tuple[str, str, dict[str, object]], ...] = (
    ("tree", "tree truth source link", {"category": "", "context": "", "metadata": ""}),
    (
        "tree depth step",
        "tree depth step parent rebuts claim evidence rebuttal rebuttal_known rebuttal_explanation expert_credence "
        "expert_note",
        {"step_truth": None, "position": 0, "metadata": ""},
    ),
    (
        "tree depth step judge variant criterion",
        "tree depth step judge credence explanation contaminated contamination_note forced_choice kind",
        {"choice": "", "variant": "", "failure": "", "criterion": ""},
    ),
    ("tree depth step criterion source", "", dict.fromkeys(TRUTHS)),
)


def fingerprint(trees: pd.DataFrame, steps: pd.DataFrame, judgments: pd.DataFrame, truths: pd.DataFrame) -> str:
    """Sixteen hexadecimal digits. `truths` are those that `trees` and `steps` do not show.

    `judgments` name their step by tree, depth and step, and hold their judge's kind.
    """
    digest = hashlib.sha256()
    for frame, (order, always, later) in zip((trees, steps, judgments, truths), _FIELDS, strict=True):
        rows = frame.sort_values(order.split())
        for name in always.split():
            digest.update(_encoded(rows[name]))
        for name, unused in later.items():
            if (rows[name].notna() if unused is None else rows[name] != unused).any():
                digest.update(name.encode() + _encoded(rows[name]))
    return digest.hexdigest()[:16]


def _encoded(column: pd.Series) -> bytes:
    return json.dumps(column.astype(object).where(column.notna(), None).tolist()).encode()
