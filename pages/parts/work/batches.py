"""A job's batch on a page: its requests to take away, and a place for the replies."""

import io
import zipfile
from collections.abc import Sequence

import streamlit as st

from voirdire.core.store.batches import BatchRequest, open_requests
from voirdire.core.store.jobs import Job
from voirdire.core.words import count
from voirdire.models.jobs.batch_files import batch_bytes, part_files, split_requests, take_replies, why_split
from voirdire.models.jobs.control import resume_job
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.display.tables import download
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.text import muted, notice


def _archive(parts: Sequence[Sequence[BatchRequest]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in part_files(parts).items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def _offer(job: Job, requests: Sequence[BatchRequest]) -> None:
    muted("Take the requests to OpenAI's Batch API, to vLLM's run-batch or to any reader. They hold no truth.")
    if why := why_split(requests):
        muted(f"{why} Take them in parts.")
    with st.container(horizontal=True):
        download("Requests", f"job-{job.id}-requests.jsonl", lambda: batch_bytes(requests), f"requests-{job.id}")
        with st.popover("In parts", key=f"split-{job.id}"):
            about = "No part holds two prompts about one item, tree or question, or two stages of a run."
            apart = st.checkbox("Keep related prompts apart", True, f"apart-{job.id}", about)
            size = st.number_input(
                "Requests in a part, at most", 1, None, None, key=f"size-{job.id}", placeholder="Any"
            )
            parts = split_requests(requests, size, apart)
            download(count(len(parts), "part"), f"job-{job.id}-parts.zip", lambda: _archive(parts), f"parts-{job.id}")


def batch_controls(job: Job) -> None:
    """For a `job` that awaits a batch."""
    workspace = stored.workspace()
    if requests := open_requests(workspace, job.id):
        left_out = f"left-out-{job.id}"
        if st.session_state.get(left_out):
            notice(st.session_state[left_out], "warning")
        _offer(job, requests)
        # A new round has a new time, and so an empty uploader.
        key = f"replies-{job.id}-{job.updated}"
        files = st.file_uploader("Replies, in one file or several", accept_multiple_files=True, key=key)
        if not files or not action("Read the replies", primary=True, key=f"read-{job.id}"):
            return
        received = take_replies(workspace, job.id, [(file.name, file.getvalue()) for file in files])
        st.session_state[left_out] = " ".join(received.warnings)
    elif not action("Go on", primary=True, key=f"go-on-{job.id}", help="Its replies came in through another job."):
        return
    resume_job(workspace, job.id)
    st.rerun()
