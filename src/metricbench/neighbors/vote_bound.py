"""A sound bound on how many answers can change before a kNN vote does.

It needs a distance in which the gap between two training rows' distances to a query is a sum over
the query's answers. A squared Mahalanobis distance is one, and so is any sum over features. The
worst that r moves do to one such gap is then the sum of the r worst moves in different questions.

Call a training row of the predicted class a friend, and any other an enemy. An enemy is held off
if a majority of k in friends stays strictly nearer under any r moves: it can then vote only when
the friends have won. If too few other enemies are left to match that majority, the class stands.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metricbench.arrays import Floats, Ints
from metricbench.compiled import kernel
from metricbench.moves import Moves
from metricbench.neighbors.ranking import TOLERANCE

SPARE_FRIENDS = 10  # beyond k; leaving out the far ones weakens the bound a little, and saves time
MOST_ENTRIES = 2**25


@dataclass(frozen=True)
class VoteBound:
    distances: Callable[[Floats], Floats]
    """From queries to their squared distances, or dissimilarities, to the training rows."""
    codes: Ints
    k: int
    moves: Moves

    def __call__(self, row: Floats, slots: Ints, winner: int, known: int, most: int) -> int:
        targets = self.moves.targets(slots)
        if len(targets) * max(len(row), len(self.codes)) > MOST_ENTRIES:
            return known
        only = np.zeros(len(targets), np.intp)
        variants = self.moves.moved(row[None], slots[None], only, targets[:, None])
        table = self.distances(np.vstack([row, variants]))
        nearest = np.argsort(table[0], kind="stable")
        alike = self.codes[nearest] == winner
        return _sure_radius(
            table[0],
            np.ascontiguousarray((table[1:] - table[0]).T),
            np.searchsorted(targets, self.moves.first),
            nearest[alike][: self.k + SPARE_FRIENDS],
            nearest[~alike],
            int(self.k),
            int(known),
            int(most),
            TOLERANCE * table.max(),
        )


@kernel
def _sure_radius(
    distances: Floats,
    changes: Floats,
    first: Ints,
    friends: Ints,
    enemies: Ints,
    k: int,
    known: int,
    most: int,
    tie_width: float,
) -> int:
    """`changes` has a row per training row, and question q's moves from column `first[q]`."""
    majority, worst = k // 2 + 1, np.empty(most)
    for radius in range(known + 1, most + 1):
        # Well above the width of a tie at the farthest that this many moves can take the query.
        slack, loose = 10 * (2 * radius + 3) ** 2 * tie_width, 0
        for enemy in enemies:
            nearer = 0
            for friend in friends:
                gap = distances[enemy] - distances[friend] - slack
                if gap <= 0 or nearer == majority:
                    break
                nearer += gap > _reach(changes[friend], changes[enemy], first, worst[:radius])
            loose += nearer < majority
            if loose > k - majority:
                return radius - 1
    return most


@kernel
def _reach(friend: Floats, enemy: Floats, first: Ints, worst: Floats) -> float:
    """By how much `len(worst)` moves in different questions can close the gap."""
    worst[:] = 0.0
    for question in range(len(first) - 1):
        gain = 0.0
        for move in range(first[question], first[question + 1]):
            gain = max(gain, friend[move] - enemy[move])
        for place in range(len(worst)):
            worst[place], gain = max(worst[place], gain), min(worst[place], gain)
    return worst.sum()
