"""How far a judge lies above the reference or the panel, and what its mean would be on the items of the others."""

from typing import NamedTuple

import numpy as np

from voirdire.core.arrays import Floats, Ints, group_means, known_means

_MOST_ITERATIONS = 100


class Additive(NamedTuple):
    """Each item's level, each judge's bias, and the judge's mean as it would be on all the items linked to its own."""

    levels: Floats
    biases: Floats
    means: Floats


def levels_and_biases(items: Ints, judges: Ints, ratings: Floats, judge_count: int = 0) -> Additive:
    """The model rating = item's level + judge's bias + noise, solved by sparse least squares.

    Only differences within a set of judges who are linked by shared items can be known, so in each such set the
    biases average zero over the ratings. A judge who shares no item has a bias of 0.

    Args:
        items: Each rating's item.
        judges: Each rating's judge.
        ratings: The numbers given.
        judge_count: The least length of the biases, where the last judges may have rated nothing.
    """
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components
    from scipy.sparse.linalg import LinearOperator, cg, spsolve

    if not len(ratings):
        return Additive(np.zeros(0), np.zeros(judge_count), np.zeros(judge_count))
    per_item, per_judge = np.bincount(items), np.bincount(judges, minlength=judge_count).astype(float)
    size = len(per_judge)
    rated = sparse.csr_array((np.ones(len(items)), (items, judges)), shape=(len(per_item), size))
    averaged = sparse.diags_array(1 / np.maximum(per_item, 1)) @ rated
    residuals = np.bincount(judges, ratings - group_means(items, ratings)[items], size)
    links = sparse.coo_array((np.ones(len(items)), (judges, size + items)), shape=(size + len(per_item),) * 2)
    linked = np.unique(connected_components(links, directed=False)[1][:size], return_inverse=True)[1]

    # With the levels eliminated, the normal equations are the Laplacian of the judges. Conjugate gradients solve a
    # well-mixed crowd in a few steps. They crawl along a chain of judges, and there a factorisation stays sparse.
    laplacian = LinearOperator((size, size), lambda x: per_judge * x - rated.T @ (averaged @ x), dtype=float)
    scaling = sparse.diags_array(1 / np.maximum(per_judge, 1))
    biases, unfinished = cg(laplacian, residuals, rtol=1e-11, atol=1e-9, maxiter=_MOST_ITERATIONS, M=scaling)
    if unfinished:
        anchors = np.zeros(size)
        anchors[np.unique(linked, return_index=True)[1]] = 1
        biases = spsolve((sparse.diags_array(per_judge + anchors) - rated.T @ averaged).tocsc(), residuals)
    biases -= (np.bincount(linked, biases * per_judge) / np.maximum(np.bincount(linked, per_judge), 1))[linked]
    means = group_means(linked[judges], ratings, size)[linked] + biases
    return Additive(group_means(items, ratings - biases[judges]), np.asarray(biases), means)


def judge_biases(items: Ints, judges: Ints, ratings: Floats, expected: Floats, size: int) -> Floats:
    """How far each of `size` judges lies above what was `expected`, or where that is all NaN, above the other judges.

    It is NaN for a judge who has nothing to be set against. The other arguments are those of `levels_and_biases`.
    """
    if not np.isnan(expected).all():
        return known_means(judges, ratings - expected, size)
    is_shared = np.bincount(items, group_means(items, judges * 1.0)[items] != judges) > 0
    shares_an_item = np.bincount(judges, is_shared[items], size) > 0
    return np.where(shares_an_item, levels_and_biases(items, judges, ratings, size).biases, np.nan)
