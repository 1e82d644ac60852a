"""Corrected estimates and rankings in words, figures and a chart, for their pages, commands and the report."""

from functools import partial

import pandas as pd

from voirdire.core.charts.corrected import ranking_chart, share_chart, slices_chart
from voirdire.core.frames import records
from voirdire.core.judgments.correction import FEWEST_CHECKED
from voirdire.core.judgments.estimation import ShareEstimate
from voirdire.core.judgments.standings import Standings
from voirdire.core.report.analyses import Analysis
from voirdire.core.words import count, decimal, difference, interval, listing


def _intervals(rows: pd.DataFrame, *columns: str) -> list[str]:
    return [interval(*row) for row in rows[list(columns)].to_numpy()]


def estimate(found: ShareEstimate) -> Analysis:
    """The raw, the checked and the corrected figure that were `found`."""
    rows, quantity = found.to_frame(), found.quantity
    table = {
        "From": rows["method"].str.capitalize(),
        quantity.name: _intervals(rows, "value", "low", "high"),
        f"{quantity.noun.title()}s": rows["items"],
    }
    chart = quantity.name, partial(share_chart, found)
    return Analysis(found.conclusion, found.method, *chart, pd.DataFrame(table), found.to_dict(), found.warning)


def by_slice(found: ShareEstimate, column: str) -> Analysis:
    """The same for each value of a metadata `column`."""
    rows, words = found.by(column), found.quantity.words
    known, sentences = rows.dropna(subset="rate").sort_values("rate"), []
    if len(known) > 1:
        low, high = known.iloc[0], known.iloc[-1]
        overlap = ", though their intervals overlap" * bool(low["high"] >= high["low"])
        sentences.append(
            f"By {column}, it runs from {words(low['rate'])} for “{low['slice']}” to {words(high['rate'])} for "
            f"“{high['slice']}”{overlap}."
        )
    if thin := len(rows) - len(known):
        sentences.append(f"Fewer than {FEWEST_CHECKED} were checked in {count(thin, 'slice')}, too few to correct.")
    table = {
        "Slice": rows["slice"],
        "Corrected": _intervals(rows, "rate", "low", "high"),
        "Checked only": _intervals(rows, "checked_only", "checked_low", "checked_high"),
        "Judges only": list(map(decimal, rows["judges_only"])),
        "Labels": rows["checked"],
    }
    return Analysis(
        " ".join(sentences) or f"There is only one {column}.",
        "Each slice is corrected by its own checked items. The intervals do not allow for the number of slices.",
        f"By {column}",
        partial(slices_chart, found, rows),
        pd.DataFrame(table),
        {"slices": {row.pop("slice"): row for row in records(rows)}},
    )


def ranking(found: Standings) -> Analysis:
    """The systems that were `found`, in order."""
    rows = found.systems
    table = {
        "System": rows["system"],
        found.score_name: _intervals(rows, "score", "low", "high"),
        "Possible ranks": [f"{a}" if a == b else f"{a}–{b}" for a, b in rows[["rank_low", "rank_high"]].to_numpy()],
        "Judges only": list(map(decimal, rows["judges_only"])),
        "Labels": rows["checked"],
    }
    chart = "Systems ranked", partial(ranking_chart, found)
    return Analysis(found.conclusion, found.method, *chart, pd.DataFrame(table), found.to_dict(), found.warning)


def favours(found: Standings) -> Analysis:
    """Whether the judges behind the standings that were `found` favour their own families."""
    rows, reference = found.favours, found.quantity.checked_against
    sentences = [
        f"{row.judge} overrates its own family, by {decimal(row.excess)}"
        + ("." if pd.isna(row.peers) else f"; for judges of other families that is {decimal(row.peers)}.")
        for row in rows[rows["low"] > 0].itertuples()
    ]
    if len(others := rows["judge"][~(rows["low"] > 0)]):
        sentences.append(f"No favour for its own family is shown for {listing(others)}.")
    table = {
        "Judge": rows["judge"],
        "Its family": rows["family"],
        "Overrated by": [difference(*row) for row in rows[["excess", "low", "high"]].to_numpy().tolist()],
        "By other judges": [difference(value, None, None) for value in rows["peers"]],
    }
    method = (
        "A family is the systems whose name begins with the same word as the judge's. A judge overrates it by how much "
        f"higher it scores its checked outputs than {reference} does, less the same for all other outputs. The "
        "intervals allow for the number of judges. If other judges overrate it as much, the cause may lie in the "
        "outputs. A judge that compresses the scale also seems to overrate a weak family."
    )
    absent = "No judge shares a family with a system that was checked, going by the first word of their names."
    return Analysis(" ".join(sentences) or absent, method * bool(len(rows)), table=pd.DataFrame(table))
