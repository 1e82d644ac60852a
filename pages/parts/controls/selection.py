"""The row of controls that heads the pages of a study, and the selection that it stands for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.store.studies import study_versions
from voirdire.core.studies.study import Study
from voirdire.core.trees import cohort as cohorts
from voirdire.core.trees.cohort import JUDGED_BY, Cohort, Selection, select_cohort
from voirdire.core.trees.engine import Evaluation, Setting, Sweep, evaluate, exact
from voirdire.core.trees.rules import Rule, step_rules, tree_rules
from voirdire.core.trees.thresholds import drawn_sweep, opening_setting
from voirdire.core.where import where_texts
from voirdire.core.words import listing
from voirdire.pages.parts.controls.filter import filter_control, where_in_url
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.text import muted, notice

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
        return stored.remembered(drawn_sweep, self.cohort)

    @property
    def evaluation(self) -> Evaluation:
        return stored.remembered(evaluate, self.cohort, self.setting)

    @property
    def rule(self) -> Rule:
        return Rule.of(self.cohort)

    @property
    def parameters(self) -> dict[str, Any]:
        """All of the view, so that a link shows the same even once the defaults have changed."""
        selection = self.cohort.selection
        return {
            "study": selection.study,
            "source": None,
            "criterion": selection.criterion,
            "depth": selection.depth,
            "min_judgments": selection.min_judgments,
            "panel": selection.panel,
            "exclude": list(selection.excluded_judges),
            "contaminated": "drop" if selection.drop_contaminated else None,
            "where": where_texts(selection.where),
            "rule": None if selection.rule == Selection.rule else selection.rule,
            "tree_rule": None if selection.tree_rule == Selection.tree_rule else selection.tree_rule,
            "good": None if self.cohort.good is None else exact(self.cohort.good),
            "percentile": round(self.setting.percentile),
            "threshold": exact(self.setting.threshold),
        }


def study_names() -> list[str]:
    return list(study_versions(stored.workspace()))


def pick_study() -> Study:
    name = url.select("Study", "study", study_names(), url.SELECTION, width=180)
    url.name_view(study=name)
    return stored.study(name)


def pick_criterion(study: Study, resets: Sequence[str] = ()) -> Study:
    """`study` with only the criterion that the URL names, and a picker where it has several.

    Choosing another takes the setting, and the parameters in `resets`, out of the URL.
    """
    labels = [criterion.label for criterion in study.about.criteria]
    if len(labels) == 1:
        return study.on(url.choice("criterion", labels))
    about = "What the judges were asked. Each criterion has its own judgments and truths."
    return study.on(url.select("Criterion", "criterion", labels, (*url.SETTING, *resets), help=about, width=160))


def threshold_in_url(name: str, default: float) -> float:
    """The parameter `name`, from 0 to 100, or else the `default`."""
    asked = st.query_params.get(name)
    try:
        return default if asked is None else exact(Setting(threshold=float(asked)).threshold)
    except (ValueError, VoirdireError):
        notice(f"The link's threshold, “{asked}”, is no number from 0 to 100. Showing {default}.", "warning")
        return default


def left_out_in_url(judges: Collection[str]) -> tuple[str, ...]:
    """Those of the `judges` that the URL leaves out."""
    asked = st.query_params.get_all("exclude")
    if unknown := [judge for judge in asked if judge not in judges]:
        notice(f"The link leaves out {listing(unknown)}, but there is no such judge here.", "warning")
    return tuple(judge for judge in dict.fromkeys(asked) if judge in judges)


def _good_points(study: Study) -> dict[str, str]:
    """Where the truths of `study` are ratings: each that could be the least good one, with its words."""
    scale = study.scale
    is_rated = scale.is_ordered and not scale.has_threshold and (study.trees["category"] != "").any()
    return {str(exact(point)): scale.words(point) for point in scale.points[1:]} if is_rated else {}


def _good_in_url(study: Study) -> float | None:
    points = _good_points(study)
    if not points or "good" not in st.query_params:
        return None
    return float(url.choice("good", list(points), list(points)[len(points) // 2]))


def _opened(study: Study, selection: Selection) -> tuple[Cohort, Setting]:
    cohort = stored.remembered(select_cohort, study, selection)
    return cohort, stored.remembered(opening_setting, cohort)


def view_in_url(study: Study, usual_depth: int | None = None) -> View:
    """What the URL asks to see of `study`, as `pick_criterion` gave it.

    Whatever does not apply gives way to the default, with a warning. `usual_depth` replaces the study's own.
    """
    default = Selection().resolved(study)
    selection = Selection(
        study=study.name,
        depth=int(
            url.choice(
                "depth",
                [str(depth) for depth in study.depths],
                str(study.usual_depth if usual_depth is None else usual_depth),
            )
        ),
        min_judgments=url.whole_number("min_judgments", study.about.min_judgments, 1, _MOST_JUDGMENTS),
        panel=url.choice("panel", list(JUDGED_BY), default.panel),
        excluded_judges=left_out_in_url(study.judges),
        drop_contaminated=st.query_params.get("contaminated") == "drop",
        where=where_in_url(study.metadata),
        criterion=study.criterion.label if "criterion" in st.query_params else None,
        good=_good_in_url(study),
    )
    try:
        names = st.query_params.get("rule", default.rule), st.query_params.get("tree_rule", default.tree_rule)
        rule = Rule.named(*names, study)
        cohort, opening = _opened(study, replace(selection, rule=rule.step.name, tree_rule=rule.tree.name))
    except VoirdireError as error:
        notice(f"{error} Showing the default rule.", "warning")
        cohort, opening = _opened(study, selection)
    percentile = url.whole_number("percentile", round(opening.percentile), 0, 100)
    return View(cohort, Setting(percentile, threshold_in_url("threshold", opening.threshold)))


def _setting_controls(view: View) -> None:
    values = view.parameters
    if view.rule.step.uses_percentile:
        percentile = url.binding("percentile", values["percentile"], lambda new: {**values, "percentile": new})
        st.number_input("Percentile", 0, 100, width=125, **percentile)
    threshold = url.binding("threshold", float(values["threshold"]), lambda new: {**values, "threshold": exact(new)})
    width = 125 if isinstance(values["threshold"], int) else 160
    st.number_input("Threshold", 0.0, 100.0, step=1.0, format="%g", width=width, **threshold)


def _rule_controls(view: View) -> None:
    rule = view.rule

    def choose(label: str, name: str, rules: list[Any], chosen: Any) -> None:
        # Each rule scores on a scale of its own, so the threshold starts afresh.
        bound = url.binding(name, chosen.name, lambda new: {**view.parameters, name: new, "threshold": None})
        st.selectbox(label, [one.name for one in rules], width=300, **bound)
        muted(chosen.about)

    with st.popover("Rule" if rule.is_default else "Rule (changed)", key="rule"):
        choose(f"Score each {view.study.step_noun} by", "rule", step_rules(view.study), rule.step)
        if not view.study.is_flat:
            choose("Score each tree by", "tree_rule", tree_rules(), rule.tree)


def cohort_controls(view: View, *, with_setting: bool) -> None:
    """The controls of `view` but for its study; those of the percentile and the threshold only `with_setting`."""
    study, values = view.study, view.parameters

    def bound(name: str) -> dict[str, Any]:
        return url.binding(name, values[name], lambda new: {**values, name: new})

    def panel_changes(panel: str) -> dict[str, Any]:
        # A minimum that was meant for people would leave a panel of two models no tree at all.
        size = sum(kind in JUDGED_BY[panel] for kind in study.judges.values())
        return {**values, "panel": panel, "min_judgments": max(1, min(size, study.about.min_judgments))}

    if len(study.depths) > 1:
        st.segmented_control("Depth", study.depths, required=True, **bound("depth"))
    about = f"Only the {study.noun}s with this many judgments{'' if study.is_flat else ' on every step'} are scored."
    st.number_input("Min. judgments", 1, _MOST_JUDGMENTS, help=about, width=130, **bound("min_judgments"))
    if "model" in study.judges.values() and {"person", "simulated"} & set(study.judges.values()):
        panel = url.binding("panel", values["panel"], panel_changes)
        st.selectbox("Judged by", list(JUDGED_BY), width=105, **panel)
    if points := _good_points(study):
        about = "A truth of this rating or better counts as true."
        good = url.binding("good", str(values["good"]), lambda new: {**values, "good": new})
        st.selectbox("Good from", list(points), format_func=points.__getitem__, help=about, width=120, **good)
    if with_setting:
        _setting_controls(view)
    _rule_controls(view)
    filter_control(study.metadata, view.cohort.selection.where, values)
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


def require_judgments(study: Study) -> None:
    """End the page with what to do next if nobody has judged `study`."""
    if study.judgments.empty:
        navigation.link("data", "Have people judge it", tab="Collect", study=study.name)
        navigation.link("models", "Have a model judge it", tab="Run", on="study", study=study.name)
    cohorts.require_judgments(study)
