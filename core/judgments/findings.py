"""What an audit supports, in plain sentences. "Beats" and "loses to" are said only where a paired interval agrees."""

import re

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.agreement import agreement_statistic
from voirdire.core.judgments.audit import BEST_JUDGE, FEWEST_TO_FIT, Audit, unless_thin
from voirdire.core.judgments.estimation import estimate
from voirdire.core.judgments.quantities import quantity_of
from voirdire.core.judgments.reference import of_kind
from voirdire.core.judgments.subpanels import MARGIN, costs_per_item
from voirdire.core.judgments.trust import trust
from voirdire.core.words import comparing_verb, count, decimal, joined, listing, percent, plain, rounded, significant

_NOTABLE_FLIPS = 0.2


def describe(audit: Audit, narrowing: str = "") -> str:
    """What the `audit` covers, with the words of any `narrowing`, and what its judges are scored against."""
    table, lost = audit.table, int(audit.judges["lost"].sum())
    items, judged, known = len(table.items), int(audit.judges["judged"].sum()), int(table.has_truth.sum())
    detectives = int((audit.judges["kind"] == "detective").sum())
    judges = count(len(audit.judges) - detectives, "judge") + f" and {count(detectives, 'detective')}" * (
        detectives > 0
    )
    sizes = f"{count(items, table.noun)}, {judges}, {count(judged, 'judgment')}{narrowing}"
    text = (
        f"{sizes}{f' ({table.provenance})' if table.provenance else ''}, scored against {audit.scoring.reference_name}"
    )
    if not audit.is_ranked:
        text = text.partition(", scored against ")[0] + ", with no truth to score against"
    text += f", which is known for {known:,}." if audit.reference == "truth" and known < items else "."
    if table.scale.has_threshold:
        lowest = "A judge's lowest credence in a tree's steps" if table.noun == "tree" else "A credence"
        text += f" {lowest} says “true” if it is above {plain(table.threshold)}."
    return text + f" A server lost {count(lost, 'more judgment')}." * (lost > 0)


def require_complete(audit: Audit) -> None:
    """Refuse to draw a conclusion from an `audit` of judgments that a server left incomplete."""
    if audit.is_incomplete:
        lost = int(audit.judges["lost"].sum())
        raise CannotCompute(
            f"A server failed to give {count(lost, 'judgment') if lost else 'some of the replies'}, so no conclusion "
            "is drawn. The figures cover only what was answered: resume the job, or ask again, to complete them."
        )


def does_the_panel_help(audit: Audit) -> str:
    """The panel's plain answer, and the best other aggregator if it does better, against the `audit`'s best judge."""
    require_complete(audit)
    methods, noun, words = (
        audit.scored(audit.aggregators).set_index("aggregator"),
        audit.table.noun,
        audit.yardstick.words,
    )
    pooled, scored = methods.loc[audit.pooled_method.name], int(audit.scored_items.sum())
    voters = count(audit.panel_size, "model" if audit.reference == "people" else "judge")
    text = f"The {'vote' if audit.counts_hits else 'mean'} of {voters} ({words(pooled['value'])})"
    if pd.isna(pooled["difference"]):
        groups = len(np.unique(audit.table.groups[audit.scored_items]))
        among = f" in {count(groups, 'independent group')}" * (groups < scored)
        return f"{text} is scored on {count(scored, noun)}{among}: too few to compare it with the best judge."

    def verb(row: pd.Series) -> str:
        return comparing_verb(row["difference_low"], row["difference_high"])

    judge = methods.loc[BEST_JUDGE]
    text += f" {verb(pooled)} the best single judge, {judge['judge']} ({words(judge['value'])})"
    if judge["items"] < scored:
        there = audit.yardstick.shared(audit.pooled, audit.scoring.outcomes_of(audit.rivals.index[0]))[0]
        text += f", on that judge's {count(len(there), noun)}, where it has {words(audit.yardstick.score(there).value)}"
    others = methods.drop([pooled.name, BEST_JUDGE]).assign(beats=lambda rows: rows["difference_low"] > 0)
    for _, best in others.sort_values(["beats", "value"], ascending=False, kind="stable").head(1).iterrows():
        if rounded(best["value"]) > rounded(pooled["value"]) or (best["beats"] and pooled["difference_low"] <= 0):
            method = best["label"] if best["label"][1:] != best["label"][1:].lower() else f"the {best['label'].lower()}"
            text += f"; {method} ({words(best['value'])}) {verb(best)} that judge"
    return f"{text}."


def how_errors_go_together(audit: Audit) -> str:
    """The correlation of errors in the `audit`, and what it means for the vote and for Dawid-Skene."""
    require_complete(audit)
    found = audit.dependence
    text = f"The mean correlation of two judges' errors is {decimal(found.correlation)}"
    if found.effective_judges is not None and found.correlation > 0:
        judges, worth = plain(found.judges, 1), plain(found.effective_judges, 1)
        text += f", so {judges} judges on one {audit.table.noun} are worth about {worth} independent ones"
    if found.independence_fails:
        return f"{text}. They err together, which Dawid-Skene assumes that they do not: do not rely on its answers."
    return f"{text}."


def what_the_panel_shares(audit: Audit) -> str:
    """The `audit`'s unanimous errors, and the share that anyone gets right."""
    require_complete(audit)
    audit.require_panel()
    audit.require_hits()
    scored, noun = audit.scored_items, audit.table.noun
    unanimous, wrong = int((audit.unanimous & scored).sum()), int(audit.unanimous_wrong.sum())
    somebody = (
        f"Somebody is right on {percent(audit.any_right.sum() / scored.sum())} of {count(int(scored.sum()), noun)}"
    )
    if not unanimous:
        return f"{somebody}, and the panel is never unanimous."
    return f"{somebody}; the panel is unanimous on {unanimous:,}, and wrong on {wrong:,} of those."


def _prices(audit: Audit) -> str:
    table = audit.table
    seated = np.bincount(table.replies.judges, minlength=len(table.judges)) > 0
    costs = costs_per_item(table, audit.prices, audit.price_per)[seated]
    whole = f"{significant(float(np.nansum(costs)), 3)} for each {table.noun}"
    if unpriced := int(np.isnan(costs).sum()):
        ignored = f"{count(unpriced, 'judge')} without a price {'was' if unpriced == 1 else 'were'} ignored"
        return f" {ignored}; the whole panel costs at least {whole}."
    return f" The whole panel costs {whole}."


def smallest_as_good(audit: Audit, *, by_cost: bool = False) -> str:
    """The smallest sub-panel of the `audit`, or the cheapest with `by_cost`, that does as well as the whole vote."""
    require_complete(audit)
    audit.require_hits()
    frame = audit.subpanels_by_cost if by_cost else audit.subpanels
    whole, least = percent(float(np.nanmean(audit.vote_hits))), "cheapest priced panel" if by_cost else "smallest panel"
    good, prices = frame[frame["as_good"] & (frame["size"] < audit.panel_size)], _prices(audit) if by_cost else ""
    if good.empty:
        lesser = "cheaper priced" if by_cost else "smaller"
        return f"No {lesser} panel is shown to come within {percent(MARGIN)} of the whole vote ({whole}).{prices}"
    row = good.iloc[0]
    who = listing(row["judges"]) + " alone" * (len(row["judges"]) == 1)
    cost = f", at {significant(row['cost'], 3)} for each {audit.table.noun}" if by_cost else ""
    score = f"{percent(row['accuracy'])} held out{cost}"
    return f"The {least} that is shown to do as well as the whole vote ({whole}) is {who}: {score}.{prices}"


def _slice_clause(audit: Audit) -> str:
    audit.require_hits()
    worst = audit.worst_slices
    if worst.empty:
        return ""
    of_the_vote = worst[worst["who"] == audit.vote_name]
    row = (of_the_vote if len(of_the_vote) else worst).iloc[0]
    slices = audit.slices_by(row["column"])
    best = (
        slices[(slices["who"] == row["who"]) & (slices["slice"] != row["slice"])].sort_values("low").dropna().iloc[-1]
    )
    vote = "the models' vote" if audit.reference == "people" else "the vote"
    who = vote if len(of_the_vote) else row["who"]
    return (
        f"{who} falls from {percent(best['accuracy'])} where {row['column']} "
        f"is “{best['slice']}” to {percent(row['accuracy'])} where it is “{row['slice']}”"
    )


def where_it_fails(audit: Audit) -> str:
    """The worst slice of the `audit` that survives the correction for the search."""
    require_complete(audit)
    tests = count(audit.worst_slices.attrs["tests"], "comparison")
    if not (clause := _slice_clause(audit)):
        return f"No slice is worse than the rest by more than luck would explain in {tests}."
    return f"Allowing for {tests}, {clause}."


def _flip_clause(audit: Audit) -> str:
    board, kinds = audit.judges, audit.table.variant_kinds
    prefix = "order_" if kinds >= {"order", "repeat"} else ""
    board = board[board[f"{prefix}flips_of"] >= FEWEST_TO_FIT]
    shares = board[f"{prefix}flips"] / board[f"{prefix}flips_of"]
    if board.empty or shares.max() < _NOTABLE_FLIPS:
        return ""
    when = "with the order" if prefix or kinds == {"order"} else "when asked again" if kinds == {"repeat"} else ""
    fickle = board.loc[shares.idxmax()]
    changes = f"changes {'their' if fickle['kind'] == 'person' else 'its'} answer {when or 'between variants'}"
    return f"{fickle['judge']} {changes} {percent(shares.max())} of the time"


def can_a_model_replace_a_person(audit: Audit) -> str:
    """The result of the `audit`'s alternative annotator test."""
    require_complete(audit)
    tested = audit.alt_test.dropna()
    passed, test = tested.loc[tested["passes"], "judge"], f"the alt-test (ε = {plain(audit.epsilon)})"
    if passed.empty:
        return f"No model passes {test} for replacing a person."
    return f"By {test}, {listing(passed, 4)} can replace a person."


def how_people_agree(audit: Audit) -> str:
    """The mean agreement between people in the `audit`, and between people and models."""
    matrix, table = audit.agreement, audit.table
    is_person = pd.Series(of_kind(table, "person"), list(table.judges))[matrix.index].to_numpy()
    parts = {
        "between people": matrix.loc[is_person, is_person],
        "between people and models": matrix.loc[is_person, ~is_person],
        "between models" if is_person.any() else "between judges": matrix.loc[~is_person, ~is_person],
    }
    means = {name: part.stack().mean() for name, part in parts.items()}
    clauses = [f"{decimal(mean)} {name}" for name, mean in means.items() if not pd.isna(mean)]
    return f"{agreement_statistic(table)} averages {joined(clauses)}."


def _beside_the_people(audit: Audit) -> str:
    ceiling, replaces = unless_thin(lambda: audit.ceiling), unless_thin(lambda: can_a_model_replace_a_person(audit))
    if not ceiling:
        return ""
    agrees = (
        "agrees with the others {} of the time"
        if audit.counts_hits
        else "has a rank correlation of {} with the others' mean"
    )
    text = f"A person who is left out {agrees.format(audit.yardstick.words(ceiling.value))}."
    if not audit.counts_hits and ceiling.low <= 0:
        text += " So the people are not shown to agree at all, and matching one of them proves little."
    return f"{text} {replaces}" if replaces else text


def corrected_share(audit: Audit) -> str:
    """For one judge and two categories, where only some items were checked: its share, corrected."""
    table = audit.table
    if audit.panel_size != 1 or table.shape[1] != 2 or table.has_truth.all() or not audit.counts_hits:
        return ""
    found = estimate(quantity := quantity_of(audit.scoring))
    if not found.looks_random:
        return ""
    rate, share = found.rate, f"{percent(found.judges_only)} of {count(len(table.items), table.noun)}"
    premise = f"If the {found.checked:,} that were checked are a random sample"
    return (
        f"{quantity.judges[0]} says “{quantity.category or 'true'}” of {share}. "
        f"{f'By the {found.checked:,} that were checked' if quantity.seen.has_chances else premise}, the true share is "
        f"about {percent(rate.value)} (95% interval {percent(rate.low)} to {percent(rate.high)})."
    )


def _failings(audit: Audit) -> str:
    clauses = [clause for clause in (unless_thin(lambda: _slice_clause(audit)), _flip_clause(audit)) if clause]
    if not clauses:
        return unless_thin(lambda: what_the_panel_shares(audit)) or ""
    return re.sub("^the (?=(models' )?vote falls)", "The ", ", and ".join(clauses)) + "."


def headline(audit: Audit) -> list[str]:
    """The two or three things that the `audit` shows most plainly, or why it shows nothing."""
    try:
        require_complete(audit)
        leader = trust(audit)
    except CannotCompute as reason:
        return [str(reason)]
    if audit.reference == "truth":
        middle = unless_thin(lambda: corrected_share(audit) or does_the_panel_help(audit))
    elif audit.reference == "people":
        middle = _beside_the_people(audit)
    else:
        middle = "With no truth and no person among the judges, this shows who is typical, not who is right."
    by_rank = audit.reference != "truth" and audit.table.scale.is_ordered
    last = unless_thin(lambda: how_people_agree(audit)) if by_rank else None
    return [sentence for sentence in (leader, middle, last or _failings(audit)) if sentence]
