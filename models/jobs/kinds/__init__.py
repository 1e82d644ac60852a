"""One kind of job a file. Each subclass of `spec.JobSpec` registers itself."""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.models.jobs.spec import KINDS, JobSpec


def read_spec(kind: str, stored: Mapping[str, Any]) -> JobSpec[Any]:
    """The typed spec of a job of this `kind`, from its `stored` fields."""
    if kind not in KINDS:
        for module in pkgutil.iter_modules(__path__):
            importlib.import_module(f"{__name__}.{module.name}")
    if kind not in KINDS:
        raise VoirdireError(f"This version of Voirdire has no job of the kind “{kind}”.")
    return KINDS[kind].from_dict(stored)
