"""Give people their judging links, and watch the coverage fill in."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

import psutil
import streamlit as st

from voirdire.core.charts.previews import coverage_chart
from voirdire.core.errors import VoirdireError
from voirdire.core.store.jobs import log_file
from voirdire.core.store.links import (
    EVERY_INTERFACE,
    LOOPBACK,
    Collection,
    Site,
    ask_for_labels,
    handed_out,
    invite,
    load_collection,
    revoke,
)
from voirdire.core.studies.samples import waiting
from voirdire.core.studies.study import Study
from voirdire.core.trees.coverage import coverage, describe_shortfall, judgments_per_judge, shortfall
from voirdire.core.words import count
from voirdire.models.jobs.control import spawn
from voirdire.pages.parts.controls.actions import action, confirmed_deletion
from voirdire.pages.parts.controls.selection import controls_row, pick_criterion, pick_study
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.judge_links import judge_links
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.tabs.data import checking

_TASKS = {"sample": "Check a sample", "links": "Judging links"}
_STARTUP_SECONDS = 60
_OWN_MACHINE = (LOOPBACK, "localhost", "::1")


def _start_server(study: str, site: Site) -> None:
    workspace = stored.workspace()
    log = log_file(workspace, "collect")
    log.write_bytes(b"")
    where = (f"--port={site.port}", f"--host={site.host}", f"--public-url={site.public_url}")
    judging = ["--no-sample"] * (load_collection(workspace, study).labels is None)
    spawn(workspace, "collect", "collect", "--quiet", *where, *judging, "--", study)
    deadline = time.monotonic() + _STARTUP_SECONDS
    while not load_collection(workspace, study).server:
        said = log.read_text(encoding="utf-8", errors="replace")
        if "Error: " in said or time.monotonic() > deadline:
            raise VoirdireError(said.rpartition("Error: ")[2] or "The judging page did not start.")
        time.sleep(0.2)


def _site(study: str, last: Site) -> Site:
    """The form starts from where the collection was last served, so that the links stay the same."""
    port = st.number_input("Port", 0, 65535, last.port, help="0 takes any free one.", **kept("port", study, last))
    was_open = last.host not in _OWN_MACHINE
    about = "Only the judging page is served, and only by link."
    is_open = st.checkbox("Reachable from other machines", was_open, help=about, **kept("is-open", study, last))
    public_url = st.text_input(
        "Public address",
        last.public_url,
        placeholder="Optional",
        help="What the links begin with, if judges come through a proxy or a tunnel.",
        **kept("public-url", study, last),
    )
    return Site(last.host if is_open == was_open else EVERY_INTERFACE if is_open else LOOPBACK, port, public_url)


@explaining_errors()
def _controls(study: str, collection: Collection, noun: str, labels: str | None) -> None:
    names = st.text_area("New judges, one name a line", **kept("new-judges", study, *collection.tokens.values()))
    target = collection.target
    if labels is None:
        target = st.number_input(f"Judgments wanted on each {noun}", 1, value=target, **kept("target", study, target))
    judges = [line for line in names.splitlines() if line.strip()]

    def save() -> None:
        invite(stored.workspace(), study, judges, target)
        ask_for_labels(stored.workspace(), study, labels)

    if collection.server:
        with controls_row():
            if action("Save judges and target", primary=True):
                save()
                st.rerun()
            if action("Stop collecting"):
                with suppress(psutil.NoSuchProcess):
                    collection.server.kill()  # every answer is one transaction, so there is nothing to finish
                while load_collection(stored.workspace(), study).server:
                    time.sleep(0.1)
                st.rerun()
        return
    site = _site(study, collection.site)
    if collection.address and site.checked().address != collection.address:
        notice("This changes the links. Those that you have sent will no longer work.", "warning")
    if action("Start collecting", primary=True):
        site = site.checked()
        save()
        with st.spinner("Starting the judging page…"):
            _start_server(study, site)
        st.rerun()


def _revoking(study: str, collection: Collection) -> None:
    with controls_row():
        judge = st.selectbox("Revoke the link of", list(collection.tokens), None, placeholder="Choose a judge")
        if judge:
            consequence = f"The link of “{judge}” stops working, for good. Their judgments stay."
            shut_out = partial(revoke, stored.workspace(), study, judge)
            confirmed_deletion("Revoke", consequence, shut_out, f"Revoked the link of “{judge}”.", "link")


def _links(study: Study, collection: Collection) -> None:
    if not collection.address:
        notice("Press Start collecting, and each judge's link appears here. Links stay valid when you stop and start.")
        return
    if not collection.server:
        notice("The collection is stopped. These links work again once you start it.")
    judge_links(collection.links(), judgments_per_judge(study))


@explaining_errors()
def _progress(name: str) -> None:
    study, collection = stored.study(name), load_collection(stored.workspace(), name)
    if collection.labels is not None:
        _links(study, collection)
        sampled = study.on(next((one.label for one in study.about.criteria if one.name == collection.labels), None))
        muted(f"The links hand out the sample: {count(len(waiting(sampled)), study.noun)} still without a truth.")
        return
    steps, target = coverage(study), collection.target
    if collection.tokens:
        found = shortfall(study, target, collection.tokens, handed_out(stored.workspace(), name))
        for warning in describe_shortfall(found, target):
            notice(warning, "warning")
    _links(study, collection)
    if not steps.empty:
        full = (steps["judgments"] >= target).sum()
        muted(f"{full:,} of {count(len(steps), study.step_noun)} have their {count(target, 'judgment')} by people.")
        chart("Coverage", coverage_chart(steps, target, study.step_noun))


def _judging(whole: Study, study: Study, side: Any) -> None:
    with side:
        collection = load_collection(stored.workspace(), study.name)
        asked = collection.labels if collection.tokens or not waiting(study) else study.criterion.name
        if study.sample.chances or asked is not None:
            about = "Each answer then becomes its item's truth, and is no judgment."
            is_on = st.toggle("Hand out the sample", asked is not None, help=about, **kept("labels", study.name, asked))
            asked = study.criterion.name if is_on else None
        if asked is None and len(whole.about.criteria) > 1:
            muted(f"People judge only the first criterion, “{whole.criterion.label}”.")
        _controls(study.name, collection, study.step_noun, asked)
        if collection.tokens:
            _revoking(study.name, collection)
    st.fragment(_progress, run_every=3 if collection.server else None)(study.name)


def show() -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        with controls_row():
            study = pick_criterion(whole := pick_study())
        task = url.choice("task", _TASKS, "sample" if study.sample.chances else "links")
        shown: dict[str, Any] = {"format_func": _TASKS.__getitem__, "label_visibility": "collapsed"}
        st.segmented_control("Task", list(_TASKS), required=True, **shown, **url.binding("task", task))
    with right:
        if study.judgments.empty:
            navigation.link("models", "Have a model judge it, by a rubric", tab="Run", on="study", study=study.name)
        if task == "sample":
            checking.show(study, left)
        else:
            _judging(whole, study, left)
