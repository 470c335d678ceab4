"""Scores, each from a confusion matrix whose rows are the true classes."""

import numpy as np

from metricbench.arrays import Floats, Ints


def confusion_matrix(truth: Ints, predicted: Ints, n_classes: int) -> Floats:
    cells = np.bincount(truth * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes).astype(float)


def accuracy(confusion: Floats) -> float:
    return float(confusion.trace() / confusion.sum())


def balanced_accuracy(confusion: Floats) -> float:
    """The mean recall of the classes that occur."""
    sizes = confusion.sum(axis=1)
    return float(np.mean(confusion.diagonal()[sizes > 0] / sizes[sizes > 0]))


def macro_f1(confusion: Floats) -> float:
    """The mean F1 of the classes that occur or are predicted."""
    sizes = confusion.sum(axis=0) + confusion.sum(axis=1)
    return float(np.mean(2 * confusion.diagonal()[sizes > 0] / sizes[sizes > 0]))


def mae(confusion: Floats) -> float:
    """How many levels a prediction is off, on average."""
    return float(np.sum(confusion * _levels_apart(confusion)) / confusion.sum())


def quadratic_kappa(confusion: Floats) -> float:
    """Cohen's kappa with squared weights. It is 0 where chance alone would make no error."""
    weights = _levels_apart(confusion) ** 2
    by_chance = confusion.sum(axis=1) @ weights @ confusion.sum(axis=0) / confusion.sum()
    return float(1 - np.sum(confusion * weights) / by_chance) if by_chance else 0.0


def _levels_apart(confusion: Floats) -> Ints:
    levels = np.arange(len(confusion))
    return np.abs(levels[:, None] - levels)


FUNCTIONS = {f.__name__: f for f in (accuracy, balanced_accuracy, macro_f1, mae, quadratic_kappa)}
