"""Where a quote stands in its source text."""

import re
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

_MARKS = "'\"`‘’‚“”„«»"
_DASHES = "-‐‑–—"
_ELLIPSIS = re.compile(r"\[?(?:…|\.(?: ?\.){2,})\]?")
_TOKEN = re.compile(rf"\w+|[{_MARKS}]+|[{_DASHES}]+|\S")
# Without a limit, an ellipsis could join words from anywhere into any sentence.
MOST_SKIPPED = 200


def _is_spaced(letter: str) -> bool:
    """Whether the script of this `letter` sets its words apart, so that part of a word is no quote of it."""
    return letter.isdigit() or letter.lower() != letter.upper()


def _pattern(part: str, whole_words: bool) -> re.Pattern[str]:
    pieces, before = [r"(?<![^\W_])" * (whole_words and _is_spaced(part[0]))], ""
    for token in _TOKEN.findall(part):
        alike = next((f"[{signs}]+" for signs in (_MARKS, _DASHES) if token[0] in signs), re.escape(token))
        pieces += [(r"\s+" if _is_spaced(before) and _is_spaced(token[0]) else r"\s*") * bool(before), alike]
        before = token[-1]
    return re.compile("".join([*pieces, r"(?![^\W_])" * (whole_words and _is_spaced(before))]), re.IGNORECASE)


def locate(quote: str, source: str, *, loosely: bool = False) -> Span | None:
    """The first place of `quote` in `source`, whatever the case, the spacing, the quotation marks and the dashes.

    Unless it is read `loosely`, it consists of whole words, and an ellipsis skips at most MOST_SKIPPED characters.
    """
    texts = (part.strip().strip(_MARKS).strip() for part in _ELLIPSIS.split(quote))
    parts = [_pattern(text, not loosely) for text in texts if text]
    for first in parts[0].finditer(source) if parts else ():
        end = first.end()
        for part in parts[1:]:
            if not (found := part.search(source, end)) or (found.start() - end > MOST_SKIPPED and not loosely):
                break
            end = found.end()
        else:
            return first.start(), end
    return None


def verified(quotes: Iterable[str], source: str) -> frozenset[str]:
    """Those of the `quotes` that are in the `source`."""
    return frozenset(quote for quote in quotes if source and locate(quote, source))


def in_place(quote: str, source: str, reach: int = 240) -> tuple[str, str, str] | None:
    """The `source` just before a `quote`, at it, and just after it: as many whole words as are within `reach`."""
    if not (span := locate(quote, source)):
        return None
    before, after = source[max(0, span[0] - reach) : span[0]], source[span[1] : span[1] + reach]
    if span[0] > reach:
        before = "… " + before.split(None, 1)[-1] if before.strip() else ""
    if span[1] + reach < len(source):
        after = after.rsplit(None, 1)[0] + " …" if after.strip() else ""
    return before, source[span[0] : span[1]], after


def marked(source: str, quotes: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """The `source` in pieces, each with whether one of the `quotes` covers it."""
    done = 0
    for start, end in sorted(filter(None, (locate(quote, source) for quote in quotes))):
        if end > done:
            yield source[done : max(start, done)], False
            yield source[max(start, done) : end], True
            done = end
    yield source[done:], False
