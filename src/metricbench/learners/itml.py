"""ITML: the metric nearest the identity that keeps similar pairs close and other pairs apart."""

from typing import Any, ClassVar

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import POSITIVE, Limits
from metricbench._utils.compiled import kernel
from metricbench.features.layout import Layout
from metricbench.learners.base import MahalanobisLearner
from metricbench.learners.gmml import random_pairs
from metricbench.learners.space import Stage

PAIRS_PER_CLASS_PAIR = 40
MOST_SWEEPS, TOLERANCE = 1000, 1e-3  # as in metric-learn


class ITML(MahalanobisLearner):
    """Information-theoretic metric learning, on random pairs of rows that differ.

    Similar pairs should end within the 5th percentile of the pairs' squared distances, and the
    others beyond the 95th. The larger `gamma` is, the less slack those bounds get.
    """

    _limits: ClassVar[Limits] = {"gamma": POSITIVE}

    def __init__(self, gamma: float = 1.0, random_state: Any = None) -> None:
        self.gamma = gamma
        self.random_state = random_state

    def _fit(self, X: Floats, codes: Ints) -> None:
        first, second = random_pairs(codes, PAIRS_PER_CLASS_PAIR, self.random_state)
        differences, signs = X[first] - X[second], np.where(codes[first] == codes[second], 1.0, -1)
        distances, M = np.sum(differences**2, axis=1), np.eye(X.shape[1])
        similar_first = np.argsort(-signs, kind="stable")
        used = similar_first[distances[similar_first] > 0]
        if len(set(signs[used])) == 2:
            bounds = np.where(signs[used] > 0, *np.percentile(distances[used], [5, 95]))
            _project(M, differences[used], signs[used], bounds, float(self.gamma))
        self._set_metric((M + M.T) / 2)


@kernel
def _project(M: Floats, differences: Floats, signs: Floats, bounds: Floats, gamma: float) -> None:
    """Make Bregman projections of M onto each pair's bound in turn, until the duals settle."""
    duals, image, width = np.zeros(len(signs)), np.empty(len(M)), len(M)
    for _ in range(MOST_SWEEPS):
        change = old_squares = new_squares = 0.0
        for pair in range(len(signs)):
            sign, difference, distance = signs[pair], differences[pair], 0.0
            for i in range(width):
                total = 0.0
                for j in range(width):
                    total += M[i, j] * difference[j]
                image[i] = total
                distance += total * difference[i]
            excess = sign * (1 / distance - 1 / bounds[pair])
            step = min(duals[pair], gamma / (gamma + 1) * excess)
            old_squares += duals[pair] ** 2
            duals[pair] -= step
            new_squares += duals[pair] ** 2
            change += abs(step)
            if step:
                bounds[pair] = 1 / (1 / bounds[pair] + sign * step / gamma)
                size = sign * step / (1 - sign * step * distance)
                for i in range(width):
                    scaled = size * image[i]
                    for j in range(width):
                        M[i, j] += scaled * image[j]
        if change <= TOLERANCE * (old_squares**0.5 + new_squares**0.5):
            return


def search_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"gamma": [0.01, 0.1, 1.0, 10.0]})]
