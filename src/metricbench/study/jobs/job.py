"""One job: split, tune on rows held out of training, and score the winner on the test rows."""

import json
import logging
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from metricbench._utils.arrays import Ints
from metricbench._utils.imports import load
from metricbench.data.schema import Split
from metricbench.data.table import Table
from metricbench.data.table_file import load_table
from metricbench.learners.fitting import fits_with_weights
from metricbench.neighbors.votes import TIE_RULES, TopK
from metricbench.study.cost.memory import check_table_fits
from metricbench.study.cost.shape import Shape
from metricbench.study.jobs.measures.own import own_measure
from metricbench.study.jobs.measures.run import Records, Run
from metricbench.study.jobs.noise import with_noise
from metricbench.study.jobs.provenance import check_code, cpu_seconds, provenance, rows_digest
from metricbench.study.planning.spec import Job, canonical
from metricbench.study.store.job_file import write_result
from metricbench.tuning.defaults import MOST_ROWS, PLAIN_SCORES
from metricbench.tuning.global_seeds import with_global_seeds
from metricbench.tuning.score import Score
from metricbench.tuning.search import LOG, Trial, best_of, reason_of
from metricbench.tuning.splits import (
    Parts,
    draw_features,
    few_groups,
    first_seed,
    seed_from,
    split_table,
)
from metricbench.tuning.tuner import Tuner
from metricbench.tuning.tuners import TUNERS
from metricbench.tuning.usual_scores import USUAL_SCORES

ALSO_SCORED_AT = (1, 3, 5, 7)


def main(spec: str, table: str, output: str) -> None:
    start = time.perf_counter()
    log_failures()
    job = Job(**json.loads(spec))
    check_table_fits(job, Shape.of_table_file(Path(table)))
    result = run_job(job, load_table(Path(table)))
    result["seconds"] = time.perf_counter() - start
    check_code(job)
    write_result(Path(output), job, result, **provenance(job), retry=result.get("retry", ""))


@cache
def log_failures() -> None:
    """Print the traceback of each failed trial to standard error, which is the job's log."""
    LOG.addHandler(logging.StreamHandler())
    LOG.setLevel(logging.INFO)


def job_setup(job: Job, table: Table) -> tuple[Tuner, Parts]:
    """Make a tuner on the table as this job sees it, and the job's split."""
    split = Split(**job.split)
    table = table.without_outcome() if job.hides_class else table
    # A seed that repeats a split repeats its noise and draws too, and is then known by its digest.
    job = replace(job, seed=first_seed(table, split, job.seed))
    parts = split_table(table, split, job.origin, job.seed)
    parts = parts.at_most(*MOST_ROWS[job.outcome]) if job.outcome in MOST_ROWS else parts
    table = with_noise(table, parts.test, job)
    drawn = draw_features(table.features.shape[1], job.features, job.origin, job.seed)
    table = replace(table, features=table.features.iloc[:, drawn])
    seed = seed_from(job.dataset, job.encoding, job.draws_as, job.seed, job.variant)
    return TUNERS[job.outcome](job, table, seed, rejects_collapse=True), parts


def run_job(job: Job, table: Table, debugging: bool = False) -> dict[str, Any]:
    """Tune and test the job's method, and give the job's row of results.

    The row's `retry` gives the reason if a user's estimator should get another try.
    """
    tuner, parts = job_setup(job, table)
    tuner, start = replace(tuner, debugging=debugging), cpu_seconds(job.built_in)
    search = tuner.tune(parts.folds)
    result = {
        "search_seconds": cpu_seconds(job.built_in) - start,
        "rows_digest": rows_digest(tuner.table, parts),
        "baseline": "",
        "few_groups": few_groups(table) or None,
        "n_train": len(parts.train),
        "n_validation": 0 if parts.refit else len(parts.folds[0][1]),
        "n_test": len(parts.test),
        "n_trials": len(search.trials),
        "n_failed_trials": sum(bool(trial.reason) for trial in search.trials),
        "trials": list(map(_record_of, search.trials)),
        "retry": next((trial.reason for trial in search.trials if trial.transient), ""),
    }

    def failed(reason: str) -> dict[str, Any]:
        return result | {
            "status": "failed",
            "reason": reason,
            "retry": "" if job.built_in else reason,
        }

    if (winner := search.winner) is None:
        return failed(search.trials[-1].reason)
    try:
        encoder, (train, test) = tuner.encoded(winner.encoding, parts.train, parts.test)
        predictor = search.predictor
        if parts.refit or predictor is None:
            predictor = tuner.fit(winner.settings, encoder, train)
        result["search_seconds"] = cpu_seconds(job.built_in) - start
        predictor = tuner.with_distribution(predictor, winner, parts.folds)
        (prediction,) = test.predictions(predictor, [winner.vote])
        run = Run(job, predictor, winner.vote, encoder.layout, train, test, prediction)
        if job.hides_class:
            run = replace(
                run, hidden=(table.outcome.take(parts.train), table.outcome.take(parts.test))
            )
        tested = _scored(run, winner, parts.test)
    except (MemoryError, OSError):
        raise
    except tuner.failures as error:
        LOG.info("The winner failed.", exc_info=True)
        return failed(reason_of(error))
    if search.score.name != job.score:
        tested["validation_score"] = None
        tested["reason"] += f" It was tuned for {search.score.name}."
    # An error in the user's measure is not the method's failure, so it stops the job.
    own_records = []
    for path in job.own_measures:
        own_records += with_global_seeds(tuner.seed, partial(own_measure, path, run))
    measures = [*_pilots(search.trials, search.score), *tested["measures"], *own_records]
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


def _scored(run: Run, winner: Trial, test_rows: Ints) -> dict[str, Any]:
    job, predictor, prediction = run.job, run.predictor, run.prediction
    measures = [_under_each_rule, *map(load, job.measures)]
    stored = run.test.outcome.to_stored(prediction)
    return {
        "status": "ok",
        "reason": "" if "probabilities" in prediction.traits else "It gives no probabilities.",
        **USUAL_SCORES.of(prediction),
        "fitted_with_weights": run.train.weights is not None
        and fits_with_weights(predictor.estimator),
        "validation_score": winner.score,
        **_choices_of(winner, job.settings),
        "measures": [record for measure in measures for record in measure(run)],
        "predictions": [(row, *one) for row, one in zip(test_rows.tolist(), stored, strict=True)],
        "arrays": [(name, array.shape, array.ravel()) for name, array in predictor.arrays.items()],
    }


def _pilots(trials: list[Trial], score: Score) -> Records:
    """Yield the best validation score of each stage before the last."""
    for stage in range(trials[-1].stage if trials else 0):
        best = best_of([trial for trial in trials if trial.stage == stage], score)
        if best and best.score is not None:
            yield "pilot_score", stage, best.score


def _under_each_rule(run: Run) -> Records:
    """Yield the winner's test accuracy, or RMSE, by tie rule and number of neighbours.

    No choice is made on these figures.
    """
    if (chosen := run.vote.n_neighbors) is not None:
        sizes = sorted(k for k in {*ALSO_SCORED_AT, chosen} if k <= len(run.train.X))
        votes = [TopK(k, ties) for ties in TIE_RULES for k in sizes]
        score = USUAL_SCORES[PLAIN_SCORES[run.job.outcome]]
        predictions = run.test.predictions(run.predictor, votes, probabilities=False)
        for vote, prediction in zip(votes, predictions, strict=True):
            yield f"{score.name}_{vote.ties}", vote.k, score(prediction)
