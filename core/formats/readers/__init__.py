"""The formats that are recognised by their content. A module here holds one as `READER`, or what several share."""

import importlib
import pkgutil

from voirdire.core.formats.reader import Reader


def readers() -> dict[str, Reader]:
    """Every reader by name, in the order in which they are asked."""
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    found: list[Reader] = [module.READER for module in modules if hasattr(module, "READER")]
    return {reader.name: reader for reader in sorted(found, key=lambda reader: reader.of_tables)}
