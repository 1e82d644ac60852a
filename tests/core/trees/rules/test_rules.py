"""Every rule by name, in every place; thresholds from the data; and the cohort of a study in format 2."""

import io
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest
from helpers import cli, cli_error, study_of
from scipy.stats import trim_mean
from warnings_of import cli_warnings

import voirdire.core as vd
from voirdire.core.charts.explorer import explorer_data
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.store.studies import save_study
from voirdire.core.studies.schema import metadata_text
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.drilldown import tree_detail
from voirdire.core.trees.engine import GRID, Setting, evaluate
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.search import Objective
from voirdire.core.trees.simulation import simulate
from voirdire.core.trees.thresholds import drawn_sweep, opening_setting, with_threshold

ACCURACY = Objective("accuracy")


def quick_fit(study, objective=None, **selection):
    return fit(select_cohort(study, Selection(**selection)), objective, repeats=5, permutations=20)


@pytest.mark.parametrize(
    ("rule", "tree_rule", "expected"),
    [
        ("mean", "weakest link", 46),
        ("trimmed-mean", "weakest_link", trim_mean([0, 20, 50, 60, 100], 0.25)),
        ("log-odds", "Weakest link", 100 / (1 + (1 / 99 * 1 / 4 * 1 * 3 / 2 * 99) ** -0.2)),
        ("percentile", "product", 20 * 0.8),
        ("mean", "product", 46 * 0.8),
        ("percentile", "mean", 50),
    ],
)
def test_each_rule_gives_its_own_number(rule, tree_rule, expected):
    study = study_of({"t": (True, [0, 20, 50, 60, 100], [80, 80])})
    assert vd.evaluate(study, rule=rule, tree_rule=tree_rule).scores == pytest.approx([expected])


def test_biases_are_found_when_workers_take_consecutive_steps():
    biases = np.linspace(-30, 30, 150)
    rows = [(f"t{step}", f"w{j}", 50 + biases[j]) for step in range(149) for j in (step, step + 1)]
    study = vd.load(pd.DataFrame(rows, columns=["tree", "judge", "credence"]), scale="0:100")
    assert vd.evaluate(study, rule="bias-corrected").scores == pytest.approx(50, abs=1e-4)


def test_a_rule_reaches_the_commands_and_the_report(workspace, tmp_path):
    save_study(workspace, study := simulate(trees=20, name="mine"))
    flags = ["--rule=trimmed-mean", "--tree-rule=product"]
    best = cli("fit", "mine", *flags, "--objective=accuracy", "--permutations=20", "--json")
    again = cli("evaluate", "mine", *flags, f"--threshold={best['threshold']}", "--json")
    counts = vd.evaluate(study, threshold=best["threshold"], rule="trimmed mean", tree_rule="product").counts
    assert best["in_sample"] == counts.to_dict() == {key: again[key] for key in best["in_sample"]}
    assert counts != vd.evaluate(study, threshold=best["threshold"]).counts
    cli("report", "mine", *flags, "--to", tmp_path / "r.html")
    assert "The product of its steps" in (tmp_path / "r.html").read_text()
    assert "Choose one of: percentile" in cli_error("evaluate", "mine", "--rule=median")


def test_a_page_of_dots_and_an_open_tree_keep_scores_that_draw_on_all_trees():
    study = simulate(trees=70, steps=1)
    study = replace(study, judgments=study.judgments.sample(frac=0.6, random_state=0))
    evaluation = vd.evaluate(study, rule="judge-bias-corrected")
    swept = drawn_sweep(evaluation.cohort)
    page = explorer_data(swept, [swept], ["accuracy"], page=2)
    assert page["rows"]["scores"] == [evaluation.scores[60:].tolist()]
    assert page["rows"]["dots"][0] == pytest.approx(evaluation.scores[60:], abs=0.006)
    assert tree_detail(evaluation, evaluation.cohort.trees[0]).score == evaluation.scores[0]


@pytest.mark.parametrize("trees", [8, 450])
def test_scores_between_99_and_100_are_separated(trees):
    scores = np.r_[np.linspace(99.1, 99.4, trees // 2 + 1), np.linspace(99.6, 99.9, trees // 2 - 1)]
    study = study_of({f"t{i}": (bool(score > 99.5), [score]) for i, score in enumerate(scores)})
    fitted = quick_fit(study)
    assert (fitted.setting.threshold, fitted.in_sample.accuracy) == (99.5, 1)
    assert vd.evaluate(study, *astuple(fitted.setting)).counts == fitted.in_sample

    cohort = select_cohort(study)
    assert drawn_sweep(cohort).grid("accuracy").max() > 0.99
    assert 0 < evaluate(cohort, opening_setting(cohort)).accepted.mean() < 1
    exactly = with_threshold(drawn_sweep(cohort), 99.123)
    assert exactly.counts(25, list(exactly.thresholds).index(99.123)) == evaluate(cohort, Setting(25, 99.123)).counts


def test_the_product_of_forty_steps_still_separates():
    study = study_of({f"t{i}": (i % 2 == 0, *[[50]] * 39, [20 + i + 50 * (i % 2 == 0)]) for i in range(20)})
    fitted = quick_fit(study, ACCURACY, tree_rule="product")
    assert fitted.in_sample.accuracy == 1 and fitted.cross_validated.accuracy >= 0.9
    assert 0 < fitted.setting.threshold < 1e-9
    assert vd.compare_rules(study).table.query("tree_rule == 'product'")["held_out_accuracy"].min() >= 0.9


def test_whole_credences_keep_the_whole_grid():
    study = simulate(trees=40)
    assert all(setting.threshold in GRID for setting in quick_fit(study, ACCURACY).tied_settings)
    assert drawn_sweep(select_cohort(study)).has_whole_thresholds


def votes():
    return study_of({f"t{i}": (i % 2 == 0, [0, 0, 100 * (i % 2 == 0), 100 * (i % 2 == 0), 100]) for i in range(20)})


def test_one_row_of_the_rules_has_one_setting():
    compared = vd.compare_rules(votes())
    assert compared.table.loc[0, ["percentile", "auroc", "held_out_accuracy"]].tolist() == [25, 0.5, 0.5]
    assert compared.refitted_percentile == 1


def test_votes_open_on_a_setting_that_accepts_some_and_the_command_names_it(workspace):
    assert opening_setting(select_cohort(votes())) == Setting(50, 50)
    low = study_of({"a": (True, [30]), "b": (True, [30]), "c": (False, [10])})
    assert opening_setting(select_cohort(low)) == Setting(25, 29)
    assert opening_setting(select_cohort(low, trees=["a", "b"])) == Setting()
    save_study(workspace, study := votes())
    assert "Try --percentile 50 --threshold 50, which accepts 10" in cli_warnings("evaluate", study.name)


def test_a_command_says_when_its_default_depth_covers_few_trees(workspace):
    rows = [(f"t{i}", depth, "a", 70) for i in range(10) for depth in (1, 2) if depth == 1 or i < 2]
    save_study(workspace, study := vd.load(pd.DataFrame(rows, columns=["tree", "depth", "judge", "credence"])))
    assert "cover 2 of 10 trees. Try --depth 1, which covers 10" in cli_warnings("evaluate", study.name)
    assert "Try" not in cli_warnings("evaluate", study.name, "--depth=2")


def test_a_judge_counts_once_on_a_step_and_a_failure_not_at_all():
    study = study_of({"t": (True, [1, 2, 3])})
    rows = [("j0", "a", 10, ""), ("j0", "b", 30, ""), ("j1", "a", 80, ""), ("j2", "a", None, "server")]
    study = replace(study, judgments=pd.DataFrame(rows, columns=["judge", "variant", "credence", "failure"]))
    cohort = select_cohort(study)
    assert cohort.credences.tolist() == cohort.stated_credences.tolist() == [20, 80]
    assert "1 failed judgment" in cohort.describe_left_out()
    assert select_cohort(study, Selection(min_judgments=3)).left_out == {"t": 2}


def choices():
    study = study_of({f"t{i}": (None, [1, 1]) for i in range(6)})
    about = replace(study.about, criteria=(Criterion(scale=Categories(("A", "B"))),))
    judgments = study.judgments.assign(credence=None, choice=list("AB" * 6))
    return replace(study, about=about, trees=study.trees.assign(category="A"), judgments=judgments)


def test_a_study_of_categories_is_estimated_by_a_categorys_share(workspace):
    save_study(workspace, study := choices())
    assert cli("estimate", study.name, "--category=A", "--json")["rate"] == pytest.approx(1)


def test_where_narrows_commands_and_the_notebook(workspace):
    study = simulate(trees=9, name="mine")
    metadata = [metadata_text({"topic": "abc"[i % 3], "late": i > 5}) for i in range(9)]
    save_study(workspace, study := replace(study, trees=study.trees.assign(metadata=metadata)))
    assert cli("evaluate", "mine", "--where=topic=a", "--where=topic=b", "--json")["trees"] == 6
    assert vd.evaluate(study, where={"topic": "a", "late": False}).cohort.trees == ["sim-1", "sim-4"]
    assert "Columns: topic, late" in cli_error("fit", "mine", "--where=subject=a")


def test_load_takes_a_sheet_and_the_judges_columns(tmp_path):
    wide = pd.DataFrame({"tree": ["a", "b"], "ann": [80, 20], "bo": [70, 30], "length": [12, 55]})
    with pd.ExcelWriter(buffer := io.BytesIO()) as workbook:
        wide.head(1).to_excel(workbook, sheet_name="Pilot", index=False)
        wide.to_excel(workbook, sheet_name="Main", index=False)
    (file := tmp_path / "wide.xlsx").write_bytes(buffer.getvalue())
    study = vd.load(file, sheet="Main", judge_columns=["ann", "bo"], duplicates="mean")
    assert (list(study.judges), len(study.trees)) == (["ann", "bo"], 2)
    with pytest.raises(vd.VoirdireError, match="no option “deep”"):
        vd.evaluate(study, deep=2)


def test_a_cohort_gives_the_table_of_judgments():
    cohort = select_cohort(study_of({"a": (True, [90, 70]), "b": (False, [20])}), Selection(min_judgments=2))
    assert cohort.judgment_table.to_frame()[["judge", "credence", "truth"]].to_numpy().tolist() == [
        ["j0", 90, "true"],
        ["j1", 70, "true"],
    ]


def test_the_report_on_a_study_of_categories_is_its_audit(workspace, tmp_path):
    save_study(workspace, choices())
    cli("report", "study", "--to", tmp_path / "r.html")
    assert "<h2>Whom to trust</h2>" in (page := (tmp_path / "r.html").read_text()) and "<h2>Explore" not in page
