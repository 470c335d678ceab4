"""From a table of ordinal, nominal and numeric columns to an array."""

from functools import wraps
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_complex_dtype, is_numeric_dtype, is_string_dtype
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import Limits, OneOf, check_settings
from metricbench.errors import InputError
from metricbench.features.encoded import with_layout
from metricbench.features.layout import Feature, Kind

Encoder = TypeVar("Encoder", bound="LevelEncoder")


def _passing_on_its_layout(encoder: type[Encoder]) -> type[Encoder]:
    """Wraps `transform` outside scikit-learn's own wrapper, which may make a DataFrame of it."""
    transform = encoder.transform

    @wraps(transform)
    def with_its_layout(self: Encoder, X: Any) -> Any:
        return with_layout(transform(self, X), self.layout_)

    encoder.transform = with_its_layout  # type: ignore[method-assign]
    return encoder


@_passing_on_its_layout
class LevelEncoder(TransformerMixin, BaseEstimator):
    """Encodes each column of a DataFrame by its kind, which its dtype tells.

    - Ordinal (an ordered Categorical): its rank from 1 with "int". With "bin", m levels take m
      columns, filled from the left: 100, 110, 111. A missing value becomes the training median.
    - Nominal (an unordered Categorical, text or bool): one column per level. A missing value, or
      a level that is neither declared nor in the training rows, is all zeros.
    - Numeric (any other number, or a column of an array): scaled to mean 0 and standard
      deviation 1 on the training rows. A missing value becomes the training median.

    The encoded rows carry `layout_` with them, and a learner that is fitted to them reads it.

    Parameters
    ----------
    encoding : {"int", "bin"}, default="int"
        How an ordinal column is encoded.
    keep_gaps : bool, default=False
        Leave NaN for a missing number, or a missing rank, in place of the median. `BayesMetric`
        takes those, and a study gives them to it.

    Attributes
    ----------
    layout_ : tuple of Feature
        For each input column: its `name`, `kind` and `levels`, and the output `columns` it takes.
    n_features_in_ : int
        The number of input columns.

    Examples
    --------
    >>> size = pd.Categorical(["big", "small"], ["small", "medium", "big"], ordered=True)
    >>> LevelEncoder("bin").fit_transform(pd.DataFrame({"size": size}))
    array([[1., 1., 1.],
           [1., 0., 0.]])
    """

    _limits: ClassVar[Limits] = {"encoding": OneOf("int", "bin"), "keep_gaps": OneOf(False, True)}

    def __init__(self, encoding: str = "int", keep_gaps: bool = False) -> None:
        self.encoding = encoding
        self.keep_gaps = keep_gaps

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find each column's kind and levels, and the statistics that fill and scale it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The training rows.
        y : None, default=None
            Ignored.

        Returns
        -------
        self : LevelEncoder
            The fitted encoder.
        """
        check_settings(self)
        layout: list[Feature] = []
        self._medians, self._scalings = [], []
        for name, values in self._columns(X, reset=True):
            kind, levels = _kind_and_levels(name, values)
            one_column = kind == "numeric" or (kind == "ordinal" and self.encoding == "int")
            start = layout[-1].stop if layout else 0
            feature = Feature(name, kind, levels, start, start + (1 if one_column else len(levels)))
            numbers = _numbers(feature, values)
            known = np.sort(numbers[~np.isnan(numbers)])
            known = known if len(known) else np.zeros(1)
            self._medians.append(known[(len(known) - 1) // 2])
            self._scalings.append((known.mean(), known.std() if known[0] < known[-1] else 1.0))
            layout.append(feature)
        self.layout_ = tuple(layout)
        return self

    def transform(self, X: Any) -> Floats:
        """Encode rows.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Rows with the columns that `fit` saw, in the same order.

        Returns
        -------
        encoded : ndarray of shape (n_samples, n_encoded_columns)
            The columns of each feature, where `layout_` says.
        """
        return self._encode(X)

    def _encode(self, X: Any) -> Floats:
        """Always a plain array, whatever scikit-learn's `transform_output` is set to."""
        check_is_fitted(self)
        columns = self._columns(X, reset=False)
        encoded = np.empty((len(columns[0][1]), self.layout_[-1].stop))
        for feature, (_, values), median, (mean, deviation) in zip(
            self.layout_, columns, self._medians, self._scalings, strict=True
        ):
            numbers = _numbers(feature, values)[:, None]
            filled = np.where(np.isnan(numbers), median, numbers)
            steps = np.arange(feature.stop - feature.start)
            if feature.kind == "numeric":
                encoded[:, feature.columns] = (filled - mean) / deviation
            elif feature.kind == "nominal":
                encoded[:, feature.columns] = numbers == steps
            else:
                encoded[:, feature.columns] = filled + 1 if len(steps) == 1 else filled >= steps
            if self.keep_gaps and feature.kind != "nominal" and len(steps) == 1:
                encoded[np.isnan(numbers[:, 0]), feature.start] = np.nan
        return encoded

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Name the encoded columns, as in "age", "ward=north" and "pain>=high".

        Parameters
        ----------
        input_features : array-like of shape (n_features,), default=None
            The input columns' names. By default, those that `fit` saw.

        Returns
        -------
        names : ndarray of shape (n_encoded_columns,)
            One name for each column of `transform`.
        """
        check_is_fitted(self)
        names = [feature.name for feature in self.layout_]
        if input_features is not None:
            if hasattr(self, "feature_names_in_") and list(input_features) != names:
                raise InputError("input_features is not equal to feature_names_in_")
            if len(input_features) != len(names):
                raise InputError(f"input_features should have length equal to {len(names)}")
            names = list(input_features)
        out = []
        for name, feature in zip(names, self.layout_, strict=True):
            if feature.kind == "nominal":
                out += [f"{name}={level}" for level in feature.levels]
            elif feature.kind == "ordinal" and self.encoding == "bin":
                out += [f"{name}>={level}" for level in feature.levels]
            else:
                out.append(name)
        return np.array(out, dtype=object)

    def _columns(self, X: Any, reset: bool) -> list[tuple[str, pd.Series]]:
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", estimator=self)
            validate_data(self, X, reset=reset, skip_check_array=True)
            return [(f"x{place}", pd.Series(values)) for place, values in enumerate(X.T)]
        if X.empty:
            raise InputError(f"the table is empty: {len(X)} rows and {X.shape[1]} columns")
        if X.columns.has_duplicates:
            raise InputError(f"two columns are named {X.columns[X.columns.duplicated()][0]!r}")
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = [str(name) for name in X.columns]
        if reset:
            self._labels = names
        elif names != getattr(self, "_labels", names):  # scikit-learn compares only text labels
            raise InputError(f"the columns are {names}, but in fit they were {self._labels}")
        return list(zip(names, (values for _, values in X.items()), strict=True))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _kind_and_levels(name: str, values: pd.Series) -> tuple[Kind, tuple[Any, ...]]:
    if isinstance(values.dtype, pd.CategoricalDtype) and len(values.cat.categories):
        return "ordinal" if values.cat.ordered else "nominal", tuple(values.cat.categories)
    if values.dtype == np.float64 and not np.isnan(values.to_numpy()).all():
        return "numeric", ()  # as below, but quick enough for thousands of columns
    values = values.dropna().infer_objects()
    if len(values) == 0:
        return "nominal", ()
    if is_bool_dtype(values):
        return "nominal", (False, True)
    if is_numeric_dtype(values) and not is_complex_dtype(values):
        return "numeric", ()
    if is_string_dtype(values.dtype):
        return "nominal", tuple(sorted(values.unique(), key=str))
    raise InputError(f"column {name!r} has dtype {values.dtype}; make it numeric or Categorical")


def _numbers(feature: Feature, values: pd.Series) -> Floats:
    """A numeric column's values, or each level's position from 0. NaN stands for unknown."""
    if feature.kind == "numeric":
        numbers = values.to_numpy() if values.dtype == np.float64 else _as_floats(feature, values)
        if np.isinf(numbers).any():
            raise InputError(f"column {feature.name!r} has an infinite value")
        return numbers
    positions = _positions(feature.levels, values)
    strays = (positions < 0) & values.notna().to_numpy()
    if feature.kind == "ordinal" and strays.any():
        raise InputError(
            f"column {feature.name!r} has the level {values[strays].tolist()[0]!r}, "
            f"which has no place in its order {list(feature.levels)}"
        )
    return np.where(positions < 0, np.nan, positions)


def _positions(levels: tuple[Any, ...], values: pd.Series) -> Ints:
    codes, found = pd.factorize(values)
    place = {level: position for position, level in enumerate(levels)}
    return np.array([*(place.get(level, -1) for level in found), -1])[codes]


def _as_floats(feature: Feature, values: pd.Series) -> Floats:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    try:
        return pd.to_numeric(values).to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"column {feature.name!r} was numeric in fit: {error}") from None
