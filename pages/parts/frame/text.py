"""Text that stays text. Streamlit's own messages read markdown, so nothing that users wrote goes through them."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from voirdire.core.errors import CannotCompute, VoirdireError

Tone = Literal["info", "success", "warning", "error"]


def _html(tag: str, attributes: str, content: str) -> None:
    # st.html strips the indentation that lines share, which a line break as an entity escapes.
    st.html(f"<{tag} {attributes}>{escape(content).replace(chr(10), '&#10;')}</{tag}>")


def paragraph(text: str) -> None:
    """Show `text` literally, with its line breaks."""
    _html("p", 'class="vd-text vd-paragraph"', text)


def muted(text: str) -> None:
    """Show `text` literally, as a side note."""
    _html("p", 'class="vd-text vd-muted"', text)


def notice(text: str, tone: Tone = "info") -> None:
    """Show `text` literally, in a box of the colour of `tone`."""
    _html("div", f'class="vd-text vd-notice {tone}" role="{"alert" if tone == "error" else "note"}"', text)


def flash(text: str) -> None:
    """Keep `text` for the top of the next page that is drawn."""
    st.session_state["flash"] = text


def show_flashes() -> None:
    # The slot is always there, so that a message does not shift, and so redraw, all that is below it.
    with st.empty():
        if text := st.session_state.pop("flash", ""):
            notice(text, "success")


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Show an error that the user can put right in place of the block, and go on with the page."""
    try:
        yield
    except VoirdireError as error:
        notice(str(error), "info" if isinstance(error, CannotCompute) else "error")
