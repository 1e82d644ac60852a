"""What is known of a public data set before it is fetched."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from voirdire.core.formats.contents import Contents
from voirdire.core.formats.files.source import Source

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Dataset:
    """One entry of the gallery.

    Attributes:
        name: What it is downloaded and stored as.
        rank: Its place in the gallery.
        title: Its published name.
        shows: A line on what it is good for.
        size: How much it holds, in words.
        credit: Who made and labelled it.
        licence: Its terms.
        page: The dashboard's page that shows it best.
        url: Its repository at a pinned commit.
        checksums: The SHA-256 of each file, by its path under `url`.
        read: Makes its contents from the files, which it gets by those paths.
        tab: Of that page, if not its first.
        folder: Where a mirror and the workspace keep the files, if not under `name`.
        flat: Whether the workspace keeps the files side by side, without their paths.
    """

    name: str
    rank: int
    title: str
    shows: str
    size: str
    credit: str
    licence: str
    page: str
    url: str
    checksums: Mapping[str, str]
    read: Callable[[Mapping[str, Source]], Contents]
    folder: str = ""
    flat: bool = False
    tab: str = ""
