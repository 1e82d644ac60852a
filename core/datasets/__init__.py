"""The public data sets that can be downloaded. Each module here holds one, as `DATASET`."""

import importlib
import pkgutil
from functools import cache

from voirdire.core.datasets.dataset import Dataset


@cache
def datasets() -> dict[str, Dataset]:
    """Every data set by name, in the order of the gallery."""
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    found: list[Dataset] = [module.DATASET for module in modules if hasattr(module, "DATASET")]
    return {dataset.name: dataset for dataset in sorted(found, key=lambda dataset: dataset.rank)}
