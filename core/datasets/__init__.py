"""The public data sets that can be downloaded. Each module here holds one, as `DATASET`."""

from functools import cache

from voirdire.core.datasets.dataset import Dataset
from voirdire.core.plugins import defined_in


@cache
def datasets() -> dict[str, Dataset]:
    """Every data set by name, in the order of the gallery."""
    found = defined_in(__name__, "DATASET").values()
    return {dataset.name: dataset for dataset in sorted(found, key=lambda dataset: dataset.rank)}
