"""Seeded search over a list of (train, validation) folds."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import loguniform, uniform
from sklearn.model_selection import ParameterGrid, ParameterSampler

from metricbench.arrays import Floats, Ints
from metricbench.learners.space import Stage
from metricbench.study.model import Model, fit_model


@dataclass(frozen=True)
class Rows:
    X: Floats
    codes: Ints

    @cached_property
    def _distinct(self) -> tuple[Floats, Ints]:
        return np.unique(self.X, axis=0, return_inverse=True)

    def predictions(self, model: Model, neighbors: list[int], ties: str) -> Ints:
        """One row of classes per number of neighbours. Repeated rows are predicted once."""
        distinct, index = self._distinct
        return np.array(model.predict(distinct, neighbors, ties))[:, index.ravel()]

    def accuracies(self, model: Model, neighbors: list[int], ties: str) -> Floats:
        return np.mean(self.predictions(model, neighbors, ties) == self.codes, axis=1)


@dataclass(frozen=True)
class Trial:
    stage: int
    settings: dict[str, Any]
    seconds: float
    accuracy: float | None = None
    neighbors: int | None = None
    reason: str = ""
    """Why there is no accuracy."""


@dataclass(frozen=True)
class Outcome:
    trials: list[Trial]
    winner: Trial | None
    models: list[Model]
    """The winner's, one per fold."""


@dataclass(frozen=True)
class Search:
    """The best mean validation accuracy wins; among equals, the earlier trial and the lower k."""

    make: Callable[[dict[str, Any]], Any]
    folds: list[tuple[Rows, Rows]]
    neighbors: list[int]
    ties: str

    def run(self, stages: list[Stage], n_trials: int, seed: int) -> Outcome:
        trials: list[Trial] = []
        chosen: dict[str, Any] = {}
        for number, stage in enumerate(stages):
            last = number == len(stages) - 1
            winner, models = None, []
            for drawn in _draw(stage.choices, n_trials if last else None, seed):
                trial, fitted = self._try(number, chosen | drawn | stage.held)
                trials.append(trial)
                if _score(trial) > _score(winner):
                    winner, models = trial, fitted
            if winner:
                chosen |= {name: winner.settings[name] for name in stage.choices}
        return Outcome(trials, winner, models)

    def _try(self, stage: int, settings: dict[str, Any]) -> tuple[Trial, list[Model]]:
        start = time.perf_counter()
        models, accuracies = [], []
        try:
            for train, validation in self.folds:
                models.append(fit_model(self.make(settings), train.X, train.codes))
                # A k beyond the training rows is left out, unless all are: that is the reason.
                usable = [k for k in self.neighbors if k <= self._fewest_rows] or self.neighbors
                accuracies.append(validation.accuracies(models[-1], usable, self.ties))
        except (MemoryError, OSError):
            raise  # the machine's fault, which a second run may not meet
        except Exception as error:
            return Trial(stage, settings, time.perf_counter() - start, reason=reason_of(error)), []
        means = np.mean(accuracies, axis=0)
        k = usable[means.argmax()] if models[0].uses_neighbors else None
        return Trial(stage, settings, time.perf_counter() - start, float(means.max()), k), models

    @property
    def _fewest_rows(self) -> int:
        return min(len(train.X) for train, _ in self.folds)


def reason_of(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def adjusted(stages: list[Stage], fixed: dict[str, Any], search: dict[str, Any]) -> list[Stage]:
    """A method's stages without the settings that a config fixes, and with those it searches."""
    *early, last = (
        Stage({k: v for k, v in stage.choices.items() if k not in fixed | search}, stage.held)
        for stage in stages or [Stage({})]
    )
    own = {name: _distribution(**choice) for name, choice in search.items()}
    return [*(stage for stage in early if stage.choices), Stage(last.choices | own, last.held)]


def _distribution(values: Any = None, low: float = 0, high: float = 1, log: bool = False) -> Any:
    return values or (loguniform(low, high) if log else uniform(low, high - low))


def _draw(choices: dict[str, Any], n_trials: int | None, seed: int) -> list[dict[str, Any]]:
    """`n_trials` random settings, or every combination if there are no more than that."""
    if all(isinstance(values, list) for values in choices.values()):
        grid = ParameterGrid(choices)
        if n_trials is None or len(grid) <= n_trials:
            return list(grid)
    return [
        {name: v.item() if isinstance(v, np.generic) else v for name, v in drawn.items()}
        for drawn in ParameterSampler(choices, n_trials, random_state=seed)
    ]


def _score(trial: Trial | None) -> float:
    return -np.inf if trial is None or trial.accuracy is None else trial.accuracy
