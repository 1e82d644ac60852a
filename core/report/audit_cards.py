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
from voirdire.core.report.fragments import render
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.words import count, shorten

_MOST_CARDS = 60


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
    is_true = audit.reference == "truth"
    words = {
        "verdicts": ("right", "wrong") if is_true else ("agrees", "differs"),
        "reference": "Truth" if is_true else "Consensus",
    }
    return render("audit_cards.html", card=card, failures=FAILURES, **words, **values)


def _right_answers(audit: Audit, item: int) -> str:
    return " or ".join(
        items.answer_text(audit.table, item, choice) for choice in np.flatnonzero(audit.table.right[item]).tolist()
    )


def mistakes_html(audit: Audit, rows: Ints, link: Callable[[str], str]) -> Markup:
    """The `audit`'s judgments at `rows`, each beside its item. `link` gives an item's address from its id."""
    about = audit.table.items.take(audit.table.item_of[rows])
    mistakes = [
        (reply, items.title(item), _right_answers(audit, item.Index), link(reply.item))
        for reply, item in zip(items.replies(audit, rows), about.itertuples(), strict=True)
    ]
    return _card(audit, "mistakes", mistakes=mistakes)


def item_html(audit: Audit, position: int, first: str | None = None) -> Markup:
    """The `audit`'s item at `position`, with every judge's answers and reasons side by side; `first` leads them."""
    table, said = audit.table, items.replies_by_judge(audit, position)
    item, tally = table.items.iloc[position], audit.voters.tally()[position]
    judges = []
    for name in sorted(said, key=lambda name: name != first)[:_MOST_CARDS]:
        hits = [reply.hit for reply in said[name] if reply.hit is not None]
        judges.append((name, table.judges[name].kind, np.mean(hits) if hits else None, said[name]))
    offered = range(len(item["candidates"] or ()))
    order = [choice for choice in np.argsort(-tally, kind="stable") if tally[choice]]
    return _card(
        audit,
        "item",
        item=item.to_dict(),
        noun=table.noun,
        facts=[
            item["item"],
            *(f"{name}: {shorten(value, 60)}" for name, value in table.metadata.iloc[position].items() if value),
        ],
        earlier=items.earlier_steps(table, position),
        candidates=[(items.answer_text(table, position, choice), table.right[position, choice]) for choice in offered],
        due=" or ".join(table.categories[choice] for choice in np.flatnonzero(table.right[position])),
        votes=", ".join(f"{int(tally[choice]):,} for {table.categories[choice]}" for choice in order),
        judges=judges,
        more=count(len(said) - len(judges), "judge") if len(said) > len(judges) else "",
    )
