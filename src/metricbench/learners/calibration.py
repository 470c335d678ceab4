"""Probabilities for a classifier that gives only scores, from its scores on held-out rows."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from metricbench._utils.arrays import Bools, Floats, Ints


def held_out_masks(codes: Ints, n_folds: int, random: Any) -> list[Bools]:
    """Folds with the same share of each class. Unlike scikit-learn's, they take rare classes."""
    folds = np.argsort(np.lexsort([random.permutation(len(codes)), codes])) % n_folds
    return [folds == fold for fold in range(min(n_folds, len(codes)))]


def calibrator(scores: Floats, codes: Ints) -> Pipeline:
    """A logistic regression on the scores. With two classes this is Platt's scaling."""
    regression = LogisticRegression(solver="newton-cg")
    return make_pipeline(StandardScaler(), regression).fit(scores, codes)
