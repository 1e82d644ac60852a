"""The URL holds what a page shows, so that every view has a link and no visitor's choice reaches another."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from voirdire.pages.parts.text import notice

# None, or an empty list, takes a parameter out.
Value = str | int | float | Sequence[str] | None

SELECTION = ("depth", "min_judgments", "panel", "exclude", "contaminated")
_CARRIED = ("study", *SELECTION, "percentile", "threshold", "run", "set")


def _texts(value: Value) -> list[str]:
    return [] if value is None else [str(value)] if isinstance(value, str | int | float) else list(value)


def carried(**changes: Value) -> dict[str, list[str]]:
    """The parameters that go along to another page."""
    kept = {name: st.query_params.get_all(name) for name in _CARRIED}
    return {name: texts for name, value in (kept | changes).items() if (texts := _texts(value))}


def update(**changes: Value) -> None:
    """In one step, so that the Back button undoes it in one."""
    present = {name: st.query_params.get_all(name) for name in st.query_params}
    st.query_params.from_dict({name: texts for name, v in (present | changes).items() if (texts := _texts(v))})


def whole_number(name: str, default: int, lowest: int, highest: int) -> int:
    text = st.query_params.get(name)
    if text is None:
        return default
    if text.isascii() and text.isdigit() and len(text) < 10 and lowest <= int(text) <= highest:
        return int(text)
    notice(
        f"The link's {name}, “{text}”, is no whole number from {lowest} to {highest:,}. Showing {default}.", "warning"
    )
    return default


def choice(name: str, options: Sequence[str], default: str | None = None) -> str:
    text, default = st.query_params.get(name), default or options[0]
    if text is not None and text not in options:
        notice(f"The link asks for the {name} “{text}”, which is not here. Showing “{default}”.", "warning")
    return text if text is not None and text in options else default


def binding(name: str, value: Any, changes: Callable[[Any], Mapping[str, Value]] | None = None) -> dict[str, Any]:
    """A widget's arguments, so that it shows `value` and writes to the URL."""
    key = f"url-{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def write() -> None:
        update(**(changes(st.session_state[key]) if changes else {name: st.session_state[key]}))

    return {"key": key, "on_change": write}


def select(label: str, name: str, options: Sequence[str], resets: Sequence[str] = (), **settings: Any) -> str:
    """A select box. Choosing takes the parameters in `resets` out."""
    chosen = choice(name, options)
    st.selectbox(label, options, **binding(name, chosen, lambda new: {**dict.fromkeys(resets), name: new}), **settings)
    return chosen


def tabs(contents: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is worked out."""
    labels = list(contents)
    chosen = st.query_params["tab"] if st.query_params.get("tab") in labels else labels[0]
    with st.tabs(labels, **binding("tab", chosen))[labels.index(chosen)]:
        contents[chosen]()
