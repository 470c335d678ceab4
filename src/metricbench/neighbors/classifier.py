"""k nearest neighbours, with a stated rule for ties."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from metricbench._utils.arrays import Floats
from metricbench._utils.checks import COUNT, Limits, OneOf, check_settings, class_codes
from metricbench.neighbors.distance import GivenFunction, Identity, within_range
from metricbench.neighbors.knn import Classified, Neighbors, Voters
from metricbench.neighbors.threads import thread_count, threads
from metricbench.neighbors.votes import TIE_RULES, TopK


class NeighborsClassifier(ClassifierMixin, BaseEstimator):
    """A kNN classifier for data on which many distances are equal.

    Parameters
    ----------
    n_neighbors : int, default=3
        The number of votes.
    ties : {"share", "first"}, default="share"
        With "share", neighbours tied at the k-th distance share the votes that are left. A tie
        between classes goes to the one with more rows at the nearest distance where they differ,
        then to the one with more training rows. Row order, column order and scale change nothing.
        With "first", equal distances go by training order, and a tie between classes goes to the
        nearest neighbour.
    dissimilarity : callable, default=None
        Takes query rows and training rows, and gives their matrix of non-negative
        dissimilarities. The default is the Euclidean distance.
    n_jobs : int, default=None
        How many threads share the queries: None is 1, and -1 is every core. The result does not
        depend on it. Each thread calls `dissimilarity`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted labels.

    Examples
    --------
    >>> model = NeighborsClassifier(n_neighbors=1).fit([[0], [2], [2], [2]], list("abbb"))
    >>> model.predict_proba([[1]])
    array([[0.25, 0.75]])
    """

    _limits: ClassVar[Limits] = {"n_neighbors": COUNT, "ties": OneOf(*TIE_RULES)}

    def __init__(
        self,
        n_neighbors: int = 3,
        ties: str = "share",
        dissimilarity: Callable[[Floats, Floats], Floats] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.ties = ties
        self.dissimilarity = dissimilarity
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Keep the training rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples,)
            Their labels.

        Returns
        -------
        self : NeighborsClassifier
            The fitted classifier.
        """
        check_settings(self)
        thread_count(self.n_jobs)
        X, y = validate_data(self, X, y, dtype=np.float64)
        self._vote().check_rows(len(X))
        self.classes_, self._codes = class_codes(y)
        self._rows = within_range(X).copy()
        return self

    def predict(self, X: Any) -> Any:
        """Give each row the class that wins its neighbours' vote.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The rows to classify.

        Returns
        -------
        labels : ndarray of shape (n_queries,)
            The winning classes.
        """
        winners = self._classify(X).labels
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Any:
        """Give each class's share of the votes.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The rows to classify.

        Returns
        -------
        shares : ndarray of shape (n_queries, n_classes)
            In the order of `classes_`. Among equal shares the winner's is one ulp larger.
        """
        return self._classify(X).probabilities

    def voters(self, X: Any) -> list[Voters]:
        """Find the training rows that vote on each row.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The rows to classify.

        Returns
        -------
        voters : list of n_queries tuples of three arrays
            The training rows' positions, nearest first, their distances, and their votes.
        """
        queries = self._queries(X)
        with threads(self.n_jobs):
            return self._neighbors().voters(queries, self._vote())

    def _classify(self, X: Any) -> Classified:
        queries = self._queries(X)
        with threads(self.n_jobs):
            return self._neighbors().classify(queries, [self._vote()])[0]

    def _queries(self, X: Any) -> Floats:
        check_is_fitted(self)
        return within_range(validate_data(self, X, dtype=np.float64, reset=False))

    def _neighbors(self) -> Neighbors:
        distance = GivenFunction(self.dissimilarity) if self.dissimilarity else Identity()
        return Neighbors(distance, self._rows, self._codes)

    def _vote(self) -> TopK:
        return TopK(int(self.n_neighbors), self.ties)
