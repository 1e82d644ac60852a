"""The record of a frozen plan, as a study keeps it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from pydantic import ConfigDict, with_config


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Plan:
    """`seen_trees` had any judgment when the plan was frozen, so they can never confirm it.

    `frozen_at` is in seconds since 1970, and None in a plan that is older than the keeping of such times.
    `withdrawn` is a date, or empty: a withdrawn plan stays on record, so that none can be dropped in silence.
    """

    study: str
    date: str
    fingerprint: str
    depth: int
    min_judgments: int
    panel: str
    excluded_judges: list[str]
    drop_contaminated: bool
    step_rule: str
    tree_rule: str
    percentile: float
    threshold: float
    seen_trees: list[str]
    study_id: str = ""
    frozen_at: float | None = None
    where: list[list[str]] = field(default_factory=list)
    withdrawn: str = ""
    criterion: str = ""
    good: float | None = None

    def repeats(self, other: Plan) -> bool:
        """Whether this plan and `other` differ in nothing but the moment of freezing."""
        return replace(self, date=other.date, frozen_at=other.frozen_at) == other
