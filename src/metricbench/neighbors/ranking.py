"""Kernels that rank neighbours in groups of equal distance, and count their votes.

Each takes a block of squared distances, one row per query. Two distances are equal when they
differ by less than TOLERANCE times the sum of the smaller one and `scale`, the data's scale.
"""

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.compiled import kernel

TOLERANCE = 1e-9
LANES = 16


@kernel
def _tie_limit(squared: float, scale: float) -> float:
    """The largest squared distance that ties with `squared`."""
    distance = np.sqrt(max(squared, 0.0))
    return (distance + TOLERANCE * (distance + scale)) ** 2


@kernel
def _insert(value: float, smallest: Floats) -> None:
    """Keep the smallest values in order, without branches, which would be mispredicted."""
    for place in range(len(smallest)):
        current = smallest[place]
        smallest[place] = current if current < value else value
        value = value if current < value else current


@kernel
def _kth_at_most(row: Floats, smallest: Floats, minima: Floats) -> float:
    """A quick bound on the k-th smallest entry: the k-th smallest of the SIMD lanes' minima."""
    minima[:] = smallest[:] = np.inf
    for chunk in range(np.uintp(len(row) // LANES)):
        for lane in range(np.uintp(LANES)):
            value = row[chunk * np.uintp(LANES) + lane]
            minima[lane] = value if value < minima[lane] else minima[lane]
    for lane in range(LANES):
        _insert(minima[lane], smallest)
    return smallest[-1]


@kernel
def _shortlist(row: Floats, scale: float, smallest: Floats, minima: Floats, found: Ints) -> int:
    """Put in `found` the columns no farther than the k-th nearest, k being `len(smallest)`."""
    limit, count = _tie_limit(_kth_at_most(row, smallest, minima), scale), np.uintp(0)
    for j in range(len(row)):
        found[count] = j
        count += np.uintp(row[j] <= limit)
    smallest[:] = np.inf
    for place in range(count):
        if len(smallest) < LANES or row[found[place]] < smallest[-1]:
            _insert(row[found[place]], smallest)
    limit, kept = _tie_limit(smallest[-1], scale), 0
    for place in range(count):
        found[kept] = found[place]
        kept += row[found[place]] <= limit
    return kept


@kernel
def _rank(
    row: Floats,
    scale: float,
    smallest: Floats,
    minima: Floats,
    work: Ints,
    order: Ints,
    ends: Ints,
) -> int:
    """The number of tie groups that hold the k nearest columns.

    Group g, nearest first, is `order[ends[g]:ends[g + 1]]`, and is in column order.
    """
    left = _shortlist(row, scale, smallest, minima, work)
    groups = taken = ends[0] = 0
    while taken < len(smallest) and left > 0:
        limit = _tie_limit(smallest[taken], scale)
        kept = 0
        for place in range(left):
            column = work[place]
            tied = row[column] <= limit
            order[taken] = work[kept] = column
            taken += tied
            kept += not tied
        left = kept
        groups += 1
        ends[groups] = taken
    return groups


@kernel
def first_nearest(block: Floats, scale: float, k: int) -> Ints:
    """The k nearest columns of each row, nearest first. Equal distances go by column order."""
    smallest, minima, ends = np.empty(k), np.empty(LANES), np.empty(k + 1, np.intp)
    work, order = np.empty(block.shape[1], np.intp), np.empty(block.shape[1], np.intp)
    nearest = np.empty((len(block), k), np.intp)
    for i in range(len(block)):
        _rank(block[i], scale, smallest, minima, work, order, ends)
        for place in range(k):
            nearest[i, place] = order[place]
    return nearest


@kernel
def nearest_groups(row: Floats, scale: float, k: int) -> tuple[Ints, Floats]:
    """One row's columns up to the last that ties with the k-th, and their shared votes."""
    work, order, ends = (
        np.empty(len(row), np.intp),
        np.empty(len(row), np.intp),
        np.empty(k + 1, np.intp),
    )
    groups = _rank(row, scale, np.empty(k), np.empty(LANES), work, order, ends)
    inside, votes = ends[groups - 1], np.ones(ends[groups])
    votes[inside:] = (k - inside) / (ends[groups] - inside)
    return order[: ends[groups]].copy(), votes


@kernel
def first_votes(nearest: Ints, codes: Ints, n_classes: int) -> tuple[Floats, Ints]:
    """One vote per neighbour, and the winner: among equal classes, the nearest neighbour's."""
    votes = np.zeros((len(nearest), n_classes))
    winners = np.empty(len(nearest), np.intp)
    for i in range(len(nearest)):
        for place in range(nearest.shape[1]):
            votes[i, codes[nearest[i, place]]] += 1
        winners[i] = codes[nearest[i, 0]]
        for place in range(1, nearest.shape[1]):
            code = codes[nearest[i, place]]
            if votes[i, code] > votes[i, winners[i]]:
                winners[i] = code
    return votes, winners


@kernel
def shared_votes(
    block: Floats, scale: float, k: int, codes: Ints, class_sizes: Ints
) -> tuple[Floats, Ints]:
    """k votes, of which the last tie group shares those that are left, and the winner."""
    smallest, minima, ends = np.empty(k), np.empty(LANES), np.empty(k + 1, np.intp)
    work, order = np.empty(block.shape[1], np.intp), np.empty(block.shape[1], np.intp)
    votes = np.zeros((len(block), len(class_sizes)))
    winners = np.zeros(len(block), np.intp)
    for i in range(len(block)):
        groups = _rank(block[i], scale, smallest, minima, work, order, ends)
        # Counted in whole numbers, so that equal votes compare equal.
        inside, tied = ends[groups - 1], ends[groups] - ends[groups - 1]
        for place in range(ends[groups]):
            votes[i, codes[order[place]]] += tied if place < inside else k - inside
        best = 0
        for code in range(1, len(class_sizes)):
            lead = votes[i, code] - votes[i, best]
            if lead == 0 and votes[i, code] > 0:
                lead = _nearer_lead(code, best, codes, order, ends, groups)
                if lead == 0:
                    lead = class_sizes[code] - class_sizes[best]
            if lead > 0:
                best = code
        winners[i] = best
        for code in range(len(class_sizes)):
            votes[i, code] /= tied
    return votes, winners


@kernel
def _nearer_lead(one: int, other: int, codes: Ints, order: Ints, ends: Ints, groups: int) -> int:
    """By how many rows class `one` leads `other` in the nearest group where they differ."""
    lead = 0
    for group in range(groups):
        for place in range(ends[group], ends[group + 1]):
            lead += (codes[order[place]] == one) - (codes[order[place]] == other)
        if lead != 0:
            break
    return lead
