"""The mean of logistic regression's and CatBoost's probabilities, a strong and simple rival."""

from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from metricbench._utils.arrays import Bools, Floats, Ints
from metricbench._utils.checks import learnable_codes
from metricbench.features.layout import Layout
from metricbench.learners.external.catboost import FOLDS, CatBoost
from metricbench.learners.external.scikit_learn import STRENGTHS
from metricbench.learners.external.whitened_logistic import SOLVER, LogisticRegression
from metricbench.learners.fit_arguments import units_of, weights_of
from metricbench.learners.folds import held_out_masks


class LogisticAndCatBoost(ClassifierMixin, BaseEstimator):
    """The two models, each tuned by itself on folds of the training rows, with equal say.

    It reads the `int` encoding. Logistic regression tries its whole grid on those columns and on
    the `bin` ones that follow from them, as it does when it is a method of its own.
    """

    def __init__(self, layout: Layout = (), random_state: Any = None) -> None:
        self.layout = layout
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        codes, random = learnable_codes(y), check_random_state(self.random_state)
        self.classes_, weights = np.unique(y), weights_of(sample_weight, codes)
        self.boosted_ = CatBoost(random_state=random).fit(X, codes, weights, groups)
        folds = held_out_masks(codes, units_of(groups, len(X)), FOLDS, random)

        def loss(setting: tuple[str, float]) -> float:
            rows = self._encoded(X, setting[0])
            return sum(_held_out_loss(rows, codes, weights, fold, setting[1]) for fold in folds)

        self.encoding_, strength = min(product(("int", "bin"), STRENGTHS), key=loss)
        self.logistic_ = _logistic(strength).fit(self._encoded(X, self.encoding_), codes, weights)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = validate_data(self, X, dtype=np.float64, reset=False)
        logistic = self.logistic_.predict_proba(self._encoded(X, self.encoding_))
        return (logistic + self.boosted_.predict_proba(X)) / 2

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _encoded(self, X: Floats, encoding: str) -> Floats:
        if encoding == "int" or not self.layout:
            return X
        return np.hstack(
            [
                X[:, feature.columns] > np.arange(len(feature.levels))
                if feature.kind == "ordinal"
                else X[:, feature.columns]
                for feature in self.layout
            ],
            dtype=np.float64,
        )


def _logistic(strength: float) -> LogisticRegression:
    return LogisticRegression(C=strength, solver=SOLVER, max_iter=1000)


def _held_out_loss(X: Floats, codes: Ints, weights: Floats, fold: Bools, strength: float) -> float:
    """Sum the log loss of a fold's rows. Those of a class that the other rows lack do not count."""
    train = ~fold & (weights > 0)
    tested = fold & np.isin(codes, codes[train])
    if len(np.unique(codes[train])) < 2 or not tested.any():
        return 0.0
    model = _logistic(strength).fit(X[train], codes[train], weights[train])
    columns = np.searchsorted(model.classes_, codes[tested])
    shares = model.predict_proba(X[tested])[np.arange(len(columns)), columns]
    return float(-weights[tested] @ np.log(np.maximum(shares, np.finfo(float).eps)))
