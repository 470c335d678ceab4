"""The metric-learn package's LMNN and MLKR, made to take the tables of a study."""

from typing import Any, ClassVar

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import COUNT, POSITIVE, SHARE, Limits, learnable_numbers
from metricbench._utils.metric_learn_package import metric_learn_package
from metricbench.features.layout import Layout
from metricbench.learners.base import MahalanobisLearner
from metricbench.learners.scaling import number_scales
from metricbench.learners.space import Stage


class MetricLearnLMNN(MahalanobisLearner):
    """metric-learn's LMNN, at a learning rate where it moves. `mu` is the weight of the push.

    It refuses a class with too few rows, so this lowers the number of targets to what the smallest
    class allows, and leaves out classes of one row.
    """

    _limits: ClassVar[Limits] = {"mu": SHARE, "learning_rate": POSITIVE, "n_targets": COUNT}

    def __init__(self, mu: float = 0.5, learning_rate: float = 1e-3, n_targets: int = 3) -> None:
        self.mu = mu
        self.learning_rate = learning_rate
        self.n_targets = n_targets

    def _fit(self, X: Floats, codes: Ints) -> None:
        sizes = np.bincount(codes)
        kept, M = sizes[codes] > 1, np.eye(X.shape[1])
        if np.sum(sizes > 1) > 1:
            learner = metric_learn_package().LMNN(
                init="identity",
                n_neighbors=min(self.n_targets, sizes[sizes > 1].min() - 1),
                learn_rate=self.learning_rate,
                regularization=1 - self.mu,
            )
            M = learner.fit(X[kept], codes[kept]).get_mahalanobis_matrix()
        self._set_metric(M)


class MetricLearnMLKR(MahalanobisLearner):
    """metric-learn's MLKR: the metric with the least leave-one-out error in kernel regression.

    Its kernel is exp(-distance^2), so its own start, the identity, lets only the nearest row count.
    This starts from standardised columns whose variances sum to `start`.
    """

    _limits: ClassVar[Limits] = {"max_iter": COUNT, "start": POSITIVE}
    _checked_outcome = staticmethod(learnable_numbers)

    def __init__(self, max_iter: int = 5, start: float = 2.0) -> None:
        self.max_iter = max_iter
        self.start = start

    def _fit(self, X: Floats, y: Any) -> None:
        scales = number_scales(X)
        rows = (X - X.mean(axis=0)) / scales
        root = np.eye(X.shape[1]) * np.sqrt(self.start / (rows.var(axis=0).sum() or 1))
        if np.ptp(y):
            learner = metric_learn_package().MLKR(init=root, max_iter=self.max_iter)
            root = learner.fit(rows, (y - y.mean()) / y.std()).components_
        self._set_metric((root / scales).T @ (root / scales))


def mlkr_space(X: Floats, y: Floats, layout: Layout) -> list[Stage]:
    """List MLKR's settings to try. It has no penalty, so only stopping early curbs overfitting."""
    return [Stage({"max_iter": [1, 2, 5, 15], "start": [0.5, 2.0]})]


def lmnn_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"mu": [0.1, 0.3, 0.5, 0.7, 0.9]})]
