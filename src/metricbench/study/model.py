"""One shape for every method: settings and a layout in, a classifier out."""

import inspect
from dataclasses import dataclass
from typing import Any

from metricbench.arrays import Floats, Ints
from metricbench.checks import learnable_codes
from metricbench.imports import load
from metricbench.layout import Layout
from metricbench.neighbors.classifier import NeighborsClassifier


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
        rows, dissimilarity = self.X, getattr(self.estimator, "dissimilarity", None)
        if dissimilarity is None:
            rows, queries = (self.estimator.transform(part.copy()) for part in (rows, queries))
        return [
            NeighborsClassifier(k, ties, dissimilarity).fit(rows, self.codes).predict(queries)
            for k in neighbors
        ]


def fit_model(estimator: Any, X: Floats, codes: Ints) -> Model:
    learnable_codes(codes)
    # Copies, here and in `predict`, because a user's estimator may work in place.
    estimator.fit(X.copy(), codes.copy())
    return Model(estimator, X, codes)
