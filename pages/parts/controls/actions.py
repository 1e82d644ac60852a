"""Buttons that change something. A demo disables them."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from voirdire.core.datasets import datasets
from voirdire.core.download import download
from voirdire.core.formats.contents import Contents
from voirdire.core.store.opinions import opinions_on
from voirdire.core.store.runs import find_imported_run, save_imported_run
from voirdire.core.store.studies import study_versions
from voirdire.core.studies.study import Study
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.text import explaining_errors, flash, paragraph


def action(label: str, *, primary: bool = False, **settings: Any) -> bool:
    """Whether the button with this `label` was pressed. `settings` are those of `st.button`."""
    if is_demo():
        settings["help"] = "Not in a demo."
    return st.button(label, type="primary" if primary else "secondary", disabled=is_demo(), **settings)


def as_label(text: str) -> str:
    """Users' `text` for a widget's label, which would otherwise be read as markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))


def offer_dataset(name: str) -> None:
    """A button that fetches the public data set `name`, or a link to it where it is stored."""
    dataset = datasets()[name]
    if name in study_versions(stored.workspace()):
        navigation.link(dataset.page, f"Open {dataset.title}", study=name, tab=dataset.tab or None)
    elif action(f"Get {dataset.title}", icon=":material/download:", help=dataset.shows):
        download_dataset(name)


def confirmed_deletion(label: str, consequence: str, delete: Callable[[], None], done: str, key: str) -> None:
    """A button that states the `consequence`, and only on a second press calls `delete` and says `done`."""
    # A press counts only for the consequence that was on the screen, so a double click cannot hit the next in line.
    key = f"{key}-{hash(consequence)}"
    with st.popover(label, icon=":material/delete:", disabled=is_demo(), key=f"ask-{key}"):
        paragraph(consequence)
        if action(f"Yes, {label.split()[0].lower()}", primary=True, key=f"delete-{key}"):
            with explaining_errors():
                delete()
                flash(done)
                st.rerun()


def open_stored(found: Contents, page: str | None = None, tab: str = "") -> None:
    """Go to where what was `found`, and is now stored, shows a result; or to the `page` and `tab` that are named."""
    cleared: dict[str, url.Value] = dict.fromkeys((*url.SELECTION, "run"))
    if isinstance(found, Study):
        has_verdicts = found.scale.is_ordered and (found.truths["step"] == "").any()
        if found.judgments.empty and page is None:
            page, tab = "data", "Collect"
        navigation.go_to(
            page or ("explore" if has_verdicts else "judges"), **cleared, study=found.name, tab=tab or None
        )
    else:
        open_questions(found.questions.name)


def open_questions(name: str) -> None:
    """Go to the imported opinions on the stored set with this `name`, or to its training where it has none."""
    workspace, question_set = stored.workspace(), stored.question_set(name)
    run = find_imported_run(workspace, question_set)
    if not run and opinions_on(workspace, question_set) and not is_demo():
        run = save_imported_run(workspace, question_set)
    target: dict[str, url.Value] = {
        "set": question_set.reference,
        "run": run.id if run else None,
        "tab": None if run else "Train",
    }
    navigation.go_to("models", **dict.fromkeys(url.SELECTION) | target)


def download_dataset(name: str) -> None:
    """Fetch the public data set `name`, and open it."""
    dataset, slot = datasets()[name], st.empty()
    label = f"Fetching and checking {dataset.title}…"
    with explaining_errors():
        try:
            slot.progress(0.0, label)
            found = download(stored.workspace(), name, progress=lambda share: slot.progress(share, label))
        finally:
            slot.empty()
        open_stored(found, dataset.page, dataset.tab)
