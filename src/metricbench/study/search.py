"""Seeded search over a list of (train, validation) folds."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import loguniform, uniform
from sklearn.model_selection import ParameterGrid, ParameterSampler

from metricbench.arrays import Floats, Ints
from metricbench.learners.space import Stage
from metricbench.study.model import Model, fit_model
from metricbench.study.score_names import SCORES
from metricbench.study.scores import FUNCTIONS, confusion_matrix


@dataclass(frozen=True)
class Rows:
    X: Floats
    codes: Ints
    n_classes: int

    @cached_property
    def _distinct(self) -> tuple[Floats, Ints]:
        return np.unique(self.X, axis=0, return_inverse=True)

    def predictions(self, model: Model, neighbors: list[int], ties: str) -> Ints:
        """One row of classes per number of neighbours. Repeated rows are predicted once."""
        distinct, index = self._distinct
        return np.array(model.predict(distinct, neighbors, ties))[:, index.ravel()]

    def scores(self, model: Model, neighbors: list[int], ties: str, score: str) -> list[float]:
        return [
            FUNCTIONS[score](confusion_matrix(self.codes, predicted, self.n_classes))
            for predicted in self.predictions(model, neighbors, ties)
        ]


@dataclass(frozen=True)
class Trial:
    stage: int
    encoding: str
    settings: dict[str, Any]
    seconds: float
    score: float | None = None
    neighbors: int | None = None
    reason: str = ""
    """Why there is no score."""


@dataclass(frozen=True)
class Outcome:
    trials: list[Trial]
    winner: Trial | None
    model: Model | None
    """The winner as fitted to the first fold."""


def best_of(trials: Sequence[Trial | None], score: str) -> Trial | None:
    """The first with the best score, if any has one."""
    scored = [trial for trial in trials if trial and trial.score is not None]
    return max(scored, key=lambda trial: SCORES[score].sign * (trial.score or 0), default=None)


@dataclass(frozen=True)
class Search:
    """The best mean validation score wins; among equals, the earlier trial and the lower k."""

    make: Callable[[dict[str, Any], int], Any]
    """From settings and a fold's number to an estimator."""
    folds: list[Sequence[Rows]]
    encoding: str
    neighbors: list[int]
    ties: str
    score: str
    failures: tuple[type[Exception], ...]
    """The errors that mean a method cannot fit these rows. Any other stops the job."""

    def run(self, stages: list[Stage], n_trials: int, seed: int) -> Outcome:
        trials: list[Trial] = []
        chosen: dict[str, Any] = {}
        for number, stage in enumerate(stages):
            last = number == len(stages) - 1
            winner, model = None, None
            for drawn in _draw(stage.choices, n_trials if last else None, seed):
                trial, fitted = self._try(number, chosen | drawn | stage.held)
                trials.append(trial)
                if best_of([winner, trial], self.score) is trial:
                    winner, model = trial, fitted
            if winner:
                chosen |= {name: winner.settings[name] for name in stage.choices}
        return Outcome(trials, winner, model)

    def _try(self, stage: int, settings: dict[str, Any]) -> tuple[Trial, Model | None]:
        start, models, scores = time.perf_counter(), [], []
        # A k beyond the training rows is left out, unless all are: then that is the reason.
        fewest = min(len(train.X) for train, _ in self.folds)
        usable = [k for k in self.neighbors if k <= fewest] or self.neighbors
        try:
            for fold, (train, validation) in enumerate(self.folds):
                models.append(fit_model(self.make(settings, fold), train.X, train.codes))
                scores.append(validation.scores(models[-1], usable, self.ties, self.score))
        except (MemoryError, OSError):
            raise  # the machine's fault, which a second run may not meet
        except self.failures as error:
            seconds = time.perf_counter() - start
            return Trial(stage, self.encoding, settings, seconds, reason=reason_of(error)), None
        means = np.mean(scores, axis=0)
        best = np.argmax(SCORES[self.score].sign * means)
        k = usable[best] if models[0].uses_neighbors else None
        seconds = time.perf_counter() - start
        return Trial(stage, self.encoding, settings, seconds, float(means[best]), k), models[0]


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
