"""A run's verdicts, one question at a time."""

import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.comparison import FILTERS, filtered
from voirdire.core.panels.runs import Run
from voirdire.core.report.fragments import verdict_html
from voirdire.core.words import shorten
from voirdire.pages.parts import jobs, url
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.model_forms import describe_run, pick_run
from voirdire.pages.parts.selection import controls_row
from voirdire.pages.parts.text import explaining_errors

_ABOUT_FILTERS = (
    "Rescued: the detective is right where the majority vote is wrong. Spoiled: the reverse. "
    "False positives: the verdict accepts a wrong candidate. Failures: some reply gave no single answer."
)


def _pick_question(run: Run, positions: list[int]) -> int:
    position_of = {run.questions[position].id: position for position in positions}
    ids = list(position_of)
    with controls_row():
        chosen = url.choice("question", ids)
        place = {name: number for number, name in enumerate(ids)}
        st.selectbox(
            "Question",
            ids,
            format_func=lambda name: (
                f"{place[name] + 1} of {len(ids)} · {name} · {shorten(run.questions[position_of[name]].text, 100)}"
            ),
            label_visibility="collapsed",
            **url.binding("question", chosen, lambda new: {"run": run.name, "question": new}),
        )
        for label, move in (("Previous", -1), ("Next", 1)):
            target = {"run": run.name, "question": ids[(place[chosen] + move) % len(ids)]}
            st.button(label, on_click=url.update, kwargs=target)
    return position_of[chosen]


@explaining_errors()
def show() -> None:
    with controls_row():
        run = pick_run()
        kept, chosen = filtered(run), url.choice("filter", list(FILTERS))
        st.segmented_control(
            "Show",
            list(FILTERS),
            format_func=lambda name: f"{name} ({len(kept[name]):,})",
            required=True,
            help=_ABOUT_FILTERS,
            **url.binding("filter", chosen, lambda new: {"run": run.name, "filter": new, "question": None}),
        )
    describe_run(run)
    if not kept[chosen]:
        raise CannotCompute("No question of this run is of that kind. Choose another filter.")
    position = _pick_question(run, kept[chosen])
    st.html(str(verdict_html(run.questions[position], run.answers, position, run.collaborators, run.detective)))
    verdict = run.answers["cluedo"][position] if run.detective else None
    if verdict and verdict.answer is not None and not verdict.analysis and run.name not in EMBEDDED_RUNS:
        if action("Write the detective's reasons"):
            jobs.start("reasons", {"run": run.name, "position": position})
        jobs.watch(["reasons"])
