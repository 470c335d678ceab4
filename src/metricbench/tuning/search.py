"""Seeded search over a list of (train, validation) folds."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metricbench.errors import InputError, wording
from metricbench.learners.predictors import Predictor
from metricbench.learners.space import Stage
from metricbench.neighbors.votes import NO_VOTE, Soft, Vote
from metricbench.tuning.draws import draw
from metricbench.tuning.prediction import Prediction
from metricbench.tuning.rows import Rows
from metricbench.tuning.scores import SCORES, Score

LOG = logging.getLogger(__name__)
LASTING = (ValueError, ArithmeticError)
"""The errors that mean a method cannot fit these rows with these settings."""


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
    may_pass: bool = False
    """Whether that reason, such as a full GPU, may be gone at another try."""


@dataclass(frozen=True)
class Outcome:
    trials: list[Trial]
    winner: Trial | None
    predictor: Predictor | None
    """The winner as fitted to the first fold."""
    score: Score
    """What the trials were scored by."""


def best_of(trials: Sequence[Trial | None], score: Score) -> Trial | None:
    """The first with the best score, if any has one."""
    scored = [trial for trial in trials if trial and trial.score is not None]
    return max(scored, key=lambda trial: score.sign * (trial.score or 0), default=None)


@dataclass(frozen=True)
class Search:
    """The best mean validation score wins; among equals, the earlier trial and vote."""

    fit: Callable[[dict[str, Any], int], Predictor]
    """From settings and a fold's number to the method, fitted to that fold's training rows."""
    validation: list[Rows]
    encoding: str
    votes: list[Vote]
    score: Score
    failures: tuple[type[Exception], ...]
    """The errors that mean a method cannot fit these rows. Any other stops the job."""

    def run(self, stages: list[Stage], n_trials: int, seed: int) -> Outcome:
        trials: list[Trial] = []
        chosen: dict[str, Any] = {}
        for number, stage in enumerate(stages):
            last = number == len(stages) - 1
            winner, predictor = None, None
            for drawn in draw(stage.choices, n_trials if last else None, seed):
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
            LOG.info(wording("The trial of %s failed."), settings, exc_info=True)
            trial = replace(trial, reason=reason_of(error), may_pass=not isinstance(error, LASTING))
        return replace(trial, seconds=time.perf_counter() - start), predictor

    def _validate(self, settings: dict[str, Any]) -> tuple[float, Vote, Predictor]:
        """The mean score under the best vote, that vote, and the fit to the first fold."""
        needed = "probabilities" in self.score.needs
        predictors, by_fold = [], []
        for fold, rows in enumerate(self.validation):
            predictors.append(predictor := self.fit(settings, fold))
            votes = self.votes if predictor.needs_vote else [NO_VOTE]
            by_fold.append(rows.predictions(predictor, votes, needed))
            if needed and by_fold[-1][0].probabilities is None:
                raise NoProbabilitiesError
        by_vote = list(zip(*by_fold, strict=True))
        # A soft vote is there to calibrate, which most scores would not notice.
        chosen_by = SCORES["log_loss"] if isinstance(votes[0], Soft) else self.score
        best = np.argmax([chosen_by.sign * _mean_score(chosen_by, one) for one in by_vote])
        return _mean_score(self.score, by_vote[best]), votes[best], predictors[0]


def _mean_score(score: Score, folds: Sequence[Prediction]) -> float:
    """Over the folds where it is defined."""
    defined = [value for value in map(score, folds) if not np.isnan(value)]
    if not defined:
        raise InputError(f"{score.name} is not defined on the rows of any fold")
    return float(np.mean(defined))


@wording
def reason_of(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
