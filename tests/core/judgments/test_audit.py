"""What an audit says of small panels whose answers are known, and of thin or broken ones."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from choice_tables import choice_table
from helpers import cli, cli_error, read, study_of
from scipy.stats import false_discovery_control, fisher_exact, spearmanr, ttest_1samp
from sklearn.metrics import cohen_kappa_score

import voirdire.core as vd
from voirdire import ROOT
from voirdire.benchmarks.audit import simulated_crowd
from voirdire.core.judgments import findings
from voirdire.core.judgments.slices import worst_slices
from voirdire.core.report.audit import audit_sections
from voirdire.core.trees import judges
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.simulation import simulate


def letters(numbers):
    return "".join("ABC"[number] for number in numbers)


def noisy(truth, accuracy, random):
    return np.where(random.random(len(truth)) < accuracy, truth, 1 - truth)


def test_only_a_judges_own_failure_is_scored():
    audit = vd.audit(choice_table("AAAA?", p="A-! A", q="ABAAB"))
    p = audit.to_dict()["judges"]["p"]
    assert [p[key] for key in ("judged", "failed", "lost", "checked", "right", "accuracy")] == [3, 1, 1, 2, 1, 0.5]
    assert audit.confusion("p").loc["A"].to_dict() == {"A": 1, "no answer": 1}


def test_an_incomplete_job_gets_no_conclusion():
    audit = vd.audit(choice_table("AB" * 20, p="AB" * 15 + "!" * 10, q="BA" * 20))
    assert audit.findings == [audit.findings[0]]
    assert "failed to give 10 judgments, so no conclusion" in audit.findings[0]
    with pytest.raises(vd.CannotCompute):
        findings.does_the_panel_help(audit)


@pytest.mark.parametrize(
    "table",
    [
        choice_table("A", p="A"),
        choice_table("A", p="A", q="B"),
        choice_table("??", p="A ", q=" B"),
        choice_table("?" * 12, p="A" * 12),
        choice_table("A" * 12, p="-" * 12, q="-" * 12),
        choice_table("A" * 12, p="A" * 12, q="A" * 12, metadata={"half": list("xy" * 6)}),
        choice_table("?" * 12, p="A" * 12, q="A" * 12, kinds={"p": "person"}, metadata={"half": list("xy" * 6)}),
        choice_table("A" * 12, d="A" * 12, kinds={"d": "detective"}),
        choice_table("A" * 12, p="!" * 12),
    ],
)
def test_thin_data_gets_a_sentence_and_no_claim(table):
    audit = vd.audit(table, by=next(iter(table.metadata), None))
    said = " ".join(part for parts in audit_sections(audit).values() for part in parts() if isinstance(part, str))
    assert json.loads(json.dumps(audit.to_dict(), allow_nan=False))["findings"][0] in said
    assert not re.findall(r"\b(beats|loses|ahead|nan|undefined|None)\b", said)


def test_independent_judges_beat_their_best_and_copies_do_not():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=600)
    apart = vd.audit(choice_table(letters(truth), **{f"j{n}": letters(noisy(truth, 0.7, random)) for n in range(7)}))
    assert "beats the best single judge" in apart.findings[1]
    assert apart.dependence.effective_judges == pytest.approx(7, abs=0.8)
    assert not apart.dependence.independence_fails
    assert findings.smallest_as_good(apart).startswith("No smaller panel")

    shared = noisy(truth, 0.7, random)
    alike = vd.audit(choice_table(letters(truth), **{f"j{n}": letters(noisy(shared, 0.99, random)) for n in range(7)}))
    assert alike.dependence.effective_judges < 1.1
    assert "do not rely on its answers" in findings.how_errors_go_together(alike)
    assert " alone: " in findings.smallest_as_good(alike)


def test_a_shared_weakness_on_one_category_is_no_failure_of_independence():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=800)
    answers = {f"j{n}": letters(noisy(truth, np.where(truth, 0.95, 0.5), random)) for n in range(5)}
    found = vd.audit(choice_table(letters(truth), **answers)).dependence
    assert found.correlation > 0.2
    assert not found.independence_fails


def test_the_cheapest_panel_follows_the_prices():
    random = np.random.default_rng(1)
    truth = random.integers(2, size=1500)
    skill = {"dear": 0.91, "a": 0.88, "b": 0.88, "c": 0.88, "poor": 0.45}
    table = choice_table(letters(truth), **{name: letters(noisy(truth, p, random)) for name, p in skill.items()})
    audit = vd.audit(table, prices={"dear": 20, "a": 1, "b": 1, "c": 1, "poor": 0.1})
    cheapest = audit.subpanels_by_cost.query("as_good").iloc[0]
    assert (set(cheapest["judges"]), cheapest["cost"]) == ({"a", "b", "c"}, 3)
    assert audit.subpanels["judges"][0] == ("dear",)


def test_a_search_of_many_slices_rarely_finds_one_by_luck():
    random, found = np.random.default_rng(0), 0
    metadata = pd.DataFrame(random.integers(6, size=(200, 5)).astype(str), columns=list("abcde"))
    table = replace(simulated_crowd(1000, 5), metadata=metadata)
    for _ in range(40):
        hits = {name: (random.random(200) < 0.7).astype(float) for name in "pq"}
        found += not worst_slices(table, hits, list(metadata)).empty
    assert found <= 2

    hits["p"][metadata["c"] == "4"] = np.arange((metadata["c"] == "4").sum()) % 5 == 0
    worst = worst_slices(table, hits, list(metadata)).iloc[0]
    assert worst[["who", "column", "slice"]].tolist() == ["p", "c", "4"]
    exact = fisher_exact(pd.crosstab(metadata["c"] != "4", hits["p"]).to_numpy()[:, ::-1], "less").pvalue
    assert worst["p_value"] == pytest.approx(60 * exact)


def test_the_alt_test_equals_a_plain_computation():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=120)
    people = np.array([noisy(truth, 0.85, random) for _ in range(4)])
    models = {
        "good": noisy(truth, 0.95, random),
        "near": noisy(truth, 0.78, random),
        "poor": noisy(truth, 0.55, random),
    }
    answers = {**{f"p{n}": letters(own) for n, own in enumerate(people)}, **{n: letters(a) for n, a in models.items()}}
    audit = vd.audit(choice_table("?" * 120, kinds={f"p{n}": "person" for n in range(4)}, **answers))
    for row in audit.alt_test.itertuples():
        others = [np.delete(people, n, axis=0) for n in range(4)]
        person = np.array([(own == rest).mean(axis=0) for own, rest in zip(people, others, strict=True)])
        model = np.array([(models[row.judge] == rest).mean(axis=0) for rest in others])
        p_values = ttest_1samp((person >= model) * 1 - (model >= person), 0.15, axis=1, alternative="less").pvalue
        assert row.won == (false_discovery_control(p_values, method="by") <= 0.05).sum()
        assert row.advantage == pytest.approx((model >= person).mean())
    assert audit.alt_test.set_index("judge")["passes"][["good", "poor"]].tolist() == [True, False]
    assert audit.agreement.at["p0", "good"] == pytest.approx(cohen_kappa_score(people[0], models["good"]))


def test_a_person_is_not_scored_against_their_own_vote():
    audit = vd.audit(choice_table("???", p="AAB", q="ABB", r="ABA", m="AAA", kinds=dict.fromkeys("pqr", "person")))
    assert audit.judges.set_index("judge")["right"].to_dict() == {"p": 1.5, "q": 2, "r": 1.5, "m": 1}
    assert audit.ceiling.value == pytest.approx(5 / 9)


def test_agreeing_with_other_models_is_not_called_accuracy():
    found = vd.audit(choice_table("?" * 12, p="AB" * 6, q="AB" * 6, r="AA" * 6)).to_dict()
    assert (found["judges"]["r"]["accuracy"], found["judges"]["r"]["agreement"]) == (None, 0.5)
    assert found["aggregators"]["majority"]["accuracy"] is None


def test_ratings_with_no_truth_are_compared_by_rank():
    random = np.random.default_rng(0)
    quality = random.normal(3, 1, 60)
    given = {
        name: np.round(quality + lean + random.normal(0, 0.4, 60)).clip(1, 5)
        for name, lean in (("p", 0), ("q", 0), ("m", 1))
    }
    rows = [
        f"t{item},{name},{'model' if name == 'm' else 'person'},{rating:.0f}"
        for name, ratings in given.items()
        for item, rating in enumerate(ratings)
    ]
    audit = vd.audit(read("\n".join(["tree,judge,judge_kind,credence", *rows]), scale="1:5"))
    assert (audit.table.measure, audit.table.categories, audit.reference) == ("ordinal", tuple("12345"), "people")
    assert audit.agreement.at["p", "m"] == pytest.approx(spearmanr(given["p"], given["m"]).statistic)
    assert audit.judges.set_index("judge").at["m", "bias"] == pytest.approx(
        given["m"].mean() - np.mean([given["p"], given["q"]])
    )
    assert "Spearman's correlation averages" in audit.findings[-1]


def test_where_only_trees_have_a_truth_a_judge_is_scored_by_its_weakest_link():
    audit = vd.audit(study_of({"a": (True, [90, 90], [80, 20]), "b": (False, [90, 90], [10])}))
    assert audit.table.noun == "tree"
    assert audit.judges.set_index("judge")[["judged", "right"]].to_dict("index") == {
        "j0": {"judged": 2, "right": 2},
        "j1": {"judged": 1, "right": 0},
    }


def test_a_step_that_assumes_its_subclaims_is_not_held_to_the_trees_truth():
    table = vd.audit(simulate(trees=6, steps=3, judges=2)).table
    assert table.has_truth.tolist() == [False, True, True] * 6


def test_bias_brier_and_leaving_one_out():
    cohort = select_cohort(study_of({"a": (True, [90, 70]), "b": (False, [60, 40])}))
    statistics = judges.judge_statistics(cohort)
    assert statistics["bias"].tolist() == pytest.approx([10, -10])
    assert statistics["brier"].tolist() == pytest.approx([(0.01 + 0.36) / 2, (0.09 + 0.16) / 2])
    assert judges.without_each_judge(cohort, Setting())["flipped"].tolist() == [(), (), ("b",)]


def test_every_panel_is_scored_on_the_same_trees():
    judged = {"person": range(10), "m1": range(9), "m2": range(1, 10), "rare": range(2)}
    rows = [
        f"t{tree},{tree % 2 == 0},{judge},{'person' if judge == 'person' else 'model'},{80 - 60 * (tree % 2)}"
        for judge, trees in judged.items()
        for tree in trees
    ]
    study = read("\n".join(["tree,truth,judge,judge_kind,credence", *rows]))
    panels = judges.people_and_models(select_cohort(study, Selection()), Setting())
    assert (panels["trees"].tolist(), panels.attrs["too_few"]) == ([8] * 5, ["rare"])


def test_the_command_audits_a_file_of_choices(tmp_path):
    rows = [
        f"q{n},{'pass' if n % 2 else 'fail'},{'hard' if n < 20 else 'easy'},{judge},{order},order,"
        + (
            "pass"
            if (judge, order) == ("fickle", "swapped") or (n % 2 == 1) != (n < 20 and judge == "shallow")
            else "fail"
        )
        for n in range(60)
        for judge in ("steady", "fickle", "shallow")
        for order in ("original", "swapped")
    ]
    (path := tmp_path / "verdicts.csv").write_text(
        "\n".join(["tree,truth,level,judge,variant,variant_kind,choice", *rows])
    )
    found = cli("audit", path, "--by", "level", "--json")
    assert {name: (row["right"], row["flips"]) for name, row in found["judges"].items()} == {
        "steady": (120, 0),
        "fickle": (90, 30),
        "shallow": (80, 0),
    }
    assert (found["judges"]["fickle"]["leans_to"], found["judges"]["fickle"]["bias"]) == ("pass", 0.25)
    assert found["slices"]["hard"]["judges"]["shallow"]["accuracy"] == 0
    assert cli("audit", path, "--where", "level=hard", "--json")["judges"] == found["slices"]["hard"]["judges"]
    text = cli("audit", path, "--by", "level", "--answers-to", tmp_path / "answers.csv")
    assert "fickle changes their answer with the order 50% of the time" in text
    assert pd.read_csv(tmp_path / "answers.csv")["best_judge"].tolist() == ["fail", "pass"] * 30
    for words, message in [
        (["--by", "topic"], "Columns: level"),
        (["--price", "steady"], "JUDGE=AMOUNT"),
        (["--price", "nobody=1"], "no judge called nobody"),
        (["--price", "steady=1"], "at least two judges"),
        (["--price", "steady=-1"], "not negative"),
        (["--price", "steady=1", "--price-per", "million-tokens"], "No tokens are recorded for steady"),
        (["--epsilon", "3"], "between 0 and 1"),
    ]:
        assert message in cli_error("audit", path, *words)


def test_a_run_is_audited_by_its_rule_families():
    found = cli("audit", "civpro-recorded", "--by", "family", "--json")
    assert sum(part["items"] for part in found["slices"].values()) == found["items"]
    assert len(found["slices"]) > 3
    assert "Run a panel on it" in cli_error("audit", "civpro")
    assert "no study, run, question set or file called" in cli_error("audit", "nothing")


def test_a_log_of_answers_is_audited_without_being_stored():
    found = cli("audit", ROOT / "tests/fixtures/inspect/quiz-careful.eval", "--json")
    [judge] = found["judges"].values()
    assert judge["judged"] == found["items"] > 0
    assert judge["accuracy"] == judge["right"] / found["items"]


def test_on_the_same_items_no_judge_ranks_behind_one_who_is_right_less_often():
    board = vd.audit(vd.load("example"), depth=2, threshold=35).judges
    assert board["checked"].nunique() == 1 and board["accuracy"].is_monotonic_decreasing
    assert not board["low"].is_monotonic_decreasing  # so the order is not that of the clustered intervals
