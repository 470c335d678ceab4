"""One shape for every method: settings and a layout in, a classifier out."""

import inspect
from dataclasses import dataclass
from typing import Any

from scipy.spatial.distance import cdist
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from metricbench.arrays import Floats, Ints
from metricbench.checks import learnable_codes
from metricbench.imports import load
from metricbench.layout import Layout
from metricbench.moves import Moves
from metricbench.neighbors.certificates import certified_radii
from metricbench.neighbors.classifier import NeighborsClassifier
from metricbench.neighbors.distances import SquaredDistances
from metricbench.neighbors.vote_bound import VoteBound


def make_estimator(path: str, settings: dict[str, Any], layout: Layout, seed: int) -> Any:
    """The estimator at `path`, given the layout and the seed if it takes them."""
    factory = load(path)
    accepted = inspect.signature(factory).parameters
    context = {"layout": layout, "random_state": seed}
    return factory(**{key: context[key] for key in context if key in accepted} | settings)


@dataclass(frozen=True)
class Model:
    """A fitted estimator, with the training rows that kNN compares new rows to."""

    estimator: Any
    X: Floats
    codes: Ints

    @property
    def uses_neighbors(self) -> bool:
        return hasattr(self.estimator, "dissimilarity") or not hasattr(self.estimator, "predict")

    def predict(self, queries: Floats, neighbors: list[int], ties: str) -> list[Ints]:
        """The predicted classes, for each number of neighbours."""
        if not self.uses_neighbors:
            return [self.estimator.predict(queries.copy())] * len(neighbors)
        rows, queries = self._mapped(self.X), self._mapped(queries)
        return [self._knn(rows, k, ties).predict(queries) for k in neighbors]

    def probabilities(self, queries: Floats, k: int, ties: str) -> Floats:
        if not self.uses_neighbors:
            return self.estimator.predict_proba(queries)
        return self._knn(self._mapped(self.X), k, ties).predict_proba(self._mapped(queries))

    def voters(self, queries: Floats, k: int, ties: str) -> list[tuple[Ints, Floats, Floats]]:
        return self._knn(self._mapped(self.X), k, ties).voters(self._mapped(queries))

    def certify(self, queries: Floats, moves: Moves, k: int, ties: str, up_to: int | None) -> Ints:
        """For each query, how many answers can change without changing its class."""
        if not self.uses_neighbors:
            return certified_radii(
                queries, moves, lambda X: self.estimator.predict(X.copy()), None, up_to
            )
        rows = self._mapped(self.X)
        knn, bound = self._knn(rows, k, ties), None
        if _is_additive(type(self.estimator)):
            euclidean, own = SquaredDistances(rows), knn.dissimilarity
            bound = VoteBound(
                lambda X: own(X, rows) if own else euclidean(self._mapped(X)), self.codes, k, moves
            )
        return certified_radii(queries, moves, lambda X: knn.predict(self._mapped(X)), bound, up_to)

    def distances(self, first: Floats, second: Floats) -> Floats:
        """Between every two rows, and 0 between equal ones."""
        if hasattr(self.estimator, "transform"):
            return cdist(self.estimator.transform(first), self.estimator.transform(second))
        return self.estimator.dissimilarity(first, second)

    def _mapped(self, X: Floats) -> Floats:
        return X if hasattr(self.estimator, "dissimilarity") else self.estimator.transform(X.copy())

    def _knn(self, rows: Floats, k: int, ties: str) -> NeighborsClassifier:
        dissimilarity = getattr(self.estimator, "dissimilarity", None)
        return NeighborsClassifier(k, ties, dissimilarity).fit(rows, self.codes)


def _is_additive(kind: type) -> bool:
    """A user's subclass inherits the flag, but may have changed the distance."""
    ours = kind.__module__.startswith("metricbench.")
    return kind is NeighborhoodComponentsAnalysis or (ours and getattr(kind, "_additive", False))


def fit_model(estimator: Any, X: Floats, codes: Ints) -> Model:
    learnable_codes(codes)
    # Copies, here and in `predict`, because a user's estimator may work in place.
    estimator.fit(X.copy(), codes.copy())
    return Model(estimator, X, codes)
