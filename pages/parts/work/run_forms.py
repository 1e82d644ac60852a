"""What the pages that show a run share: choosing it, narrowing it, saying what it is, renaming and deleting it."""

import pandas as pd
import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.comparison import require_complete
from voirdire.core.panels.judgments import metadata_frame
from voirdire.core.panels.runs import Run
from voirdire.core.report.findings import provenance
from voirdire.core.store.references import names_by_id
from voirdire.core.store.runs import delete_run, rename_run
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.controls.filter import filter_control, where_in_url
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice, paragraph

# What was chosen for one run, and so is taken out when another is opened.
OF_ONE_RUN = ("question", "filter", "where", "against", "by", "exclude", "judges", "agreement", "escalate_to", "price")


def pick_run() -> Run:
    """The run in the URL, by default the newest. A damaged one can still be deleted."""
    names = names_by_id(stored.workspace(), "run")
    chosen = url.select("Run", "run", names, OF_ONE_RUN, width=210)
    url.name_view(run=chosen)
    if chosen not in EMBEDDED_RUNS:
        _manage(chosen, names[chosen])
    return stored.run(chosen)


def _manage(run_id: str, name: str) -> None:
    with st.popover("Edit", help="Rename or delete this run.", disabled=is_demo(), key=f"manage-{name}"):
        new_name = st.text_input("Name of the run", name, key=f"run-name-{name}")
        with explaining_errors():
            if action("Rename"):
                url.update(run=rename_run(stored.workspace(), run_id, new_name).id)
                st.rerun()
        st.divider()
        paragraph("Deleting it cannot be undone. Its collaborators and the models' cached replies stay.")
        with explaining_errors():
            if action("Delete this run", icon=":material/delete:", key=f"delete-run-{run_id}"):
                delete_run(stored.workspace(), run_id)
                url.update(run=None, **dict.fromkeys(OF_ONE_RUN))
                flash(f"Deleted the run “{name}”.")
                st.rerun()


def _metadata(run: Run) -> pd.DataFrame:
    return metadata_frame(run.questions)


def narrow(run: Run) -> Run:
    """Draw the filter, and give the part of the `run` that it keeps."""
    metadata = stored.remembered(_metadata, run)
    where = where_in_url(metadata)
    filter_control(metadata, where, {"run": run.reference, "question": None})
    return stored.remembered(Run.narrowed, run, where)


def describe_run(run: Run) -> None:
    """Say where the `run` comes from, and warn if it is incomplete."""
    muted(provenance(run))
    try:
        require_complete(run)
    except CannotCompute as error:
        notice(str(error), "warning")
