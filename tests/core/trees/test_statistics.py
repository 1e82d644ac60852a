from dataclasses import replace

import numpy as np
import pytest
from helpers import cli, read, study_of
from scipy.stats import binom, norm
from sklearn.metrics import roc_auc_score

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.auroc import auroc, auroc_difference
from voirdire.core.judgments.cross_fitting import stratified_folds
from voirdire.core.trees import conditions, judges, ranking, search
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import GRID, Setting, tree_scores
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.frozen_plans import confirm, freeze
from voirdire.core.trees.replication import replication_table
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.core.trees.rules import Rule, step_rules, tree_rules
from voirdire.core.trees.sample_size import accuracy_by_judges, first_crossing, trees_needed
from voirdire.core.trees.search import Objective, Search
from voirdire.core.trees.simulation import simulate
from voirdire.core.trees.thresholds import Thresholds, candidate_thresholds
from voirdire.core.trees.validation import cross_validate, cross_validated_verdicts, leave_one_out


@pytest.fixture(scope="module")
def cohort(ought):
    return select_cohort(ought)


def test_most_recall_on_ought(real_data):
    result = cli("fit", real_data("ought") / "data.json", "--json")
    assert (result["percentile"], result["threshold"], result["tied_cells"]) == (1, 22, 6)
    assert [result["in_sample"][cell] for cell in ("tp", "fp")] == [10, 1]
    assert [result["leave_one_out"][key] for key in ("tp", "fp", "accuracy")] == [9, 7, 27 / 49]
    assert result["cross_validated"]["accuracy"] == pytest.approx(0.65, abs=0.02)
    assert result["cross_validated"]["precision"] == pytest.approx(0.71, abs=0.02)
    assert result["p_value"] == pytest.approx(0.057, abs=0.007)


@pytest.mark.parametrize(("depth", "ties", "published"), [(0, 32, (72, 59)), (1, 61, (30, 69)), (2, 6, (1, 23))])
def test_the_posts_setting_is_among_the_ties(ought, depth, ties, published):
    tied = fit(select_cohort(ought, Selection(depth=depth)), repeats=1, permutations=1).tied
    assert (tied.sum(), tied[published]) == (ties, True)


def test_best_accuracy_on_ought(cohort):
    fitted = fit(cohort, Objective("accuracy"))
    assert np.argwhere(fitted.tied).tolist() == [[0, 17], [0, 18], [0, 19]]
    assert [(counts.tp, counts.fp) for counts in (fitted.in_sample, fitted.leave_one_out)] == [(18, 5), (18, 6)]
    assert fitted.p_value == pytest.approx(0.004, abs=0.002)


@pytest.mark.parametrize(
    ("rule", "percentile", "expected"),
    [
        ("percentile", 0, 0.8142),
        ("percentile", 1, 0.8125),
        ("percentile", 25, 0.7283),
        ("percentile", 50, 0.6967),
        ("mean", 0, 0.7150),
        ("judge-bias-corrected", 0, 0.7417),
    ],
)
def test_auroc_on_ought(cohort, rule, percentile, expected):
    scores = Rule.named(rule).scores(cohort, [percentile])[0]
    assert auroc(scores, cohort.is_true).value == pytest.approx(expected, abs=1e-4)
    assert roc_auc_score(cohort.is_true, scores) == pytest.approx(expected, abs=1e-4)


def test_agreement_depths_and_planning_on_ought(cohort):
    assert judges.alpha_by_depth(cohort)["alpha"].tolist() == pytest.approx([-0.002699, 0.275939, 0.297824], abs=1e-6)
    deepest = conditions.compare_depths(cohort, Setting()).iloc[-1]
    assert (deepest["deep"], deepest["shallow"]) == (2, 1)
    assert deepest[["auroc_difference", "delong_p"]].tolist() == pytest.approx([0.07, 0.3996], abs=5e-5)
    drawn = accuracy_by_judges(cohort, Setting(1)).query("metric == 'AUROC'")
    assert drawn["value"].tolist() == pytest.approx([0.66, 0.72, 0.75, 0.77], abs=0.02)
    assert [first_crossing(accuracy) for accuracy in (0.7, 0.65, 0.6)] == [49, 90, 199]


def test_picking_the_best_rule_does_not_beat_the_percentile_on_ought(cohort):
    compared = compare_rules(cohort, 25)
    assert len(compared.table) == 15
    assert 0.55 < compared.best_inside_folds < compared.refitted_percentile


def test_replication_names_the_trees_behind_each_difference(ought):
    table = replication_table(ought)
    assert table["Agrees"][:6].all()
    why = " ".join(table["Why they differ"])
    assert "jawbreaker-1999" in why and "salomes-last-dance-1988" in why and "has been changed" not in why
    assert "19 of 51" in table["Computed now"].tolist()


def test_no_fitted_part_sees_held_out_truth():
    cohort, random = select_cohort(simulate(trees=40)), np.random.default_rng(0)
    rules = [Rule(step, tree) for step in step_rules() for tree in tree_rules()]
    held_out, fitted = [], []
    for _ in range(40):
        truth = random.permutation(cohort.is_true)
        shuffled = select_cohort(replace(cohort.study, trees=cohort.study.trees.assign(truth=truth)))
        thresholds = [candidate_thresholds(shuffled, rule, rule.scores(shuffled, GRID[::25])) for rule in rules]
        found = Search(Thresholds.stacked(thresholds), Objective("accuracy"))
        held_out.append(cross_validate(found, truth, 1, 0, np.arange(len(truth))).accuracy)
        tp, fp = found.count(np.array([truth, ~truth]))
        fitted.append(((tp - fp).max() + 20) / 40)
    assert np.mean(held_out) <= 0.55 < np.mean(fitted)


@pytest.mark.parametrize("objective", [Objective(), Objective("accuracy")])
@pytest.mark.parametrize("most_for_patterns", [0, 400])
def test_held_out_verdicts_equal_a_plain_refit(monkeypatch, objective, most_for_patterns):
    monkeypatch.setattr(search, "_MOST_TREES_FOR_PATTERNS", most_for_patterns)
    cohort = select_cohort(simulate(trees=25, seed=3))
    scores, truth = tree_scores(cohort), cohort.is_true
    accepted = (scores[:, None, :] > GRID[:, None]).reshape(-1, 25)

    def refit(kept):
        tp, fp = (accepted & truth & kept).sum(axis=1), (accepted & ~truth & kept).sum(axis=1)
        gain = tp - fp if objective.name == "accuracy" else tp * (tp > 4 * fp)
        return accepted[np.lexsort((fp, -gain))[0]] & (objective.name == "accuracy" or gain.max() > 0)

    found = Search(candidate_thresholds(cohort, Rule.named(), scores), objective)
    folds = stratified_folds(truth, 1, np.random.default_rng(0))
    assert leave_one_out(found, truth).tolist() == [refit(np.arange(25) != i)[i] for i in range(25)]
    expected = [refit(folds[0] != folds[0, i])[i] for i in range(25)]
    assert cross_validated_verdicts(found, truth, folds)[0].tolist() == expected


def test_excluded_judges_and_contaminated_judgments_leave_the_cohort():
    study = read("tree,judge,credence,contaminated\nt,a,20,no\nt,b,40,yes\nt,c,60,no\n")
    assert select_cohort(study, Selection(excluded_judges=("a",), drop_contaminated=True)).credences.tolist() == [60]


def test_only_trees_judged_after_the_freeze_confirm_a_plan():
    old = {"a": (True, [90]), "b": (False, [20])}
    plan = freeze(select_cohort(study_of(old)), Rule.named(), Setting())
    with pytest.raises(CannotCompute, match="before the freeze"):
        confirm(plan, study_of(old))
    counts = confirm(plan, study_of({**old, "c": (False, [70])}))
    assert (counts.tp, counts.fp, counts.fn, counts.tn) == (0, 1, 0, 0)


@pytest.mark.parametrize(
    ("trees", "cause"),
    [
        ({name: (True, [60, 70]) for name in "abcd"}, "4 true and 0 false"),
        ({name: (None, [60, 70]) for name in "abcd"}, "known to be true or false"),
        ({name: (name < "c", [50, 50]) for name in "abcd"}, "the same score"),
        ({name: (name < "c", [ord(name)]) for name in "abc"}, "2 true and 1 false"),
    ],
)
def test_degenerate_studies_get_a_sentence(trees, cause):
    with pytest.raises(CannotCompute, match=cause):
        fit(select_cohort(study_of(trees)))


@pytest.mark.parametrize(("accuracy", "power"), [(0.7, 0.8), (0.6, 0.8), (0.95, 0.5), (0.8, 0.99)])
def test_trees_needed_is_where_the_power_stays_reached(accuracy, power):
    def reached(trees):
        right = np.arange(trees + 1)
        rejected = 2 * binom.cdf(np.minimum(right, trees - right), trees, 0.5) <= 0.05
        return binom.pmf(right[rejected], trees, accuracy).sum() >= power

    first, steady = first_crossing(accuracy, power), trees_needed(accuracy, power)
    assert reached(first) and not any(map(reached, range(1, first)))
    assert not reached(steady - 1) and all(map(reached, range(steady, 3 * steady)))


def test_four_separated_trees_do_not_prove_a_perfect_ranking():
    area = auroc(np.array([1.0, 2, 3, 4]), np.array([False, False, True, True]))
    assert area.low < 0.5 and (area.value, area.high) == (1, 1)


@pytest.mark.parametrize(
    ("true", "false", "shift", "spread"), [(2, 2, 1, 1), (10, 10, 1, 1), (10, 10, 3, 1), (40, 8, 3, 3), (60, 60, 0, 1)]
)
def test_auroc_intervals_hold_their_level(true, false, shift, spread):
    random, truth = np.random.default_rng(0), np.arange(true + false) < true
    area, weaker = (norm.cdf(moved / np.hypot(1, spread)) for moved in (shift, shift / 2))
    covered = []
    for noise, other in random.normal(size=(400, 2, true + false)):
        first = np.where(truth, shift + noise, spread * noise)
        noise = 0.8 * noise + 0.6 * other
        one = auroc(first, truth)
        gap, _ = auroc_difference(first, np.where(truth, shift / 2 + noise, spread * noise), truth)
        covered.append((one.low <= area <= one.high, gap.low <= area - weaker <= gap.high))
    print("Coverage of the AUROC, and of a difference:", np.mean(covered, axis=0))
    assert (np.mean(covered, axis=0) >= 0.93).all()  # two standard errors below 0.95


def test_steps_of_one_chain_do_not_count_as_independent():
    random, chains = np.random.default_rng(0), np.arange(30).repeat(10)
    truth, covered = chains < 15, []
    for _ in range(300):
        scores = truth + 0.8 * random.normal(size=30)[chains] + 0.6 * random.normal(size=300)
        areas = auroc(scores, truth, chains), auroc(scores, truth)
        covered.append([area.low <= norm.cdf(0.5**0.5) <= area.high for area in areas])
    clustered, plain = np.mean(covered, axis=0)
    assert plain < 0.8 and clustered >= 0.92


def test_the_intervals_of_precision_and_recall_hold_their_level():
    for trees in (4, 20):
        found = [ranking.metric_intervals(Counts(hits, trees - hits, 0, 0)).iloc[0] for hits in range(trees + 1)]
        for share in np.linspace(0.01, 0.99, 50):
            covering = [row["hits"] for row in found if row["low"] <= share <= row["high"]]
            assert binom.pmf(covering, trees, share).sum() >= 0.95


def test_depths_are_compared_as_if_their_shared_trees_were_all(ought):
    cohort = select_cohort(ought, Selection(rule="judge-bias-corrected"))
    kept = set(cohort.trees[:20])
    steps = ought.steps.take(ought.judgments["step_row"])

    def compared(judged):
        study = replace(ought, judgments=ought.judgments[judged.to_numpy()])
        return conditions.compare_depths(select_cohort(study, cohort.selection), Setting()).iloc[-1].tolist()

    assert compared(steps["tree"].isin(kept) | (steps["depth"] == 2)) == compared(steps["tree"].isin(kept))
