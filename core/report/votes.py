"""Each analysis of a panel's votes in words, figures and a chart, for its page, its command and the report."""

from functools import partial

import numpy as np
import pandas as pd

from voirdire.core.charts.theme import VERMILLION
from voirdire.core.charts.votes import marks, star, vote_heatmap
from voirdire.core.judgments.cross_fitting import FOLDS
from voirdire.core.judgments.findings import require_complete
from voirdire.core.judgments.items import answer_text, title
from voirdire.core.judgments.votes.certification import certify_votes
from voirdire.core.judgments.votes.fitting import fit_votes, scores
from voirdire.core.judgments.votes.sweep import RANKINGS, Decisions, VoteSweep
from voirdire.core.report.analyses import Analysis
from voirdire.core.words import count, decimal, interval, listing, percent, plain, significant

_HOW = {"in_sample": "Where it was chosen", "cross_validated": "Held out"}


def who_is_asked(sweep: VoteSweep) -> str:
    """The order in which the `sweep` asks its judges, and what that leaves out."""
    table, noun = sweep.table, sweep.table.noun
    sentences = [f"Each {noun}'s judges are drawn from its own, with seed {sweep.audit.seed}."]
    if ranking := sweep.ranking:
        merit = RANKINGS[sweep.ranked_by]
        sentences = [f"Judges are asked in order of their {merit} on other folds, with {ranking[0]} first overall."]
    sentences *= int(table.on_panel.sum()) > 1
    if unpriced := int(np.isnan(sweep.prices[table.on_panel]).sum()) * bool(sweep.audit.prices):
        sentences.append(f"A setting that asks any of the {count(unpriced, 'judge')} without a price has no cost.")
    if sweep.escalated_to is not None and (unseen := int(np.isnan(sweep.second_opinions[sweep.known]).sum())):
        sentences.append(
            f"{sweep.escalated_to} has no answer on {count(unseen, noun)}; escalated, they count as wrong."
        )
    return " ".join(sentences)


def outcome_words(decisions: Decisions, item: int) -> str:
    """What becomes of the `item` at this position under the `decisions`, and why."""
    verdict, opening = decisions.verdicts.loc[item], f"Where {decisions.setting} must agree, this is"
    lead = (
        f"“{verdict['answer']}” leads with {count(int(verdict['votes']), 'vote')}"
        if verdict["votes"]
        else "no answer leads"
    )
    done = {"right": "decided rightly", "wrong": "decided wrongly", "unchecked": "decided"}
    return f"{opening} {done.get(verdict['outcome'], 'escalated')}: {lead}."


def _scores_table(rows: pd.DataFrame, noun: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **({"Scored": rows["how"].map(_HOW)} if "how" in rows else {}),
            "Metric": rows["metric"].str.capitalize(),
            "Value (95% interval)": [interval(row.value, row.low, row.high, 3) for row in rows.itertuples()],
            f"{noun.capitalize()}s": [f"{round(row.hits, 1):,.10g} of {row.total:,}" for row in rows.itertuples()],
        }
    )


def this_setting(decisions: Decisions) -> Analysis:
    """What the `decisions` come to."""
    sweep, found, noun = decisions.sweep, decisions.to_dict(), decisions.sweep.table.noun
    require_complete(sweep.audit)
    text = f"Where {decisions.setting} must agree, {found['decided']:,} of {count(found['items'], noun)} are decided"
    text += f" ({percent(found['coverage'])}), and {found['escalated']:,} escalated."
    if found["precision"] is not None:
        checked = f"{found['right'] + found['wrong']:,} decided" + " of known truth" * bool(found["unchecked"])
        text += f" Of the {checked}, {found['right']:,} are right: precision {decimal(found['precision'], 3)}."
    if found["accuracy"] is not None:
        text += (
            f" With the rest sent to {sweep.escalated_to}, accuracy is {decimal(found['accuracy'], 3)} for "
            f"{percent(1 - found['coverage'])} of its calls."
        )
    text += "" if found["cost"] is None else f" One {noun} costs {significant(found['cost'], 3)}."
    table = _scores_table(scores(sweep, decisions.outcomes, sweep.asked).reset_index(), noun)
    method = f"These intervals hold for a setting that was chosen before seeing the data. {who_is_asked(sweep)}"
    return Analysis(text, method, table=table, figures=found, warning=sweep.missing_truth)


def best_setting(sweep: VoteSweep, min_precision: float | None) -> Analysis:
    """The arguments are those of `fit_votes`."""
    require_complete(sweep.audit)
    fitted, noun = fit_votes(sweep, min_precision), sweep.table.noun
    method = (
        f"A held-out {noun} is decided at the setting that the whole search finds on the other {FOLDS - 1} folds. Of "
        f"tied settings, the one with the fewest judges is taken. {who_is_asked(sweep)}"
    )
    draw = partial(
        vote_heatmap, sweep, "precision", [star("best setting", fitted.setting)] if fitted.setting else [], 380
    )
    table = _scores_table(fitted.to_frame(), noun)
    return Analysis(fitted.conclusion, method, "Precision", draw, table, fitted.to_dict(), setting=fitted.setting)


def guarantee(sweep: VoteSweep, min_precision: float, confidence: float = 0.9) -> Analysis:
    """The arguments are those of `certify_votes`."""
    require_complete(sweep.audit)
    found, noun, marked = certify_votes(sweep, min_precision, confidence), sweep.table.noun, []
    asked = ""
    if found.setting:
        marked = [marks("guaranteed", found.passed, color=VERMILLION, size=7), star("deciding the most", found.setting)]
        if found.setting.judges < len(sweep.ranking):
            asked = f"For new {noun}s, ask {listing(sweep.ranking[: found.setting.judges], 20)}. "
    method = (
        f"{asked}The risk is shared among all {count(int(sweep.is_possible.sum()), 'setting')}, and each has an exact "
        f"test, so the guarantee covers the search. It holds for {noun}s drawn and judged as these were, and for a "
        "floor that you chose beforehand."
    )
    figures, draw = found.to_dict(), partial(vote_heatmap, sweep, "precision", marked, 380)
    beside = "Coverage", decimal(figures["coverage"])
    return Analysis(found.conclusion, method, "Precision", draw, figures=figures, setting=found.setting, beside=beside)


def suspects_table(sweep: VoteSweep, most: int) -> pd.DataFrame:
    """The first `most` suspect truths of the `sweep`'s audit."""
    table, tally, rows = sweep.audit.table, sweep.audit.table.tally(), []
    for item in table.items.take(sweep.audit.suspects.index[:most]).itertuples():
        own, right = tally[item.Index], table.right[item.Index]
        rival = table.columns[item.Index, (own * ~right).argmax()]
        votes = f"{plain((own * ~right).max())} to {plain((own * right).max())}"
        rows.append(
            (item.item, title(item), *(answer_text(table, item.Index, one) for one in (item.truth, rival)), votes)
        )
    return pd.DataFrame(rows, columns=[table.noun.capitalize(), "Text", "Key", "The panel's answer", "Votes"])
