"""A run's verdicts, one question at a time."""

import streamlit as st

from voirdire.core.checked_runs import CheckedRun
from voirdire.core.errors import CannotCompute
from voirdire.core.panels.aggregating import VOTE
from voirdire.core.panels.comparison import filtered, opening_position
from voirdire.core.panels.questions import keys_of
from voirdire.core.panels.runs import Run
from voirdire.core.report.verdicts import verdict_html
from voirdire.core.store.question_sets import set_versions
from voirdire.core.words import shorten
from voirdire.models.jobs.kinds.reasons import ReasonsJob
from voirdire.pages.parts.controls.actions import action, download_dataset, open_questions
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.text import explaining_errors, muted
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.checking import checked, offer_chains
from voirdire.pages.parts.work.run_forms import describe_run, narrow, pick_run

_LAW = "mmlu-pro-law"
_ABOUT_LAW = (
    "Fetch 1,100 law questions from MMLU-Pro with five large models' recorded analyses, and open them side by side. "
    "No model is run."
)
_ABOUT_FILTERS = (
    "Rescued: the detective is right where the majority vote is wrong. Spoiled: the reverse. "
    "False positives: the verdict accepts a wrong candidate. Failures: somebody gave no usable answer, was not "
    "asked, or lost its reply to a server. Checked: its analyses were judged step by step. "
    "Flawed step: a step of one of them failed."
)
_LONG_ANALYSIS = 400  # characters; more than this is easier to read across the page


@explaining_errors()
def _open_law() -> None:
    """What is already stored opens without the network."""
    (open_questions if _LAW in set_versions(stored.workspace()) else download_dataset)(_LAW)


def _pick_filter(run: Run, found: CheckedRun | None) -> list[int]:
    kept = stored.remembered(filtered, run) | (found.filtered(run) if found else {})
    chosen = url.choice("filter", list(kept))
    always = ("Rescued", "Spoiled") if run.detective not in (None, VOTE) and run.compared.known else ()
    st.segmented_control(
        "Show",
        [name for name in kept if kept[name] or name in (chosen, *always)],
        format_func=lambda name: f"{name} ({len(kept[name]):,})",
        required=True,
        help=_ABOUT_FILTERS,
        **url.binding("filter", chosen, lambda new: {"run": run.reference, "filter": new, "question": None}),
    )
    return kept[chosen]


def _pick_question(run: Run, positions: list[int]) -> int:
    keys = keys_of(run.questions)
    position_of = {keys[position]: position for position in positions}
    ids, opening = list(position_of), keys[stored.remembered(opening_position, run)]
    place = {name: number for number, name in enumerate(ids)}
    chosen = url.choice("question", ids, opening if opening in place and len(ids) == len(run.questions) else None)
    url.name_view(question=chosen)
    st.selectbox(
        "Question",
        ids,
        format_func=lambda name: (
            f"{place[name] + 1} of {len(ids):,} · {name} · {shorten(run.questions[position_of[name]].text, 100)}"
        ),
        label_visibility="collapsed",
        **url.binding("question", chosen, lambda new: {"run": run.reference, "question": new}),
    )
    for label, move in (("Previous", -1), ("Next", 1)):
        target = {"run": run.reference, "question": ids[(place[chosen] + move) % len(ids)]}
        st.button(label, on_click=url.update, kwargs=target)
    return position_of[chosen]


def _pick_layout(run: Run) -> bool:
    """Whether the opinions stand one below another. Short ones always stand side by side."""
    if all(len(opinion.analysis) <= _LONG_ANALYSIS for name in run.collaborators for opinion in run.answers[name]):
        return False
    is_stacked = url.choice("layout", ["columns", "rows"]) == "rows"
    st.toggle("Full width", **url.binding("layout", is_stacked, lambda new: {"layout": "rows" if new else None}))
    return is_stacked


def _link_chains(found: CheckedRun, position: int) -> None:
    links = {n: found.links.get((position, name)) for n, name in enumerate(found.whole.collaborators, 1)}
    with st.container(horizontal=True, vertical_alignment="center"):
        for number, link in links.items():
            if link:
                navigation.link("errors", f"Collaborator {number}'s steps", study=found.study.name, tree=link.chain)
        if any(links.values()):
            muted(f"From {found.study.title}.")


def _offer_reasons(whole: Run, position: int) -> None:
    verdicts = [whole.answers[key][position] for key in whole.zero_shot]
    # Only a local model, which always gives probabilities, can explain a choice that it has already made.
    if whole.id and any(v.probabilities and not v.analysis for v in verdicts):
        jobs.offer("Write the detective's reasons", ReasonsJob(whole.id, position))
        jobs.watch([ReasonsJob.job_kind], spec={"run": whole.id, "position": position})


@explaining_errors()
def show() -> None:
    with controls_row():
        whole = pick_run()
        run, found = narrow(whole), checked(whole)
        positions = _pick_filter(run, found)
        wants_law = run.set_name != _LAW and action("Real law questions", help=_ABOUT_LAW)
    if wants_law:
        _open_law()
    describe_run(run)
    if not positions:
        raise CannotCompute("No question of this run is of that kind. Choose another filter.")
    with controls_row():
        position = _pick_question(run, positions)
        is_stacked = _pick_layout(run)
    position = whole.questions.index(run.questions[position])
    st.html(str(verdict_html(whole, position, stacked=is_stacked, checked=found)))
    _offer_reasons(whole, position)
    if found:
        _link_chains(found, position)
    offer_chains(whole, found)
    if run.credit:
        muted(run.credit)
