"""k nearest neighbours, with a stated rule for ties."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from metricbench.arrays import Floats, Ints
from metricbench.checks import COUNT, Limits, OneOf, check_settings, class_codes
from metricbench.errors import InputError
from metricbench.neighbors.distances import Dissimilarity, SquaredDistances, blocks
from metricbench.neighbors.ranking import first_nearest, first_votes, nearest_groups, shared_votes

TIE_RULES = ("share", "first")
LARGEST_VALUE = 1e150  # squares of larger values overflow


class NeighborsClassifier(ClassifierMixin, BaseEstimator):
    """A kNN classifier for data on which many distances are equal.

    Parameters
    ----------
    n_neighbors : int
        The number of votes.
    ties : "share" or "first"
        With "share", neighbours tied at the k-th distance share the votes that are left. A tie
        between classes goes to the one with more rows at the nearest distance where they differ,
        then to the one with more training rows. Row order, column order and scale change nothing.
        With "first", equal distances go by training order, and a tie between classes goes to the
        nearest neighbour.
    dissimilarity : callable, optional
        Takes query rows and training rows, and gives their matrix of non-negative
        dissimilarities. The default is the Euclidean distance.

    Examples
    --------
    >>> model = NeighborsClassifier(n_neighbors=1).fit([[0], [2], [2], [2]], list("abbb"))
    >>> model.predict_proba([[1]])
    array([[0.25, 0.75]])
    """

    _limits: ClassVar[Limits] = {"n_neighbors": COUNT, "ties": OneOf(*TIE_RULES)}

    def __init__(
        self, n_neighbors: int = 3, ties: str = "share", dissimilarity: Dissimilarity | None = None
    ) -> None:
        self.n_neighbors = n_neighbors
        self.ties = ties
        self.dissimilarity = dissimilarity

    def fit(self, X: Any, y: Any) -> Self:
        check_settings(self)
        X, y = validate_data(self, X, y, dtype=np.float64)
        if len(X) < self.n_neighbors:
            raise InputError(f"too few rows: {len(X)} sample(s) for {self.n_neighbors} neighbours")
        self.classes_, self._codes = class_codes(y)
        self._rows, self._class_sizes = _within_range(X).copy(), np.bincount(self._codes)
        return self

    def predict(self, X: Any) -> Any:
        winners = self._vote(X)[1]
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the votes. Among equal shares the winner's is one ulp larger."""
        votes, winners = self._vote(X)
        shares = votes / self.n_neighbors
        tied = np.flatnonzero(shares.argmax(axis=1) != winners)
        shares[tied, winners[tied]] = np.nextafter(shares[tied].max(axis=1), 2)
        return shares

    def voters(self, X: Any) -> list[tuple[Ints, Floats, Floats]]:
        """For each row: the training rows that vote, nearest first, their distances and votes."""
        found, k = [], int(self.n_neighbors)
        for block, spread in self._blocks(X):
            for row in block:
                rows, votes = nearest_groups(row, spread, k)
                if self.ties == "first":
                    rows, votes = rows[:k], np.ones(k)
                found.append((rows, row[rows] if self.dissimilarity else np.sqrt(row[rows]), votes))
        return found

    def _vote(self, X: Any) -> tuple[Floats, Ints]:
        results, k = [], int(self.n_neighbors)
        for block, spread in self._blocks(X):
            if self.ties == "share":
                results.append(shared_votes(block, spread, k, self._codes, self._class_sizes))
            else:
                nearest = first_nearest(block, spread, k)
                results.append(first_votes(nearest, self._codes, len(self.classes_)))
        votes, winners = zip(*results, strict=True)
        return np.concatenate(votes), np.concatenate(winners)

    def _blocks(self, X: Any) -> Iterator[tuple[Floats, float]]:
        """Squared distances or dissimilarities to the training rows, and the scale of a tie."""
        check_is_fitted(self)
        X = _within_range(validate_data(self, X, dtype=np.float64, reset=False))
        euclidean = None if self.dissimilarity else SquaredDistances(self._rows)
        for part in blocks(len(X), len(self._rows)):
            if euclidean:
                yield euclidean(X[part]), euclidean.spread
            else:
                yield self._dissimilarities(X[part]), 0.0

    def _dissimilarities(self, queries: Floats) -> Floats:
        assert self.dissimilarity is not None
        block = np.ascontiguousarray(self.dissimilarity(queries, self._rows), dtype=np.float64)
        if block.shape != (len(queries), len(self._rows)) or not np.isfinite(block).all():
            raise InputError("dissimilarity must give one finite number per query and training row")
        if block.min() < 0:
            raise InputError("dissimilarity gave a negative number")
        return block


def _within_range(X: Floats) -> Floats:
    if max(X.max(), -X.min()) > LARGEST_VALUE:
        raise InputError(f"X has values beyond {LARGEST_VALUE:g}, whose distances overflow")
    return X
