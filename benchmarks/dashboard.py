"""The dashboard in Chromium: a slider's latency, a cold start, and a crowd."""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from voirdire import ROOT
from voirdire.benchmarks.browser import DASHBOARD, chromium, serving
from voirdire.benchmarks.crowd import crowded_demo
from voirdire.benchmarks.measuring import Comparison
from voirdire.benchmarks.votes import simulated_panel
from voirdire.core.store.jobs import load_job
from voirdire.core.store.studies import save_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.core.trees.simulation import simulate
from voirdire.models.jobs.control import cancel_job, start_job
from voirdire.models.jobs.kinds.train import TrainJob
from voirdire.models.training.recipes import make_recipe

_MOVES = 20
_VISITORS = 20
# From the pointer's event to the end of the first frame in which everything that `shown` reads has changed.
_STOPWATCH = """([eventName, source]) => {
  const shown = new Function(`return ${source}`), before = shown();
  window.latency = new Promise((resolve) => addEventListener(eventName, ({ timeStamp }) => {
    const check = () => setTimeout(() =>
      shown().every((now, i) => now !== before[i])
        ? resolve(performance.now() - timeStamp) : requestAnimationFrame(check));
    requestAnimationFrame(check);
  }, { once: true, capture: true }));
}"""
_OURS = "[document.querySelector('.vd-sliders output').textContent]"
_PLAIN = "[...document.querySelectorAll('.js-plotly-plot')].map((plot) => plot.layout?.meta)"


def _streamlit(script: Path) -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true", "--server.port"]


def _latency(page: Page, track: Locator, *, while_dragging: bool) -> float:
    """Streamlit's slider is timed from its release, since it does nothing before."""
    page.wait_for_timeout(2000)
    box, times = track.bounding_box(), []
    assert box
    page.mouse.move(box["x"] + box["width"] / 4, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    for move in range(_MOVES):
        page.evaluate(_STOPWATCH, ["pointermove", _OURS] if while_dragging else ["pointerup", _PLAIN])
        # Each move passes a notch, even on a slider that has only fourteen.
        page.mouse.move(box["x"] + box["width"] * (0.4 + 0.1 * abs(move % 10 - 5)), middle)
        if not while_dragging:
            page.mouse.up()
        times.append(page.evaluate("window.latency"))
        if not while_dragging:
            page.wait_for_timeout(300)
            page.mouse.down()
    page.close()
    return float(statistics.median(times))


def _page(browser: Browser, address: str, ready: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    page.goto(address, wait_until="commit")
    page.wait_for_selector(ready, timeout=120_000)
    return page


def _workspace_with(study: Study, folder: Path) -> Workspace:
    save_study(workspace := Workspace(folder), study)
    shutil.copytree(ROOT / ".streamlit", folder / ".streamlit")  # the baselines get the same tuned settings
    return workspace


def _cold_start(browser: Browser, command: Sequence[str], folder: Path, ready: str) -> float:
    started = time.perf_counter()
    # Python keeps compiled modules unless it is told not to, and Streamlit's own were compiled as it was installed.
    with serving(command, folder, VOIRDIRE_HOME=str(folder), PYTHONDONTWRITEBYTECODE="") as address:
        page = _page(browser, address, ready)
        taken = time.perf_counter() - started
        page.close()
    return taken


def cold_start(ought: Study) -> Iterator[Comparison]:
    """From starting the process to the first heatmap of `ought`, against an app that shows one word."""
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        _workspace_with(ought, folder := Path(name))
        (empty := folder / "empty.py").write_text("import streamlit as st\nst.text('ready')")
        contenders = ((DASHBOARD, ".heatmaplayer image"), (_streamlit(empty), "[data-testid=stText]"))
        starts = [[_cold_start(browser, command, folder, ready) for command, ready in contenders] for _ in range(5)]
        ours, baseline = map(statistics.median, zip(*starts, strict=True))
        yield Comparison("Cold start to the first chart", ours, baseline, 2.5)


def slider(ought: Study) -> Iterator[Comparison]:
    """From a move of the slider to the repaint, on `ought` and on a large study, against Streamlit's own slider."""
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        workspace = _workspace_with(ought, folder := Path(name))
        save_study(workspace, simulate(10_000, name="large"))
        save_study(workspace, simulated_panel())
        latencies = []
        with serving(VOIRDIRE_HOME=name) as address:
            for study, label in (("ought", "Percentile"), ("large", "Percentile"), ("panel", "Judges asked")):
                page = _page(browser, f"{address}/?study={study}", ".vd-explorer[data-ready]")
                latencies.append(_latency(page, page.get_by_role("slider", name=label), while_dragging=True))
        with serving(
            _streamlit(Path(__file__).with_name("plain_slider_app.py")), folder, VOIRDIRE_HOME=name
        ) as address:
            page = _page(browser, address, ".scatterlayer .point")
            plain = _latency(page, page.get_by_test_id("stSlider").locator("> div").last, while_dragging=False)
        yield Comparison("Slider move to repaint", latencies[0], plain, 1 / 10, "ms")
        yield Comparison("The same at 10,000 trees", latencies[1], latencies[0], 3, "ms")
        yield Comparison("The same at 100,000 items by 14 judges", latencies[2], latencies[0], 1.5, "ms")


def crowd(ought: Study) -> Iterator[str]:
    """Visitors to a demo of `ought`, beside a training job."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        save_study(workspace := Workspace(folder), ought)
        recipe = asdict(make_recipe("quick", steps=100_000))
        job = start_job(
            workspace,
            TrainJob.from_dict({"set": "civpro", "name": "busy", "model": "google/flan-t5-small", "recipe": recipe}),
        )
        try:
            while load_job(workspace, job).state in ("waiting", "running") and not load_job(workspace, job).done:
                time.sleep(0.5)
            faults = crowded_demo(browser, workspace, _VISITORS)
            training = load_job(workspace, job)
        finally:
            cancel_job(workspace, job)
        beside = f"a job that is {training.state} at step {training.done}"
        yield f"{_VISITORS} visitors to a demo, beside {beside}: {faults or 'no fault'}"
