"""One kind of job a file. Each subclass of `spec.JobSpec` registers itself."""

from collections.abc import Mapping
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.plugins import defined_in
from voirdire.models.jobs.spec import KINDS, JobSpec


def read_spec(kind: str, stored: Mapping[str, Any]) -> JobSpec[Any]:
    """The typed spec of a job of this `kind`, from its `stored` fields."""
    if kind not in KINDS:
        defined_in(__name__)
    if kind not in KINDS:
        raise VoirdireError(f"This version of Voirdire has no job of the kind “{kind}”.")
    return KINDS[kind].from_dict(stored)
