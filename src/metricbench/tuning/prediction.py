"""`Prediction`: what a score is a function of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench.learners.predictors import Predictor
from metricbench.neighbors.votes import Vote


@dataclass(frozen=True)
class Prediction:
    """Rows' true and predicted classes, as indices. Ordered classes count from the lowest."""

    truth: Ints
    predicted: Ints
    n_classes: int
    probabilities: Floats | None = None
    """A column for each class."""

    @cached_property
    def confusion(self) -> Floats:
        """Counts, with a row for each true class."""
        size = self.n_classes
        cells = np.bincount(self.truth * size + self.predicted, minlength=size**2)
        return cells.reshape(size, size).astype(float)

    @property
    def levels_apart(self) -> Ints:
        """For each cell of `confusion`."""
        levels = np.arange(self.n_classes)
        return np.abs(levels[:, None] - levels)


@dataclass(frozen=True)
class Rows:
    """Encoded rows with their classes."""

    X: Floats
    codes: Ints
    n_classes: int

    @cached_property
    def _distinct(self) -> tuple[Floats, Ints]:
        distinct, index = np.unique(self.X, axis=0, return_inverse=True)
        return distinct, index.ravel()

    def predictions(self, predictor: Predictor, votes: Sequence[Vote]) -> list[Prediction]:
        """One for each vote. Repeated rows are classified once."""
        distinct, index = self._distinct
        return [
            Prediction(self.codes, found.labels[index], self.n_classes)
            for found in predictor.classify(distinct, votes, probabilities=False)
        ]
