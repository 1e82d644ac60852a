import numpy as np
import pandas as pd
import pytest

from voirdire.core.auditing import votes_of
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.table import Judge, JudgmentTable
from voirdire.core.judgments.votes.certification import certify_votes
from voirdire.core.judgments.votes.fitting import fit_votes

RUNS = 100


def answers(skills, items, random):
    """Items × judges: 0 is right. On one item in twelve they all share a misconception."""
    is_right = (random.random((items, len(skills))) < skills) & (random.random((items, 1)) > 1 / 12)
    return (~is_right).astype(int)


def sweep_of(said):
    item, judge = np.indices(said.shape).reshape(2, -1)
    names = [f"j{number}" for number in range(said.shape[1])]
    items = pd.DataFrame({"item": np.arange(len(said)).astype(str), "truth": 0})
    judgments = pd.DataFrame(
        {"item_row": item, "judge": pd.Categorical.from_codes(judge, names), "choice": said.ravel()}
    )
    return votes_of(JudgmentTable(items, judgments, dict.fromkeys(names, Judge()), Categories(("a", "b"))))


def precision_on(said, sweep, setting):
    """On new items, with the judges that the certificate says to ask."""
    wrong = said[:, [int(name[1:]) for name in sweep.ranking[: setting.judges]]].sum(axis=1)
    right = setting.judges - wrong
    is_decided = (np.maximum(right, wrong) >= setting.agreement) & (right != wrong)
    return (right > wrong)[is_decided].mean()


@pytest.mark.parametrize(
    ("skills", "floor", "least_certified"), [([0.8] * 6, 0.88, 0), ([0.95, 0.85, 0.7, 0.7, 0.6], 0.83, 0.5)]
)
def test_a_certified_setting_falls_below_its_floor_no_more_often_than_promised(skills, floor, least_certified):
    random = np.random.default_rng(0)
    new, failures, certified, flattered = answers(skills, 100_000, random), 0, 0, 0
    for _ in range(RUNS):
        sweep = sweep_of(answers(skills, 300, random))
        if setting := certify_votes(sweep, floor, 0.9).setting:
            certified, failures = certified + 1, failures + (precision_on(new, sweep, setting) < floor)
        looks_good = np.nan_to_num(sweep.grid("coverage")) * (sweep.grid("precision") > floor)
        widest = np.add(np.unravel_index(looks_good.argmax(), looks_good.shape), 1)
        flattered += looks_good.any() and precision_on(new, sweep, sweep.setting(*widest)) < floor
    assert failures <= 0.1 * RUNS and certified >= least_certified * RUNS
    assert least_certified or flattered > 0.1 * RUNS, "picking from the heatmap should break the promise here"


def test_a_few_perfect_items_say_how_many_more_it_takes():
    found = certify_votes(sweep_of(np.zeros((20, 3), int)), 0.9)
    assert found.setting is None and certify_votes(sweep_of(np.zeros((20 + found.more_items, 3), int)), 0.9).setting
    assert found.more_items <= 30


def test_held_out_scores_take_back_what_the_search_found_in_noise():
    fits = [fit_votes(sweep_of(np.random.default_rng(seed).integers(2, size=(60, 7))), 0.6) for seed in range(12)]
    rows = (
        pd.concat(one.to_frame() for one in fits).query("metric == 'precision'").groupby("how")[["hits", "total"]].sum()
    )
    precision = rows["hits"] / rows["total"]
    assert precision["in_sample"] > 0.6 and abs(precision["cross_validated"] - 0.5) < 0.08
