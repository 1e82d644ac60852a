"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable, Mapping


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def counts(sizes: Mapping[str, int]) -> str:
    """From sizes by their plural noun: "2 trees, 1 step"."""
    return ", ".join(count(number, noun[:-1]) for noun, number in sizes.items())


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    items = [str(name) for name in names]
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def decimal(value: float | None, digits: int = 2) -> str:
    return "undefined" if value is None else f"{value:.{digits}f}"


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
