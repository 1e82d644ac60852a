"""The parts that are drawn by our own JavaScript: charts and the live explorer."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import plotly.graph_objects as go
import streamlit as st
from streamlit.components import v2

from voirdire.core.charts.explorer import asset
from voirdire.pages.parts.frame import navigation, plotly_script, url


@cache
def component(name: str) -> Any:
    """The one that the script `name`.js in this folder draws."""
    here = Path(__file__).parent
    shared = ["chart.js", *(["explorer.js"] if name == "explorer" else [])]
    own = [(here / file).read_text(encoding="utf-8") for file in ("host.js", f"{name}.js")]
    return v2.component(f"voirdire_{name}", js="\n".join([*map(asset, shared), *own]), isolate_styles=False)


def chart(title: str, figure: go.Figure, key: str = "") -> None:
    """`figure` under its `title`, with buttons that save it. `key` tells apart two charts of one title."""
    data = {"title": title, "figure": figure.to_json(), "plotly": plotly_script.ADDRESS}
    component("chart")(key=f"chart-{key or title}", data=data)


def explorer_payload(make: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, str]:
    """What `make` gives for these `arguments`, with a digest, so that the browser redraws only after a change."""
    text = json.dumps(make(*arguments), separators=(",", ":"))
    return {"payload": text, "version": sha256(text.encode()).hexdigest()}


def explorer(payload: Mapping[str, str], parameters: Mapping[str, Any], sliders: Sequence[str]) -> None:
    """The live explorer of `payload`. Its links carry the `parameters` along, of which `sliders` are the setting."""

    def settled() -> None:
        moved = st.session_state["explorer"]["settled"]
        url.update(**{**parameters, **{name: moved[name] for name in sliders if name in moved}})

    query, setting = urlencode(url.carried(**parameters), doseq=True), {name: parameters[name] for name in sliders}
    data = {**payload, "plotly": plotly_script.ADDRESS, "query": query, "setting": setting}
    state = component("explorer")(key="explorer", data=data, on_settled_change=settled, on_opened_change=lambda: None)
    if state.opened:
        navigation.go_to("errors", **{**parameters, **state.opened})
