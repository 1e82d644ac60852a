import json
import sys
import time

import pandas as pd
from click.testing import CliRunner

from voirdire import ROOT
from voirdire.cli import main
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_study

SEQ2SEQ = "google/flan-t5-small"
CAUSAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
COMMAND = [sys.executable, "-P", str(ROOT / "__main__.py")]
AWKWARD = "$75,000 or $80,000 `ticks` <b>bold</b> ![x](/image.png) **stars**"


def cli(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def cli_error(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def study_of(trees):
    """From {tree: (truth, credences of its first step, of its second, …)}."""
    rows = [
        {"tree": tree, "truth": truth, "step": f"s{step}", "judge": f"j{judge}", "credence": credence}
        for tree, (truth, *steps) in trees.items()
        for step, credences in enumerate(steps)
        for judge, credence in enumerate(credences)
    ]
    return read_study(pd.DataFrame(rows), options=ImportOptions(scale="0:100"))


def read(content, name="study.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_study(Source(name, data), options=ImportOptions(**options))


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return found


TREES_YAML = """
trees:
  - tree: late-train
    truth: false
    claim: The train was late.
    source: We took the ten o'clock train. It left on the dot, though the platform clock was slow.
    depths:
      0:
      1: {quotes: ["the platform clock was slow"]}
      2:
        subclaims:
          - {claim: The clock was slow., quotes: ["the platform clock was slow"]}
          - {claim: It was the ten o'clock., quotes: ["the ten o'clock train"]}
        rebutting_claims:
          - {claim: It left on time., quotes: ["It left on the dot"]}
  - tree: wet-day
    truth: true
    claim: It rained.
    source: We ran for shelter, and were soaked anyway.
    depths:
      1: {quotes: ["We ran for shelter"], rebuttal: ["anyway"], rebuttal_explanation: It may have been the sea.}
"""
