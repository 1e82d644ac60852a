"""Studies, panels, formats, charts and storage, with no dashboard and no model. The notebook API is exported here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from voirdire.core.errors import CannotCompute, NeedsDecision, VoirdireError

if TYPE_CHECKING:
    from voirdire.core.notebook import (
        agreement,
        analyses_as_chains,
        audit,
        certify,
        chains,
        checked_vote,
        compare,
        compare_conditions,
        compare_depths,
        compare_methods,
        compare_rules,
        estimate,
        evaluate,
        figure,
        fit,
        heatmap,
        label,
        load,
        load_run,
        rank,
        sample,
        save,
        stability,
        step_dots,
        sweep,
        tree_dots,
    )

__all__ = [
    "CannotCompute",
    "NeedsDecision",
    "VoirdireError",
    "agreement",
    "analyses_as_chains",
    "audit",
    "certify",
    "chains",
    "checked_vote",
    "compare",
    "compare_conditions",
    "compare_depths",
    "compare_methods",
    "compare_rules",
    "estimate",
    "evaluate",
    "figure",
    "fit",
    "heatmap",
    "label",
    "load",
    "load_run",
    "rank",
    "sample",
    "save",
    "stability",
    "step_dots",
    "sweep",
    "tree_dots",
]


def __getattr__(name: str) -> Any:
    # On first use, so that importing one small module of the core does not import all of it.
    if name in __all__:
        return getattr(import_module("voirdire.core.notebook"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
