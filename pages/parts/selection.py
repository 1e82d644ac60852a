"""The row of controls that heads every claim-tree page, and the selection that it stands for."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.store.studies import study_versions
from voirdire.core.trees.cohort import JUDGED_BY, Cohort, Selection, select_cohort
from voirdire.core.trees.engine import Setting, Sweep, opening_threshold, sweep
from voirdire.core.trees.study import Study
from voirdire.core.words import count, listing
from voirdire.pages.parts import navigation, stored, url
from voirdire.pages.parts.text import muted, notice

_MOST_JUDGMENTS = 100_000


@dataclass(frozen=True)
class View:
    cohort: Cohort
    setting: Setting

    @property
    def study(self) -> Study:
        return self.cohort.study

    @property
    def sweep(self) -> Sweep:
        return stored.remembered(sweep, self.cohort)

    @property
    def parameters(self) -> dict[str, Any]:
        """All of the view, so that a link shows the same even once the defaults have changed."""
        selection = self.cohort.selection
        return {
            "study": selection.study,
            "depth": selection.depth,
            "min_judgments": selection.min_judgments,
            "panel": selection.panel,
            "exclude": list(selection.excluded_judges),
            "contaminated": "drop" if selection.drop_contaminated else None,
            "percentile": round(self.setting.percentile),
            "threshold": round(self.setting.threshold),
        }


def study_names() -> list[str]:
    return list(study_versions(stored.workspace()))


def pick_study() -> Study:
    return stored.study(url.select("Study", "study", study_names(), (*url.SELECTION, "tree", "rows"), width=200))


def view_in_url(study: Study) -> View:
    default, excluded = Selection().resolved(study), st.query_params.get_all("exclude")
    if unknown := [judge for judge in excluded if judge not in study.judges]:
        notice(f"The link leaves out {listing(unknown)}, but this study has no such judge.", "warning")
    selection = Selection(
        study=study.name,
        depth=int(url.choice("depth", [str(depth) for depth in study.depths], str(study.usual_depth))),
        min_judgments=url.whole_number("min_judgments", study.about.min_judgments, 1, _MOST_JUDGMENTS),
        panel=url.choice("panel", list(JUDGED_BY), default.panel),
        excluded_judges=tuple(judge for judge in dict.fromkeys(excluded) if judge in study.judges),
        drop_contaminated=st.query_params.get("contaminated") == "drop",
    )
    cohort = stored.remembered(select_cohort, study, selection)
    defaults = {"percentile": round(Setting.percentile), "threshold": stored.remembered(opening_threshold, cohort)}
    return View(cohort, Setting(*(url.whole_number(name, value, 0, 100) for name, value in defaults.items())))


def _cohort_controls(view: View, *, with_setting: bool) -> None:
    study, values = view.study, view.parameters

    def bound(name: str) -> dict[str, Any]:
        return url.binding(name, values[name], lambda new: {**values, name: new})

    def panel_changes(panel: str) -> dict[str, Any]:
        # A minimum that was meant for people would leave a panel of two models no tree at all.
        size = sum(kind in JUDGED_BY[panel] for kind in study.judges.values())
        return {**values, "panel": panel, "min_judgments": max(1, min(size, study.about.min_judgments))}

    st.segmented_control("Depth", study.depths, required=True, **bound("depth"))
    about = "A tree enters the cohort when every one of its steps has this many judgments."
    st.number_input("Min. judgments", 1, _MOST_JUDGMENTS, help=about, width=130, **bound("min_judgments"))
    if "model" in study.judges.values() and {"person", "simulated"} & set(study.judges.values()):
        panel = url.binding("panel", values["panel"], panel_changes)
        st.selectbox("Judged by", list(JUDGED_BY), width=105, **panel)
    if with_setting:
        for name in ("percentile", "threshold"):
            st.number_input(name.capitalize(), 0, 100, width=125, **bound(name))
    left_out = len(values["exclude"]) + bool(values["contaminated"])
    with st.popover(f"Leave out ({left_out})" if left_out else "Leave out", key="leave-out"):
        judges = [judge for judge, kind in study.judges.items() if kind != "detective" or judge in values["exclude"]]
        st.multiselect("Judges", judges, width=320, **bound("exclude"))
        drop = url.binding(
            "drop", bool(values["contaminated"]), lambda on: {**values, "contaminated": "drop" if on else None}
        )
        st.toggle("Judgments flagged as contaminated", **drop)


def controls_row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def select_view(row: Any = None, *, with_setting: bool = True) -> View:
    """Draws the controls. A cohort with no trees ends the page with what to do next."""
    with row or controls_row():
        view = view_in_url(pick_study())
        _cohort_controls(view, with_setting=with_setting)
    study, cohort = view.study, view.cohort
    if study.judgments.empty:
        navigation.link("data", "Have people judge it", tab="Collect", study=study.name)
        navigation.link("models", "Have a model judge it", tab="Judge steps", study=study.name)
        raise CannotCompute(f"“{study.name}” has {count(len(study.trees), 'tree')}, and nobody has judged them yet.")
    cohort.require_trees()
    with_models = "model" in JUDGED_BY[cohort.selection.panel or ""] and "model" in study.judges.values()
    label = study.provenance or ("includes model-labelled judgments" if with_models else "")
    muted(" ".join(filter(None, [f"{cohort.describe()}{f' ({label})' if label else ''}.", cohort.describe_left_out()])))
    return view
