"""What every learner of a Mahalanobis metric shares."""

import sys
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from metricbench.arrays import Bools, Floats, Ints
from metricbench.checks import check_settings, learnable_codes
from metricbench.errors import InputError

LARGEST_VALUE = 1e30  # solvers square products of squared distances


class Learner(BaseEstimator):
    """An estimator that learns from labelled rows."""

    _additive = False
    """Whether its distance is of the kind that `neighbors.vote_bound` needs."""

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        """Check the settings and the data, and give X as float64 and y as class indices."""
        check_settings(self)
        X, y = validate_data(self, X, y, dtype=np.float64, order="C", ensure_all_finite=False)
        return self._finite(X), learnable_codes(y)

    def _new_rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False, ensure_all_finite=False)
        return self._finite(X)

    def _finite(self, X: Floats) -> Floats:
        if not max(X.max(), -X.min()) <= LARGEST_VALUE:
            row, column = np.argwhere(~(np.abs(X) <= LARGEST_VALUE))[0]
            name = getattr(self, "feature_names_in_", range(X.shape[1]))[column]
            raise InputError(
                f"column {name!r} has {X[row, column]:g} in row {row}; NaN, infinity and values "
                f"beyond {LARGEST_VALUE:g} must be filled in or scaled first"
            )
        return X

    def _report(self, message: str) -> None:
        if self.verbose:
            print(f"{type(self).__name__}: {message}", file=sys.stderr, flush=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class MahalanobisLearner(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Learner):
    """Learns `metric_`, the M of d(a, b) = (a - b)' M (a - b).

    `components_` is an L with L'L = M, so Euclidean distances after `transform` are the learned
    ones. Its rows are in falling order of importance.
    """

    _additive = True

    def transform(self, X: Any) -> Floats:
        return self._new_rows(X) @ self.components_.T

    def _set_metric(self, M: Floats) -> None:
        if not np.isfinite(M).all():
            raise FloatingPointError(f"{type(self).__name__} diverged: its metric is not finite")
        self.metric_ = M
        # Factoring the matrix at unit diagonal keeps the digits of columns with small weights.
        scale = np.sqrt(np.maximum(np.diag(M), 0))
        divisor = np.where(scale > 0, scale, 1)
        values, vectors = np.linalg.eigh(M / divisor / divisor[:, None])
        root = (vectors * np.sqrt(np.maximum(values, 0))).T * scale
        self.components_ = np.linalg.svd(root)[0].T @ root
        self._n_features_out = len(M)


def varying_columns(X: Floats) -> tuple[Floats, Bools]:
    """The columns of X that are not constant, moved near the origin, and which they are.

    A constant column is in no difference, so solvers can leave it out. The `bin` encoding has one
    for each ordinal feature. The shift is by a value of the column, so whole numbers stay whole.
    """
    varying = np.any(X != X[0], axis=0)
    kept = X[:, varying]
    return np.ascontiguousarray(kept - np.sort(kept, axis=0)[len(X) // 2]), varying


def with_constant_columns(M: Floats, varying: Bools, weight: float) -> Floats:
    """The metric over all columns, in which each constant one stands alone with `weight`."""
    full = weight * np.eye(len(varying))
    full[np.ix_(varying, varying)] = M
    return full
