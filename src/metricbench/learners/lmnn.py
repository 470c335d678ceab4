"""Large margin nearest neighbours."""

from typing import Any, ClassVar, Self

import numpy as np

from metricbench.arrays import Floats, Ints
from metricbench.checks import COUNT, NON_NEGATIVE, SHARE, Limits, OrNone
from metricbench.layout import Layout
from metricbench.learners.base import MahalanobisLearner, varying_columns, with_constant_columns
from metricbench.learners.hinge import AllImpostors, NearestImpostors, minimise_hinges
from metricbench.learners.space import Stage
from metricbench.neighbors.triplets import ABSENT, nearest_targets, nearest_triplets

RIDGE = 0.1  # of the mean variance, for directions in which no target differs from its row


class LMNN(MahalanobisLearner):
    """Pulls each row's nearest rows of its class in, and pushes other classes a margin beyond.

    Minimises (1 - mu) sum d(i,j) + mu sum [1 + d(i,j) - d(i,l)]+ over targets j and impostors l,
    by L-BFGS on a square root of M, from the Euclidean metric on columns scaled to range 1.

    Parameters
    ----------
    mu : float in [0, 1]
        The weight of the push.
    n_targets : int
        How many of each row's nearest rows of its own class are its targets.
    n_impostors : int, optional
        By default every row of another class counts, which takes time in proportion to the
        square of the number of rows. A number keeps only the nearest, as MLadv does.
    max_iter : int
        The largest number of L-BFGS steps. With about as many columns as rows the optimum
        overfits, and a few steps do better.
    tol : float
        Stop when a step lowers the objective by less than this share.
    verbose : bool
        Report progress on standard error.

    Attributes
    ----------
    metric_, components_ : arrays of shape (n_features, n_features)
        M, and an L with L'L = M.
    n_iter_ : int
        The number of steps made.
    loss_curve_ : array of shape (n_iter_ + 1,)
        The objective: its smoothed form before each step, and its exact value at the end.

    References
    ----------
    Weinberger and Saul, "Distance Metric Learning for Large Margin Nearest Neighbor
    Classification", JMLR 10, 2009.
    """

    _limits: ClassVar[Limits] = {
        "mu": SHARE,
        "n_targets": COUNT,
        "n_impostors": OrNone(COUNT),
        "max_iter": COUNT,
        "tol": NON_NEGATIVE,
    }

    def __init__(
        self,
        mu: float = 0.5,
        n_targets: int = 3,
        n_impostors: int | None = None,
        max_iter: int = 1000,
        tol: float = 1e-7,
        verbose: bool = False,
    ) -> None:
        self.mu = mu
        self.n_targets = n_targets
        self.n_impostors = n_impostors
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._training_data(X, y)
        rows, varying = varying_columns(X)
        ranges = np.ptp(rows, axis=0)
        targets = nearest_targets(X, codes, self.n_targets)
        # The optimum does not depend on the coordinates, but the solver is fastest in these.
        whiten, start = _whitening(rows / ranges, targets)
        whiten /= ranges[:, None]
        loss: AllImpostors | NearestImpostors
        if self.n_impostors is None:
            loss = AllImpostors(rows @ whiten, codes, targets, self.mu)
        else:
            triplets = nearest_triplets(X, codes, self.n_targets, self.n_impostors)
            loss = NearestImpostors(rows @ whiten, triplets, self.mu)

        def in_root(flat: Floats, width: float) -> tuple[float, Floats]:
            root = flat.reshape(start.shape)
            value, gradient = loss(root.T @ root, width)
            return value, 2 * (root @ gradient).ravel()

        flat, self.loss_curve_ = minimise_hinges(
            in_root, start.ravel(), self.max_iter, self.tol, self._report
        )
        self.n_iter_ = len(self.loss_curve_) - 1
        L = flat.reshape(start.shape) @ whiten.T
        self._set_metric(with_constant_columns(L.T @ L, varying, 1.0))
        return self


def _whitening(X: Floats, targets: Ints) -> tuple[Floats, Floats]:
    """A W that makes the steps from rows of XW to their targets round, and an L with LW' = I."""
    scatter, count = np.zeros((X.shape[1],) * 2), 0
    for target in targets.T:
        steps = (X - X[target])[target != ABSENT]
        scatter, count = scatter + steps.T @ steps, count + len(steps)
    values, vectors = np.linalg.eigh(scatter / count)
    spreads = np.sqrt(len(values) * values + (RIDGE * values.sum() or 1))
    return vectors / spreads, vectors * spreads


def search_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"mu": [step / 10 for step in range(1, 10)]})]
