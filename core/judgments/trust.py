"""Whom to trust, in plain sentences: who leads an audit's leaderboard, how surely, and what that lead hides."""

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.yardsticks import ACCURACY, FEWEST_TO_COMPARE
from voirdire.core.words import count, decimal, listing, percent, plain, signed

_NEAR_THE_CONSTANT = 0.05


def _contenders(audit: Audit) -> pd.DataFrame:
    """The judges who have a score, the best first. Beside the people who are the reference, only the others."""
    board = audit.scored(audit.judges[audit.judges["checked"] > 0])
    models = board[board["kind"] != "person"]
    return models if audit.reference == "people" and len(models) else board


def _standing(audit: Audit, judge: pd.Series, seen: int) -> str:
    words, reference = audit.yardstick.words, audit.scoring.reference_name
    bounds = f"(95% interval {words(judge['low'])} to {words(judge['high'])}, on {count(seen, audit.table.noun)})"
    if not audit.counts_hits:
        return f"{judge['judge']} has a rank correlation of {words(judge['value'])} with {reference} {bounds}"
    does = "is right" if audit.reference == "truth" else f"agrees with {reference}"
    return f"{judge['judge']} {does} {words(judge['value'])} of the time {bounds}"


def _missed_category(audit: Audit, first: pd.DataFrame, second: pd.DataFrame) -> str:
    """A category that the judge with the outcomes `first` surely finds less often than the one with `second`."""
    table = audit.table
    if not (audit.counts_hits and table.shares_categories):
        return ""
    truths, rival = table.truth[first.index], list(table.judges)[second["judge"].iat[0]]
    for category in (occurring := np.unique(truths)):
        own, other = (outcomes[truths == category] for outcomes in (first, second))
        if ACCURACY.difference(own, other, 1 - 0.05 / len(occurring)).sign < 0:
            found = [plain(outcomes["hit"].sum(), 1) for outcomes in (own, other)]
            cases = (
                f"{count(len(own), table.noun)} that {'is' if len(own) == 1 else 'are'} “{table.categories[category]}”"
            )
            return f"but finds only {found[0]} of the {cases}, where {rival} finds {found[1]}"
    return ""


def whom_to_trust(audit: Audit) -> str:
    """Who leads the `audit`'s leaderboard, and whether that lead is certain."""
    board, noun, yardstick = _contenders(audit), audit.table.noun, audit.yardstick
    audit.require_ranking()
    if board.empty:
        raise CannotCompute(
            f"No {noun} has a known truth or a second judge's answer, so there is nothing to score a judge against."
        )
    if (most := int(audit.scoring.outcomes["judge"].value_counts().loc[board.index].max())) < FEWEST_TO_COMPARE:
        raise CannotCompute(f"No judge is scored on more than {count(most, noun)}: too few to say whom to trust.")
    if (board := board.dropna(subset="value")).empty:
        raise CannotCompute(f"Either the judges or the reference give every {noun} the same value, so nobody leads.")
    outcomes = [audit.scoring.outcomes_of(position) for position in board.index[:2]]
    text = _standing(audit, board.iloc[0], yardstick.errors(outcomes[0]).count())
    if len(board) == 1:
        return f"{text}."
    leader, name = board["judge"].head(2)
    rival, (first, second) = f"{name} ({yardstick.words(board['value'].iat[1])})", yardstick.shared(*outcomes)
    if first.empty:
        return f"{text}; {rival} is next, on other {noun}s, so the two cannot be compared."
    shared, (one, other) = "", (yardstick.words(yardstick.score(own).value) for own in (first, second))
    if len(first) < max(map(len, outcomes)) and [one, other] != list(map(yardstick.words, board["value"].head(2))):
        shared = f" On the {count(len(first), noun)} that both judged, {leader} has {one} and {name} {other}."
    # The leader was picked from among them all, so a lead counts only if it holds at a stricter level.
    lead = yardstick.difference(first, second, level=1 - 0.05 / (len(board) - 1)).sign
    if missed := _missed_category(audit, first, second):
        return f"{text}, {'more often than' if lead > 0 else 'and leads'} {rival}, {missed}.{shared}"
    if lead > 0:
        return f"{text}, clearly ahead of the next, {rival}.{shared}"
    return f"{text}; {rival} is next, and is not shown to be worse.{shared}"


def _beyond_rank(audit: Audit) -> list[str]:
    """A correlation is blind to a judge's level, and a judge whose ratings never vary has none."""
    board, scale, sentences = _contenders(audit), audit.table.scale, []
    if pd.notna((first := board.iloc[0])["error"]):
        error, bias = decimal(first["error"], scale.digits), signed(first["bias"], scale.digits)
        sentences.append(f"{first['judge']} is off by {error} points on average, with a bias of {bias}.")
    values = audit.scoring.outcomes.groupby("judge")["value"].agg(["count", "nunique"]).loc[board.index]
    if len(constant := board.loc[(values["count"] > 1) & (values["nunique"] == 1), "judge"]):
        gives = "gives" if len(constant) == 1 else "each give"
        sentences.append(
            f"{listing(constant, 4)} {gives} every {audit.table.noun} the same {scale.noun}, which tells nothing."
        )
    return sentences


def _beyond_accuracy(audit: Audit) -> list[str]:
    """Accuracy flatters where one answer is nearly always right, and it hangs on the threshold for credences."""
    board, (category, score), sentences = audit.judges, audit.constant_answer, []
    if score > board["low"].max() - _NEAR_THE_CONSTANT:
        sentences.append(f"Always answering “{category}” would get {percent(score)}.")
    # Areas from different items cannot be set against each other.
    if "auroc" in board and len(board) > 1 and board["checked"].nunique() == 1 and board["auroc"].notna().any():
        best = board.loc[board["auroc"].idxmax()]
        if best["judge"] != board["judge"].iat[0]:
            sentences.append(
                f"Whatever the threshold, {best['judge']} has the highest AUROC ({decimal(best['auroc'])})."
            )
    return sentences


def trust(audit: Audit) -> str:
    """`whom_to_trust` in the `audit`, and what its score leaves out."""
    return " ".join([whom_to_trust(audit), *(_beyond_accuracy if audit.counts_hits else _beyond_rank)(audit)])
