"""HTML that holds links to other views of the same page."""

from urllib.parse import parse_qs, urlencode

import streamlit as st
from markupsafe import Markup

from voirdire.pages.parts.display import components
from voirdire.pages.parts.frame import url


def address(**parameters: url.Value) -> str:
    """A link to this page, with the carried parameters and these `parameters`."""
    return f"?{urlencode(url.carried(**parameters), doseq=True)}"


def linked(key: str, html: Markup) -> None:
    """Show `html` from one of our templates, in which each `address` opens in place. `key` is unique on the page."""

    def picked() -> None:
        st.query_params.from_dict(parse_qs(st.session_state[f"linked-{key}"]["picked"], keep_blank_values=True))

    components.component("linked")(key=f"linked-{key}", data={"html": str(html)}, on_picked_change=picked)
