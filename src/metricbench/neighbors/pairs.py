"""Pairs of rows: their distances under a metric, and the gradient of a weighted sum of those."""

from dataclasses import dataclass

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.compiled import kernel


@dataclass(frozen=True)
class Pairs:
    """Row indices (a, b), one pair per row of `rows`. The methods do O(P) work per pair."""

    rows: Ints  # unsigned, which spares the kernels a test for negative indices

    def __len__(self) -> int:
        return len(self.rows)

    def distances(self, X: Floats, Z: Floats) -> Floats:
        """(x_a - x_b)' M (x_a - x_b) for each pair, given Z = X M with X near the origin."""
        return _distances(self.rows, X, Z)

    def gradient(self, X: Floats, weights: Floats) -> Floats:
        """The sum of weight * (x_a - x_b)(x_a - x_b)': the weighted distances' gradient in M."""
        S = np.zeros_like(X)
        self.accumulate(X, weights, S)
        product = X.T @ S
        return (product + product.T) / 2

    def accumulate(self, X: Floats, weights: Floats, S: Floats) -> None:
        """Add to S so that X'S grows by the gradient of the weighted distances."""
        _accumulate(self.rows, X, weights, S)


def distinct_pairs(X: Floats, first: Ints, second: Ints) -> tuple[Pairs, Ints]:
    """One pair for each distinct difference, up to sign, and each given pair's index in them."""
    rows = np.column_stack([first, second]).astype(np.uint32)
    direction = np.sqrt(np.arange(X.shape[1]) + np.pi)  # no small whole-number sum of these is 0
    kept, index = _merge_equal(rows, X, _projections(rows, X, direction).view(np.uint64))
    return Pairs(rows[kept]), index


@kernel
def _distances(rows: Ints, X: Floats, Z: Floats) -> Floats:
    norms = np.empty(len(X))
    for a in range(len(X)):
        total = 0.0
        for p in range(X.shape[1]):
            total += X[a, p] * Z[a, p]
        norms[a] = total
    distances = np.empty(len(rows))
    for pair in range(len(rows)):
        a, b = rows[pair, 0], rows[pair, 1]
        total = 0.0
        for p in range(X.shape[1]):
            total += X[a, p] * Z[b, p]
        distances[pair] = norms[a] + norms[b] - 2 * total
    return distances


@kernel
def _accumulate(rows: Ints, X: Floats, weights: Floats, S: Floats) -> None:
    for pair in range(len(rows)):
        weight = weights[pair]
        if weight != 0:
            a, b = rows[pair, 0], rows[pair, 1]
            for p in range(X.shape[1]):
                S[a, p] += weight * (X[a, p] - X[b, p])
            for p in range(X.shape[1]):
                S[b, p] -= weight * (X[a, p] - X[b, p])


@kernel
def _projections(rows: Ints, X: Floats, direction: Floats) -> Floats:
    """|(x_a - x_b)' direction| for each pair: a hash that ignores the sign."""
    keys = np.empty(len(rows))
    for pair in range(len(rows)):
        a, b = rows[pair, 0], rows[pair, 1]
        total = 0.0
        for p in range(X.shape[1]):
            total += (X[a, p] - X[b, p]) * direction[p]
        keys[pair] = abs(total)
    return keys


@kernel
def _merge_equal(rows: Ints, X: Floats, keys: Ints) -> tuple[Ints, Ints]:
    """The first pair with each difference, and each pair's place among those, by a hash table."""
    table = np.full(2 * len(rows) + 1, -1)
    kept, index = np.empty(len(rows), np.intp), np.empty(len(rows), np.intp)
    count = 0
    for pair in range(len(rows)):
        slot = np.intp(keys[pair] % np.uint64(len(table)))
        while table[slot] >= 0:
            other = kept[table[slot]]
            if keys[other] == keys[pair] and _same_difference(rows, X, pair, other):
                break
            slot = (slot + 1) % len(table)
        if table[slot] < 0:
            table[slot] = count
            kept[count] = pair
            count += 1
        index[pair] = table[slot]
    return kept[:count], index


@kernel
def _same_difference(rows: Ints, X: Floats, pair: int, other: int) -> bool:
    equal = opposite = True
    for p in range(X.shape[1]):
        one = X[rows[pair, 0], p] - X[rows[pair, 1], p]
        two = X[rows[other, 0], p] - X[rows[other, 1], p]
        equal &= one == two
        opposite &= one == -two
    return equal or opposite
