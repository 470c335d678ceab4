"""Distances that learn nothing from the labels."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from metricbench.arrays import Floats
from metricbench.layout import Layout
from metricbench.learners.base import Learner
from metricbench.levels import find_levels


class Euclidean(OneToOneFeatureMixin, TransformerMixin, Learner):
    """The encoded rows as they are."""

    _additive = True

    def fit(self, X: Any, y: Any) -> Self:
        self._training_data(X, y)
        return self

    def transform(self, X: Any) -> Floats:
        return self._new_rows(X)


class Manhattan(Learner):
    """The sum of the encoded columns' absolute differences, which is the same in both encodings."""

    _additive = True

    def fit(self, X: Any, y: Any) -> Self:
        self._training_data(X, y)
        return self

    def dissimilarity(self, queries: Floats, rows: Floats) -> Floats:
        return cdist(queries, rows, "cityblock")


class Hamming(Learner):
    """The share of features on which two rows differ."""

    _additive = True

    def __init__(self, layout: Layout | None = None) -> None:
        self.layout = layout

    def fit(self, X: Any, y: Any) -> Self:
        self._levels = find_levels(self._training_data(X, y)[0], self.layout)
        return self

    def dissimilarity(self, queries: Floats, rows: Floats) -> Floats:
        return cdist(self._answers(queries), self._answers(rows), "hamming")

    def _answers(self, X: Floats) -> Floats:
        levels = self._levels
        return np.column_stack(
            [
                levels.positions(X, f) if f.kind == "nominal" else X[:, f.start]
                for f in levels.layout
            ]
        )


class Gower(Learner):
    """The mean over features of a difference from 0 to 1 (Gower 1971).

    Nominal levels differ by 1, ranks by a share of all the levels, and numbers by a share of their
    range in the training rows. An unknown nominal level is 1/2 from every known one.
    """

    _additive = True

    def __init__(self, layout: Layout | None = None) -> None:
        self.layout = layout

    def fit(self, X: Any, y: Any) -> Self:
        X = self._training_data(X, y)[0]
        layout, ranges = find_levels(X, self.layout).layout, np.ptp(X, axis=0)
        for feature in layout:
            if feature.kind != "numeric":
                # A change of nominal level moves two of its columns.
                ranges[feature.columns] = (
                    2 if feature.kind == "nominal" else len(feature.levels) - 1
                )
        self._weights = np.divide(1 / len(layout), ranges, np.zeros(len(ranges)), where=ranges > 0)
        return self

    def dissimilarity(self, queries: Floats, rows: Floats) -> Floats:
        return cdist(queries, rows, "cityblock", w=self._weights)
