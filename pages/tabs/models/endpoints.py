"""The endpoints that are set up, a test of each, how to add one, and the cache of replies."""

import pandas as pd
import streamlit as st

from voirdire.core.report.fragments import table_html
from voirdire.core.store.replies import cache_sizes, clear_cache
from voirdire.core.words import count
from voirdire.models.backends.checking import check_endpoint
from voirdire.models.backends.endpoints import Endpoint, configured_endpoints
from voirdire.models.backends.kinds import backend_kinds
from voirdire.pages.parts.controls.actions import action, confirmed_deletion
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice, paragraph

# A server -> the command that starts it, the settings that name it, and a model's name on it.
_SERVERS = {
    "Ollama": ("ollama pull llama3.2", 'VOIRDIRE_ENDPOINT_OLLAMA_URL = "http://localhost:11434/v1"', "ollama:llama3.2"),
    "llama.cpp": (
        "llama-server -m model.gguf --jinja",
        'VOIRDIRE_ENDPOINT_LLAMA_URL = "http://localhost:8080/v1"',
        "llama:model",
    ),
    "vLLM": (
        "vllm serve Qwen/Qwen3-8B",
        'VOIRDIRE_ENDPOINT_VLLM_URL = "http://localhost:8000/v1"',
        "vllm:Qwen/Qwen3-8B",
    ),
    "OpenAI": ("", 'OPENAI_API_KEY = "…"', "openai:gpt-4o"),
    "Other": ("", 'VOIRDIRE_ENDPOINT_LAB_URL = "https://…/v1"\nVOIRDIRE_ENDPOINT_LAB_KEY = "…"', "lab:MODEL"),
}
_EVERY_MODEL = "Every model"


def _endpoint_card(endpoint: Endpoint) -> None:
    with st.container(border=True):
        paragraph(endpoint.name)
        if not is_demo():  # visitors have no business with the host's addresses
            muted(f"{endpoint.shown_address}, {'with a key' if endpoint.key else 'with no key'}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            model = st.text_input(
                "Model to try", placeholder="Leave empty to list its models", **kept("endpoint-model", endpoint.name)
            )
            pressed = action("Test", key=f"test-{endpoint.name}")
        if pressed:
            with st.spinner("Waiting for the server…"):
                check = check_endpoint(endpoint.name, model.strip().removeprefix(f"{endpoint.name}:"))
            notice(check.message, "success" if check.works else "error")


def _how_to_add() -> None:
    st.subheader("Add one")
    server = st.segmented_control(
        "Server", list(_SERVERS), default="Ollama", required=True, label_visibility="collapsed", **kept("server")
    )
    command, settings, model = _SERVERS[server or "Ollama"]
    if command:
        muted("Have it serve a model:")
        st.code(command, None, wrap_lines=True)
    muted("Put this in .streamlit/secrets.toml under your home folder, and reload this page:")
    st.code(settings, "toml", wrap_lines=True)
    muted(
        f"Then type {model} wherever a model is asked for. An environment variable of the same name wins over the file."
    )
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
            endpoints = configured_endpoints()
            for endpoint in endpoints.values():
                _endpoint_card(endpoint)
            if not endpoints:
                notice(
                    "None is set up. Any server with OpenAI's chat API can be a collaborator, a detective or a judge."
                )
        _cache()
    with right:
        _how_to_add()
