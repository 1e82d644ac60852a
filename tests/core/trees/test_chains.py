"""Step AUROC, first errors, and what Errors says of a tree or a chain."""

from dataclasses import replace

import pytest
from helpers import cli, read, study_of

import voirdire.core as vd
from voirdire.core.download import download
from voirdire.core.report.mathematics import typeset
from voirdire.core.report.tree_card import tree_html
from voirdire.core.trees.drilldown import tree_detail
from voirdire.core.trees.engine import sweep
from voirdire.core.trees.explanations import findings


def test_mr_math_reference_values(workspace, real_data):
    study = download(workspace, "mr-math", str(real_data("mr-math").parent))
    for percentile, area, located, accepted in ((25, 0.9224, 45, (58, 8)), (50, 0.9121, 31, (64, 26))):
        result = cli("evaluate", "mr-math", f"--percentile={percentile}", "--json")
        chains = result["chains"]
        assert chains["step_auroc"] == pytest.approx(area, abs=1e-4)
        assert (chains["steps"], chains["flawed"], chains["located"]) == (729, 83, located)
        assert (result["tp"], result["fp"]) == accepted
    for judge, expected in {
        "reasoneval_llemma-34b": [0.9084, 0.9282, 59, 47, 2],
        "math-shepherd_mistral-7b": [0.7733, 0.7718, 23, 47, 18],
    }.items():
        found = [chains["judges"][judge][key] for key in ("tree_auroc", "step_auroc", "located", "tp", "fp")]
        assert found == pytest.approx(expected, abs=1e-4)
    assert vd.chains(study, tree_rule="product", threshold=1).panel.located == 45
    assert len(vd.figure(vd.chains(study)).data[0].x) == 9


def chains_of(trees):
    """From {tree: (position of the first error, credences of each step…)}, with the steps stored last to first."""
    study = study_of({tree: (error is None, *steps[::-1]) for tree, (error, *steps) in trees.items()})
    positions = [(place, error) for error, *steps in trees.values() for place in range(len(steps), 0, -1)]
    truths = [
        True if error is None or place < error else False if place == error else None for place, error in positions
    ]
    return replace(study, steps=study.steps.assign(position=[place for place, _ in positions], step_truth=truths))


def found_in(study, tree, **selection):
    evaluation = vd.evaluate(study, **selection)
    return findings(tree_detail(evaluation, tree), sweep(evaluation.cohort), evaluation.setting)


def test_a_first_error_is_located_early_late_or_missed():
    study = chains_of(
        {
            "located": (2, [90, 90], [50, 50], [10, 10]),
            "early": (2, [40], [30]),
            "late": (1, [60], [70], [20]),
            "missed": (1, [80], [90]),
            "sound": (None, [95], [85]),
        }
    )
    chains = vd.chains(study)
    assert [getattr(chains.panel, key) for key in ("flawed", "located", "early", "late", "missed")] == [4, 1, 1, 1, 1]
    assert chains.panel.step_auroc.value == 13 / 16
    assert chains.judges.set_index("judge")[["flawed", "located"]].loc[["j0", "j1"]].to_numpy().tolist() == [
        [4, 1],
        [1, 1],
    ]
    assert found_in(study, "late")["First error"] == "Step 1. The judges first flagged step 3, 2 steps too late."
    assert found_in(study, "missed")["Where it got through"] == "A false step was accepted: Step 1 (judges 80)."
    evaluation = vd.evaluate(study)
    card = tree_html(evaluation, sweep(evaluation.cohort), "late")
    assert card.index("first error<") < card.index("Step 2<") < card.index("first flagged<")


def test_a_flaw_is_named_among_steps_without_parents():
    study = read("tree,truth,step,expert_credence,judge,credence\nt,no,a,100,x,90\nt,no,b,0,x,80\n")
    assert found_in(study, "t")["Where it got through"] == "A false step was accepted: Step b (expert 0, judges 80)."
    study = read("tree,truth,step,expert_credence,judge,credence\nt,no,a,100,x,90\nt,no,b,0,x,40\n")
    outweighed = found_in(study, "t", threshold=60, tree_rule="mean")
    assert "outweighed it: Step b" in outweighed["Where it got through"]


def test_the_judge_who_objected_to_the_flaw_is_named_first_and_nobody_is_cut():
    study = chains_of({"t": (15, *[[10, 90, 90]] * 14, [90, 90, 20])})
    objected = found_in(study, "t", percentile=50)["Who objected"]
    assert objected.startswith("j2 (20 on flawed step 15); j0 (10 on step 1, ") and "11 more" in objected


def test_mathematics_is_typeset_and_nothing_else_becomes_markup():
    assert "<mfrac>" in typeset(r"so $\frac{1}{2}$") and 'display="block"' in typeset(r"\[x^2\]")
    assert "<mo>&lt;</mo>" in typeset("$a<b$")
    for literal in ("$5 or $6", "$x^1^2$", "a lone $"):
        assert typeset(literal) == literal
    drawn = typeset(r"<b>x</b> $\text{<img src=x>} \href{https://example.org}{y} \color{red} z$")
    assert not any(markup in drawn for markup in ("<b>", "<img", "href=", "mathcolor"))


def test_a_note_that_only_says_no_is_no_prior_exposure():
    study = study_of({"t": (True, [10, 20, 30])})
    notes = ["na na", "No. N/A", "No, but I saw the film"]
    evaluation = vd.evaluate(replace(study, judgments=study.judgments.assign(contamination_note=notes)))
    card = tree_html(evaluation, sweep(evaluation.cohort), "t")
    assert card.count("Prior exposure") == 1 and notes[2] in card
