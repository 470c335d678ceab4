"""How the training rows near a query decide its class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import class_codes
from metricbench.errors import InputError
from metricbench.neighbors.distance import Distance
from metricbench.neighbors.ranking import first_nearest, first_votes, nearest_groups, shared_votes

TIE_RULES = ("share", "first")


class Classified(NamedTuple):
    labels: Any
    probabilities: Floats | None
    """A column for each class of the training rows, in sorted order."""


class Voters(NamedTuple):
    """The training rows that vote on one query, nearest first."""

    rows: Ints
    distances: Floats
    votes: Floats


class Neighbors:
    """Labelled training rows under a distance."""

    def __init__(self, distance: Distance, X: Floats, y: Any) -> None:
        self.classes, self.codes = class_codes(y)
        self.class_sizes = np.bincount(self.codes)
        self.comparison = distance.comparison(X)

    def classify(self, queries: Floats, votes: Sequence["Vote"]) -> list[Classified]:
        """Under each of the votes, which share the work of finding distances."""
        by_block = [
            [vote.count(block, self) for vote in votes] for block in self.comparison.blocks(queries)
        ]
        found = []
        for counts in zip(*by_block, strict=True):
            shares, winners = map(np.concatenate, zip(*counts, strict=True))
            found.append(Classified(self.classes[winners], favouring(shares, winners)))
        return found

    def voters(self, queries: Floats, vote: "Vote") -> list[Voters]:
        found = []
        for block in self.comparison.blocks(queries):
            for entries in block:
                rows, votes = vote.voters(entries, self)
                distances = np.sqrt(entries[rows]) if self.comparison.squared else entries[rows]
                found.append(Voters(rows, distances, votes))
        return found


@dataclass(frozen=True)
class Vote:
    """A rule from distances to classes. This base is the vote of a method that needs none."""

    @property
    def n_neighbors(self) -> int | None:
        return None

    def count(self, block: Floats, neighbors: Neighbors) -> tuple[Floats, Ints]:
        """For each query of a block, every class's share and the winner."""
        raise NotImplementedError

    def voters(self, entries: Floats, neighbors: Neighbors) -> tuple[Ints, Floats]:
        """From one row of a block to the training rows that vote, and their votes."""
        raise NotImplementedError


NO_VOTE = Vote()


@dataclass(frozen=True)
class TopK(Vote):
    """The k nearest rows have one vote each. `NeighborsClassifier` explains the rules for ties."""

    k: int
    ties: str

    @property
    def n_neighbors(self) -> int:
        return self.k

    def check_rows(self, n_rows: int) -> None:
        if n_rows < self.k:
            raise InputError(f"too few rows: {n_rows} sample(s) for {self.k} neighbours")

    def count(self, block: Floats, neighbors: Neighbors) -> tuple[Floats, Ints]:
        self.check_rows(block.shape[1])
        scale, codes, sizes = neighbors.comparison.scale, neighbors.codes, neighbors.class_sizes
        if self.ties == "share":
            votes, winners = shared_votes(block, scale, self.k, codes, sizes)
        else:
            votes, winners = first_votes(first_nearest(block, scale, self.k), codes, len(sizes))
        return votes / self.k, winners

    def voters(self, entries: Floats, neighbors: Neighbors) -> tuple[Ints, Floats]:
        rows, votes = nearest_groups(entries, neighbors.comparison.scale, self.k)
        return (rows, votes) if self.ties == "share" else (rows[: self.k], np.ones(self.k))


def favouring(shares: Floats, winners: Ints) -> Floats:
    """Raise a winner's share by one ulp where it only equals another, so that argmax finds it."""
    tied = np.flatnonzero(shares.argmax(axis=1) != winners)
    shares[tied, winners[tied]] = np.nextafter(shares[tied].max(axis=1), 2)
    return shares
