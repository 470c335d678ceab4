"""Tuning a method on a typed table: the one path of every job, and of `MetricClassifier`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from metricbench.arrays import Ints
from metricbench.data.encoding import LevelEncoder
from metricbench.data.table import Table
from metricbench.errors import InputError
from metricbench.imports import load
from metricbench.study.model import Model, fit_model, make_estimator
from metricbench.study.score_names import SCORES
from metricbench.study.search import Outcome, Rows, Search, Trial, adjusted, best_of
from metricbench.study.spec import Tuning
from metricbench.study.splits import Folds


@dataclass(frozen=True)
class Tuner:
    tuning: Tuning
    table: Table
    seed: int

    @property
    def failures(self) -> tuple[type[Exception], ...]:
        """Any other error in a built-in method is a fault, which must not be stored as a result."""
        built_in = self.tuning.estimator.startswith("metricbench.")
        return (ValueError, ArithmeticError) if built_in else (Exception,)

    def tune(self, folds: Folds) -> Outcome:
        """If there are encodings to choose from, they share the trials."""
        tuning, encodings = self.tuning, self.tuning.encode_as
        if SCORES[tuning.score].needs_order and not self.table.target.cat.ordered:
            raise InputError(
                f"the score {tuning.score} needs ordered classes, and {self.table.target.name!r} "
                "has none; list it under columns as ordinal, with its levels"
            )
        if not any(map(_is_ordinal, self.table.features.dtypes)):
            encodings = encodings[:1]
        shares = [
            max(len(part), 1) for part in np.array_split(range(tuning.trials), len(encodings))
        ]
        outcomes = [self._search(folds, *one) for one in zip(encodings, shares, strict=True)]
        best = best_of([outcome.winner for outcome in outcomes], tuning.score)
        model = next(outcome.model for outcome in outcomes if outcome.winner is best)
        return Outcome([trial for outcome in outcomes for trial in outcome.trials], best, model)

    def encoded(self, encoding: str, *parts: Ints) -> tuple[LevelEncoder, list[Rows]]:
        """Each part's rows, by an encoder that has seen only the first."""
        encoder = LevelEncoder(encoding).fit(self.table.features.iloc[parts[0]])
        X, target = encoder.transform(self.table.features), self.table.target.cat
        codes = target.codes.to_numpy(np.intp)
        return encoder, [Rows(X[rows], codes[rows], len(target.categories)) for rows in parts]

    def refit(self, winner: Trial, encoder: LevelEncoder, train: Rows) -> Model:
        return fit_model(self._make(winner.settings, encoder), train.X, train.codes)

    def _make(self, settings: dict[str, Any], encoder: LevelEncoder) -> Any:
        settings = self.tuning.settings | settings
        return make_estimator(self.tuning.estimator, settings, encoder.layout_, self.seed)

    def _search(self, folds: Folds, encoding: str, n_trials: int) -> Outcome:
        tuning = self.tuning
        encoders, rows = zip(*(self.encoded(encoding, *fold) for fold in folds), strict=True)
        first = rows[0][0]
        stages = (
            load(tuning.space)(first.X, first.codes, encoders[0].layout_) if tuning.space else []
        )
        search = Search(
            lambda settings, fold: self._make(settings, encoders[fold]),
            list(rows), encoding, tuning.neighbors, tuning.ties, tuning.score, self.failures,
        )  # fmt: skip
        return search.run(adjusted(stages, tuning.settings, tuning.search), n_trials, self.seed)


def _is_ordinal(dtype: Any) -> bool:
    return isinstance(dtype, pd.CategoricalDtype) and bool(dtype.ordered)
