"""The formats that are recognised by their content. Each module here holds one, as `READER`."""

import importlib
import pkgutil

from voirdire.core.formats.reader import Reader


def readers() -> dict[str, Reader]:
    """Every reader by name, in the order in which they are asked."""
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    found: list[Reader] = [module.READER for module in modules]
    return {reader.name: reader for reader in sorted(found, key=lambda reader: reader.of_tables)}
