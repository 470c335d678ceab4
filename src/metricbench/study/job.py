"""One job: split, tune on rows held out of training, and score the winner on the test rows."""

import json
import platform
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from metricbench._utils.arrays import Ints
from metricbench._utils.imports import load
from metricbench.data.schema import Split
from metricbench.data.table import Table
from metricbench.data.table_file import load_table
from metricbench.errors import wording
from metricbench.learners.fitting import fits_with_weights
from metricbench.learners.predictors import Predictor
from metricbench.neighbors.votes import TIE_RULES, TopK
from metricbench.study.measures.run import Records, Run
from metricbench.study.results import write_result
from metricbench.study.spec import Job, canonical
from metricbench.tuning.prediction import Prediction
from metricbench.tuning.scores import SCORES, every_score
from metricbench.tuning.search import Trial, best_of, reason_of
from metricbench.tuning.splits import Parts, draw_features, seed_from, split_table
from metricbench.tuning.tuner import Tuner

ALSO_SCORED_AT = (1, 3, 5, 7)
LIBRARIES = ("metricbench", "metric_learn", "numba", "numpy", "pandas", "scipy", "sklearn", "torch")


def main(spec: str, table: str, output: str) -> None:
    start = time.perf_counter()
    job = Job(**json.loads(spec))
    result = run_job(job, load_table(Path(table)))
    result["seconds"] = time.perf_counter() - start
    versions = {name: sys.modules[name].__version__ for name in LIBRARIES if name in sys.modules}
    versions |= {"python": platform.python_version()}
    write_result(Path(output), job, result, versions)


def run_job(job: Job, table: Table) -> dict[str, Any]:
    parts = split_table(table, Split(**job.split), job.origin, job.seed)
    drawn = draw_features(table.features.shape[1], job.features, job.origin, job.seed)
    table = replace(table, features=table.features.iloc[:, drawn])
    tuner, start = Tuner(job, table, seed_from(*job.labels.values())), time.perf_counter()
    outcome = tuner.tune(parts.folds)
    result = {
        "search_seconds": time.perf_counter() - start,
        "n_train": len(parts.train),
        "n_validation": 0 if parts.refit else len(parts.folds[0][1]),
        "n_test": len(parts.test),
        "n_trials": len(outcome.trials),
        "n_failed_trials": sum(trial.score is None for trial in outcome.trials),
        "trials": list(map(_record_of, outcome.trials)),
    }
    if outcome.winner is None:
        return result | {"status": "failed", "reason": outcome.trials[-1].reason}
    try:
        tested = _test(job, tuner, parts, outcome.winner, outcome.predictor)
    except (MemoryError, OSError):
        raise
    except tuner.failures as error:
        return result | {"status": "failed", "reason": reason_of(error)}
    if outcome.score != job.score:
        tested["validation_score"] = None
        tested["reason"] += wording(f" It was tuned for {outcome.score}.")
    measures = [*_pilots(outcome.trials, outcome.score), *tested["measures"]]
    return (
        result | tested | {"measures": [(name, int(step), float(v)) for name, step, v in measures]}
    )


def _record_of(trial: Trial) -> dict[str, Any]:
    return vars(trial) | _choices_of(trial, {})


def _choices_of(trial: Trial, fixed: dict[str, Any]) -> dict[str, Any]:
    return {
        "settings": canonical(fixed | trial.settings),
        "chosen_encoding": trial.encoding,
        "neighbors": trial.vote.n_neighbors,
        "vote": trial.vote.kind,
        **vars(trial.vote),
    }


def _test(
    job: Job, tuner: Tuner, parts: Parts, winner: Trial, predictor: Predictor | None
) -> dict[str, Any]:
    encoder, (train, test) = tuner.encoded(winner.encoding, parts.train, parts.test)
    if parts.refit or predictor is None:
        predictor = tuner.fit(winner.settings, encoder, train)
    (prediction,) = test.predictions(predictor, [winner.vote])
    run = Run(job, predictor, winner.vote, encoder.layout_, train, test, prediction)
    measures = [_under_each_rule, *map(load, job.measures)]
    names, ordered = tuner.table.class_names, tuner.table.target.cat.ordered
    return {
        "status": "ok",
        "reason": wording("It gives no probabilities.") if prediction.probabilities is None else "",
        **every_score(prediction, ordered),
        "fitted_with_weights": train.weights is not None and fits_with_weights(predictor.estimator),
        "validation_score": winner.score,
        **_choices_of(winner, job.settings),
        "measures": [record for measure in measures for record in measure(run)],
        "predictions": _by_row(prediction, parts.test, names),
        "arrays": [(name, array.shape, array.ravel()) for name, array in predictor.arrays.items()],
    }


def _by_row(prediction: Prediction, rows: Ints, names: list[str]) -> list[tuple[Any, ...]]:
    """Probabilities are stored in the order of the sorted class names."""
    shares: Any = [None] * len(rows)
    if prediction.probabilities is not None:
        shares = prediction.probabilities[:, np.argsort(names)].tolist()
    truth, predicted = (
        np.array(names, object)[codes] for codes in (prediction.truth, prediction.predicted)
    )
    return list(zip(rows.tolist(), truth, predicted, shares, strict=True))


def _pilots(trials: list[Trial], score: str) -> Records:
    """The best validation score of each stage before the last."""
    for stage in range(trials[-1].stage if trials else 0):
        best = best_of([trial for trial in trials if trial.stage == stage], score)
        if best and best.score is not None:
            yield "pilot_score", stage, best.score


def _under_each_rule(run: Run) -> Records:
    """The winner's test accuracy by tie rule and number of neighbours. None of it is chosen on."""
    if (chosen := run.vote.n_neighbors) is not None:
        sizes = sorted(k for k in {*ALSO_SCORED_AT, chosen} if k <= len(run.train.X))
        votes = [TopK(k, ties) for ties in TIE_RULES for k in sizes]
        for vote, prediction in zip(votes, run.test.predictions(run.predictor, votes), strict=True):
            yield f"accuracy_{vote.ties}", vote.k, SCORES["accuracy"](prediction)
