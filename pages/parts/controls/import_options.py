"""The choices that steer an import: columns, scales, and the answers to what the reader asked."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.typing import UploadedFile

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.options import DECISIONS, EVERY_JUDGE, ImportOptions, ways_on
from voirdire.core.formats.reading import formats
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import role_words
from voirdire.core.panels.questions import SPLITS
from voirdire.core.report.fragments import table_html
from voirdire.core.studies.schema import JUDGE_KINDS
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame.text import muted, notice

Result = TypeVar("Result")
_UNUSED = "(not used)"
_WIDTH = 220
_SHOWN_COLUMNS = 12
_READINGS = {"survey": "Each row is a rater", "wide": "Each row is an item"}

# Option -> its label and its choices. Those of "sheet", "format" and the lists come from the file.
_CHOSEN: dict[str, tuple[str, Sequence[str]]] = {
    "scale": ("Scale", ("0:100", "0:1", "1:5", "1:7", "0:10")),
    "split": ("Split", SPLITS),
    "kind": ("Kind of the other judges", JUDGE_KINDS),
    "sheet": ("Sheet", ()),
    "format": ("Format", ()),
    **DECISIONS,
}
_LISTED = {
    "judge_columns": "The judges' columns, in a wide table",
    "item_columns": "The items' columns, in a survey",
    "model": "Judges that are models",
    "person": "Judges that are people",
}
# Option -> its label and an example. Commas stand between the values.
_TYPED = {
    "levels": ("The scale's words, from low to high", "Poor, Fair, Good"),
    "missing": ("Values that mean no answer", "99, Don't know"),
    "judge_scales": ("Judges with a scale of their own", "my-model=0:1"),
}


@dataclass
class Upload:
    """The files being imported, with what was read from them and asked about them. It lives in the session."""

    files: Sequence[UploadedFile]
    _asked: dict[str, None] = field(default_factory=dict)
    _choices: dict[str, Sequence[str]] = field(default_factory=dict)
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict)
    _expanded: bool = False

    @property
    def id(self) -> str:
        return "-".join(file.file_id for file in self.files)

    def remembered(self, slot: str, depends_on: object, compute: Callable[[], Result]) -> Result:
        """What `compute` gives or raises. It is called again for this `slot` only once `depends_on` has changed."""
        results = self._results
        if slot not in results or results[slot][0] != depends_on:
            try:
                results[slot] = (depends_on, compute())
            except VoirdireError as error:
                results[slot] = (depends_on, error)
        if isinstance(results[slot][1], VoirdireError):
            raise results[slot][1].with_traceback(None)
        result: Result = results[slot][1]
        return result

    def _key(self, name: str) -> str:
        # Another sheet has other columns.
        sheet = "" if name == "sheet" else self._value("sheet")
        return f"import-{name}-{self.id}-{sheet}"

    def _value(self, name: str) -> Any:
        return st.session_state.get(self._key(name))

    def options(self, roles: Collection[str]) -> ImportOptions:
        """What the inputs hold, among them those for the `roles`. They are drawn later, beside what was read."""
        typed = {name: [v.strip() for v in (self._value(name) or "").split(",") if v.strip()] for name in _TYPED}
        kinds = {judge: kind for kind in ("model", "person") for judge in self._value(kind) or ()}
        columns = {role: self._value(f"role-{role}") for role in roles}
        return ImportOptions.from_keywords(
            **{name: self._value(name) for name in (*_CHOSEN, "judge_columns", "item_columns") if name != "kind"},
            mapping={role: "" if name == _UNUSED else name for role, name in columns.items() if name},
            judge_kinds=kinds | ({EVERY_JUDGE: self._value("kind")} if self._value("kind") else {}),
            judge_scales={text.rpartition("=")[0].strip(): text.rpartition("=")[2] for text in typed["judge_scales"]},
            levels=typed["levels"],
            missing=typed["missing"],
        )

    def offer(self, choices: Sequence[str], *names: str) -> None:
        """Let the inputs with these `names` choose among `choices`, from now on."""
        self._choices |= dict.fromkeys(names, choices)

    def ask(self, question: NeedsDecision) -> None:
        """From now on, `answers` draws the inputs that answer this `question`."""
        names = [name for name in ways_on(question) if name in (*_CHOSEN, *_LISTED, *_TYPED) and name != "sheet"]
        self._asked |= dict.fromkeys(names)

    def input(self, name: str) -> None:
        """The input for the option `name`. Left empty, it leaves the matter to the file."""
        choices = list(formats()) if name == "format" else self._choices.get(name, ())
        settings: dict[str, Any] = {"key": self._key(name), "persist_state": "session"}
        if name in _TYPED:
            st.text_input(_TYPED[name][0], placeholder=f"Such as: {_TYPED[name][1]}", width=2 * _WIDTH, **settings)
        elif name in _LISTED:
            st.multiselect(_LISTED[name], choices, placeholder="As found", width=2 * _WIDTH, **settings)
        else:
            label, fixed = _CHOSEN[name]
            settings |= {"accept_new_options": name == "scale", "width": _WIDTH if len(label) < 30 else 2 * _WIDTH}
            settings["format_func"] = lambda one: _READINGS.get(one, one) if name == "layout" else one
            placeholder = "Choose" if name in self._asked else "As found"
            st.selectbox(label, fixed or choices, None, placeholder=placeholder, **settings)

    def answers(self, fault: VoirdireError | None) -> None:
        """The present `fault`, if any, and the inputs for every question so far."""
        # The slot is always there, so that the inputs below it keep their places.
        with st.empty():
            if fault:
                is_question = isinstance(fault, NeedsDecision) and set(ways_on(fault)) & set(self._asked)
                notice(str(fault), "warning" if is_question else "error")
        with st.container(horizontal=True, gap="large"):
            for value, drawn in fault.readings.items() if isinstance(fault, NeedsDecision) else ():
                with st.container(border=True, width=2 * _WIDTH):
                    st.html(str(table_html(drawn)))
                    answer = partial(st.session_state.update, {self._key("layout"): value})
                    st.button(_READINGS[value], type="primary", width="stretch", on_click=answer)
        with st.container(horizontal=True):
            for name in self._asked:
                self.input(name)

    def settings(self, cells: Table | None, found: dict[str, str], names: Sequence[str], *, expanded: bool) -> None:
        """The first rows of `cells`, an input for each role in `found` with its column or "", and those in `names`."""
        columns = self._choices.get("columns", ())
        self._expanded |= expanded
        with st.expander("Columns, scale and other options", expanded=self._expanded):
            if cells is not None:
                table(cells.cells.iloc[:5, :_SHOWN_COLUMNS].map(lambda text: text[:80]), "first-rows")
                if (hidden := cells.cells.shape[1] - _SHOWN_COLUMNS) > 0:
                    muted(f"And {hidden:,} more columns.")
            with st.container(horizontal=True):
                for role, column in found.items() if columns else ():
                    st.selectbox(
                        role_words(role).capitalize(),
                        [*columns, _UNUSED],
                        None,
                        placeholder=f"Found: {column}" if column else "Not found",
                        key=self._key(f"role-{role}"),
                        persist_state="session",
                        width=_WIDTH,
                    )
            with st.container(horizontal=True):
                for name in [name for name in names if name not in self._asked]:
                    self.input(name)
