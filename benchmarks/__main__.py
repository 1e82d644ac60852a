"""`python -m voirdire.benchmarks [NAME…]`"""

import importlib
import os
import sys
from pathlib import Path

import click

from voirdire.core.errors import VoirdireError
from voirdire.core.lookup import open_study
from voirdire.core.store.workspace import Workspace

# Name -> module, function, and whether it takes the Ought study.
_BENCHMARKS = {
    "ought": ("engine", "on_ought", True),
    "scale": ("engine", "at_scale", False),
    "audit": ("audit", "at_scale", False),
    "votes": ("votes", "grid", False),
    "corrections": ("votes", "corrections", False),
    "importing": ("importing", "against_pandas", False),
    "appending": ("storage", "appending", False),
    "judging": ("storage", "judging", False),
    "formats": ("formats", "reading_and_writing", False),
    "cold-start": ("dashboard", "cold_start", True),
    "slider": ("dashboard", "slider", True),
    "crowd": ("dashboard", "crowd", True),
    "training": ("language_models", "training", False),
    "quick": ("language_models", "quick", False),
    "answering": ("language_models", "answering", False),
}
_GROUPS = {"browser": ("cold-start", "slider")}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*_BENCHMARKS, *_GROUPS]))
def main(names: tuple[str, ...]) -> None:
    """Run these benchmarks, or all. The Ought study comes from VOIRDIRE_TEST_DATA, or else from the workspace."""
    data = os.environ.get("VOIRDIRE_TEST_DATA")
    chosen = [member for name in names or _BENCHMARKS for member in _GROUPS.get(name, (name,))]
    for module, function, takes_ought in map(_BENCHMARKS.__getitem__, chosen):
        try:
            studies = (
                [open_study(Workspace(), str(Path(data, "ought/data.json")) if data else "ought")]
                if takes_ought
                else []
            )
        except VoirdireError as error:
            sys.exit(f"{error} Run `voirdire download ought` first.")
        for result in getattr(importlib.import_module(f"voirdire.benchmarks.{module}"), function)(*studies):
            print(result, flush=True)


if __name__ == "__main__":
    main()
