"""Ord-LMNN: LMNN on expected distances, with a learned interval behind each ordinal level."""

from typing import Any, ClassVar

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import COUNT, NON_NEGATIVE, Limits
from metricbench.features.layout import Layout
from metricbench.features.levels import find_levels
from metricbench.learners.base import MahalanobisLearner
from metricbench.learners.ord_lmnn.distance import ExpectedDistance, Intervals
from metricbench.learners.ord_lmnn.loss import ExpectedLoss
from metricbench.learners.solvers.hinge_descent import HingeDescent
from metricbench.learners.space import Stage
from metricbench.neighbors.triplets import nearest_impostors, nearest_targets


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
    push : float, default=1.0
        The weight of the hinges.
    n_targets : int, default=3
        How many of each row's nearest rows of its own class form its triplets.
    n_impostors : int, default=10
        How many of its nearest rows of other classes do.
    layout : tuple of Feature, default=None
        A `LevelEncoder("int").layout_`. By default it is that which the training rows bring from
        `LevelEncoder`; without one, whole numbers that span at most 30 levels are ordinal.
    max_iter : int, default=1000
        The largest number of L-BFGS steps.
    tol : float, default=3e-06
        Stop when four steps in a row each lower the objective by less than this share.
    verbose : bool, default=False
        Report progress on standard error.

    Attributes
    ----------
    metric_, components_ : ndarray of shape (n_features, n_features)
        M, and an L with L'L = M.
    widths_ : ndarray of shape (n_ordinal_features, most_levels)
        The intervals' widths, padded with zeros. Each row adds up to 1.
    n_iter_ : int
        The number of steps made.
    loss_curve_ : ndarray of shape (n_iter_ + 1,)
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

    def _fit(self, X: Floats, codes: Ints) -> None:
        targets = nearest_targets(X, codes, self.n_targets)
        impostors = nearest_impostors(X, codes, self.n_impostors)
        self._levels = find_levels(X, self._known_layout())
        loss = ExpectedLoss(Intervals(X, self._levels), targets, impostors, self.push)
        descent = HingeDescent(loss.start(), self.max_iter, self.tol, self._report)
        descent.run(loss)
        self.loss_curve_ = descent.curve(loss(descent.point, 0.0)[0])
        self.n_iter_ = len(self.loss_curve_) - 1
        L, self.widths_ = loss.unpack(descent.point)
        self._set_metric(L.T @ L)

    def transform(self, X: Any) -> Floats:
        """Map the intervals' midpoints by the metric. This leaves out their variances.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Rows that are encoded as the training rows were.

        Returns
        -------
        coordinates : ndarray of shape (n_samples, n_features)
            One point for each row.
        """
        X = self._new_rows(X)
        return self._distance().midpoints_and_variances(X)[0]

    def dissimilarity(self, queries: Any, rows: Any) -> Floats:
        """Give the expected squared distance D. A row's D to itself is above 0.

        Parameters
        ----------
        queries : array-like of shape (n_queries, n_features)
            Encoded rows.
        rows : array-like of shape (n_rows, n_features)
            The encoded rows to compare them with.

        Returns
        -------
        dissimilarities : ndarray of shape (n_queries, n_rows)
            Between each query and each row.
        """
        return self._distance().pairwise(*(np.asarray(X, np.float64) for X in (queries, rows)))

    def _distance(self) -> ExpectedDistance:  # type: ignore[override]
        return ExpectedDistance(self.metric_, self.components_, self.widths_, self._levels)

    def _arrays(self) -> dict[str, Floats]:
        return super()._arrays() | {"widths": self.widths_}


def search_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"push": [0.4, 1.0, 1.6, 2.2, 2.8, 3.4, 4.0]})]
