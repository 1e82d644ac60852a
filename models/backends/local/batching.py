"""Rows of tokens as batches."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

_TOKENS_PER_BATCH = 6000
_MOST_PER_BATCH = 64


def batches_by_length(lengths: dict[int, int]) -> Iterator[list[int]]:
    """Positions grouped with others of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for position in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) == _MOST_PER_BATCH or (len(batch) + 1) * lengths[position] > _TOKENS_PER_BATCH):
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def padded(rows: Sequence[Sequence[float]], fill: float, *, left: bool = False) -> Any:
    """The rows as one tensor, with the short ones made up by `fill`."""
    width = max(map(len, rows))
    gaps = [[fill] * (width - len(row)) for row in rows]
    return torch.tensor([[*gap, *row] if left else [*row, *gap] for row, gap in zip(rows, gaps, strict=True)])


def mask_of(rows: Sequence[Sequence[float]], *, left: bool = False) -> Any:
    """1 where `padded` has a token of the rows, and 0 where it has padding."""
    return padded([[1] * len(row) for row in rows], 0, left=left)


def positions_of(mask: Any) -> Any:
    """Each token's position in its own row, not counting padding."""
    return (mask.cumsum(1) - 1).clamp(min=0)
