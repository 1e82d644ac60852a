"""What can be added as one file in a folder: scales, aggregators, rules, readers, data sets, back ends and jobs."""

import importlib
import pkgutil
import sys
from typing import Any


def defined_in(package: str, name: str = "__name__") -> dict[str, Any]:
    """Import every file of the `package`, and give by file what each defines under this `name`, if it does."""
    files = [module.name for module in pkgutil.iter_modules(sys.modules[package].__path__)]
    modules = {file: importlib.import_module(f"{package}.{file}") for file in files}
    return {file: getattr(module, name) for file, module in modules.items() if hasattr(module, name)}
