"""The choices that steer an import: columns, and the answers to what the reader asked."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.columns import Aliases, Columns
from voirdire.core.formats.options import DECISIONS, ImportOptions
from voirdire.core.formats.table import Table
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import notice

Result = TypeVar("Result")
_UNUSED = "(not used)"
_SCALES = ("0:100", "0:1", "1:5", "1:7", "0:10")


@dataclass(frozen=True)
class Upload:
    """The files being imported. What is read from them, and asked about them, lasts as long as `id` does."""

    id: str

    @property
    def _memory(self) -> dict[str, Any]:
        if st.session_state.get("upload-memory", {}).get("id") != self.id:
            st.session_state["upload-memory"] = {"id": self.id, "asked": {}}
        memory: dict[str, Any] = st.session_state["upload-memory"]
        return memory

    def read(self, slot: str, reader: Callable[[ImportOptions], Result], options: ImportOptions) -> Result:
        """Reads again only when the options have changed. A new question from the reader gets its own input."""
        if self._memory.get(slot, (None,))[0] != options:
            try:
                self._memory[slot] = (options, reader(options))
            except NeedsDecision as error:
                if error.decision in (*DECISIONS, "scale") and error.decision not in self._memory["asked"]:
                    self._memory["asked"][error.decision] = str(error)
                    st.rerun()
                if self._memory["asked"].get(error.decision) == str(error):
                    st.stop()  # its question is on the page, unanswered
                raise
        result: Result = self._memory[slot][1]
        return result

    def decided(self, options: ImportOptions) -> ImportOptions:
        answers = {}
        for decision, question in self._memory["asked"].items():
            notice(question, "warning")
            label, choices = DECISIONS.get(decision, ("Scale", _SCALES))
            settings: dict[str, Any] = {"accept_new_options": decision == "scale", "key": f"{decision}-{self.id}"}
            if answer := st.selectbox(label, choices, None, placeholder="Choose, to go on", width=420, **settings):
                answers[decision] = answer
        return replace(options, scale=answers.pop("scale", None), decisions=answers)

    def sheet(self) -> ImportOptions:
        return ImportOptions(
            sheet=st.text_input("Sheet", placeholder="The likeliest one", key=f"sheet-{self.id}", width=220) or None
        )

    def mapped(self, cells: Table, roles: Aliases, shown: Sequence[str], options: ImportOptions) -> ImportOptions:
        """`shown` are the roles that get an input."""
        recognised, mapping, names = {}, {}, list(cells.cells.columns)
        with suppress(VoirdireError):
            recognised = Columns.recognise(cells, roles, {}).of_role
        with st.expander("Columns and first rows", expanded=not set(shown[:3]) <= set(recognised)):
            table(cells.cells.head(5), "first-rows")
            with st.container(horizontal=True):
                for role in shown:
                    usual = f"Found: {recognised[role]}" if role in recognised else "Not found"
                    label = role.replace("_", " ").capitalize()
                    if chosen := st.selectbox(
                        label, [*names, _UNUSED], None, placeholder=usual, key=f"role-{role}-{self.id}", width=190
                    ):
                        mapping[role] = "" if chosen == _UNUSED else chosen
            wide = (
                st.multiselect("In a wide table, the judges' columns", names, key=f"wide-{self.id}")
                if "judge" in roles
                else []
            )
        return replace(options, mapping=mapping, judge_columns=tuple(wide))
