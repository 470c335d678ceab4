"""One job: split, encode, tune on the validation rows, and score the winner on the test rows."""

import json
import platform
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from metricbench.arrays import Ints
from metricbench.data.encoding import LevelEncoder
from metricbench.data.schema import Split
from metricbench.data.table import Table, load_table
from metricbench.imports import load
from metricbench.layout import Layout
from metricbench.neighbors.classifier import TIE_RULES
from metricbench.study.model import Model, fit_model, make_estimator
from metricbench.study.results import write_result
from metricbench.study.search import Rows, Search, Trial, adjusted, reason_of
from metricbench.study.spec import Job, canonical
from metricbench.study.splits import draw_features, seed_from, split_rows

ALSO_SCORED_AT = (1, 3, 5, 7)
ARRAYS = ("metric_", "widths_")
LIBRARIES = ("metric_learn", "numba", "numpy", "pandas", "scipy", "sklearn", "torch")


def main(spec: str, table: str, output: str) -> None:
    start = time.perf_counter()
    job = Job(**json.loads(spec))
    result = run_job(job, load_table(Path(table)))
    result["seconds"] = time.perf_counter() - start
    versions = {name: sys.modules[name].__version__ for name in LIBRARIES if name in sys.modules}
    write_result(Path(output), job, result, versions | {"python": platform.python_version()})


def run_job(job: Job, table: Table) -> dict[str, Any]:
    codes = table.target.cat.codes.to_numpy(np.intp)
    parts = split_rows(codes, Split(**job.split), job.origin, job.seed)
    features = table.features.iloc[
        :, draw_features(table.features.shape[1], job.features, job.origin, job.seed)
    ]

    def encoded(*parts: Ints) -> tuple[Layout, list[Rows]]:
        encoder = LevelEncoder(job.encode_as).fit(features.iloc[parts[0]])
        X = encoder.transform(features)
        return encoder.layout_, [Rows(X[rows], codes[rows]) for rows in parts]

    layout, (train, validation, test) = encoded(*parts)
    seed = seed_from(*job.labels.values())

    def make(settings: dict[str, Any]) -> Any:
        return make_estimator(job.estimator, job.settings | settings, layout, seed)

    start = time.perf_counter()
    stages = load(job.space)(train.X, train.codes, layout) if job.space else []
    search = Search(make, [(train, validation)], job.neighbors, job.ties)
    outcome = search.run(adjusted(stages, job.settings, job.search), job.trials, seed)
    result = {
        "search_seconds": time.perf_counter() - start,
        **dict(zip(("n_train", "n_validation", "n_test"), map(len, parts), strict=True)),
        "n_trials": len(outcome.trials),
        "n_failed_trials": sum(trial.accuracy is None for trial in outcome.trials),
        "trials": [vars(t) | {"settings": canonical(t.settings)} for t in outcome.trials],
    }
    winner = outcome.winner
    if winner is None:
        return result | {"status": "failed", "reason": outcome.trials[-1].reason}
    model, k = outcome.models[0], winner.neighbors
    try:
        if job.split.get("refit"):
            train, test = encoded(np.concatenate(parts[:2]), parts[2])[1]
            model = fit_model(make(winner.settings), train.X, train.codes)
        predicted = test.predictions(model, [k or 1], job.ties)[0]
    except (ValueError, ArithmeticError) as error:
        return result | {"status": "failed", "reason": reason_of(error)}
    measures = [*_pilots(outcome.trials), *_under_each_rule(model, test, k)]
    for path in job.measures:
        measures += load(path)(model.estimator, train, test)
    names = table.target.cat.categories.tolist()
    return result | {
        "status": "ok",
        "reason": "",
        "accuracy": float(np.mean(predicted == test.codes)),
        "validation_accuracy": winner.accuracy,
        "settings": canonical(job.settings | winner.settings),
        "neighbors": k,
        "measures": [(name, int(step), float(value)) for name, step, value in measures],
        "predictions": [
            (row, names[truth], names[guess])
            for row, truth, guess in zip(parts[2].tolist(), test.codes, predicted, strict=True)
        ],
        "arrays": [
            (name.rstrip("_"), array.shape, array.ravel())
            for name in ARRAYS
            if isinstance(array := getattr(model.estimator, name, None), np.ndarray)
        ],
    }


def _pilots(trials: list[Trial]) -> Iterator[tuple[str, int, float]]:
    """The best validation accuracy of each stage before the last."""
    for stage in range(trials[-1].stage):
        scores = [t.accuracy for t in trials if t.stage == stage and t.accuracy is not None]
        if scores:
            yield "pilot_accuracy", stage, max(scores)


def _under_each_rule(model: Model, test: Rows, k: int | None) -> Iterator[tuple[str, int, float]]:
    """The winner's test accuracy by tie rule and number of neighbours. None of it is chosen on."""
    if k is not None:
        neighbors = sorted(n for n in {*ALSO_SCORED_AT, k} if n <= len(model.X))
        for ties in TIE_RULES:
            for n, accuracy in zip(neighbors, test.accuracies(model, neighbors, ties), strict=True):
                yield f"accuracy_{ties}", n, accuracy
