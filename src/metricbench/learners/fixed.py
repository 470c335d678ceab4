"""Distances that learn nothing from the labels."""

from typing import Any, Self

from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from metricbench.arrays import Floats
from metricbench.learners.base import Learner


class Euclidean(OneToOneFeatureMixin, TransformerMixin, Learner):
    """The encoded rows as they are."""

    def fit(self, X: Any, y: Any) -> Self:
        self._training_data(X, y)
        return self

    def transform(self, X: Any) -> Floats:
        return self._new_rows(X)
