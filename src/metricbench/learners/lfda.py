"""LFDA: Fisher's discriminant analysis, in which only near rows of one class must stay close."""

from typing import ClassVar

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import COUNT, POSITIVE, Limits, OneOf
from metricbench.features.layout import Layout
from metricbench.learners.base import MahalanobisLearner
from metricbench.learners.space import Stage


class LFDA(MahalanobisLearner):
    """Local Fisher discriminant analysis. Each direction is weighted by its eigenvalue's root.

    One-hot columns make the scatter within classes singular, so it gets a ridge: `ridge` times the
    columns' mean scatter. If `reduced`, c - 1 directions are kept for c classes, as in Fisher's.
    """

    _limits: ClassVar[Limits] = {
        "ridge": POSITIVE,
        "reduced": OneOf(False, True),
        "n_neighbors": COUNT,
    }

    def __init__(self, ridge: float = 0.1, reduced: bool = False, n_neighbors: int = 7) -> None:
        self.ridge = ridge
        self.reduced = reduced
        self.n_neighbors = n_neighbors

    def _fit(self, X: Floats, codes: Ints) -> None:
        between, within = local_scatters(X, codes, self.n_neighbors)
        ridge = self.ridge * (np.trace(_scatter(X)) / X.shape[1] or 1)
        values, vectors = eigh(between, within + ridge * np.eye(X.shape[1]))
        kept = slice(-int(codes.max()) if self.reduced else None, None)
        root = vectors[:, kept] * np.sqrt(np.maximum(values[kept], 0))
        self._set_metric(root @ root.T)


def local_scatters(X: Floats, codes: Ints, n_neighbors: int) -> tuple[Floats, Floats]:
    """Compute the local scatters between and within the classes."""
    between, within = _scatter(X), np.zeros((X.shape[1], X.shape[1]))
    for code in np.unique(codes):
        rows = X[codes == code] - X[codes == code].mean(axis=0)
        affinity = _affinity(rows, n_neighbors)
        local = rows.T @ (affinity.sum(axis=1)[:, None] * rows - affinity @ rows)
        within += local / len(rows)
        between += (1 / len(X) - 1 / len(rows)) * local - len(rows) / len(X) * _scatter(rows)
    return between, within


def _affinity(rows: Floats, n_neighbors: int) -> Floats:
    """Give exp(-d^2 / (s s')), where s is a row's distance to its `n_neighbors`-th neighbour.

    A row with so many copies that s is 0 has no affinity to others.
    """
    squares, k = cdist(rows, rows, "sqeuclidean"), min(n_neighbors, len(rows) - 1)
    reach = np.sqrt(np.partition(squares, k, axis=1)[:, k])
    scale = np.outer(reach, reach)
    return np.exp(-np.divide(squares, scale, np.full_like(scale, np.inf), where=scale > 0))


def _scatter(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=0)
    return centred.T @ centred


def search_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"ridge": [0.01, 0.1, 1.0, 10.0], "reduced": [False, True]})]
