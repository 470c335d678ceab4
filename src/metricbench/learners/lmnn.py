"""Large margin nearest neighbours."""

import sys
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from scipy.optimize import minimize

from metricbench.arrays import Floats, Ints
from metricbench.checks import COUNT, NON_NEGATIVE, SHARE, Limits, OrNone
from metricbench.layout import Layout
from metricbench.learners.base import MahalanobisLearner, varying_columns, with_constant_columns
from metricbench.learners.hinge import AllImpostors, NearestImpostors
from metricbench.learners.space import Stage
from metricbench.neighbors.triplets import nearest_targets, nearest_triplets

# L-BFGS stalls on the hinge's kink, where categorical data put many triplets. So the kink is
# rounded over each of these widths in turn, the margin being 1.
WIDTHS = (0.3, 0.03, 0.003)

Loss = Callable[[Floats, float], tuple[float, Floats]]


class LMNN(MahalanobisLearner):
    """Pulls each row's nearest rows of its class in, and pushes other classes a margin beyond.

    Minimises (1 - mu) sum d(i,j) + mu sum [1 + d(i,j) - d(i,l)]+ over targets j and impostors l,
    by L-BFGS on a square root of M.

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
        The largest number of L-BFGS steps.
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
        tol: float = 1e-6,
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
        # The optimum does not depend on the columns' units, but the solver's speed does.
        ranges = np.ptp(rows, axis=0)
        loss: Loss
        if self.n_impostors is None:
            targets = nearest_targets(X, codes, self.n_targets)
            loss = AllImpostors(rows / ranges, codes, targets, self.mu)
        else:
            triplets = nearest_triplets(X, codes, self.n_targets, self.n_impostors)
            loss = NearestImpostors(rows / ranges, triplets, 1 - self.mu, self.mu)
        L = self._minimise(loss, len(ranges)) / ranges
        self._set_metric(with_constant_columns(L.T @ L, varying, 1.0))
        return self

    def _minimise(self, loss: Loss, size: int) -> Floats:
        L = np.eye(size)
        curve = [loss(L, WIDTHS[0])[0]]

        def in_root(flat: Floats, width: float) -> tuple[float, Floats]:
            root = flat.reshape(size, size)
            value, gradient = loss(root.T @ root, width)
            return value, 2 * (root @ gradient).ravel()

        def record(intermediate_result: Any) -> None:
            curve.append(intermediate_result.fun)
            if self.verbose and len(curve) % 10 == 2:
                print(f"LMNN: step {len(curve) - 1}, objective {curve[-1]:.6g}", file=sys.stderr)

        for width in WIDTHS if size else ():
            if len(curve) > self.max_iter:
                break
            options = {"maxiter": self.max_iter + 1 - len(curve), "ftol": self.tol, "gtol": 0}
            L = minimize(
                in_root, L.ravel(), width, "L-BFGS-B", jac=True, callback=record, options=options
            ).x.reshape(size, size)
        curve[-1] = loss(L.T @ L, 0.0)[0]
        self.n_iter_, self.loss_curve_ = len(curve) - 1, np.array(curve)
        return L


def search_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"mu": [step / 10 for step in range(1, 10)]})]
