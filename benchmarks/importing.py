"""Importing a table, against pandas' `read_csv` and `to_sql`. Each runs in a process of its own."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from voirdire.benchmarks.measuring import Comparison

_JUDGMENTS, _JUDGES_AN_ITEM, _JUDGES = 200_000, 5, 200
# The first, small import loads the modules.
_MEASURED = """import pathlib, resource, sqlite3, sys, time, pandas
{}
for file in map(pathlib.Path, sys.argv[2:]):
    home, started = sys.argv[1], time.process_time()
    {}
print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""
_OURS = _MEASURED.format(
    "from voirdire.core.formats.reading import read_study_file; from voirdire.core.store import studies, workspace",
    "studies.save_study(workspace.Workspace(home), read_study_file(file))",
)
_PANDAS = _MEASURED.format("", "pandas.read_csv(file).to_sql(file.stem, sqlite3.connect(f'{home}/db'), index=False)")


def _write_table(file: Path, words_each: int) -> None:
    chance = Random(0)
    words = ["".join(chance.choices("aeinorstué", k=7)) for _ in range(5_000)]
    with file.open("w", encoding="utf-8") as table:
        table.write("tree,truth,judge,credence,explanation\n")
        for item in range(_JUDGMENTS // _JUDGES_AN_ITEM):
            for judge in chance.sample(range(_JUDGES), _JUDGES_AN_ITEM):
                explanation = " ".join(chance.choices(words, k=words_each))
                table.write(f'item-{item},{item % 2 == 0},judge-{judge},{chance.randint(0, 100)},"{explanation}"\n')


def _costs(script: str, file: Path) -> list[float]:
    """The processor seconds of importing `file`, and the whole process's peak of memory in MB."""
    with tempfile.TemporaryDirectory() as home:
        (small := Path(home, "small.csv")).write_text("tree,judge,credence\nt,A,80\n")
        return list(map(float, subprocess.check_output([sys.executable, "-Pc", script, home, small, file]).split()))


def _median_costs(words_each: int, rounds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        _write_table(file := Path(folder, "judgments.csv"), words_each)
        costs = [_costs(_OURS, file) + _costs(_PANDAS, file) for _ in range(rounds)]
    return list(map(statistics.median, zip(*costs, strict=True)))


def against_pandas() -> Iterator[Comparison]:
    """The time without explanations, and the memory with them."""
    ours, _, theirs, _ = _median_costs(words_each=0, rounds=7)
    yield Comparison(f"Import of {_JUDGMENTS:,} judgments", ours, theirs, 3)
    _, ours, _, theirs = _median_costs(words_each=115, rounds=1)
    yield Comparison("Its peak of memory, with 1 KB of explanation each", ours, theirs, 1.5, "MB")
