"""BayesMetric's distance beside its parts, on the development sets."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from studies import published_plan

from metricbench.data.catalogue.entries import catalogue
from metricbench.data.catalogue.prepare import prepare
from metricbench.neighbors.votes import TopK
from metricbench.study.jobs.job import job_setup
from metricbench.study.jobs.measures.retrieval import precisions
from metricbench.tuning.scores import SCORES

STUDY, SEEDS = "leaderboard_200", [300, 301]
RETRIEVED_ROWS = 300


def parts():
    plan = published_plan(STUDY, seeds=SEEDS, methods=[{"name": "bayes_metric", "vote": "top_k"}])
    found = pd.DataFrame(scores for job, table in _jobs(plan) for scores in _of_parts(job, table))
    print((100 * found.groupby("distance", sort=False).mean()).round(1).to_string())


def _jobs(plan):
    table_of = cache(lambda origin, table: prepare(origin, plan.tables[table].recipe))
    for job in plan.jobs.values():
        if catalogue()[job.origin].use != "test":
            yield job, table_of(job.origin, job.table)


def _of_parts(job, table):
    tuner, split = job_setup(job, table)
    encoder, (train, test) = tuner.encoded("int", split.train, split.test)
    predictor = tuner.fit({}, encoder, train)
    whole = predictor.distance
    no_effects = replace(whole.effects, entries=0 * whole.effects.entries)
    for name, distance in {
        "whole": whole,
        "effects alone": replace(whole, prediction_scale=0.0),
        "predictions alone": replace(whole, effects=no_effects),
        "the kernel's own": whole.map,
    }.items():
        yield {"distance": name} | _scores(replace(predictor, distance=distance), test)


def _scores(predictor, test):
    five, ten = test.predictions(predictor, [TopK(5, "share"), TopK(10, "share")])
    X, y = test.X[:RETRIEVED_ROWS], test.y[:RETRIEVED_ROWS]
    return {
        "5-NN": SCORES["accuracy"](five),
        "P@10": ten.probabilities[np.arange(len(test.y)), test.y].mean(),
        "MAP@R": precisions(np.asarray(predictor.distance.separation(X, X), float), y)[1],
    }
