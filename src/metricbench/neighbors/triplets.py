"""Triplets: a row, a near row of its class (the target), and a near row of another (impostor)."""

from dataclasses import dataclass

import numpy as np

from metricbench._utils.arrays import Bools, Floats, Ints
from metricbench.neighbors.euclidean import SquaredDistances, blocks
from metricbench.neighbors.pairs import Pairs, distinct_pairs
from metricbench.neighbors.ranking import first_nearest

ABSENT = -1


def nearest_targets(X: Floats, codes: Ints, k: int) -> Ints:
    """Each row's k nearest other rows of its class, padded with ABSENT in a small class."""
    return _nearest(X, codes, k, same_class=True)


def nearest_impostors(X: Floats, codes: Ints, k: int) -> Ints:
    """Each row's k nearest rows of other classes, padded with ABSENT if there are fewer."""
    return _nearest(X, codes, k, same_class=False)


def _nearest(X: Floats, codes: Ints, k: int, same_class: bool) -> Ints:
    nearest = np.full((len(X), min(k, len(X))), ABSENT)
    for code in np.unique(codes):
        members = np.flatnonzero(codes == code)
        pool = members if same_class else np.flatnonzero(codes != code)
        count = int(min(k, len(pool) - same_class))
        if count == 0:
            continue
        distances = SquaredDistances(X[pool])
        for part in blocks(len(members), len(pool)):
            block = distances(X[members[part]])
            if same_class:
                np.fill_diagonal(block[:, part], np.inf)
            nearest[members[part], :count] = pool[first_nearest(block, distances.scale, count)]
    return nearest


def triplet_rows(targets: Ints, impostors: Ints) -> tuple[Ints, Ints, Ints]:
    """The anchor, target and impostor of every triplet, in the order of the anchors."""
    anchor, impostor, target = np.nonzero(
        (impostors != ABSENT)[:, :, None] & (targets != ABSENT)[:, None, :]
    )
    return anchor, targets[anchor, target], impostors[anchor, impostor]


def neighbour_pairs(targets: Ints, impostors: Ints) -> tuple[Ints, Bools, Ints, Ints]:
    """Each anchor with each neighbour, whether that is a target, and each triplet's two pairs."""
    neighbours, split = np.hstack([targets, impostors]), targets.shape[1]
    anchors, places = np.nonzero(neighbours != ABSENT)
    pair_of = np.full(neighbours.shape, ABSENT)
    pair_of[anchors, places] = np.arange(len(anchors))
    _, near, far = triplet_rows(pair_of[:, :split], pair_of[:, split:])
    return np.column_stack([anchors, neighbours[anchors, places]]), places < split, near, far


@dataclass(frozen=True)
class Triplets:
    """Triplets as indices into distinct pairs of rows. Equal triplets are merged and counted.

    A Mahalanobis distance depends on a pair's difference alone, and categorical data have few
    distinct differences.
    """

    pairs: Pairs  # anchor with target, and anchor with impostor
    sides: Pairs  # impostor with target
    near: Ints  # per triplet, the anchor and target in `pairs`
    far: Ints  # per triplet, the anchor and impostor in `pairs`
    side: Ints  # per triplet, the impostor and target in `sides`
    count: Floats  # per triplet, how many equal ones it stands for
    target_count: Floats  # per pair, how many pairs of an anchor and a target it stands for


def nearest_triplets(X: Floats, codes: Ints, n_targets: int, n_impostors: int) -> Triplets:
    """Join each row's nearest targets to its nearest impostors, by Euclidean distance."""
    targets = nearest_targets(X, codes, n_targets)
    neighbours = np.hstack([targets, nearest_impostors(X, codes, n_impostors)])
    present, split = neighbours != ABSENT, targets.shape[1]
    pair_of = np.full(neighbours.shape, ABSENT)
    pairs, pair_of[present] = distinct_pairs(X, np.nonzero(present)[0], neighbours[present])

    _, near, far = triplet_rows(pair_of[:, :split], pair_of[:, split:])
    _, target, impostor = triplet_rows(targets, neighbours[:, split:])
    sides, side = distinct_pairs(X, impostor, target)

    couple = np.unique(near * len(pairs) + far, return_inverse=True)[1]
    _, kept, count = np.unique(couple * len(sides) + side, return_index=True, return_counts=True)
    kept, count = np.sort(kept), count[np.argsort(kept)]  # by anchor, so that rows stay in cache
    target_count = np.bincount(pair_of[:, :split][present[:, :split]], minlength=len(pairs))
    near, far, side = (indices[kept].astype(np.uint32) for indices in (near, far, side))
    return Triplets(pairs, sides, near, far, side, count.astype(float), target_count.astype(float))
