"""MetricClassifier: what `metricbench compare` does for one method, on a DataFrame."""

import re
import warnings
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from metricbench.arrays import Floats, Ints
from metricbench.checks import COUNT, Limits, OneOf, OrNone, check_settings, learnable_codes
from metricbench.data.inference.cells import Cells
from metricbench.data.inference.understand import understand_frame
from metricbench.data.reading.sheet import as_cell, from_frame
from metricbench.errors import InputError
from metricbench.models.files import load_model, save_model
from metricbench.models.predictor import fit_predictor
from metricbench.study.registry import METHODS, OWN_DATA
from metricbench.study.score_names import SCORES
from metricbench.study.spec import Tuning


class MetricClassifier(ClassifierMixin, BaseEstimator):
    """Tunes a method, its encoding and k by cross-validation, then fits it to all the rows.

    A DataFrame's columns are understood as `metricbench describe` shows: a Categorical is ordinal
    if it is ordered and nominal otherwise, the kinds of other columns are inferred, and ids and
    free text are left out. New rows are matched by column name. An array's columns are numeric.

    Parameters
    ----------
    method : str
        A name from docs/methods.md.
    trials : int
        How many settings to try, in all the encodings that the method reads.
    scoring : "accuracy", "balanced_accuracy", "macro_f1", "mae" or "quadratic_kappa"
        What tuning optimises. The last two need y to be numbers or an ordered Categorical.
    random_state : int, RandomState or None

    Attributes
    ----------
    classes_ : array
    columns_ : DataFrame
        Each input column's kind and levels, and the reason for them.
    settings_ : dict
        The winning settings, with `encoding` and `n_neighbors`.
    """

    _limits: ClassVar[Limits] = {
        "method": OneOf(*METHODS),
        "trials": COUNT,
        "scoring": OneOf(*SCORES),
    }

    def __init__(
        self,
        method: str = "level_metric",
        trials: int = 16,
        scoring: str = "accuracy",
        random_state: Any = None,
    ) -> None:
        self.method = method
        self.trials = trials
        self.scoring = scoring
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows with the same value of `groups` stay in one fold. Labels are taken as they are.

        If y is a Series, rows where it is missing or blank are left out.
        """
        check_settings(self)
        if y is None:
            raise InputError("MetricClassifier requires y to be passed, but the target y is None")
        frame = self._frame(X, reset=True)
        y = pd.Series(y) if isinstance(y, pd.Categorical) else y
        ranks, labelled = None, np.ones(len(frame), bool)
        check_consistent_length(frame, y, groups)
        if isinstance(y, pd.Series):
            if isinstance(y.dtype, pd.CategoricalDtype):
                if isinstance(y.cat.categories, pd.IntervalIndex):  # from pandas.cut
                    y = y.cat.rename_categories(str)
                ranks = y.cat.categories if y.cat.ordered else None
            labelled = np.array([as_cell(label) != "" for label in y], bool)
            y = y[labelled].tolist()
        y = column_or_1d(y, warn=True)
        learnable_codes(check_array(y, ensure_2d=False, dtype=None, input_name="y"))
        self.classes_ = np.unique(y)
        order, ranked = self.classes_.tolist(), ranks is not None
        order = order if ranks is None else [label for label in ranks if label in order]
        codes = pd.Index(order).get_indexer(y)
        target = pd.Categorical.from_codes(
            codes, list(map(str, order)), ranked or y.dtype.kind in "iuf"
        )
        if groups is not None:
            groups = Cells(np.array(list(map(as_cell, groups)), object)[labelled], ".").groups()
        table = understand_frame(
            frame[labelled], pd.Series(target, name="y"), groups, isinstance(X, pd.DataFrame)
        )
        left_out = [f"Left out {len(frame) - len(y)} row(s) with no label."] * (len(y) < len(frame))
        for warning in left_out + table.about["warnings"]:
            warnings.warn(warning, stacklevel=2)
        seed = check_random_state(self.random_state).randint(2**31)
        self._predictor = fit_predictor(
            self.method, self._tuning(), table, OWN_DATA["split"]["folds"], seed
        )
        return self._describe(order, frame.index[labelled].tolist())

    def predict(self, X: Any) -> Any:
        shares = self._predictor_of_fitted().probabilities(self._encoded(X))
        return self.classes_[self._places][shares.argmax(axis=1)]

    def predict_proba(self, X: Any) -> Floats:
        """For a distance, each class's share of the neighbours' votes."""
        shares = self._predictor_of_fitted().probabilities(self._encoded(X))
        winners, shares = self._places[shares.argmax(axis=1)], shares[:, np.argsort(self._places)]
        tied = np.flatnonzero(shares.argmax(axis=1) != winners)
        shares[tied, winners[tied]] = np.nextafter(shares[tied].max(axis=1), 2)
        return shares

    def certify(self, X: Any, up_to: int | None = None) -> Ints:
        """For each row, an r such that changing r answers or fewer cannot change its prediction.

        A change takes an ordinal answer one step, or a nominal one to any other level. Numbers stay
        as they are. r is at most the number of categorical questions, and at most `up_to`, which
        saves time. If there is such a question, r is 0 exactly when one change alters the
        prediction; a larger r may fall short of the truth.
        """
        OrNone(COUNT).check("up_to", up_to)
        return self._predictor_of_fitted().certify(self._encoded(X), up_to)

    def neighbors(self, X: Any) -> pd.DataFrame:
        """The training rows behind each prediction, nearest first, by their index labels.

        The columns are `row`, `neighbor`, `distance`, `vote` and `label`. Neighbours tied at the
        k-th distance share the votes that are left, so there may be more than k.
        """
        voters = self._predictor_of_fitted().voters(self._encoded(X))
        places = self._places[self._predictor.model.codes[voters["neighbor"]]]
        return voters.assign(
            row=[X.index[row] for row in voters["row"]]
            if isinstance(X, pd.DataFrame)
            else voters["row"],
            neighbor=[self._row_names[row] for row in voters["neighbor"]],
            label=self.classes_[places],
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `load` and `metricbench predict`. It holds the training rows."""
        predictor = self._predictor_of_fitted()
        names = [name if isinstance(name, int) else str(name) for name in self._row_names]
        classes = self.classes_[self._places].tolist()
        save_model(predictor, Path(path), classes=classes, row_names=names)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file from `save` or from `metricbench compare`. No code in it is run."""
        predictor, header = load_model(Path(path))
        names = predictor.table.target.cat.categories.tolist()
        whole = all(re.fullmatch(r"-?\d{1,15}", name) for name in names)
        order = header.get("classes", list(map(int, names)) if whole else names)
        loaded = cls(predictor.method)
        loaded._predictor, loaded.classes_ = predictor, np.unique(order)
        loaded.n_features_in_ = len(predictor.table.about["columns"])
        return loaded._describe(order, header.get("row_names", range(len(predictor.model.X))))

    def _describe(self, order: list[Any], row_names: Any) -> Self:
        predictor = self._predictor
        self._places, self._row_names = np.searchsorted(self.classes_, order), row_names
        described = pd.DataFrame(predictor.table.about["columns"]).set_index("name")
        self.columns_ = described[["kind", "levels", "reason"]]
        chosen = {"encoding": predictor.encoder.encoding, "n_neighbors": predictor.neighbors}
        self.settings_ = predictor.settings | chosen
        return self

    def _tuning(self) -> Tuning:
        method = METHODS[self.method]
        return Tuning(
            encode_as=[method.encoding] if method.encoding else ["int", "bin"],
            estimator=method.estimator,
            space=method.space,
            settings=method.settings,
            search={},
            trials=int(self.trials),
            ties="share",
            neighbors=OWN_DATA["neighbors"],
            score=self.scoring,
        )

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            if reset:
                validate_data(self, X, skip_check_array=True)
            return X
        X = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", estimator=self)
        validate_data(self, X, reset=reset, skip_check_array=True)
        return pd.DataFrame(X, columns=None if reset else self.columns_.index)

    def _encoded(self, X: Any) -> Floats:
        encoded, new_answers = self._predictor.encode(from_frame(self._frame(X, reset=False)))
        for warning in new_answers:
            warnings.warn(warning, stacklevel=3)
        return encoded

    def _predictor_of_fitted(self) -> Any:
        check_is_fitted(self, "_predictor")
        return self._predictor

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
