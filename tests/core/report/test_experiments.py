import pytest

from voirdire.core.panels.contrasts import RECORDED, YOURS, contrast_frame
from voirdire.core.report.experiments import contrast_finding, contrast_table


def result(first, second, bounds, conditions=("multiple choice", "single choice")):
    rows = [
        {"condition": f"tuned, {condition}", "f1_macro": f1, "question_accuracy": f1}
        for condition, f1 in zip(conditions, (first, second), strict=True)
    ]
    rows[1] |= {"f1_difference": bounds, "accuracy_difference": bounds} if bounds else {}
    baseline = {"condition": "no-reading baseline", "f1_macro": 0.5, "question_accuracy": 0.5}
    return {"model": "org/m", "set": "s", "questions": 50, "rows": [*rows, baseline]}


def test_the_sentence_counts_what_the_intervals_show():
    recorded = [result(0.8, 0.6, [-0.3, -0.1]), result(0.6, 0.8, [0.1, 0.3]), result(0.7, 0.6, [-0.2, 0.05])]
    frame = contrast_frame("prompting", {YOURS: [result(0.9, 0.5, None)], RECORDED: recorded})
    assert contrast_finding("prompting", frame) == (
        "In the recorded results, “multiple choice” is ahead of “single choice” in 1 of 3 comparisons, behind it in 1, "
        "and not clearly different from it in 1. In your own results, “multiple choice” is not clearly different from "
        "“single choice”. In the paper it scores higher in 5 of 6."
    )
    assert contrast_table("prompting", frame)["Difference"][[0, 2]].tolist() == ["+0.400", "+0.200 (+0.100 to +0.300)"]


def test_a_contrast_has_the_sign_of_its_title_whichever_row_came_first():
    stored = result(0.5, 0.7, [0.1, 0.3], ("answer first", "analysis first"))
    row = contrast_frame("order", {YOURS: [stored]}).iloc[0]
    assert row[["value", "low", "high"]].tolist() == pytest.approx([0.2, 0.1, 0.3])
