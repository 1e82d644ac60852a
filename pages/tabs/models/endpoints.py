"""The endpoints that are set up, a test of each, how to add one, and the cache of replies."""

from functools import partial

import pandas as pd
import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.report.fragments import table_html
from voirdire.core.store.endpoints import delete_endpoint, listed_models
from voirdire.core.store.replies import cache_sizes, clear_cache
from voirdire.core.words import count
from voirdire.models.backends.checking import check_endpoint, connect
from voirdire.models.backends.endpoints import PRESETS, Endpoint, configured_endpoints, new_endpoint
from voirdire.models.backends.kinds import backend_kinds
from voirdire.pages.parts.controls.actions import action, confirmed_deletion
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice, paragraph

_OTHER, _WITH_A_KEY = "Another address", "With a key"
_SECRETS = 'OPENAI_API_KEY = "…"\n\nVOIRDIRE_ENDPOINT_LAB_URL = "https://…/v1"\nVOIRDIRE_ENDPOINT_LAB_KEY = "…"'
_EVERY_MODEL = "Every model"


def _connect(endpoint: Endpoint) -> None:
    with st.spinner("Waiting for the server…"):
        check = connect(stored.workspace(), endpoint)
    if not check.works:
        raise VoirdireError(check.message)
    flash(check.message + " They are now in every list of models." * bool(check.models))
    st.rerun()


def _endpoint_card(endpoint: Endpoint) -> None:
    workspace, name = stored.workspace(), endpoint.name
    with st.container(border=True), explaining_errors():
        paragraph(name)
        if not is_demo():  # visitors have no business with the host's addresses
            muted(f"{endpoint.shown_address}, {'with a key' if endpoint.key else 'with no key'}")
        models = listed_models(workspace).get(name, [])
        model = st.selectbox(
            "Model to try",
            models,
            accept_new_options=not is_demo(),
            placeholder="Type a name, or list its models",
            **kept("endpoint-model", name, bool(models)),
        )
        with st.container(horizontal=True):
            is_tested = action("Test", key=f"test-{name}", help="Put one short question to this model.")
            is_listed = action("List its models", key=f"list-{name}")
            if endpoint.is_added:
                consequence = f"This forgets the address of “{name}”. Its runs, judgments and cached replies stay."
                remove = partial(delete_endpoint, workspace, name)
                confirmed_deletion("Remove", consequence, remove, f"Removed “{name}”.", f"endpoint-{name}")
        if is_listed or (is_tested and not model):
            _connect(endpoint)
        elif is_tested and model:
            with st.spinner("Waiting for the server…"):
                check = check_endpoint(name, model.strip().removeprefix(f"{name}:"), workspace)
            notice(check.message, "success" if check.works else "error")


@explaining_errors()
def _add(server: str) -> None:
    usual_name, usual_address, command = PRESETS.get(server, ("", "", ""))
    if command:
        muted("Have it serve a model, for example with:")
        st.code(command, None, wrap_lines=True)
    with st.form(f"add-{server}", border=False):
        left, right = st.columns([2, 1])
        address = left.text_input(
            "Address", usual_address, placeholder="http://host:port/v1", **kept("address", server)
        )
        name = right.text_input("Name", usual_name, placeholder="lab", **kept("endpoint-name", server))
        pressed = st.form_submit_button("Add and list its models", type="primary", disabled=is_demo())
    muted("Nothing is contacted until you press this.")
    if pressed:
        stored.workspace().require_writable()
        _connect(new_endpoint(stored.workspace(), name, address))


def _how_to_add() -> None:
    st.subheader("Add one")
    servers = [*PRESETS, _OTHER, _WITH_A_KEY]
    server = st.segmented_control(
        "Server", servers, default=servers[0], required=True, label_visibility="collapsed", **kept("server")
    )
    if server == _WITH_A_KEY:
        muted("The workspace never holds a key. Put it in .streamlit/secrets.toml under your home folder, and reload:")
        st.code(_SECRETS, "toml", wrap_lines=True)
        muted("These make the endpoints openai and lab. An environment variable of the same name wins over the file.")
    else:
        _add(server or servers[0])
    with st.expander("Every way to name a model"):
        kinds = [(kind.written, kind.about) for kind in backend_kinds()]
        st.html(str(table_html(pd.DataFrame(kinds, columns=["Name", "Means"]))))
        muted("A name with a colon can end in settings, as in openai:o4-mini@max_tokens=4000,reasoning_effort=low.")


def _cache() -> None:
    workspace = stored.workspace()
    sizes = cache_sizes(workspace)
    st.subheader("Cached replies")
    muted(f"The cache holds {count(sum(sizes.values()), 'reply', 'replies')}. A rerun asks for none of them again.")
    if sizes and not is_demo():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox("Replies of", [_EVERY_MODEL, *sizes])
            model = None if chosen == _EVERY_MODEL else chosen
            replies = count(sizes[model] if model else sum(sizes.values()), "reply", "replies")
            consequence = f"{replies} will be asked for again when next needed. Runs and judgments stay."

            def clear() -> None:
                clear_cache(workspace, model)

            confirmed_deletion("Clear", consequence, clear, f"Cleared {replies}.", "cache")


@explaining_errors()
def show() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Endpoints")
        with explaining_errors():
            endpoints = configured_endpoints(stored.workspace())
            for endpoint in endpoints.values():
                _endpoint_card(endpoint)
            if not endpoints:
                notice(
                    "None is set up. Any server with OpenAI's chat API can be a collaborator, a detective or a judge."
                )
        _cache()
    with right:
        _how_to_add()
