"""Seeded search over a list of (train, validation) folds."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.stats import loguniform, uniform
from sklearn.model_selection import ParameterGrid, ParameterSampler

from metricbench.errors import InputError, wording
from metricbench.learners.predictors import Predictor
from metricbench.learners.space import Stage
from metricbench.neighbors.votes import NO_VOTE, Soft, Vote
from metricbench.tuning.prediction import Prediction
from metricbench.tuning.rows import Rows
from metricbench.tuning.scores import SCORES


class NoProbabilitiesError(Exception):
    """The score needs probabilities, and the method gives none."""


@dataclass(frozen=True)
class Trial:
    stage: int
    encoding: str
    settings: dict[str, Any]
    seconds: float = 0.0
    score: float | None = None
    vote: Vote = NO_VOTE
    """The best of the votes, if the method needs one."""
    reason: str = ""
    """Why there is no score."""


@dataclass(frozen=True)
class Outcome:
    trials: list[Trial]
    winner: Trial | None
    predictor: Predictor | None
    """The winner as fitted to the first fold."""
    score: str
    """What the trials were scored by."""


def best_of(trials: Sequence[Trial | None], score: str) -> Trial | None:
    """The first with the best score, if any has one."""
    scored = [trial for trial in trials if trial and trial.score is not None]
    return max(scored, key=lambda trial: SCORES[score].sign * (trial.score or 0), default=None)


@dataclass(frozen=True)
class Search:
    """The best mean validation score wins; among equals, the earlier trial and vote."""

    fit: Callable[[dict[str, Any], int], Predictor]
    """From settings and a fold's number to the method, fitted to that fold's training rows."""
    validation: list[Rows]
    encoding: str
    votes: list[Vote]
    score: str
    failures: tuple[type[Exception], ...]
    """The errors that mean a method cannot fit these rows. Any other stops the job."""

    def run(self, stages: list[Stage], n_trials: int, seed: int) -> Outcome:
        trials: list[Trial] = []
        chosen: dict[str, Any] = {}
        for number, stage in enumerate(stages):
            last = number == len(stages) - 1
            winner, predictor = None, None
            for drawn in _draw(stage.choices, n_trials if last else None, seed):
                trial, fitted = self._try(number, chosen | drawn | stage.fixed)
                trials.append(trial)
                if best_of([winner, trial], self.score) is trial:
                    winner, predictor = trial, fitted
            if winner:
                chosen |= {name: winner.settings[name] for name in stage.choices}
        return Outcome(trials, winner, predictor, self.score)

    def _try(self, stage: int, settings: dict[str, Any]) -> tuple[Trial, Predictor | None]:
        start, trial, predictor = time.perf_counter(), Trial(stage, self.encoding, settings), None
        try:
            score, vote, predictor = self._validate(settings)
            trial = replace(trial, score=score, vote=vote)
        except NoProbabilitiesError:
            raise
        except (MemoryError, OSError):
            raise  # the machine's fault, which a second run may not meet
        except self.failures as error:
            trial = replace(trial, reason=reason_of(error))
        return replace(trial, seconds=time.perf_counter() - start), predictor

    def _validate(self, settings: dict[str, Any]) -> tuple[float, Vote, Predictor]:
        """The mean score under the best vote, that vote, and the fit to the first fold."""
        needed = "probabilities" in SCORES[self.score].needs
        predictors, by_fold = [], []
        for fold, rows in enumerate(self.validation):
            predictors.append(predictor := self.fit(settings, fold))
            votes = self.votes if predictor.needs_vote else [NO_VOTE]
            by_fold.append(rows.predictions(predictor, votes, needed))
            if needed and by_fold[-1][0].probabilities is None:
                raise NoProbabilitiesError
        by_vote = list(zip(*by_fold, strict=True))
        # A soft vote is there to calibrate, which most scores would not notice.
        chosen_by = "log_loss" if isinstance(votes[0], Soft) else self.score
        best = np.argmax([SCORES[chosen_by].sign * _mean_score(chosen_by, one) for one in by_vote])
        return _mean_score(self.score, by_vote[best]), votes[best], predictors[0]


def _mean_score(score: str, folds: Sequence[Prediction]) -> float:
    """Over the folds where it is defined."""
    defined = [value for value in map(SCORES[score], folds) if not np.isnan(value)]
    if not defined:
        raise InputError(f"{score} is not defined on the rows of any fold")
    return float(np.mean(defined))


@wording
def reason_of(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def adjusted(stages: list[Stage], fixed: dict[str, Any], search: dict[str, Any]) -> list[Stage]:
    """A method's stages without the settings that a config fixes, and with those it searches."""
    *early, last = (
        Stage({k: v for k, v in stage.choices.items() if k not in fixed | search}, stage.fixed)
        for stage in stages or [Stage({})]
    )
    own = {name: _distribution(**choice) for name, choice in search.items()}
    return [*(stage for stage in early if stage.choices), Stage(last.choices | own, last.fixed)]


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
