import math
from fractions import Fraction

import numpy as np
import pytest
from helpers import TREES_YAML, cli, read, study_of
from hypothesis import given
from hypothesis import strategies as st

from voirdire.core.formats.reading import read_study
from voirdire.core.formats.writers.export import study_table
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.studies.adding import with_judgments
from voirdire.core.studies.step_view import step_views
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.drilldown import errors_first, tree_detail
from voirdire.core.trees.engine import Setting, evaluate, sweep
from voirdire.core.trees.explanations import how_it_got_through, nearest_catch, objections
from voirdire.core.trees.simulation import simulate

credences = st.lists(st.integers(0, 200).map(lambda half: half / 2), min_size=1, max_size=6)
trees = st.tuples(st.booleans(), st.lists(credences, min_size=1, max_size=4))
studies = st.lists(trees, min_size=1, max_size=6).map(
    lambda found: study_of({f"t{number}": (truth, *steps) for number, (truth, steps) in enumerate(found)})
)


def exact_grids(study, depth, minimum):
    """True and false positives from the definition, in fractions, with none of the engine's code."""
    truth = dict(zip(study.trees["tree"], study.trees["truth"], strict=True))
    grids = {True: np.zeros((101, 101), int), False: np.zeros((101, 101), int)}
    for tree, rows in study.keyed_judgments().query("depth == @depth").groupby("tree"):
        steps = [sorted(Fraction(str(c)) for c in step["credence"]) for _, step in rows.groupby("step")]
        for percentile in range(101) if min(map(len, steps)) >= minimum else ():
            places = [Fraction(percentile * (len(step) - 1), 100) for step in steps]
            weakest = min(
                step[math.floor(at)] + (at % 1) * (step[math.ceil(at)] - step[math.floor(at)])
                for step, at in zip(steps, places, strict=True)
            )
            grids[bool(truth[tree])][percentile] += [weakest > threshold for threshold in range(101)]
    return grids[True], grids[False]


@pytest.mark.parametrize(
    ("depth", "percentile", "threshold", "matrix"),
    [
        (0, 72, 59, [2, 0, 23, 26]),
        (1, 30, 69, [9, 2, 16, 24]),
        (2, 1, 23, [10, 1, 14, 24]),
        (2, 1, 29, [9, 1, 15, 24]),
        (2, 25, 50, [12, 8, 12, 17]),
        (2, 50, 75, [6, 4, 18, 21]),
    ],
)
def test_published_matrices(real_data, depth, percentile, threshold, matrix):
    flags = [f"--depth={depth}", f"--percentile={percentile}", f"--threshold={threshold}", "--json"]
    result = cli("evaluate", real_data("ought") / "data.json", *flags)
    assert [result[cell] for cell in ("tp", "fp", "fn", "tn")] == matrix
    assert (result["trees"], result["judgments"]) == {0: (51, 826), 1: (51, 344), 2: (49, 1552)}[depth]


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_every_ought_cell_equals_exact_fractions(ought, depth):
    swept = sweep(select_cohort(ought, Selection(depth=depth)))
    np.testing.assert_array_equal((swept.tp, swept.fp), exact_grids(ought, depth, 4))


@given(studies, st.integers(0, 99))
def test_any_sweep_is_exact_and_monotone_whatever_the_order_of_the_rows(study, seed):
    swept = sweep(select_cohort(study))
    np.testing.assert_array_equal((swept.tp, swept.fp), exact_grids(study, study.depths[-1], 1))
    # Raising the threshold never accepts more, nor the percentile fewer.
    for grid in (swept.tp, swept.fp):
        assert (np.diff(grid, axis=1) <= 0).all()
        assert (np.diff(grid, axis=0) >= 0).all()
    shuffled = read_study(study_table(study).sample(frac=1, random_state=seed))
    assert sweep(select_cohort(shuffled)).to_frame().equals(swept.to_frame())
    assert shuffled.fingerprint == study.fingerprint


def test_the_threshold_is_strict_and_precision_can_be_undefined():
    cohort = select_cohort(study_of({"a": (True, [10, 20, 30, 40])}))
    assert evaluate(cohort, Setting(25, 17.4)).counts.precision == 1
    assert evaluate(cohort, Setting(25, 17.5)).counts.precision is None


def test_a_tree_with_an_unjudged_step_is_left_out_and_named():
    cohort = select_cohort(read("tree,step,judge,credence\na,1,x,90\na,2,x,\nb,1,x,80\n"))
    assert (cohort.trees, cohort.left_out) == (["b"], {"a": 0})


def test_ought_cohort_and_drill_down(ought):
    cohort, setting = select_cohort(ought), Setting()
    assert set(cohort.left_out) == {"jawbreaker-1999", "home-2010"}
    assert np.isnan(sweep(cohort).grid("precision")).sum() == 1333
    errors = errors_first(evaluate(cohort, setting))
    assert errors["score"][:8].tolist() == [75, 60, 60, 60, 58.75, 57.5, 52, 51]
    assert errors["outcome"][:20].tolist() == ["fp"] * 8 + ["fn"] * 12
    catch = nearest_catch(sweep(cohort), setting, "the-east-2013")
    before, after = (set(evaluate(cohort, s).verdicts.query("accepted")["tree"]) for s in (setting, catch.setting))
    assert "the-east-2013" not in after
    assert set(catch.lost) == (before - after) & set(errors.query("truth")["tree"])


@pytest.mark.parametrize(("expert", "finding"), [(10, "A false subclaim was accepted"), (95, "A leap to the root")])
def test_where_a_false_positive_got_through(expert, finding):
    rows = f"t,no,root,,5,ann,90\nt,no,1,root,{expert},ann,95\nt,no,1,root,{expert},bo,45\n"
    cohort = select_cohort(read("tree,truth,step,parent,expert_credence,judge,credence\n" + rows))
    detail = tree_detail(evaluate(cohort, Setting()), "t")
    assert how_it_got_through(detail).startswith(finding)
    assert objections(detail) == f"bo (45 on {'flawed ' * (expert < 50)}subclaim 1)."


def judged(study, credence_of, judge="ann", kind="person"):
    views = step_views(study)
    seen = {(s.tree, s.depth, s.step): views[s.Index] for s in study.steps.itertuples()}
    return with_judgments(study, [Judgment(credence_of(step[2]), item=step, judge=judge) for step in seen], seen, kind)


@pytest.mark.parametrize(("rebuttal", "score"), [(5, 80), (70, 30)])
def test_a_rebutting_claim_leaves_its_parent_100_minus_its_strength(rebuttal, score):
    study = judged(read(TREES_YAML, "t.yaml"), lambda step: rebuttal if step == "r1" else 80)
    assert evaluate(select_cohort(study), Setting()).scores.tolist() == [score]


def test_a_rebutting_claim_is_only_as_strong_as_its_own_weakest_link():
    rows = "t,root,,no,a,90\nt,r,root,yes,a,95\nt,r.1,r,no,a,20\n"
    study = read("tree,step,parent,rebuts,judge,credence\n" + rows)
    assert evaluate(select_cohort(study), Setting()).scores.tolist() == [80]


def test_models_do_not_move_peoples_figures_and_detectives_enter_no_ensemble():
    study = judged(read(TREES_YAML, "t.yaml"), lambda _: 80)
    study = judged(judged(study, lambda _: 40, "m", "model"), lambda _: 0, "d", "detective")
    scores = {
        p: evaluate(select_cohort(study, Selection(depth=0, panel=p)), Setting(0)).scores[0]
        for p in (None, "models", "both")
    }
    assert scores == {None: 80, "models": 40, "both": 40}


def test_the_simulation_is_seeded_and_says_what_it_is():
    assert simulate(seed=1).fingerprint == simulate(seed=1).fingerprint != simulate(seed=2).fingerprint
    assert simulate().provenance == "simulated"
