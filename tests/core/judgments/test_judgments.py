"""The table of judgments, intervals, cross-fitting, aggregators and the bias solver."""

import numpy as np
import pandas as pd
import pytest
from choice_tables import choice_table
from scipy.stats import binom, binomtest, multinomial

from voirdire.benchmarks.audit import simulated_crowd
from voirdire.core.judgments.aggregators import aggregators, credit
from voirdire.core.judgments.biases import levels_and_biases
from voirdire.core.judgments.cross_fitting import cross_fit, held_out_probabilities, stratified_folds, table_folds
from voirdire.core.judgments.intervals import (
    clustered_shares,
    mean_share,
    paired_difference,
    proportion,
    proportion_bounds,
)
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.scales.credence import Credence
from voirdire.core.judgments.table import Judge, JudgmentTable


@pytest.mark.parametrize("size", [1, 4, 10, 25, 100])
def test_a_proportions_interval_covers_every_true_share(size):
    hits, shares = np.arange(size + 1), np.linspace(0.005, 0.995, 199)[:, None]
    low, high = proportion_bounds(hits, size)
    coverage = (binom.pmf(hits, size, shares) * ((low <= shares) & (shares <= high))).sum(axis=1)
    assert coverage.min() >= 0.95
    exact = binomtest(size // 2, size).proportion_ci()
    assert (proportion(size // 2, size).low, proportion(size // 2, size).high) == pytest.approx(exact)


@pytest.mark.parametrize(
    ("clusters", "size", "spread"), [(5, 2, 1), (10, 6, 1), (20, 6, 0.3), (60, 2, 0.5), (20, 20, 2)]
)
def test_a_share_of_clustered_outcomes_is_covered(clusters, size, spread):
    random, trials = np.random.default_rng(0), 1500
    hits = random.random((trials, clusters, size)) < random.beta(3 * spread, spread, (trials, clusters, 1))
    trial, cluster, _ = np.indices(hits.shape).reshape(3, -1)
    _, low, high = clustered_shares(trial, cluster, hits.ravel(), trials)
    assert np.mean((low <= 0.75) & (high >= 0.75)) >= 0.94


def test_repeating_each_outcome_does_not_narrow_the_interval():
    hits = np.arange(40) % 4 > 0
    once, thrice = mean_share(hits), mean_share(hits.repeat(3), np.arange(40).repeat(3))
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high))


def _paired(wins, losses, size):
    return paired_difference(np.arange(size) < wins, np.arange(size)[::-1] < losses)


@pytest.mark.parametrize("size", [1, 4, 12])
def test_a_paired_difference_is_covered_and_agrees_with_mcnemar(size):
    found = {(won, lost): _paired(won, lost, size) for won in range(size + 1) for lost in range(size + 1 - won)}
    for (won, lost), estimate in found.items():
        assert bool(estimate.sign) == (won + lost > 0 and binomtest(won, won + lost).pvalue < 0.05)
    for win, loss in [(0.5, 0.5), (0.1, 0.1), (0.3, 0.05), (0.8, 0.1), (0.05, 0), (0.02, 0.6)]:
        covered = [(*pair, size - sum(pair)) for pair, e in found.items() if e.low <= win - loss <= e.high]
        assert multinomial.pmf(covered, size, [win, loss, 1 - win - loss]).sum() >= 0.95


def test_a_paired_difference_of_clustered_items_is_covered():
    random, clusters = np.random.default_rng(0), np.arange(15).repeat(6)
    signs = []
    for _ in range(100):
        first, second = (random.random(90) < random.beta(1, 0.5, 15)[clusters] for _ in range(2))
        signs.append(paired_difference(first, second, clusters).sign)
    assert np.count_nonzero(signs) <= 5


def test_the_driver_blanks_exactly_the_held_out_truth():
    truth, seen = np.arange(23) % 3, []
    folds = stratified_folds(truth, 4, np.random.default_rng(0))

    def predict(shown):
        seen.extend(shown)
        return shown

    assert (cross_fit(truth, folds, predict, repeats_at_once=3) == UNKNOWN).all()
    assert np.array_equal(seen, [np.where(repeat == fold, UNKNOWN, truth) for repeat in folds for fold in range(5)])


@pytest.mark.parametrize("name", ["majority", "dawid_skene", "weighted"])
def test_no_folds_truth_moves_its_own_predictions(name):
    table = simulated_crowd(400, 5)
    folds = table_folds(table)
    own = folds[0] == 2
    lied_to = table.with_truth(np.where(own, (table.truth + 1) % 3, table.truth))
    honest, after = (held_out_probabilities(aggregators()[name], one, folds) for one in (table, lied_to))
    assert np.array_equal(honest[own], after[own])
    assert name != "weighted" or not np.array_equal(honest[~own], after[~own])


def test_the_steps_of_a_tree_share_a_fold():
    crowd = simulated_crowd(300, 5)
    items = crowd.items.assign(group=(np.arange(60) // 4).astype(str))
    folds = table_folds(JudgmentTable(items, crowd.judgments, crowd.judges, crowd.scale))[0].reshape(-1, 4)
    assert (folds == folds[:, :1]).all()
    assert np.bincount(folds[:, 0]).tolist() == [3] * 5


def test_a_tie_earns_its_share_and_neither_failures_nor_detectives_vote():
    table = choice_table("AAAA", p="AA-A", q="BB-!", r="C--B", detective="AAAA", kinds={"detective": "detective"})
    assert credit(aggregators()["majority"]().predict_proba(table), table.right) == pytest.approx(
        [1 / 3, 1 / 2, 0, 1 / 2]
    )


@pytest.mark.filterwarnings("ignore:::crowdkit")
def test_dawid_skene_agrees_with_crowd_kit():
    from crowdkit.aggregation import DawidSkene

    table = simulated_crowd(1000, 8)
    frame = pd.DataFrame({"task": table.item_of, "worker": table.judge_of, "label": table.choices})
    theirs = DawidSkene(n_iter=15, tol=-np.inf).fit_predict_proba(frame).sort_index().sort_index(axis=1)
    ours = aggregators()["dawid_skene"](most_rounds=14, tolerance=-np.inf).fit(table).predict_proba(table)
    assert ours == pytest.approx(theirs.to_numpy(), abs=1e-8)
    by_default = held_out_probabilities(aggregators()["dawid_skene"], table).argmax(axis=1)
    assert np.mean(by_default == DawidSkene().fit_predict(frame).sort_index()) > 0.97


def test_a_judge_who_is_reliably_wrong_gets_a_negative_weight():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=300)

    def judge(accuracy):
        return "".join("AB"[answer] for answer in np.where(random.random(300) < accuracy, truth, 1 - truth))

    table = choice_table("".join("AB"[answer] for answer in truth), liar=judge(0.05), fair=judge(0.7), coin=judge(0.5))
    liar, fair, coin = aggregators()["weighted"]().fit(table).weights
    assert liar < -1 < coin < fair
    assert credit(held_out_probabilities(aggregators()["weighted"], table), table.right).mean() > 0.9


def test_a_mean_credence_at_the_threshold_is_not_accepted():
    rows = {"item_row": [0, 0, 1, 1, 2], "judge": list("pqpqp"), "credence": [10, 50, 31, 30, np.nan]}
    judges = dict.fromkeys("pq", Judge())
    table = JudgmentTable(
        pd.DataFrame({"item": list("abc")}), pd.DataFrame(rows), judges, scale=Credence(), threshold=30
    )
    probabilities = aggregators()["mean_credence"]().predict_proba(table)
    assert credit(probabilities, np.array([[True, False]] * 3)).tolist() == [1, 0, 0]
    assert probabilities[1, 1] > 0.5


@pytest.mark.parametrize("design", ["consecutive", "mixed"])
def test_biases_are_recovered_however_the_judges_overlap(design):
    random, size = np.random.default_rng(0), 2000
    items = np.arange(size).repeat(3)
    judges = items // 2 + np.tile([0, 1, 2], size) if design == "consecutive" else random.integers(50, size=3 * size)
    biases, levels = np.linspace(-30, 30, judges.max() + 1), random.uniform(30, 70, size)
    found_levels, found, _ = levels_and_biases(items, judges, levels[items] + biases[judges])
    shift = biases[judges].mean()
    assert found == pytest.approx(biases - shift, abs=1e-5)
    assert found_levels == pytest.approx(levels + shift, abs=1e-5)


def test_judges_who_share_nothing_are_not_compared():
    _, biases, _ = levels_and_biases(np.array([0, 0, 1, 1, 2]), np.arange(5), np.array([10.0, 30, 90, 80, 55]), 6)
    assert biases == pytest.approx([-10, 10, 5, -5, 0, 0])
