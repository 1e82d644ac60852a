"""What a model's judging came to, and where to go from there."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from voirdire.core.judgments.versions import successive_versions
from voirdire.core.report.fragments import table_html
from voirdire.core.store.studies import study_versions
from voirdire.core.studies.rubrics import slot_texts
from voirdire.core.studies.study import Study
from voirdire.core.words import shorten
from voirdire.pages.parts.frame import navigation, stored

_MOST_SHOWN = 10


def _first_answers(study: Study, judge: str) -> pd.DataFrame:
    own = study.judgments[study.judgments["judge"] == judge].head(_MOST_SHOWN)
    scale, rows = study.scale, own["step_row"].tolist()
    values = scale.values(own[scale.column])
    texts = (
        slot_texts(study, rows) if study.criterion.rubric else [[claim] for claim in study.steps["claim"].take(rows)]
    )
    table = {
        study.step_noun.capitalize(): [" · ".join(shorten(part, 70) for part in parts) for parts in texts],
        "Order": own["variant"].tolist(),
        "Answer": ["none" if pd.isna(value) else scale.words(value) for value in values],
        "Explanation": [shorten(text, 240) for text in own["explanation"]],
    }
    return pd.DataFrame({name: cells for name, cells in table.items() if any(cells)})


def show_judged(result: Mapping[str, Any], is_trial: bool) -> None:
    """For the `result` of a judge's job. Where that `is_trial`, its answers are listed."""
    if result["study"] not in study_versions(stored.workspace()):
        return
    whole, judge = stored.study(result["study"]), result["judge"]
    study = whole.on(next((one.label for one in whole.about.criteria if one.name == result.get("criterion")), None))
    here = {"study": study.name, "criterion": study.criterion.name or None}
    if is_trial:
        st.html(str(table_html(stored.remembered(_first_answers, study, judge))))
        return
    with st.container(horizontal=True):
        page, tab = ("reliability", "Rules") if result["kind"] == "detective" else ("judges", "People and models")
        navigation.link(
            page, "See how it did", **here, tab=tab if "person" in study.judges.values() or page != "judges" else None
        )
        if not study.is_flat:
            navigation.link("explore", "Explore it", **here)
        if not study.is_checked.all():
            navigation.link("data", "Check a sample", **here, tab="Collect", task="sample")
        for old in [old for old, new in successive_versions(study.judges) if new == judge]:
            navigation.link("results", "Compare with the version before", **here, tab="Two judges", old=old, new=judge)
