"""An audit as HTML with links: tables, counts, a judge's mistakes, and an item with every judge's reasons."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from voirdire.core.arrays import Ints
from voirdire.core.judgments import items
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.failures import FAILURES
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.report.fragments import render
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.words import count, plain, signed

_MOST_CARDS = 60
_BRIEF = 40


def linked_table_html(
    frame: pd.DataFrame,
    links: Sequence[str],
    heading_links: Mapping[str, str] | None = None,
    sorted_by: str = "",
    descending: bool = True,
) -> Markup:
    """A `frame` of texts and counts, whose first cell in each row leads to one of `links`.

    The headings named in `heading_links` are links too, and the one that it is `sorted_by` shows if `descending`.
    """
    cells = frame.map(lambda cell: cell if isinstance(cell, str) else f"{cell:,}").to_numpy().tolist()
    return render(
        "linked_table.html",
        names=list(frame),
        numeric=set(frame.select_dtypes("number")),
        rows=zip(links, cells, strict=True),
        heading_links=heading_links or {},
        sorted_by=sorted_by,
        direction="descending" if descending else "ascending",
        glossary=GLOSSARY,
    )


def counts_html(counts: Sequence[tuple[str, str, str, str]]) -> Markup:
    """A tile for each of `counts`: its label, value, tooltip and link, which may be ""."""
    return render("audit_cards.html", card="counts", counts=counts)


def _card(audit: Audit, card: str, **values: Any) -> Markup:
    return render("audit_cards.html", card=card, failures=FAILURES, reference=audit.scoring.reference_label, **values)


def _said(audit: Audit, rows: Ints) -> list[tuple[Judgment, str, str, float | None]]:
    """Each of the judgments at `rows`, its answer in words, what is said of it, and how good it is from 0 to 1."""
    table, scale, found = audit.table, audit.table.scale, []
    verdicts = {1: "right", 0: "wrong"} if audit.reference == "truth" else {1: "agrees", 0: "differs"}
    for row, judgment in zip(rows, items.judgments_at(table, rows), strict=True):
        hit, error = audit.scoring.hits[row], table.values[row] - audit.scoring.expected[row]
        verdict = verdicts.get(hit, "others are split")
        if not audit.counts_hits:  # good within half a step of the scale, and middling within one
            steps = abs(error / (scale.points[1] - scale.points[0]))
            hit, verdict = np.ceil(3 - 2 * steps).clip(0, 2) / 2, f"{signed(error, scale.digits)} points"
        if judgment.value is None:
            answer = ""
        elif scale.is_ordered:
            answer = f"{scale.noun.capitalize()} {scale.words(judgment.value)}"
        else:
            answer = items.answer_text(table, table.item_of[row], table.choices[row])
        found.append((judgment, answer, verdict, None if np.isnan(hit) else float(hit)))
    return found


def _due(audit: Audit, item: int) -> str:
    table = audit.table
    if not audit.counts_hits:
        return "" if np.isnan(table.expected[item]) else table.scale.words(table.expected[item])
    return " or ".join(items.answer_text(table, item, choice) for choice in table.rights[table.rights.index == item])


def _votes(audit: Audit, item: int) -> str:
    table, tally = audit.voters, audit.voters.tally()[item]
    if not tally.any():
        return ""
    if not audit.counts_hits:
        return f"The panel's mean: {plain(table.mean_values(table.on_panel)[item])}"
    votes = sorted(zip(tally[tally > 0], table.names(item, tally > 0), strict=True), key=lambda vote: -vote[0])
    return "Votes: " + ", ".join(f"{plain(share)} for {name}" for share, name in votes)


def mistakes_html(audit: Audit, rows: Ints, link: Callable[[str], str]) -> Markup:
    """The `audit`'s judgments at `rows`, each beside its item. `link` gives an item's address from its id."""
    about = audit.table.items.take(audit.table.item_of[rows])
    mistakes = [
        (reply, item.item, items.title(item), _due(audit, item.Index), link(item.item))
        for reply, item in zip(_said(audit, rows), about.itertuples(), strict=True)
    ]
    return _card(audit, "mistakes", mistakes=mistakes)


def item_html(audit: Audit, position: int, first: str | None = None, only: Sequence[str] = ()) -> Markup:
    """The `audit`'s item at `position`, with every judge's answers and reasons side by side; `first` leads them.

    With `only`, there are just those judges, in that order.
    """
    table, replies = audit.table, _said(audit, np.flatnonzero(audit.table.item_of == position))
    item, names, judges = table.items.iloc[position], {reply[0].judge for reply in replies}, []
    names, about = names & set(only or names), table.metadata.iloc[position]
    for name in sorted(filter(names.__contains__, only or audit.judges["judge"]), key=lambda name: name != first)[
        :_MOST_CARDS
    ]:
        own = [reply for reply in replies if reply[0].judge == name]
        hits = [hit for *_, hit in own if hit is not None]
        judges.append((name, table.judges[name].kind, np.mean(hits) if hits else None, own))
    offered = range(len(item["candidates"] or ()))
    return _card(
        audit,
        "item",
        item=item.to_dict(),
        noun=table.noun,
        facts=[item["item"], *(f"{name}: {value}" for name, value in about.items() if 0 < len(value) <= _BRIEF)],
        texts={name: value for name, value in about.items() if len(value) > _BRIEF},
        earlier=items.earlier_steps(table, position),
        candidates=[(items.answer_text(table, position, choice), table.right[position, choice]) for choice in offered],
        due=" or ".join(table.names(position, table.right[position])) if offered else _due(audit, position),
        votes=_votes(audit, position),
        judges=judges,
        more=count(len(names) - len(judges), "judge") if len(names) > len(judges) else "",
    )
