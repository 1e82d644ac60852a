"""Deciding by vote, against a loop that does it by hand and against published counts."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import cli, cli_error, read

from voirdire import core as vd
from voirdire.benchmarks.audit import simulated_crowd
from voirdire.core.auditing import votes_of
from voirdire.core.download import download
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.judgments.votes.certification import certify_votes
from voirdire.core.store.studies import save_study, set_prices


def panel(skills, items=60, seed=0):
    """Judges who are right so often, and else name one of two wrong answers."""
    random = np.random.default_rng(seed)
    truth = random.integers(3, size=items)
    rows = [
        {
            "item": f"i{i}",
            "judge": f"j{j}",
            "truth": "abc"[t],
            "choice": "abc"[t if random.random() < skill else (t + random.integers(1, 3)) % 3],
        }
        for i, t in enumerate(truth)
        for j, skill in enumerate(skills)
    ]
    return vd.load(pd.DataFrame(rows))


@pytest.mark.parametrize("crowd", [False, True])
def test_every_cell_is_what_asking_in_turn_gives(crowd):
    sweep = votes_of(simulated_crowd(300, 20) if crowd else panel([0.9, 0.5, 0.7, 0.4]))
    table, (_, items, _, choices) = sweep.table, sweep.table.replies
    assert sweep.is_drawn == crowd and all(
        sorted(sweep.turns[items == i]) == list(range(sweep.most)) for i in range(60)
    )
    for row in sweep.to_frame().itertuples():
        found = Counter()
        for item in range(60):
            (answer, most), *others = Counter(choices[(items == item) & (sweep.turns < row.judges)]).most_common()
            is_decided = most >= row.agreement and not (others and others[0][1] == most)
            found[("right" if answer == table.truth[item] else "wrong") if is_decided else "escalated"] += 1
        assert found == +Counter(right=row.right, wrong=row.wrong, escalated=row.escalated)
        assert found == Counter(sweep.at(row.judges, row.agreement).verdicts["outcome"])


def test_an_items_own_truth_has_no_part_in_who_is_asked_about_it():
    sweep = votes_of(panel([0.6] * 5, items=20))
    own = sweep.audit.folds[0] == 0
    other = sweep.with_truth(np.where(own, (sweep.table.truth + 1) % 3, sweep.table.truth))
    of_own = own[sweep.table.replies.items]
    assert (sweep.turns == other.turns)[of_own].all() and (sweep.turns != other.turns)[~of_own].any()


def test_a_judges_orders_share_its_vote():
    rows = "item,judge,variant,choice,truth\n" + "".join(
        f"x,{judge},{order},{choice},a\n"
        for judge, said in (("steady", "aa"), ("fickle", "ab"))
        for order, choice in enumerate(said)
    )
    sweep = votes_of(read(rows))
    assert [sweep.at(2, agreement).to_dict()["decided"] for agreement in (1, 2)] == [1, 0]


def test_stored_prices_rank_the_judges_and_cost_a_setting(workspace):
    save_study(workspace, replace(panel([0.95, 0.7, 0.6]), name="priced"))
    assert "needs prices" in cli_error("evaluate", "priced", "--rank-by=price")
    set_prices(workspace, "priced", {"j0": 10, "j1": 1, "j2": 2}, "judgment")
    assert cli("evaluate", "priced", "--judges=1", "--json")["cost"] == 10
    assert cli("evaluate", "priced", "--judges=2", "--rank-by=price", "--json")["cost"] == 3
    found = cli("evaluate", "priced", "--agreement=2", "--escalate-to=j0", "--json")
    assert found["judges"] == 2 and found["cost"] == pytest.approx(3 + 10 * found["escalated"] / 60)
    assert cli("audit", "priced", "--json")["subpanels_by_cost"]
    said = cli("audit", "priced", "--price=j1=1", "--price=j2=2")
    assert "1 judge without a price was ignored; the whole panel costs at least 3 for each item." in said


def test_flags_of_the_other_kind_of_answer_are_refused():
    assert "--judges cannot be used here" in cli_error("evaluate", "example", "--judges=2")
    assert "--threshold cannot be used here" in cli_error("evaluate", "civpro-recorded", "--threshold=30")
    assert "From 1 to 3 judges can be asked here, not 4" in cli_error("evaluate", "civpro-recorded", "--judges=4")


@pytest.mark.parametrize(("name", "calls"), [("civpro-recorded", 0.36), ("civpro-small-panel", 0.5)])
def test_asking_the_detective_only_on_disagreement_keeps_its_accuracy(name, calls):
    found = vd.evaluate(EMBEDDED_RUNS[name](), agreement=3, escalated_to="detective").to_dict()
    assert (found["accuracy"], found["escalated"] / 200) == (1, pytest.approx(calls, abs=0.006))


def test_with_no_truth_nothing_is_scored_against_the_judges_own_consensus():
    found = vd.evaluate(read("item,judge,choice\nx,a,p\nx,b,p\nx,c,q\ny,a,p\ny,b,q\ny,c,r\n")).to_dict()
    assert [found[key] for key in ("decided", "right", "precision", "coverage")] == [1, 0, None, 0.5]


def test_mmlu_redux(workspace, real_data):
    study = download(workspace, "mmlu-redux", str(real_data("mmlu-redux")))
    sweep = votes_of(study)
    found = [sweep.at(agreement=votes).to_dict() for votes in (8, 10, 12, 13, 14)]
    assert [(one["decided"], one["right"]) for one in found] == [
        (5299, 4752),
        (4822, 4476),
        (4328, 4114),
        (3957, 3803),
        (3504, 3406),
    ]
    assert certify_votes(sweep, 0.95).to_dict()["accepted"] >= 3504
    first = sweep.audit.table.metadata.take(sweep.audit.suspects.index[:100])
    assert (first["error_type"] == "wrong_groundtruth").sum() >= 40
    assert sweep.audit.judges.set_index("judge").at["claude-3-5-sonnet-20240620", "right"] == 4929
