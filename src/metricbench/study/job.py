"""One job: split, tune on rows held out of training, and score the winner on the test rows."""

import json
import platform
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from metricbench.arrays import Floats
from metricbench.data.schema import Split
from metricbench.data.table import Table, load_table
from metricbench.imports import load
from metricbench.levels import find_levels
from metricbench.measures import Measures
from metricbench.moves import Moves
from metricbench.neighbors.classifier import TIE_RULES
from metricbench.study.model import Model
from metricbench.study.results import write_result
from metricbench.study.robustness import robustness
from metricbench.study.score_names import SCORES
from metricbench.study.scores import FUNCTIONS, confusion_matrix
from metricbench.study.search import Rows, Trial, best_of, reason_of
from metricbench.study.spec import Job, canonical
from metricbench.study.splits import Parts, draw_features, seed_from, split_table
from metricbench.study.tuning import Tuner

ALSO_SCORED_AT = (1, 3, 5, 7)
ARRAYS = ("metric_", "widths_", "retention_rates_")
LIBRARIES = ("metric_learn", "numba", "numpy", "pandas", "scipy", "sklearn", "torch")
ROWS_FOR_TIES = 500


def main(spec: str, table: str, output: str) -> None:
    start = time.perf_counter()
    job = Job(**json.loads(spec))
    result = run_job(job, load_table(Path(table)))
    result["seconds"] = time.perf_counter() - start
    versions = {name: sys.modules[name].__version__ for name in LIBRARIES if name in sys.modules}
    write_result(Path(output), job, result, versions | {"python": platform.python_version()})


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
        "trials": [
            vars(t) | {"settings": canonical(t.settings), "chosen_encoding": t.encoding}
            for t in outcome.trials
        ],
    }
    if outcome.winner is None:
        return result | {"status": "failed", "reason": outcome.trials[-1].reason}
    try:
        tested = _test(job, tuner, parts, outcome.winner, outcome.model)
    except (MemoryError, OSError):
        raise
    except tuner.failures as error:
        return result | {"status": "failed", "reason": reason_of(error)}
    measures = [*_pilots(outcome.trials, job.score), *tested["measures"]]
    return (
        result | tested | {"measures": [(name, int(step), float(v)) for name, step, v in measures]}
    )


def _test(
    job: Job, tuner: Tuner, parts: Parts, winner: Trial, model: Model | None
) -> dict[str, Any]:
    encoder, (train, test) = tuner.encoded(winner.encoding, parts.train, parts.test)
    if parts.refit or model is None:
        model = tuner.refit(winner, encoder, train)
    k, target = winner.neighbors, tuner.table.target.cat
    predicted = test.predictions(model, [k or 1], job.ties)[0]
    confusion = confusion_matrix(test.codes, predicted, test.n_classes)
    measures = list(_under_each_rule(model, test, k))
    if job.details:
        measures += _details(model, test, k, confusion)
    if job.robustness:
        moves = Moves(find_levels(train.X, encoder.layout_, only_int=False))
        seed = seed_from(job.origin, job.seed, "slips")
        measures += robustness(model, test, moves, k or 1, job.ties, seed)
    for path in job.measures:
        measures += load(path)(model.estimator, train, test)
    names = target.categories.tolist()
    return {
        "status": "ok",
        "reason": "",
        **{
            name: FUNCTIONS[name](confusion)
            for name, score in SCORES.items()
            if target.ordered or not score.needs_order
        },
        "validation_score": winner.score,
        "settings": canonical(job.settings | winner.settings),
        "chosen_encoding": winner.encoding,
        "neighbors": k,
        "measures": measures,
        "predictions": [
            (row, names[truth], names[guess])
            for row, truth, guess in zip(parts.test.tolist(), test.codes, predicted, strict=True)
        ],
        "arrays": [
            (name.rstrip("_"), array.shape, array.ravel())
            for name in ARRAYS
            if isinstance(array := getattr(model.estimator, name, None), np.ndarray)
        ],
    }


def _pilots(trials: list[Trial], score: str) -> Measures:
    """The best validation score of each stage before the last."""
    for stage in range(trials[-1].stage):
        best = best_of([trial for trial in trials if trial.stage == stage], score)
        if best and best.score is not None:
            yield "pilot_score", stage, best.score


def _under_each_rule(model: Model, test: Rows, k: int | None) -> Measures:
    """The winner's test accuracy by tie rule and number of neighbours. None of it is chosen on."""
    if k is not None:
        neighbors = sorted(n for n in {*ALSO_SCORED_AT, k} if n <= len(model.X))
        for ties in TIE_RULES:
            accuracies = test.scores(model, neighbors, ties, "accuracy")
            yield from (
                (f"accuracy_{ties}", *one) for one in zip(neighbors, accuracies, strict=True)
            )


def _details(model: Model, test: Rows, k: int | None, confusion: Floats) -> Measures:
    for cell in np.flatnonzero(confusion).tolist():
        yield "confusion", cell, confusion.flat[cell]
    if k is not None:
        voters = model.voters(test.X[:ROWS_FOR_TIES], k, "share")
        yield "tied_rows", k, float(np.mean([len(rows) > k for rows, _, _ in voters]))
