"""Items of one group are not independent, so they must not vouch for each other."""

import pandas as pd

import voirdire.core as vd


def study(groups, copies, *, grouped):
    """Half the groups are true, and the one judge is right on every copy of each."""
    rows = [
        {"item": f"{group}-{copy}", "judge": "Ann", "truth": group % 2 == 0, "credence": 10 if group % 2 else 90}
        | ({"group": f"g{group}"} if grouped else {})
        for group in range(groups)
        for copy in range(copies)
    ]
    return vd.load(pd.DataFrame(rows), mapping={"group": "group"} if grouped else None)


def test_copies_do_not_add_to_a_guarantee():
    assert vd.certify(study(12, 10, grouped=False)).setting
    refused = vd.certify(study(12, 10, grouped=True))
    assert refused.setting is None and "more groups" in refused.conclusion
    assert "one from each group" in vd.certify(study(120, 2, grouped=True)).conclusion


def test_a_fold_holds_out_whole_groups():
    accuracies = [vd.fit(study(2, 10, grouped=grouped), "accuracy").cross_validated.accuracy for grouped in (0, 1)]
    # Fitted to the true group alone, the search accepts everything.
    assert accuracies == [1, 0.5]
