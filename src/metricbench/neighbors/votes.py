"""How the training rows near a query decide its class."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench.errors import InputError
from metricbench.neighbors.ranking import first_nearest, first_votes, nearest_groups, shared_votes

TIE_RULES = ("share", "first")
TEMPERATURES = [2.0**-power for power in range(10)]
SHRINKAGES = [0.003, 0.01, 0.03, 0.1, 0.3]


@dataclass(frozen=True)
class Electorate:
    """The training rows, as a vote sees them."""

    codes: Ints
    weights: Floats | None
    scale: float
    """The width of a tie grows with this. See `Comparison`."""
    unit: float
    """The mean comparison of two rows, which a temperature is a multiple of."""

    @property
    def class_sizes(self) -> Ints:
        return np.bincount(self.codes)

    @property
    def prior(self) -> Floats:
        """Each class's share. One more row of each keeps it above 0 whatever the weights."""
        totals = np.bincount(self.codes, self.weights) + 1
        return totals / totals.sum()

    def by_class(self, votes: Floats) -> Floats:
        """From a column per training row to one per class."""
        return votes @ (self.codes[:, None] == np.arange(self.codes.max() + 1))


@dataclass(frozen=True)
class Block:
    """Some queries' comparisons with the training rows, a query to a row."""

    entries: Floats
    electorate: Electorate
    soft_shares: dict[float, Floats] = field(default_factory=dict)
    """By temperature, since several votes of a search differ only in their shrinkage."""


@dataclass(frozen=True)
class Vote:
    """A rule from distances to classes. This base stands where a method classifies by itself."""

    kind: ClassVar[str | None] = None

    @property
    def n_neighbors(self) -> int | None:
        return None

    def count(self, block: Block) -> tuple[Floats, Ints]:
        """For each query, every class's share and the winner."""
        raise NotImplementedError

    def voters(self, entries: Floats, electorate: Electorate) -> tuple[Ints, Floats]:
        """From one query's comparisons to the rows that vote, nearest first, and their votes."""
        raise NotImplementedError

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **vars(self)}


NO_VOTE = Vote()


@dataclass(frozen=True)
class TopK(Vote):
    """The k nearest rows have one vote each. `NeighborsClassifier` explains the rules for ties."""

    kind = "top_k"

    k: int
    ties: str

    @property
    def n_neighbors(self) -> int:
        return self.k

    def check_rows(self, n_rows: int) -> None:
        if n_rows < self.k:
            raise InputError(f"too few rows: {n_rows} sample(s) for {self.k} neighbours")

    def count(self, block: Block) -> tuple[Floats, Ints]:
        entries, rows = block.entries, block.electorate
        self.check_rows(entries.shape[1])
        if rows.weights is not None:
            return self._count_weighted(block)
        if self.ties == "share":
            votes, winners = shared_votes(entries, rows.scale, self.k, rows.codes, rows.class_sizes)
        else:
            nearest = first_nearest(entries, rows.scale, self.k)
            votes, winners = first_votes(nearest, rows.codes, len(rows.class_sizes))
        return votes / self.k, winners

    def voters(self, entries: Floats, electorate: Electorate) -> tuple[Ints, Floats]:
        rows, votes = nearest_groups(entries, electorate.scale, self.k)
        if self.ties == "first":
            rows, votes = rows[: self.k], np.ones(self.k)
        return rows, votes if electorate.weights is None else votes * electorate.weights[rows]

    def _count_weighted(self, block: Block) -> tuple[Floats, Ints]:
        """A trace of the prior settles ties, and speaks where all the neighbours weigh nothing."""
        codes, prior = block.electorate.codes, block.electorate.prior
        found = (self.voters(entries, block.electorate) for entries in block.entries)
        totals = np.array([np.bincount(codes[rows], votes, len(prior)) for rows, votes in found])
        totals = totals + 1e-12 * prior
        return totals / totals.sum(axis=1, keepdims=True), totals.argmax(axis=1)


@dataclass(frozen=True)
class Soft(Vote):
    """Every row votes, by exp(-comparison / temperature), and the prior gets a share of the say.

    The comparison is the squared distance, or a dissimilarity as it is, over its mean between
    training rows. So the temperature means the same for every distance.
    """

    kind = "soft"

    temperature: float
    shrinkage: float

    def count(self, block: Block) -> tuple[Floats, Ints]:
        rows, known = block.electorate, block.soft_shares
        if self.temperature not in known:
            known[self.temperature] = rows.by_class(self.row_shares(block.entries, rows))
        shares = (1 - self.shrinkage) * known[self.temperature] + self.shrinkage * rows.prior
        return shares, shares.argmax(axis=1)

    def voters(self, entries: Floats, electorate: Electorate) -> tuple[Ints, Floats]:
        rows = np.argsort(entries, kind="stable")
        return rows, (1 - self.shrinkage) * self.row_shares(entries, electorate)[rows]

    def exponents(self, entries: Floats, electorate: Electorate) -> Floats:
        """The logarithm of each row's vote, up to a constant."""
        exponents = entries * (-1 / (self.temperature * electorate.unit))
        if electorate.weights is not None:
            with np.errstate(divide="ignore"):
                exponents += np.log(electorate.weights)
        return exponents

    def row_shares(self, entries: Floats, electorate: Electorate) -> Floats:
        exponents = self.exponents(entries, electorate)
        exponents -= exponents.max(axis=-1, keepdims=True)
        votes = np.exp(np.maximum(exponents, -700))  # subnormal numbers are slow
        return votes / votes.sum(axis=-1, keepdims=True)


SOFT_VOTES: list[Vote] = [Soft(t, e) for t in TEMPERATURES for e in SHRINKAGES]


def vote_from_json(stored: dict[str, Any]) -> Vote:
    kinds = {vote.kind: vote for vote in (Vote, TopK, Soft)}
    return kinds[stored["kind"]](**{key: stored[key] for key in stored if key != "kind"})
