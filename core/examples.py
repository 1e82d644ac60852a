"""The examples that ship with the package."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from voirdire import ROOT
from voirdire.core.formats.study_json import read_study_json
from voirdire.core.panels.civpro import generate_civpro
from voirdire.core.panels.civpro_hard import generate_civpro_hard
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.studies.study import Study
from voirdire.core.trees.simulation import simulate


def _recorded(file: str) -> Any:
    return json.loads((ROOT / "data" / file).read_text(encoding="utf-8"))


@cache
def example_study(name: str = "example", file: str = "example.json") -> Study:
    """docs/results.md says how to remake each one's judgments."""
    return read_study_json(_recorded(file), file, name)


@cache
def example_run(name: str = "civpro-recorded", file: str = "civpro-run.json") -> Run:
    return replace(Run.from_dict(_recorded(file)), name=name)


@cache
def recorded_experiments(kind: str) -> list[dict[str, Any]]:
    """The results of this `kind` in data/experiments.json. Each is what its own `command` prints with --json."""
    return [result for result in _recorded("experiments.json") if result["kind"] == kind]


OPENING_RUN = "civpro-hard-recorded"
EMBEDDED_ANALYSES: dict[str, Callable[[], Study]] = {
    f"{run}-analyses": partial(example_study, f"{run}-analyses", file)
    for run, file in ((OPENING_RUN, "civpro-hard-analyses.json"), ("civpro-recorded", "civpro-analyses.json"))
}
EMBEDDED_STUDIES: dict[str, Callable[[], Study]] = {
    "example": example_study,
    "simulated": cache(simulate),
    **EMBEDDED_ANALYSES,
}
EMBEDDED_SETS: dict[str, Callable[[], QuestionSet]] = {"civpro": generate_civpro, "civpro-hard": generate_civpro_hard}
EMBEDDED_RUNS: dict[str, Callable[[], Run]] = {
    OPENING_RUN: partial(example_run, OPENING_RUN, "civpro-hard-run.json"),
    "civpro-recorded": example_run,
    "civpro-small-panel": partial(example_run, "civpro-small-panel", "civpro-small-run.json"),
}
