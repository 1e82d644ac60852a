"""The row of controls that heads Explore, Errors and Reliability, and what it stands for: trees, or votes."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from voirdire.core.judgments import findings
from voirdire.core.judgments.votes.sweep import RANKINGS, Decisions, VoteSetting, VoteSweep
from voirdire.core.report.votes import who_is_asked
from voirdire.core.studies.selection import JUDGED_BY
from voirdire.core.studies.study import Study
from voirdire.pages.parts.controls.selection import View, cohort_controls, controls_row, require_judgments, view_in_url
from voirdire.pages.parts.controls.source import Source, audit_in_url, pick_source, plain_controls
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.text import muted

_MOST_JUDGES = 10**6
_MOST_OFFERED = 200


@dataclass(frozen=True)
class VoteView:
    """A `source` of choices, at one `setting` of its vote."""

    source: Source
    sweep: VoteSweep
    setting: VoteSetting

    @property
    def decisions(self) -> Decisions:
        return stored.remembered(Decisions, self.sweep, self.setting)

    @property
    def parameters(self) -> dict[str, Any]:
        """What names the view, beside the parameters that every link carries."""
        return {**self.source.parameters, **vars(self.setting)}


def _setting_in_url(sweep: VoteSweep) -> VoteSetting:
    """A setting that was meant for more judges than are left comes down to those."""
    judges = min(url.whole_number("judges", sweep.most, 1, _MOST_JUDGES), sweep.most)
    return VoteSetting(judges, min(url.whole_number("agreement", judges // 2 + 1, 1, _MOST_JUDGES), judges))


def _vote_view(source: Source, row: Any, *, with_setting: bool) -> VoteView:
    with row:
        of_setting = st.container(horizontal=True, width="content") if with_setting else None
        selection = plain_controls(source.judgments)
    if source.study:
        require_judgments(source.study)
    audit = audit_in_url(source, selection)
    with row:
        ranked_by, named = "accuracy", None
        if audit.prices:
            ranked_by = url.select("Ask first, by", "ranked_by", RANKINGS, width=200)
        if len(names := list(audit.judges["judge"].head(_MOST_OFFERED))) > 1:
            named = url.choice("escalate_to", ["", *names]) or None
            about = "Who answers what the others do not decide. That judge then casts no vote."
            bound = url.binding("escalate_to", named)
            st.selectbox("Escalate to", names, None, placeholder="Nobody", help=about, width=210, **bound)
    sweep = stored.remembered(VoteSweep, audit, ranked_by, named)
    view = VoteView(source, sweep, setting := _setting_in_url(sweep))
    if of_setting:
        of_setting.number_input("Judges asked", 1, sweep.most, width=130, **url.binding("judges", setting.judges))
        of_setting.number_input(
            "Agreement needed", 1, setting.judges, width=130, **url.binding("agreement", setting.agreement)
        )
    caveat = source.study.caveat if source.study else ""
    muted(" ".join(filter(None, [findings.describe(audit, selection.narrowing), who_is_asked(sweep), caveat])))
    findings.require_complete(audit)
    return view


def _tree_view(study: Study, row: Any, *, with_setting: bool) -> View:
    with row:
        cohort_controls(view := view_in_url(study), with_setting=with_setting)
    require_judgments(study)
    cohort = view.cohort
    if cohort.trees and cohort.missing_truth:
        navigation.link("judges", "See whom to trust in it", study=study.name)
    cohort.require_trees()
    with_models = "model" in JUDGED_BY[cohort.selection.panel or ""] and "model" in study.judges.values()
    label = study.provenance or ("includes model-labelled judgments" if with_models else "")
    rule = "" if view.rule.is_default else f"Rule: {view.rule.name}."
    sentences = [f"{cohort.describe()}{f' ({label})' if label else ''}.", rule, *cohort.cautions]
    muted(" ".join(filter(None, sentences)))
    return view


def select_view(row: Any = None, *, with_setting: bool = True) -> View | VoteView:
    """Draws the controls, in `row` if given, and those of the setting only `with_setting`.

    Where nothing can be shown, the page ends with what to do next.
    """
    with (row := row or controls_row()):
        source = pick_source()
    view: View | VoteView
    if source.study and source.study.scale.is_ordered:
        view = _tree_view(source.study, row, with_setting=with_setting)
    else:
        view = _vote_view(source, row, with_setting=with_setting)
    url.name_view(**view.parameters)
    return view
