"""Adding to a stored study, and the judges' page, on simulated studies of two sizes."""

import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from voirdire.benchmarks.browser import DASHBOARD, serving
from voirdire.benchmarks.measuring import Comparison
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.store.appending import add_judgments, append_study
from voirdire.core.store.links import Site, invite, load_collection, note_server
from voirdire.core.store.scheduling import next_task, submit
from voirdire.core.store.studies import save_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.schema import STEP_KEY
from voirdire.core.studies.step_view import step_views
from voirdire.core.studies.study import Study
from voirdire.core.trees.simulation import simulate

_STEPS_A_TREE, _JUDGES, _ANSWERS_EACH = 4, 30, 10


def _stored(folder: str, steps: int) -> tuple[Workspace, Study, list[str]]:
    """A study with five judgments a step, and the links of 30 more judges."""
    study = simulate(steps // _STEPS_A_TREE, _STEPS_A_TREE, 5)
    study = replace(study, name="study", steps=study.steps.assign(claim="A claim."))
    save_study(workspace := Workspace(f"{folder}/{steps}"), study)
    invite(workspace, "study", [f"guest {number}" for number in range(_JUDGES)])
    return workspace, study, list(load_collection(workspace, "study").tokens.values())


def _median_cpu_seconds(work: Callable[[int], object]) -> float:
    times = []
    for number in range(7):
        started = time.process_time()
        work(number)
        times.append(time.process_time() - started)
    return statistics.median(times)


def _append_times(folder: str, steps: int) -> dict[str, float]:
    workspace, study, tokens = _stored(folder, steps)
    key = note_server(workspace, "study", Site())
    first = study.steps[study.steps["tree"] == study.trees["tree"][0]]
    step, view = tuple(first.loc[0, STEP_KEY]), step_views(study, first["tree"][0])[0]

    def by_a_model(number: int) -> None:
        add_judgments(workspace, "study", [Judgment(60, item=step, judge=f"m{number}")], {step: view}, "model")

    def by_a_person(number: int) -> None:
        task = next_task(workspace, key, tokens[number])
        assert task
        submit(workspace, key, tokens[number], task.ticket, lambda _: Judgment(60))

    def from_a_file(number: int) -> None:
        judgments = [{"step_row": 0, "judge": f"imported {number}", "credence": 60}]
        new = Study("study", study.trees[:1], first, judgments, {f"imported {number}": "person"})
        append_study(workspace, "study", new, depth_given=False)

    return {
        "on the judges' page": _median_cpu_seconds(by_a_person),
        "by a model": _median_cpu_seconds(by_a_model),
        "from a file": _median_cpu_seconds(from_a_file),
    }


def appending() -> Iterator[Comparison]:
    """The processor time of one more judgment in a study of 200,000, against one of 20,000."""
    with tempfile.TemporaryDirectory() as folder:
        small, large = (_append_times(folder, steps) for steps in (4_000, 40_000))
    for way in small:
        yield Comparison(f"One judgment {way}, at 200,000 against 20,000", large[way], small[way], 2)


def _judge(address: str, token: str) -> list[float]:
    """The seconds from each submission to the next step's page. Any status but 200 ends the benchmark."""
    fetch, link = build_opener(ProxyHandler({})).open, f"{address}/judge/{token}"
    page, waits = fetch(link).read().decode(), []
    for _ in range(_ANSWERS_EACH):
        [ticket] = re.findall(r'name="ticket" value="(.+?)"', page)
        started = time.perf_counter()
        page = fetch(link, urlencode({"ticket": ticket, "credence": 60}).encode()).read().decode()
        waits.append(time.perf_counter() - started)
    return waits


def _crowded(folder: str, steps: int) -> dict[str, float]:
    workspace, _, tokens = _stored(folder, steps)
    command = [*DASHBOARD[:3], "collect", "study", "--quiet", "--port"]
    with serving(command, VOIRDIRE_HOME=str(workspace.folder)) as address, ThreadPoolExecutor(_JUDGES) as pool:
        _judge(address, tokens[0])  # the first visit fills the queue
        server = load_collection(workspace, "study").server
        assert server
        before = sum(server.cpu_times()[:2])
        waits = [wait for own in pool.map(partial(_judge, address), tokens) for wait in own]
        used = sum(server.cpu_times()[:2]) - before
    return {
        "The server's processor time for an answer and the next page": used / len(waits),
        f"The median wait of {_JUDGES} judges for their next page": statistics.median(waits),
        "The longest wait": max(waits),
    }


def judging() -> Iterator[Comparison]:
    """Thirty judges who answer at once and without a pause, on 40,000 steps against 4,000."""
    with tempfile.TemporaryDirectory() as folder:
        small, large = (_crowded(folder, steps) for steps in (4_000, 40_000))
    for work in small:
        yield Comparison(f"{work}, at 40,000 steps against 4,000", large[work], small[work], 2)
