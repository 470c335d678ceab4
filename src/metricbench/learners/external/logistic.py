"""A fitted logistic regression as plain numbers, which a model's file can hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from metricbench._utils.arrays import Floats
from metricbench.learners.predictors import Predictor
from metricbench.neighbors.distance import TrainingRows
from metricbench.neighbors.knn import Classified
from metricbench.neighbors.votes import Vote


@dataclass(frozen=True, kw_only=True)
class Logistic(Predictor):
    kind = "logistic"

    coefficients: Floats
    """A row for each class. With two classes, one row: the log odds of the second."""
    intercepts: Floats

    def classify(
        self, X: Floats, votes: Sequence[Vote], probabilities: bool = True
    ) -> list[Classified]:
        logits = X @ self.coefficients.T + self.intercepts
        if logits.shape[1] == 1:
            logits = np.pad(logits, ((0, 0), (1, 0)))
        labels = np.unique(self.codes)[logits.argmax(axis=1)]
        return [Classified(labels, softmax(logits, axis=1))] * len(votes)

    def numbers(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "coefficients": self.coefficients.tolist(),
            "intercepts": self.intercepts.tolist(),
        }

    @classmethod
    def from_numbers(cls, numbers: dict[str, Any], training: TrainingRows) -> Self:
        coefficients, intercepts = (
            np.array(numbers["coefficients"]),
            np.array(numbers["intercepts"]),
        )
        return cls(codes=training.codes, coefficients=coefficients, intercepts=intercepts)
