"""The scores. One decorated function here is all that a score needs.

Planning reads this file for the names, so it imports no numeric library at its top.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from metricbench.tuning.prediction import Prediction

Need = Literal["order"]
Function = Callable[["Prediction"], float]


@dataclass(frozen=True)
class Score:
    function: Function
    sign: int
    """-1 if lower is better."""
    needs: tuple[Need, ...]

    def __call__(self, prediction: Prediction) -> float:
        return float(self.function(prediction))


SCORES: dict[str, Score] = {}


def score(sign: int = 1, needs: tuple[Need, ...] = ()) -> Callable[[Function], Function]:
    """Register a function as the score of that name."""

    def register(function: Function) -> Function:
        SCORES[function.__name__] = Score(function, sign, needs)
        return function

    return register


@score()
def accuracy(prediction: Prediction) -> float:
    """The share of rows that are right."""
    return prediction.confusion.trace() / prediction.confusion.sum()


@score()
def balanced_accuracy(prediction: Prediction) -> float:
    """The mean recall of the classes that occur."""
    right, sizes = prediction.confusion.diagonal(), prediction.confusion.sum(axis=1)
    return (right[sizes > 0] / sizes[sizes > 0]).mean()


@score()
def macro_f1(prediction: Prediction) -> float:
    """The mean F1 of the classes that occur or are predicted."""
    confusion = prediction.confusion
    sizes = confusion.sum(axis=0) + confusion.sum(axis=1)
    return (2 * confusion.diagonal()[sizes > 0] / sizes[sizes > 0]).mean()


@score(sign=-1, needs=("order",))
def mae(prediction: Prediction) -> float:
    """How many levels a prediction is off, on average."""
    return (prediction.confusion * prediction.levels_apart).sum() / prediction.confusion.sum()


@score(needs=("order",))
def quadratic_kappa(prediction: Prediction) -> float:
    """Cohen's kappa with squared weights. It is 0 where chance alone would make no error."""
    confusion, weights = prediction.confusion, prediction.levels_apart**2
    by_chance = confusion.sum(axis=1) @ weights @ confusion.sum(axis=0) / confusion.sum()
    return 1 - (confusion * weights).sum() / by_chance if by_chance else 0.0
