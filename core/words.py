"""Numbers and lists as they read in a sentence.

There is one rounding rule: a half goes away from zero, so 3 of 24 reads 0.13. Python's own formats round a half to the
even digit and would print 0.12. `charts/explorer.js` holds the same rule for the browser.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

UNDEFINED = "undefined"
NO_DIFFERENCE = "cannot be told apart from"
_WIDE_ENOUGH_FOR_ANY_FLOAT = Context(prec=400, rounding=ROUND_HALF_UP)


def rounded(value: float, digits: int = 2) -> float:
    """`value` to `digits` decimals, by the one rounding rule."""
    if not math.isfinite(value):
        return float(value)
    # Through 15 significant digits, since the float nearest to 0.145 lies just below it. Adding 0 turns -0 into 0.
    return float(_WIDE_ENOUGH_FOR_ANY_FLOAT.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-digits))) + 0.0


def decimal(value: float | None, digits: int = 2) -> str:
    """As in "0.13", with exactly `digits` decimals. None and NaN read "undefined", here and in the others below."""
    return UNDEFINED if value is None or math.isnan(value) else f"{rounded(value, digits):.{digits}f}"


def signed(value: float | None, digits: int = 2) -> str:
    """As in "+0.07": a difference, with `digits` decimals."""
    text = decimal(value, digits)
    return text if text == UNDEFINED or text.startswith("-") else f"+{text}"


def percent(share: float | None, digits: int = 0) -> str:
    """As in "87%", from a `share` between 0 and 1, with `digits` decimals."""
    return UNDEFINED if share is None or math.isnan(share) else f"{decimal(100 * share, digits)}%"


def plain(value: float | None, digits: int = 2) -> str:
    """As in "58.75" or "60": at most `digits` decimals, and no trailing zeros."""
    text = decimal(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text else text


def interval(value: float | None, low: float | None, high: float | None, digits: int = 2) -> str:
    """As in "0.73 (0.58–0.85)": a `value` with its bounds `low` and `high`, each with `digits` decimals."""
    texts = [decimal(number, digits) for number in (value, low, high)]
    if UNDEFINED in texts:
        return texts[0]
    return f"{texts[0]} ({texts[1]}{' to ' if texts[1].startswith('-') else '–'}{texts[2]})"


def difference(value: float | None, low: float | None, high: float | None, digits: int = 2) -> str:
    """As in "+0.07 (-0.09 to +0.23)": a signed `value` with its bounds `low` and `high`, to `digits` decimals."""
    # A bound that rounds to zero would hide on which side of it the interval ends.
    texts = [
        signed(value, digits),
        *(signed(end, digits + 2 * bool(0 < abs(end or 0) < 0.5 / 10**digits)) for end in (low, high)),
    ]
    return texts[0] if UNDEFINED in texts else f"{texts[0]} ({texts[1]} to {texts[2]})"


def comparing_verb(low: float, high: float) -> str:
    """What may be said of a paired difference whose interval runs from `low` to `high`."""
    return "beats" if low > 0 else "loses to" if high < 0 else NO_DIFFERENCE


def significant(value: float | None, figures: int = 2) -> str:
    """As in "0.057" or "0.0001": a p-value or another number of unknown size, to so many significant `figures`."""
    if value is None or value == 0 or not math.isfinite(value):
        return plain(value)
    return f"{rounded(value, figures - 1 - math.floor(math.log10(abs(value)))):g}"


def score(value: float | None) -> str:
    """As in "58.75", "99.997" or "3.2e-07": a `value` from 0 to 100, with more digits where it would read as an end."""
    if value is not None and 0 < value < 0.1:
        return significant(value)
    return plain(value, 6 if value is not None and value > 99.99 else 2)


def count(number: int, noun: str, plural: str = "") -> str:
    """As in "1,552 judgments". Give `plural` where it is not `noun` with an s."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def counts(sizes: Mapping[str, int]) -> str:
    """From `sizes` by their plural noun: "2 trees, 1 step"."""
    return ", ".join(count(number, noun[:-1]) for noun, number in sizes.items())


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first `most` of the `names`, and how many more there are. Semicolons part names that hold commas."""
    items = [str(name) for name in names]
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ("; " if any(", " in item for item in items[:most]) else ", ").join(items[:most]) + rest


def joined(clauses: Sequence[str], last: str = " and ") -> str:
    """The `clauses` in one sentence, with commas between them and `last` before the final one."""
    return ", ".join(clauses[:-1]) + last * (len(clauses) > 1) + clauses[-1]


def shorten(text: str, most: int) -> str:
    """`text` in at most `most` characters, ending in an ellipsis where it was cut."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def duration(seconds: float) -> str:
    """As in "45 s" or "7 min", from `seconds`."""
    return f"{decimal(seconds, 0)} s" if seconds < 90 else f"{decimal(seconds / 60, 0)} min"


def rough_duration(seconds: float) -> str:
    """As in "about 25 minutes", from `seconds` that are only an estimate."""
    if seconds < 10:
        return "a few seconds"
    size, unit = next(pair for pair in ((3600, "hour"), (60, "minute"), (1, "second")) if seconds >= 1.5 * pair[0])
    number, step = seconds / size, 5 if seconds >= 15 * size else 0.5 if unit == "hour" else 1
    return f"about {plain(round(number / step) * step)} {unit}s"
