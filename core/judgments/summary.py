"""An audit as plain values, as `voirdire audit --json` prints it. None stands for an undefined number."""

from collections import defaultdict
from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.frames import records
from voirdire.core.judgments.audit import BEST_JUDGE, Audit, unless_thin
from voirdire.core.judgments.categories import base_rates
from voirdire.core.judgments.findings import headline
from voirdire.core.judgments.intervals import Estimate
from voirdire.core.judgments.slices import sliced
from voirdire.core.judgments.yardsticks import ACCURACY

_ALWAYS_LISTED = ("majority", "dawid_skene", "weighted", BEST_JUDGE)
_ACCURACY = {"accuracy": "agreement", "low": "agreement_low", "high": "agreement_high"}


def _rows(frame: pd.DataFrame | None) -> list[dict[str, Any]]:
    return [] if frame is None else records(frame)


def _by_key(frame: pd.DataFrame | None, key: str) -> dict[str, dict[str, Any]]:
    return {row.pop(key): row for row in _rows(frame)}


def _judges(audit: Audit) -> dict[str, dict[str, Any]]:
    board = audit.judges
    if audit.reference == "peers":  # agreeing with other models is no evidence of being right
        board = board.rename(columns=_ACCURACY).assign(**dict.fromkeys(["right", *_ACCURACY], np.nan))
    elif (board["right"] % 1 == 0).all():
        board = board.astype({"right": int})
    classes: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in _rows(unless_thin(lambda: audit.classes[["judge", "category", "recall", "precision"]])):
        classes[row.pop("judge")][row.pop("category")] = row
    return {
        name: {"correlation": None, **row, "classes": classes[name]} for name, row in _by_key(board, "judge").items()
    }


def _figures(audit: Audit) -> dict[str, Any]:
    together, is_scored = unless_thin(lambda: audit.dependence), audit.scored_items.any()
    unscored = {name: dict.fromkeys(_ACCURACY) for name in _ALWAYS_LISTED}
    return {
        "items": len(audit.table.items),
        "scored_items": int(audit.scored_items.sum()),
        "judges": _judges(audit),
        "base_rates": {} if unless_thin(lambda: audit.classes) is None else base_rates(audit.table).to_dict(),
        "aggregators": unscored | _by_key(unless_thin(lambda: audit.aggregators), "aggregator"),
        "error_correlation": together and together.correlation,
        "effective_judges": together and together.effective_judges,
        "independence_fails": together and together.independence_fails,
        "unanimous": int(audit.unanimous.sum()),
        "unanimous_wrong": int(audit.unanimous_wrong.sum()) if is_scored else None,
        "any_right": int(audit.any_right.sum()) if is_scored else None,
        "slices": {},
    }


def _ceiling(audit: Audit, ceiling: Estimate) -> dict[str, float]:
    people = audit.scoring.outcomes[audit.scoring.referees[audit.scoring.outcomes["judge"]]]
    return ACCURACY.score(people).named("accuracy") | dict(zip(audit.yardstick.columns, astuple(ceiling), strict=True))


def summary(audit: Audit) -> dict[str, Any]:
    """All of the `audit`. `slices` is empty unless it was given a column to slice by."""
    codes, values = sliced(audit.table.metadata, audit.by) if audit.by else (np.zeros(0), [])
    ceiling, pairs = unless_thin(lambda: audit.ceiling), unless_thin(lambda: audit.agreement)
    return {
        "name": audit.table.name,
        "criterion": audit.table.criterion or None,
        "provenance": audit.table.provenance,
        "reference": audit.reference,
        "incomplete": audit.is_incomplete,
        "findings": headline(audit),
        **_figures(audit),
        "slices": {value: _figures(audit.narrowed(np.flatnonzero(codes == i))) for i, value in enumerate(values)},
        "worst_slices": _rows(unless_thin(lambda: audit.worst_slices)),
        "subpanels": _rows(unless_thin(lambda: audit.subpanels)),
        "subpanels_by_cost": _rows(unless_thin(lambda: audit.subpanels_by_cost)),
        "suspect_truths": audit.table.items["item"].take(audit.suspects.index).tolist(),
        "ceiling": ceiling and _ceiling(audit, ceiling),
        "alpha": unless_thin(lambda: audit.alpha),
        "agreement": {} if pairs is None else dict(zip(pairs.index, _rows(pairs), strict=True)),
        "alt_test": _by_key(unless_thin(lambda: audit.alt_test), "judge"),
    }
