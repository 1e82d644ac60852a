"""Each scale gets the figures that suit it, and judges are compared fairly."""

import json
import subprocess
import sys

import krippendorff
import numpy as np
import pandas as pd
import pytest
from choice_tables import choice_table
from helpers import cli, read
from scipy.stats import spearmanr
from sklearn.metrics import precision_score, recall_score

import voirdire.core as vd
from voirdire import ROOT
from voirdire.core.judgments import findings
from voirdire.core.judgments.agreement import alpha
from voirdire.core.judgments.scales import scales
from voirdire.core.judgments.yardsticks import CORRELATION
from voirdire.core.panels.comparison import method_scores
from voirdire.core.store.studies import save_study
from voirdire.core.trees.judges import judge_statistics

CASES = ROOT / "tests/fixtures/cases/scales"


def audited(name, *flags):
    return cli("audit", CASES / name, *flags, "--json")


def test_a_rater_who_follows_the_people_leads_one_who_always_says_the_same():
    found = audited("constant-rater.csv", "--scale", "1:5")
    lower, constant = (found["judges"][name] for name in ("one-lower", "always-four"))
    assert (lower["correlation"], lower["bias"], lower["error"], constant["correlation"]) == (1, -1, 1, None)
    assert found["findings"][0].startswith("one-lower has a rank correlation of 1.00")
    assert "always-four gives every item the same rating, which tells nothing" in found["findings"][0]
    assert found["aggregators"]["weighted"]["correlation"] > 0.8  # a judge's offset does not hide its order


def test_bias_is_against_the_expert_on_every_page():
    study = vd.load(CASES / "lenient-judges.csv")
    assert vd.audit(study).judges["bias"].tolist() == [10, 40]
    statistics = judge_statistics(vd.evaluate(study).cohort)
    assert (statistics["bias"].tolist(), statistics.attrs["against"]) == ([10, 40], "the expert")


def test_alpha_is_ordinal_for_ratings():
    assert vd.agreement(vd.load(CASES / "ordinal.csv", scale="1:5"))["alpha"].item() == pytest.approx(0.065, abs=5e-4)


@pytest.mark.parametrize("measure", list(scales()))
def test_alpha_equals_the_librarys(measure):
    random, scale = np.random.default_rng(0), scales()[measure]()
    data = (random.integers(3, size=40) + random.integers(3, size=(4, 40))) ** 2.0
    data[random.random(data.shape) < 0.4] = np.nan
    judged = ~np.isnan(data)
    theirs = krippendorff.alpha(data, level_of_measurement=scale.distance)
    assert alpha(scale, judged.nonzero()[1], data[judged]) == pytest.approx(theirs)


def test_a_judge_has_one_vote_however_often_it_was_asked():
    audit = vd.audit(CASES / "three-repeats.csv")
    assert audit.vote_hits.tolist() == [1] * 12
    assert audit.subpanels["accuracy"].iloc[-1] == 1


def test_flips_are_shown_whatever_the_variants_are_called():
    assert "33% (4 of 12)" in cli("audit", CASES / "rerun-variant.csv")


def test_a_lead_that_hides_a_missed_category_says_both():
    found = audited("two-versions.csv")
    assert "more often than v1 (81%), but finds only 8 of the 20 items that are “fail”" in found["findings"][0]
    assert "where v1 finds 18" in found["findings"][0]
    assert found["base_rates"] == {"fail": 0.1, "pass": 0.9}
    for name, rows in pd.read_csv(CASES / "two-versions.csv").groupby("judge"):
        theirs = [of(rows["truth"], rows["choice"], pos_label="fail") for of in (recall_score, precision_score)]
        assert list(found["judges"][name]["classes"]["fail"].values()) == pytest.approx(theirs)


def test_judges_who_saw_different_items_are_compared_on_the_shared_ones():
    found = audited("easy-only.csv")
    assert list(found["judges"]) == ["full-run", "easy-only"]
    assert "On the 60 items that both judged, full-run has 95% and easy-only 93%" in found["findings"][0]
    hard_only = vd.audit(choice_table("A" * 200, everything="A" * 170 + "B" * 30, hard=" " * 140 + "A" * 40 + "B" * 20))
    assert hard_only.judges["judge"].tolist() == ["hard", "everything"]
    apart = vd.audit(choice_table("AB" * 20, p="AB" * 10 + " " * 20, q=" " * 20 + "A" * 20))
    assert "on other items, so the two cannot be compared" in apart.findings[0]


def test_right_in_both_orders_counts_items_and_leaves_repeats_out():
    said = {"first": "AAAB", "second": "ABBB", "again": "BBBB"}
    rows = [
        f"i{item},A,m,{variant},{'repeat' if variant == 'again' else 'order'},{letter}"
        for variant, letters in said.items()
        for item, letter in enumerate(letters)
    ]
    judge = vd.audit(read("\n".join(["item,truth,judge,variant,variant_kind,choice", *rows]))).judges.iloc[0]
    assert judge[["both_orders", "both_orders_of", "order_flips", "flips"]].tolist() == [1, 4, 2, 3]


def test_nothing_beats_coin_flipping_judges_more_often_than_chance():
    beaten = 0
    for seed in range(200):
        truth, *flips = ("".join(row) for row in np.random.default_rng(seed).choice(["A", "B"], (6, 50)))
        audit = vd.audit(choice_table(truth, **{f"j{n}": own for n, own in enumerate(flips)}))
        beaten += (audit.aggregators["difference_low"] > 0).any()
    assert beaten <= 10
    best, shown = audit.aggregators.iloc[-1], audit.judges.iloc[0]
    assert best[["judge", "accuracy"]].tolist() == shown[["judge", "accuracy"]].tolist()
    assert f"the best single judge, {shown['judge']} (" in findings.does_the_panel_help(audit)


def test_beating_the_leader_is_not_enough_while_another_judge_is_unbeaten():
    def errs_on(start, stop, seen=100):
        return "".join("B" if start <= item < stop else "A" for item in range(seen)).ljust(100)

    judges = {"p": errs_on(0, 20), "q": errs_on(20, 45), "r": errs_on(45, 70)}
    assert vd.audit(choice_table("A" * 100, **judges)).aggregators["difference_low"][0] > 0
    audit = vd.audit(choice_table("A" * 100, **judges, rare=" " * 88 + "A" * 11 + "B"))
    vote = audit.aggregators.iloc[0]
    assert (audit.judges["judge"].iloc[0], vote["accuracy"]) == ("p", 1)
    assert vote["difference_low"] < 0


@pytest.mark.parametrize("run", ["civpro-small-panel", "civpro-recorded"])
def test_a_runs_vote_is_the_same_on_results_and_on_judges(run):
    on_judges = vd.audit(run).to_dict()["aggregators"]["majority"]["accuracy"]
    assert method_scores(vd.load_run(run))["majority"]["question_accuracy"] == pytest.approx(on_judges)


@pytest.mark.parametrize("together", [0, 2])
def test_intervals_of_a_rank_correlation_hold_their_level(together):
    random, groups = np.random.default_rng(0), np.arange(120) // 4

    def drawn(groups):
        size = groups.max() + 1
        due, *noises = (random.normal(size=len(groups)) + together * random.normal(size=size)[groups] for _ in range(3))
        return [pd.DataFrame({"group": groups, "expected": due, "value": (due + noise).round()}) for noise in noises]

    true = spearmanr(drawn(np.arange(200_000))[0][["value", "expected"]]).statistic
    covered = np.zeros(2)
    for _ in range(150):
        first, second = drawn(groups)
        one, gap = CORRELATION.score(first), CORRELATION.difference(first, second)
        covered += one.low <= true <= one.high, gap.sign == 0
    assert one.value == pytest.approx(spearmanr(first["value"], first["expected"]).statistic)
    assert (covered >= 138).all()


def test_thousands_of_distinct_answers_are_audited_as_a_few_are():
    random = np.random.default_rng(0)
    truth = random.integers(4000, size=(300, 1))
    answers = np.where(random.random((300, 6)) < np.linspace(0.3, 0.8, 6), truth, random.integers(4000, size=(300, 6)))
    frame = pd.DataFrame(answers).reset_index(names="item").melt("item", var_name="judge", value_name="choice")
    audit = vd.audit(frame.assign(truth=truth[frame["item"], 0], judge="m" + frame["judge"].astype(str)))
    assert audit.table.shape == (300, 6)
    assert audit.judges.sort_values("judge")["accuracy"].tolist() == pytest.approx((answers == truth).mean(axis=0))
    counts = (answers[:, :, None] == answers[:, None]).sum(axis=2)
    most = counts == counts.max(axis=1, keepdims=True)
    scores = {name: row["accuracy"] for name, row in audit.to_dict()["aggregators"].items()}
    assert scores["majority"] == pytest.approx(((most & (answers == truth)).sum(axis=1) / most.sum(axis=1)).mean())
    assert min(scores["dawid_skene"], scores["weighted"]) > scores["majority"] > scores["best_judge"]
    assert audit.answers.set_index("item")["reference"].astype(int).to_dict() == {
        str(i): t for i, (t,) in enumerate(truth)
    }
    assert np.trace(audit.confusion("m5")) == (answers[:, 5] == truth[:, 0]).sum()


def test_a_scale_in_one_file_is_read_stored_and_audited(tmp_path):
    (tmp_path / "grade.py").write_text(
        "from voirdire.core.judgments.scales import Scale\n"
        "class Grade(Scale):\n"
        "    measure = noun = 'grade'\n"
        "    options = {'F': 0, 'C': 50, 'A': 100}\n"
        "SCALE = Grade\n"
    )
    rows = [f"i{n},{due},m,{said}" for n, (due, said) in enumerate(zip("FCA" * 4, "FCC" * 4, strict=True))]
    (file := tmp_path / "essays.csv").write_text("\n".join(["item,truth,judge,credence", *rows]))
    program = f"""
from voirdire.core.judgments import scales
scales.__path__.append({str(tmp_path)!r})
from voirdire.cli import main
main(["import", {str(file)!r}, "--measure", "grade"], standalone_mode=False)
main(["audit", "essays", "--json"])
"""
    printed = subprocess.check_output([sys.executable, "-P", "-c", program], text=True)
    judge = json.loads(printed[printed.index("{") :])["judges"]["m"]
    assert (judge["correlation"], judge["bias"]) == pytest.approx((3**0.5 / 2, -50 / 3))


@pytest.mark.parametrize("name", ["evaluate", "sweep", "estimate", "agreement", "heatmap", "tree_dots", "audit"])
def test_a_notebook_function_takes_a_name_a_file_or_a_study(name):
    file = CASES / "lenient-judges.csv"
    cli("import", file)
    results = [getattr(vd, name)(source) for source in ("lenient-judges", file, str(file), vd.load(file))]
    assert len({str(result.to_dict()) if hasattr(result, "to_dict") else str(result) for result in results}) == 1


def test_an_audit_by_name_loads_explanations_only_when_they_are_asked_for(workspace):
    save_study(workspace, read("item,truth,judge,choice,explanation\ni,A,m,A,Because.\nj,B,m,A,Why not?"))
    audit = vd.audit("study")
    assert not audit.table.judgments["explanation"].any()
    assert audit.to_frame()["explanation"].tolist() == ["Because.", "Why not?"]
