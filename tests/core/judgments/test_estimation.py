"""Corrected shares and means: against ppi_py, by seeded simulation of each design, and on files as people have them."""

import numpy as np
import pandas as pd
import pytest
from helpers import cli, cli_error, read

from voirdire import ROOT
from voirdire import core as vd
from voirdire.core.judgments.correction import Observations, corrected_means
from voirdire.core.judgments.estimation import estimate
from voirdire.core.judgments.quantities import Quantity
from voirdire.core.judgments.sampling import draw, joined_chances

CASES = ROOT / "tests/fixtures/cases"
ITEMS = 1000


def seen_of(said, truth, checked, chances=None, groups=None, span=None):
    known, drawn = np.full((2, len(said)), np.nan)
    known[checked], drawn[checked] = truth[checked], np.nan if chances is None else chances
    return Observations(said * 1.0, known, drawn, np.arange(len(said)) if groups is None else groups, span)


def estimated(seen):
    return estimate(Quantity(seen, seen.said, np.zeros(len(seen.said), bool)))


def judged(random, share, recall, specificity, items=ITEMS):
    truth = random.random(items) < share
    return random.random(items) < np.where(truth, recall, 1 - specificity), truth


@pytest.mark.parametrize(("checked", "recall"), [(300, 0.8), (300, 0.25), (25, 0.95)])
def test_a_share_agrees_with_ppi_python(checked, recall):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    accepted, truth = judged(np.random.default_rng(0), 0.4, recall, 0.75, 3000)
    arrays = [part.astype(float) for part in (truth[:checked], accepted[:checked], accepted[checked:])]
    rate = estimated(seen_of(accepted, truth, np.arange(checked))).rate
    low, high = (bound.item() for bound in ppi_mean_ci(*arrays, alpha=0.05))
    assert rate.value == pytest.approx(ppi_mean_pointestimate(*arrays).item())
    if checked > 100:
        assert (rate.low, rate.high) == pytest.approx((low, high), abs=2e-4)
    else:
        assert rate.low <= low + 0.01 and high - 0.01 <= rate.high < high + 0.1


def uniform(checked, share, recall, specificity):
    return lambda random: (seen_of(*judged(random, share, recall, specificity), np.arange(checked)), share)


def panel(random):
    """Five judges, who are mostly right on the easy items, and are split on the hard ones."""
    truth, skill = random.random(ITEMS) < 0.3, np.where(random.random(ITEMS) < 0.25, 0.55, 0.97)
    truth_as_seen = truth ^ (random.random(ITEMS) < 0.03)  # and all err together on a few
    votes = random.binomial(5, np.where(truth_as_seen, skill, 1 - skill)) / 5
    return votes, truth, np.sqrt(votes * (1 - votes))


def by_doubt(*sizes, picked=0, labelled=1.0):
    def design(random):
        votes, truth, doubt = panel(random)
        checked, chances = np.argsort(-doubt)[:picked], np.ones(picked)
        for size in sizes:
            left = np.setdiff1d(np.arange(ITEMS), checked)
            drawn, own = draw(doubt[left], size, random.integers(10**9))
            checked, chances = np.r_[checked, left[drawn]], joined_chances(chances, own)
        done = round(len(checked) * labelled)
        return seen_of(votes, truth, checked[:done], chances[:done]), 0.3

    return design


def grouped(whole_groups):
    def design(random):
        groups = np.arange(ITEMS) // 10
        truth = random.random(ITEMS) < random.beta(1, 1, 100)[groups]
        said = truth ^ (random.random(ITEMS) < random.beta(0.5, 2, 100)[groups])
        return seen_of(
            said, truth, np.arange(150) if whole_groups else random.permutation(ITEMS)[:150], None, groups
        ), 0.5

    return design


def ratings(checked):
    def design(random):
        truth = random.choice(5, ITEMS, p=[0.05, 0.05, 0.1, 0.3, 0.5]) + 1.0
        said = (truth + 0.4 + random.normal(0, 0.7, ITEMS)).round().clip(1, 5)
        return seen_of(said, truth, np.arange(checked), span=(1, 5)), 4.15

    return design


DESIGNS = {
    "10 uniform": uniform(10, 0.3, 0.9, 0.9),
    "30 uniform, a rare truth": uniform(30, 0.1, 0.9, 0.7),
    "50 uniform, a good judge": uniform(50, 0.6, 0.98, 0.95),
    "200 uniform": uniform(200, 0.3, 0.9, 0.7),
    "30 by doubt": by_doubt(30),
    "200 by doubt": by_doubt(200),
    "two draws, the second half labelled": by_doubt(60, 80, labelled=5 / 7),
    "50 picked, then 80 drawn": by_doubt(80, picked=50),
    "150 from groups": grouped(False),
    "15 whole groups": grouped(True),
    "12 ratings": ratings(12),
    "100 ratings": ratings(100),
}


@pytest.mark.parametrize("design", DESIGNS)
def test_each_design_holds_its_level_without_bias(design):
    random, found = np.random.default_rng(0), []
    for _ in range(400):
        seen, truth = DESIGNS[design](random)
        means = corrected_means(seen, np.zeros(ITEMS, int), 1)
        found.append((means.values[0] - truth, means.low[0] <= truth <= means.high[0], means.high[0] - means.low[0]))
    bias, coverage, width = np.mean(found, axis=0)
    print(f"{design}: coverage {coverage:.3f}, width {width:.3f}, bias {bias:.4f}")
    assert coverage >= 0.928  # two standard errors below 0.95
    assert abs(bias) < width / 12 and width < 8 * np.std(found, axis=0)[0]


def test_a_draw_gives_each_item_its_chance():
    doubt, times = np.r_[np.zeros(10), np.ones(8), 30, 30], np.zeros(20)
    for seed in range(2000):
        drawn, chances = draw(doubt, 6, seed)
        assert len(set(drawn)) == 6
        times[drawn] += 1 / chances
    assert times / 2000 == pytest.approx(np.ones(20), abs=0.15)


def test_the_labels_that_are_asked_for_give_the_margin():
    said, truth = judged(np.random.default_rng(1), 0.5, 0.85, 0.85, 5000)
    found = estimated(seen_of(said, truth, np.arange(200)))
    after = estimated(seen_of(said, truth, np.arange(200 + found.labels_for(0.03)))).rate
    assert (after.high - after.low) / 2 == pytest.approx(0.03, rel=0.12)
    assert (found.labels_for(0.2), found.labels_for(0.005)) == (0, None)
    assert found.labels_saved == pytest.approx(200 * (1 / (1 - 0.49 * 0.96) - 1), rel=0.3)
    guessing = estimated(seen_of(np.random.default_rng(2).random(5000) < 0.5, truth, np.arange(200)))
    assert guessing.labels_saved <= 2


def test_pass_or_fail_needs_no_option():
    found = cli("estimate", CASES / "sheets/pass-fail.csv", "--by=topic", "--json")
    assert (round(found["judges_only"], 2), found["quantity"]) == (0.72, "Share “pass”")
    assert found["low"] < found["rate"] == pytest.approx(0.65, abs=0.015)
    assert sum(row["checked"] for row in found["slices"].values()) == found["checked"]
    failing = cli("estimate", CASES / "sheets/pass-fail.csv", "--category=FAIL", "--json")
    assert failing["rate"] == pytest.approx(1 - found["rate"])
    assert "The categories are: fail, pass" in cli_error("estimate", CASES / "sheets/pass-fail.csv", "--category=ok")
    assert cli("estimate", CASES / "scales/two-versions.csv", "--category=pass", "--json")["rate"] == pytest.approx(0.9)


def test_checks_that_cannot_stand_for_the_rest_stop_it_until_a_sample_is_drawn():
    said = cli_error("estimate", CASES / "scales/checked-disagreements.csv")
    assert "None of the 80 items on which the judges agree was checked" in said
    study = vd.load(CASES / "scales/checked-disagreements.csv")
    with pytest.warns(UserWarning, match="stand only for themselves"):
        sheet = vd.sample(name := vd.save(study), 40)
    unanimous = vd.evaluate(study).verdicts.set_index("tree")["score"] > 50
    vd.label(name, sheet.assign(truth=unanimous[sheet["tree"]].to_numpy()))
    assert vd.estimate(name).rate.value == pytest.approx(0.42, abs=0.02)

    rows = [f"i{n},{'ab'[n % 2]},gpt,{'pass' if n % 3 else 'fail'},{'pass' * (n < 60 and n % 2)}" for n in range(200)]
    with pytest.raises(vd.CannotCompute, match="100 items whose topic is “a”"):
        vd.estimate(read("\n".join(["item,topic,judge,choice,truth", *rows])))


@pytest.mark.parametrize("written", ["{:g}", "{:.0%}"])
def test_a_files_chances_weigh_its_checks_and_outlast_an_export(tmp_path, written):
    """All 20 failures were checked, and a tenth of the 180 passes."""
    is_checked = (np.arange(200) < 20) | (np.arange(200) % 10 == 0)
    answers = np.where(np.arange(200) < 20, "fail", "pass")
    rows = {"item": range(200), "judge": "gpt", "choice": answers, "truth": np.where(is_checked, answers, "")}
    study = vd.load(pd.DataFrame(rows).assign(chance=[written.format(1 if n < 20 else 0.1) for n in range(200)]))
    found = vd.estimate(study)
    assert (found.rate.value, found.checked_only.value) == pytest.approx((0.9, 0.9)) and not found.warning
    for file in (tmp_path / "copy.csv", tmp_path / "copy.json"):
        cli("export", vd.save(study, file.suffix[1:]), "--to", file)
        assert vd.estimate(file).to_dict() == found.to_dict()


def test_a_mean_rating_and_its_thin_slice():
    rows = [f"i{n},{'rare' if n > 96 else 'usual'},gpt,{n % 3 + 3},{n % 3 + 2 if n < 30 else ''}" for n in range(100)]
    found = vd.estimate(read("\n".join(["item,topic,judge,rating,truth", *rows]), scale="1:5"))
    assert (found.rate.value, found.judges_only) == pytest.approx((2.99, 3.99), abs=0.002)
    assert "mean rating is 2.99" in found.conclusion and "judges give 3.99" in found.conclusion
    assert found.by("topic").set_index("slice")["rate"].isna().to_dict() == {"rare": True, "usual": False}
