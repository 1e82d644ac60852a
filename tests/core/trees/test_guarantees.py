"""`estimate` and `certify` hold their level, in seeded simulations whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import cli, cli_error, study_of
from warnings_of import cli_warnings

import voirdire.core as vd
from voirdire.core.store.studies import save_study
from voirdire.core.trees.certification import certify
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.engine import evaluate
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.search import Objective
from voirdire.core.trees.simulation import simulate


def with_truth_on(study, kept):
    return replace(study, trees=study.trees.assign(truth=study.trees["truth"].where(kept)))


def test_the_estimate_command(workspace):
    study = simulate(trees=600, judges=9, name="mine")
    save_study(workspace, with_truth_on(study, np.arange(600) < 120))
    found = cli("estimate", "mine", "--json")
    assert found["low"] < 0.5 < found["high"]
    assert found["high"] - found["low"] < found["checked_high"] - found["checked_low"]
    assert found["judges_only"] == vd.evaluate(study).accepted.mean()
    assert found["checked_only"] == pytest.approx(study.trees["truth"][:120].mean())
    assert vd.estimate(study).rate.value == 0.5

    save_study(workspace, replace(with_truth_on(study, vd.evaluate(study).accepted), name="skewed"))
    assert "that the judges reject was checked" in cli_error("estimate", "skewed")
    leaning = np.arange(600) % np.where(vd.evaluate(study).accepted, 2, 9) == 0
    save_study(workspace, replace(with_truth_on(study, leaning), name="leaning"))
    assert "do not look like a random sample" in cli_warnings("estimate", "leaning")
    save_study(workspace, replace(with_truth_on(study, np.arange(600) < 2), name="thin"))
    assert "Check at least 5" in cli_error("estimate", "thin")


def test_certify_holds_its_level_where_the_plain_search_does_not():
    population = select_cohort(simulate(trees=20_000, steps=2, judges=3, seed=1))
    study, floor = population.study, 0.75
    random, certified, fitted = np.random.default_rng(0), [], []
    for trees in random.choice(population.trees, (100, 200), replace=False):
        sample = select_cohort(study, trees=trees)
        if setting := certify(sample, floor, 0.9).setting:
            certified.append(evaluate(population, setting).counts.precision)
        if len(fitted) < 15:
            setting = fit(sample, Objective("recall", floor), repeats=1, permutations=1).setting
            fitted.append(evaluate(population, setting).counts.precision)
    wrong = np.less(certified, floor).sum()
    print(f"Certified {len(certified)}, below the floor {wrong}; fitted and below it {np.less(fitted, floor).sum()}")
    assert len(certified) > 30
    assert wrong <= 10
    assert np.less(fitted, floor).mean() > 0.5


def test_certify_holds_its_level_just_below_the_floor():
    cohort, random, passed = select_cohort(simulate(trees=150, steps=1, judges=3)), np.random.default_rng(0), 0
    for _ in range(200):
        # In place, since a new study would take ten times as long as its certificate. A new cohort reads them anew.
        cohort.study.trees["truth"] = random.random(150) < 0.79
        passed += certify(replace(cohort), 0.8, 0.9).setting is not None
    print("Certified:", passed)
    assert 0 < passed <= 20


def test_the_certify_command(workspace):
    study = study_of({f"t{i}": (i % 2 == 0, [99.1 + 0.5 * (i % 2 == 0) + i / 1000]) for i in range(120)})
    save_study(workspace, study)
    found = cli("certify", study.name, "--min-precision=0.9", "--json")
    again = cli(
        "evaluate", study.name, f"--percentile={found['percentile']}", f"--threshold={found['threshold']}", "--json"
    )
    assert (found["accepted"], found["recall"]) == (again["tp"] + again["fp"], again["recall"]) == (60, 1)
    assert vd.figure(vd.certify(study)).data[-1].name == "with the most recall"
    assert "such as 0.9" in cli_error("certify", study.name, "--confidence=90")


def test_too_few_trees_give_no_setting_and_a_number_to_collect(ought):
    certificate = certify(select_cohort(ought, Selection()), 0.8)
    assert [certificate.to_dict()[key] for key in ("percentile", "threshold", "accepted", "recall")] == [None] * 4
    assert 20 < certificate.more_trees < 2000 and f"About {certificate.more_trees:,} more" in certificate.conclusion
    noise = study_of({f"t{i}": (i % 2 == 0, [i]) for i in range(60)})
    assert vd.certify(noise).more_trees is None


def test_forty_perfect_trees_ask_for_about_forty_more():
    def perfect(size):
        return vd.certify(study_of({f"t{i}": (i % 2 == 0, [90 - 80 * (i % 2)]) for i in range(size)}))

    assert perfect(40).more_trees == 40 and perfect(80).setting
