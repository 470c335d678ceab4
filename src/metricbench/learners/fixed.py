"""Distances that learn nothing from the labels."""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.base import OneToOneFeatureMixin

from metricbench._utils.arrays import Floats, Ints
from metricbench.features.layout import Layout
from metricbench.features.levels import find_levels
from metricbench.learners.base import EmbeddingLearner
from metricbench.learners.formula import EuclideanFormula, FormulaLearner

MANY_LEVELS = 16


class Euclidean(OneToOneFeatureMixin, EmbeddingLearner):
    """The Euclidean distance between the encoded rows as they are."""

    def _distance(self) -> EuclideanFormula:
        return EuclideanFormula(self)


class Manhattan(FormulaLearner):
    """The sum of the encoded columns' absolute differences, which is the same in both encodings."""

    def _pairwise(self, queries: Floats, rows: Floats) -> Floats:
        return cdist(queries, rows, "cityblock")


class Hamming(FormulaLearner):
    """The share of features on which two rows differ.

    Parameters
    ----------
    layout : tuple of Feature, default=None
        A `LevelEncoder("int").layout_`. By default it is that which the training rows bring from
        `LevelEncoder`; without one, whole numbers that span at most 30 levels are ordinal.
    """

    def __init__(self, layout: Layout | None = None) -> None:
        self.layout = layout

    def _fit(self, X: Floats, codes: Ints) -> None:
        self._levels = find_levels(X, self._known_layout())

    def _pairwise(self, queries: Floats, rows: Floats) -> Floats:
        return cdist(self._answers(queries), self._answers(rows), "hamming")

    def _answers(self, X: Floats) -> Floats:
        levels = self._levels
        return np.column_stack(
            [
                levels.positions(X, f) if f.kind == "nominal" else X[:, f.start]
                for f in levels.layout
            ]
        )


class Gower(FormulaLearner):
    """The mean over features of a difference from 0 to 1 (Gower 1971).

    Nominal levels differ by 1, ranks by a share of all the levels, and numbers by a share of their
    range in the training rows. An unknown nominal level is 1/2 from every known one.

    Parameters
    ----------
    layout : tuple of Feature, default=None
        A `LevelEncoder("int").layout_`. By default it is that which the training rows bring from
        `LevelEncoder`; without one, whole numbers that span at most 30 levels are ordinal.
    """

    def __init__(self, layout: Layout | None = None) -> None:
        self.layout = layout

    def _fit(self, X: Floats, codes: Ints) -> None:
        layout, ranges = find_levels(X, self._known_layout()).layout, np.ptp(X, axis=0)
        for feature in layout:
            if feature.kind != "numeric":
                # A change of nominal level moves two of its columns.
                ranges[feature.columns] = (
                    2 if feature.kind == "nominal" else len(feature.levels) - 1
                )
        self._weights = np.divide(1 / len(layout), ranges, np.zeros(len(ranges)), where=ranges > 0)
        self._is_wide = np.zeros(len(ranges), bool)
        for feature in layout:
            self._is_wide[feature.columns] = feature.stop - feature.start > MANY_LEVELS

    def _pairwise(self, queries: Floats, rows: Floats) -> Floats:
        wide, weights = self._is_wide, self._weights
        if not wide.any():
            return cdist(queries, rows, "cityblock", w=weights)
        # Indicators differ by a + b - 2ab, and a sparse product skips all the zeros.
        a, b = csr_array(queries[:, wide]), csr_array(rows[:, wide])
        changes = a.sum(axis=1)[:, None] + b.sum(axis=1) - 2 * (a @ b.T).toarray()
        others = cdist(queries[:, ~wide], rows[:, ~wide], "cityblock", w=weights[~wide])
        return others + weights[wide][0] * changes
