"""Who has judged how much, and whether the invited judges can do the rest."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from voirdire.core.studies.schema import STEP_KEY
from voirdire.core.studies.study import Study
from voirdire.core.words import count, listing

_VERSION = ["tree", "depth"]


def _answers(study: Study) -> pd.DataFrame:
    """People are asked the first criterion."""
    judgments = study.on(None).judgments
    return judgments[judgments["failure"] == ""]


def coverage(study: Study) -> pd.DataFrame:
    """Each step of `study`, with the number of people who have judged it."""
    answers = _answers(study).drop_duplicates(["step_row", "judge"])
    by_people = answers["judge"].map(study.judges) == "person"
    counts = np.bincount(answers["step_row"][by_people], minlength=len(study.steps))
    return study.steps[STEP_KEY].assign(judgments=counts)


def judgments_per_judge(study: Study) -> dict[str, int]:
    """How many answers each judge of `study` has given. A failure is none."""
    return dict(_answers(study)["judge"].value_counts().to_dict())


def judges_by_kind(study: Study) -> pd.DataFrame:
    """A row for each model and detective of `study`, and one for all people or simulated judges."""
    done = judgments_per_judge(study)
    groups = {"person": "all people", "simulated": "all simulated judges"}
    rows = [(groups.get(kind, judge), kind, done.get(judge, 0)) for judge, kind in study.judges.items()]
    frame = pd.DataFrame(rows, columns=["Judged so far by", "Kind", "Judgments"])
    return frame.groupby(["Judged so far by", "Kind"], as_index=False, sort=False).sum()


@dataclass(frozen=True)
class Shortfall:
    """What keeps a collection from its target."""

    steps_without_text: int
    trees: list[str]  # those that the invited judges cannot finish
    more_judges: int  # the fewest who could
    noun: str = "step"


def shortfall(study: Study, target: int, invited: Collection[str], shown: pd.DataFrame) -> Shortfall:
    """Whether the `invited` can bring each step to `target`. `shown` has the judge and step of all they were handed.

    A judge sees one version of a tree, judges a step once, and never goes back in a chain.
    """
    steps = study.steps[[*STEP_KEY, "position"]].assign(wanted=target - coverage(study)["judgments"])
    has_text, is_wanting = study.steps["claim"] != "", steps["wanted"] > 0
    judged = study.on(None).keyed_judgments().query("failure == ''")
    met = pd.concat([rows[["judge", *STEP_KEY]] for rows in (shown, study.retired, judged)])
    met = met[met["judge"].isin(list(invited))].merge(steps[_VERSION].drop_duplicates()).merge(steps, how="left")
    furthest = met.fillna({"position": 0}).groupby(["judge", *_VERSION])["position"].max().reset_index(name="furthest")

    wanting = steps[has_text & is_wanting].reset_index(names="row")
    offers = wanting.merge(furthest.drop_duplicates(["judge", "tree"], keep=False), on=_VERSION)
    done = pd.MultiIndex.from_frame(_answers(study)[["step_row", "judge"]])
    can_help = ~pd.MultiIndex.from_frame(offers[["row", "judge"]]).isin(done) & (
        offers["position"] >= offers["furthest"]
    )
    helpers = wanting["row"].map(offers["row"][can_help].value_counts()).fillna(0)
    newcomers = (wanting["wanted"] - helpers).clip(lower=0).groupby([wanting["tree"], wanting["depth"]]).max()
    needed = newcomers.groupby("tree").sum()
    missing = needed - (len(invited) - furthest.groupby("tree")["judge"].nunique().reindex(needed.index, fill_value=0))
    missing = missing[missing > 0]
    without_text = int((is_wanting & ~has_text).sum())
    return Shortfall(without_text, list(missing.index), int(max(missing, default=0)), study.step_noun)


def describe_shortfall(found: Shortfall, target: int) -> list[str]:
    """The warnings that a shortfall, `found` against `target`, calls for."""
    warnings, noun = [], found.noun
    if found.trees:
        whom, why = listing(found.trees, 3), f"each judges one {noun} only once"
        if noun == "step":
            whom, why = f"every step of {whom}", f"{why}, and sees only one depth of a tree"
        warnings.append(
            f"The invited judges cannot give {count(target, 'judgment')} to {whom}: {why}. Invite at least "
            f"{found.more_judges:,} more, or lower the target."
        )
    if found.steps_without_text:
        warnings.append(
            f"No judge is shown {noun}s without text, and this study has {found.steps_without_text:,} short of the "
            "target. Write their claims on the Data page, or import the file again with a claim column."
        )
    return warnings
