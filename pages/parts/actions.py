"""Buttons that change something. A demo disables them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from voirdire.core.download import download
from voirdire.pages.parts import navigation, stored, url
from voirdire.pages.parts.access import is_demo
from voirdire.pages.parts.text import explaining_errors, flash, paragraph


def action(label: str, *, primary: bool = False, **settings: Any) -> bool:
    if is_demo():
        settings["help"] = "Not in a demo."
    return st.button(label, type="primary" if primary else "secondary", disabled=is_demo(), **settings)


def confirmed_deletion(label: str, consequence: str, delete: Callable[[], None], done: str, key: str) -> None:
    with st.popover(label, icon=":material/delete:", disabled=is_demo(), key=f"ask-{key}"):
        paragraph(consequence)
        if action("Yes, delete", primary=True, key=f"delete-{key}"):
            with explaining_errors():
                delete()
                flash(done)
                st.rerun()


def download_ought() -> None:
    """Fetch the Ought study, and open it."""
    with explaining_errors():
        with st.spinner("Fetching and checking the Ought study…"):
            download(stored.workspace(), "ought")
        navigation.go_to("explore", **dict.fromkeys(url.SELECTION), study="ought")
