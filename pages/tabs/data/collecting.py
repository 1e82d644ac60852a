"""Give people their judging links, and watch the coverage fill in."""

import time

import pandas as pd
import streamlit as st

from voirdire.core.charts.previews import coverage_chart
from voirdire.core.errors import VoirdireError
from voirdire.core.store.jobs import log_file
from voirdire.core.store.links import Collection, invite, load_collection, revoke
from voirdire.core.trees.coverage import coverage, judgments_per_judge
from voirdire.models.jobs.control import spawn
from voirdire.pages.parts import stored
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.components import chart
from voirdire.pages.parts.selection import controls_row, pick_study
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import explaining_errors, muted, notice

_STARTUP_SECONDS = 60


def _start_server(study: str, port: int, host: str) -> None:
    workspace = stored.workspace()
    log = log_file(workspace, "collect")
    log.write_bytes(b"")
    spawn(workspace, "collect", "collect", "--quiet", f"--port={port}", f"--host={host}", "--", study)
    deadline = time.monotonic() + _STARTUP_SECONDS
    while not load_collection(workspace, study).server:
        said = log.read_text(encoding="utf-8", errors="replace")
        if "Error: " in said or time.monotonic() > deadline:
            raise VoirdireError(said.rpartition("Error: ")[2] or "The judging page did not start.")
        time.sleep(0.2)


@explaining_errors()
def _controls(study: str, collection: Collection) -> None:
    names = st.text_area("New judges, one name a line", key=f"judges-{len(collection.tokens)}")
    target = st.number_input("Judgments wanted on each step", 1, value=collection.target)
    judges = [line for line in names.splitlines() if line.strip()]
    if collection.server:
        with controls_row():
            if action("Save judges and target", primary=True):
                invite(stored.workspace(), study, judges, target)
                st.rerun()
            if action("Stop collecting"):
                collection.server.kill()  # every answer is one transaction, so there is nothing to finish
                while load_collection(stored.workspace(), study).server:
                    time.sleep(0.1)
                st.rerun()
        return
    port = st.number_input("Port", 0, 65535, 8600, help="0 takes any free one.")
    is_open = st.checkbox("Reachable from other machines", help="Only the judging page is served, and only by link.")
    if action("Start collecting", primary=True):
        invite(stored.workspace(), study, judges, target)
        with st.spinner("Starting the judging page…"):
            _start_server(study, port, "0.0.0.0" if is_open else "127.0.0.1")
        st.rerun()


def _progress(name: str, collection: Collection) -> None:
    study = stored.study(name)
    if not study.steps.empty:
        steps = coverage(study)
        full = (steps["judgments"] >= collection.target).sum()
        muted(f"{full:,} of {len(steps):,} steps have their {collection.target} judgments by people.")
        chart("Coverage", coverage_chart(steps, collection.target))
    if not collection.server:
        notice("Press Start collecting, and each judge's link appears here. Links stay valid when you stop and start.")
        return
    done = judgments_per_judge(study)
    rows = [(judge, done.get(judge, 0), link) for judge, link in collection.links().items()]
    table(pd.DataFrame(rows, columns=["Judge", "Judgments", "Link, for this judge alone"]), "links")


@explaining_errors()
def show() -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        study = pick_study()
        collection = load_collection(stored.workspace(), study.name)
        _controls(study.name, collection)
        if collection.tokens:
            with st.popover("Revoke a link"):
                judge = st.selectbox("Judge", list(collection.tokens))
                if action("Revoke", help="The judge's judgments stay."):
                    revoke(stored.workspace(), study.name, judge)
                    st.rerun()
    with right:
        st.fragment(_progress, run_every=3 if collection.server else None)(study.name, collection)
