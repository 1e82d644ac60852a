"""The URL holds what a page shows, so that every view has a link and no visitor's choice reaches another."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from voirdire.pages.parts.frame.text import explaining_errors, notice

# None, or an empty list, takes a parameter out.
Value = str | int | float | Sequence[str] | None

# What was chosen for one study, and so is taken out when another is opened.
SETTING = ("percentile", "threshold", "says_true", "good", "judges", "agreement")
SELECTION = (
    *("source", "criterion", "depth", "min_judgments", "panel", "exclude", "contaminated", "where", *SETTING),
    *("rule", "tree_rule", "ranked_by", "escalate_to", "price", "price_per", "epsilon"),
)
_CARRIED = ("study", *SELECTION, "run", "set")
_NAMING = "naming"  # marks the parameters of `name_view` for navigation.js, with the page that they are for
_NAME_IN_BROWSER = """(texts) => {
  const address = new URL(location), query = address.searchParams;
  for (const name in texts) if (!query.has(name)) texts[name].forEach((text) => query.append(name, text));
  history.replaceState(history.state, "", address);
}"""


def _texts(value: Value) -> list[str]:
    return [] if value is None else [str(value)] if isinstance(value, str | int | float) else list(value)


def carried(**changes: Value) -> dict[str, list[str]]:
    """The parameters that go along to another page, with `changes` made to them."""
    kept = {name: st.query_params.get_all(name) for name in _CARRIED}
    if "study" in changes and (kept["source"] or kept["study"] not in ([], _texts(changes["study"]))):
        kept = {name: texts for name, texts in kept.items() if name not in SELECTION}
    return {name: texts for name, value in (kept | changes).items() if (texts := _texts(value))}


def update(**changes: Value) -> None:
    """Make `changes` to the parameters in one step, so that the Back button undoes them in one."""
    present = {name: st.query_params.get_all(name) for name in st.query_params}
    st.query_params.from_dict({name: texts for name, v in (present | changes).items() if (texts := _texts(v))})


def name_view(**parameters: Value) -> None:
    """Have the address hold these `parameters`, so that a copy of it shows the same once the defaults have changed.

    That is no step for the Back button.
    """
    texts = {name: _texts(value) for name, value in parameters.items()}
    if all(st.query_params.get_all(name) == own for name, own in texts.items()):
        return
    if st.session_state.get("runs") == 1 and st.context.url:
        # On a browser's first run, navigation.js is not there yet to keep this out of the history.
        named = json.dumps(texts).replace("<", "\\u003c")
        st.sidebar.html(f"<script>({_NAME_IN_BROWSER})({named})</script>", unsafe_allow_javascript=True)
    else:
        update(**parameters, **{_NAMING: st.session_state.get("page-title", "").lower()})
        del st.query_params[_NAMING]


def _was_offered(name: str, options: Iterable[str], asked: str | None) -> bool:
    """What this visitor once had, and lost by choosing other data, is no fault of a link's."""
    offered: set[str] = st.session_state.setdefault(f"offered-{name}", set())
    offered.update(options)
    return asked in offered


def whole_number(name: str, default: int, lowest: int, highest: int) -> int:
    """The parameter `name`. Where it is absent, or with a warning where it is out of range, `default`."""
    asked = st.query_params.get(name)
    if asked is None:
        return default
    if asked.isascii() and asked.isdigit() and len(asked) < 10 and lowest <= int(asked) <= highest:
        return int(asked)
    notice(
        f"The link's {name}, “{asked}”, is no whole number from {lowest} to {highest:,}. Showing {default}.", "warning"
    )
    return default


def choice(name: str, options: Sequence[str] | Mapping[str, str], default: str | None = None) -> str:
    """The parameter `name` if it is among `options`; else `default`, or the first option.

    Options that are ids come with their names, by which a link may ask for them too.
    """
    names = options if isinstance(options, Mapping) else {option: option for option in options}
    asked, default = st.query_params.get(name), default or next(iter(names))
    was_offered = _was_offered(name, names, asked)
    if asked is None:
        return default
    found = asked if asked in names else next((option for option in names if names[option] == asked), None)
    if found is None and not was_offered:
        shown = names.get(default, default)
        notice(f"The link asks for the {name} “{asked}”, which is not here. Showing “{shown}”.", "warning")
    return default if found is None else found


def binding(name: str, value: Any, changes: Callable[[Any], Mapping[str, Value]] | None = None) -> dict[str, Any]:
    """A widget's arguments, so that it shows `value` and writes to the URL. Give the widget no default of its own.

    A new value goes to the parameter `name`, unless `changes` turns it into the parameters to set.
    """
    key = f"url-{name}"
    # On every run: on another page the key still reads as the old widget's value, while the new one starts blank.
    st.session_state[key] = value

    def write() -> None:
        update(**(changes(st.session_state[key]) if changes else {name: st.session_state[key]}))

    return {"key": key, "on_change": write}


def select(
    label: str, name: str, options: Sequence[str] | Mapping[str, str], resets: Sequence[str] = (), **settings: Any
) -> str:
    """A select box for the parameter `name`. Choosing takes those in `resets` out. `settings` go to Streamlit."""
    chosen = choice(name, options)
    if isinstance(options, Mapping):
        settings.setdefault("format_func", options.get)
    st.selectbox(
        label, list(options), **binding(name, chosen, lambda new: {**dict.fromkeys(resets), name: new}), **settings
    )
    return chosen


def text(label: str, name: str, resets: Sequence[str] = (), **settings: Any) -> str:
    """A text box for the parameter `name`. Typing takes those in `resets` out. `settings` go to Streamlit."""
    typed = st.query_params.get(name, "")
    st.text_input(label, **binding(name, typed, lambda new: {**dict.fromkeys(resets), name: new or None}), **settings)
    return typed


def number(label: str, name: str, default: int, lowest: int, highest: int, **settings: Any) -> int:
    """An input for the parameter `name`, which is read as by `whole_number`. `settings` go to Streamlit."""
    value = whole_number(name, default, lowest, highest)
    st.number_input(label, lowest, highest, **binding(name, value), **settings)
    return value


def switch(label: str, name: str, **settings: Any) -> bool:
    """A toggle for whether the parameter `name` is there. `settings` go to Streamlit."""
    st.toggle(label, **binding(name, name in st.query_params, lambda on: {name: "yes" if on else None}), **settings)
    return name in st.query_params


def tabs(contents: Mapping[str, Callable[[], None]], renamed: Mapping[str, str] | None = None, first: str = "") -> None:
    """Tabs that follow the parameter `tab`. Only the open one is worked out, and a user's error ends only it.

    `contents` maps each label to what draws the tab. `renamed` maps a former label, which old links hold, to today's.
    `first` is the tab that opens where the link names none.
    """
    labels = list(contents)
    asked = st.query_params.get("tab", first or labels[0])
    chosen = asked if asked in labels else (renamed or {}).get(asked, asked)
    # The slot is always there, so that a warning does not shift, and so redraw, the tabs.
    with st.empty():
        if not _was_offered("tab", labels, chosen):
            notice(f"The link asks for the tab “{asked}”, which is not here. Showing “{labels[0]}”.", "warning")
    chosen = chosen if chosen in labels else labels[0]
    with st.tabs(labels, **binding("tab", chosen))[labels.index(chosen)], explaining_errors():
        contents[chosen]()


def section(title: str, name: str, draw: Callable[[], None], former_tab: str = "") -> None:
    """A part of a tab under its `title`, which `draw` works out only while it is open.

    The parameter `open` holds its `name`. A link to a tab of that name, or to its `former_tab`, opens it too.
    """
    opened = st.query_params.get_all("open")
    is_open = name in opened or st.query_params.get("tab") == (former_tab or name)

    def changes(wanted: bool) -> dict[str, Value]:
        tab = {"tab": st.session_state["url-tab"]}
        return {"open": [other for other in opened if other != name] + [name] * wanted, **tab}

    with st.expander(title, **binding(f"open-{name}", is_open, changes)), explaining_errors():
        if is_open:
            draw()
