"""Ord-LMNN: LMNN on expected distances, with a learned interval behind each ordinal level."""

from typing import Any, ClassVar, Self

import numpy as np

from metricbench.arrays import Floats, Ints
from metricbench.checks import COUNT, NON_NEGATIVE, Limits
from metricbench.layout import Layout
from metricbench.learners.base import MahalanobisLearner
from metricbench.learners.hinge import push_triplets
from metricbench.learners.hinge_descent import HingeDescent
from metricbench.learners.space import Stage
from metricbench.levels import Levels, find_levels
from metricbench.neighbors.distances import SquaredDistances
from metricbench.neighbors.pairs import Pairs
from metricbench.neighbors.triplets import nearest_impostors, nearest_targets, neighbour_pairs


class OrdLMNN(MahalanobisLearner):
    """Learns a metric, and where each ordinal feature's thresholds lie.

    A level stands for a number drawn uniformly from its interval of [0, 1]. With m the intervals'
    midpoints and v their variances, the expected squared distance is

        D(a, b) = (m_a - m_b)' M (m_a - m_b) + sum_r M_rr (v_ar + v_br).

    This minimises sum D(i,j) + push * sum [1 + D(i,j) - D(i,l)]+, per pair of a row and a target.
    Nominal and numeric columns keep their values and have no variance. It is a reconstruction:
    docs/methods.md says what is assumed.

    `transform` maps the midpoints, and so leaves out the variances. To classify as the method
    intends, pass `dissimilarity` to `NeighborsClassifier`.

    Parameters
    ----------
    push : float
        The weight of the hinges.
    n_targets, n_impostors : int
        How many of each row's nearest rows, of its own class and of others, form its triplets.
    layout : `LevelEncoder("int").layout_`, optional
        By default, columns of whole numbers that span at most 30 levels are ordinal.
    max_iter : int
        The largest number of L-BFGS steps.
    tol : float
        Stop when four steps in a row each lower the objective by less than this share.
    verbose : bool
        Report progress on standard error.

    Attributes
    ----------
    metric_, components_ : arrays of shape (n_features, n_features)
        M, and an L with L'L = M.
    widths_ : array of shape (n_ordinal_features, most_levels)
        The intervals' widths, padded with zeros. Each row adds up to 1.
    n_iter_ : int
    loss_curve_ : array of shape (n_iter_ + 1,)
        The objective: its smoothed form before each step, and its exact value at the end.

    References
    ----------
    Shi, Li and Sha, "Metric Learning for Ordinal Data", AAAI 2016.
    """

    _limits: ClassVar[Limits] = {
        "push": NON_NEGATIVE,
        "n_targets": COUNT,
        "n_impostors": COUNT,
        "max_iter": COUNT,
        "tol": NON_NEGATIVE,
    }

    def __init__(
        self,
        push: float = 1.0,
        n_targets: int = 3,
        n_impostors: int = 10,
        layout: Layout | None = None,
        max_iter: int = 1000,
        tol: float = 3e-6,
        verbose: bool = False,
    ) -> None:
        self.push = push
        self.n_targets = n_targets
        self.n_impostors = n_impostors
        self.layout = layout
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._training_data(X, y)
        targets = nearest_targets(X, codes, self.n_targets)
        impostors = nearest_impostors(X, codes, self.n_impostors)
        loss = ExpectedLoss(
            Intervals(X, find_levels(X, self.layout)), targets, impostors, self.push
        )
        descent = HingeDescent(loss.start(), self.max_iter, self.tol, self._report)
        descent.run(loss)
        self.loss_curve_ = descent.curve(loss(descent.point, 0.0)[0])
        self.n_iter_ = len(self.loss_curve_) - 1
        L, widths = loss.unpack(descent.point)
        return self._solved(X, L.T @ L, widths)

    def _solved(self, X: Floats, M: Floats, widths: Floats) -> Self:
        self._levels, self.widths_, self.n_features_in_ = (
            find_levels(X, self.layout),
            widths,
            len(M),
        )
        self._set_metric(M)
        return self

    def transform(self, X: Any) -> Floats:
        return self._mapped(self._new_rows(X))[0]

    def dissimilarity(self, queries: Any, rows: Any) -> Floats:
        """D between each query and each row. A row's D to itself is above 0."""
        mapped_queries, query_variances = self._mapped(np.asarray(queries, np.float64))
        mapped_rows, row_variances = self._mapped(np.asarray(rows, np.float64))
        between = SquaredDistances(mapped_rows)(mapped_queries)
        return between + query_variances[:, None] + row_variances

    def _mapped(self, X: Floats) -> tuple[Floats, Floats]:
        intervals = Intervals(X, self._levels)
        means, variances = intervals.moments(self.widths_)
        return means @ self.components_.T, variances @ np.diag(self.metric_)[intervals.columns]


class Intervals:
    """Which interval each row has, in each ordinal column."""

    def __init__(self, X: Floats, levels: Levels) -> None:
        ordinal = levels.of_kind("ordinal")
        self.X = X
        self.columns = np.array([feature.start for feature in ordinal], int)
        self.sizes = np.array([len(feature.levels) for feature in ordinal], int)
        self.shape = (len(ordinal), self.sizes.max(initial=1))
        self.index = np.empty((len(X), len(ordinal)), int)  # into the flattened widths
        for place, feature in enumerate(ordinal):
            self.index[:, place] = place * self.shape[1] + levels.positions(X, feature)

    def moments(self, widths: Floats) -> tuple[Floats, Floats]:
        """Every column's means, and the ordinal columns' variances."""
        means = self.X.copy()
        means[:, self.columns] = (widths.cumsum(axis=1) - widths / 2).ravel()[self.index]
        return means, (widths**2 / 12).ravel()[self.index]

    def gradient(self, widths: Floats, in_means: Floats, in_variances: Floats) -> Floats:
        """The gradient in the widths, from those in the two results of `moments`."""
        by_mean, by_variance = (
            np.bincount(self.index.ravel(), per_row.ravel(), widths.size).reshape(self.shape)
            for per_row in (in_means[:, self.columns], in_variances)
        )
        above = by_mean.sum(axis=1, keepdims=True) - by_mean.cumsum(axis=1)
        return above + by_mean / 2 + by_variance * widths / 6


class ExpectedLoss:
    """The objective and its gradient at a point that holds L and the widths' square roots.

    The roots are normalised when they are read, so every point keeps M and the widths valid.
    """

    def __init__(self, intervals: Intervals, targets: Ints, impostors: Ints, push: float) -> None:
        ends, is_target, near, far = neighbour_pairs(targets, impostors)
        self.ends, self.pairs = tuple(ends.T), Pairs(ends.astype(np.uint32))
        self.triplets = (near.astype(np.uint32), far.astype(np.uint32), np.ones(len(near)))
        self.pull = is_target / is_target.sum()
        self.intervals, self.push = intervals, push / is_target.sum()
        # L is held in units of the columns' spacing, so that the start is the identity.
        self.units = 1 / np.maximum(np.ptp(intervals.X, axis=0), 1)
        self.units[intervals.columns] = intervals.sizes

    def start(self) -> Floats:
        """Equal widths, and the Euclidean metric on ranks."""
        present = np.arange(self.intervals.shape[1]) < self.intervals.sizes[:, None]
        return np.concatenate([np.eye(len(self.units)).ravel(), present.ravel()])

    def unpack(self, point: Floats) -> tuple[Floats, Floats]:
        size = len(self.units)
        squares = point[size**2 :].reshape(self.intervals.shape) ** 2
        L = point[: size**2].reshape(size, size) * self.units
        return L, squares / squares.sum(axis=1, keepdims=True)

    def __call__(self, point: Floats, width: float) -> tuple[float, Floats]:
        L, widths = self.unpack(point)
        M, ordinal = L.T @ L, self.intervals.columns
        means, variances = self.intervals.moments(widths)
        means -= means[0]
        spreads = variances @ M[ordinal, ordinal]
        distances = self.pairs.distances(means, means @ M) + sum(spreads[e] for e in self.ends)
        weights = self.pull.copy()
        pushed = push_triplets(distances, *self.triplets, self.push, width, weights)

        S = np.zeros_like(means)
        self.pairs.spread(means, weights, S)
        per_row = sum(np.bincount(end, weights, len(means)) for end in self.ends)
        in_M = means.T @ S
        in_M[ordinal, ordinal] += per_row @ variances
        in_variances = np.outer(per_row, M[ordinal, ordinal])
        in_widths = self.intervals.gradient(widths, 2 * S @ M, in_variances)
        in_widths -= np.sum(in_widths * widths, axis=1, keepdims=True)
        roots = point[L.size :].reshape(widths.shape)
        in_roots = 2 * roots * in_widths / np.sum(roots**2, axis=1, keepdims=True)
        gradient = np.concatenate([(2 * L @ in_M * self.units).ravel(), in_roots.ravel()])
        return self.pull @ distances + pushed, gradient


def search_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"push": [0.4, 1.0, 1.6, 2.2, 2.8, 3.4, 4.0]})]
