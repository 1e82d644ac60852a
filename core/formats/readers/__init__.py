"""The formats that are recognised by their content. A module here holds one as `READER`, or what several share."""

from voirdire.core.formats.reader import Reader
from voirdire.core.plugins import defined_in


def readers() -> dict[str, Reader]:
    """Every reader by name, in the order in which they are asked."""
    found = defined_in(__name__, "READER").values()
    return {reader.name: reader for reader in sorted(found, key=lambda reader: reader.of_tables)}
