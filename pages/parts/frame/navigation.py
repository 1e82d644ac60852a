"""The seven pages, and links between them that carry the selection along."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from voirdire import ROOT
from voirdire.pages.parts.frame import plotly_script, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.text import muted

_GROUPS = {
    "Any study": {"explore": "tune", "errors": "troubleshoot", "reliability": "verified"},
    "Model panels": {"models": "gavel", "results": "leaderboard"},
    "Any panel": {"judges": "groups", "data": "database"},
}
ICONS = {name: f":material/{icon}:" for pages in _GROUPS.values() for name, icon in pages.items()}
_JUMPING = "jumping"  # marks the parameters of `go_to` for navigation.js
_HERE = Path(__file__).parent
_SCRIPTS = (_HERE / "navigation.js", _HERE / "inputs.js")
_STYLE_SHEETS = (_HERE / "dashboard.css", *sorted(ROOT.glob("core/*/*.css")))


def page(name: str, show: Callable[[], None] = lambda: None) -> StreamlitPage:
    """The page at the route `name`. `show` draws it; a link needs only the route."""
    # No icon here: Streamlit would fetch it from Google for the browser's tab.
    return st.Page(show, title=name.capitalize(), url_path=name, default=name == "explore")


def set_up_page(title: str) -> None:
    """Give the browser's tab its `title`, and the page its style sheets and its own parameters."""
    st.session_state["page-title"] = title
    if _JUMPING in st.query_params:
        del st.query_params[_JUMPING]
    st.set_page_config(f"{title} · Voirdire", _HERE / "icon.svg", "wide", initial_sidebar_state=200)
    st.html(f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in _STYLE_SHEETS)}</style>")


def sidebar() -> None:
    """Streamlit's own menu would drop the URL's parameters."""
    with st.sidebar, st.container(gap=None):
        # Plotly is fetched and parsed while the browser draws the controls, before the first chart asks for it.
        script = f'import("{plotly_script.ADDRESS}");' + "".join(f.read_text(encoding="utf-8") for f in _SCRIPTS)
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
        brand = st.empty()
        for group, names in _GROUPS.items():
            st.html(f'<p class="vd-group">{group}</p>')
            for name in names:
                # An argument's threshold would say nothing of single judgments.
                own = (
                    {"says_true": st.query_params.get("says_true", "50")}
                    if name == "judges" and "threshold" in st.query_params
                    else {}
                )
                st.page_link(page(name), icon=ICONS[name], query_params=url.carried(**own), width="stretch")
        # Last, since inputs.js takes a new number to mean that the links above are up to date.
        st.session_state["runs"] = st.session_state.get("runs", 0) + 1
        brand.html(f'<p class="vd-brand" data-run="{st.session_state["runs"]}">Voirdire</p>')
    if is_demo():
        with st.sidebar:
            muted("This is a demo: explore freely. Nothing can be stored or started.")


def link(name: str, label: str, **parameters: url.Value) -> None:
    """A link to the page `name`, with the carried parameters and these `parameters`. `label` is read as markdown."""
    st.page_link(page(name), icon=ICONS[name], label=label, query_params=url.carried(**parameters))


def go_to(name: str, **parameters: url.Value) -> None:
    """Open the page `name` now, with the carried parameters and these `parameters`."""
    target = page(name)
    mark = {} if target.title == st.session_state.get("page-title") else {_JUMPING: ["yes"]}
    st.switch_page(target, query_params=url.carried(**parameters) | mark)
