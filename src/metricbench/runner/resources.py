"""A rough guess at a job's time and memory, for a cluster's scheduler. Retries raise both."""

import math
from pathlib import Path

from metricbench.data.catalogue.entries import catalogue
from metricbench.data.catalogue.recipe import Recipe
from metricbench.data.schema import FileRecipe
from metricbench.study.plan import Plan
from metricbench.study.spec import Job

SHORT_SECONDS = 60


def needs_gpu(plan: Plan, job: Job) -> bool:
    return plan.methods[job.method].gpu


def is_short(plan: Plan, job: Job) -> bool:
    return not needs_gpu(plan, job) and _seconds(plan, job) < SHORT_SECONDS


def minutes(plan: Plan, job: Job, attempt: int) -> int:
    return math.ceil(2 + 3 * _seconds(plan, job) / 60) * 3 ** (attempt - 1)


def megabytes(plan: Plan, job: Job, attempt: int) -> int:
    rows, columns = _shape(plan, job)
    copies = 4 + job.split.get("folds", 1)
    data = rows * (8 * copies * columns + 10_000) / 1e6  # the second term is for its triplets
    return math.ceil(plan.methods[job.method].cost.megabytes + data) * 2 ** (attempt - 1)


def _seconds(plan: Plan, job: Job) -> float:
    rows, columns = _shape(plan, job)
    train = job.split.get("train") or 4 * job.split.get("train_per_class", 0) or 0.7
    train = train if isinstance(train, int) else train * rows
    fit = plan.methods[job.method].cost.fit_seconds(train, columns)
    return 5 + (job.trials * job.split.get("folds", 1) + 2) * (fit + 2e-8 * train * rows)


def _shape(plan: Plan, job: Job) -> tuple[float, float]:
    """Rows and encoded columns. A user's file is not read to plan, so its size stands for them."""
    recipe = plan.tables[job.table].recipe
    if isinstance(recipe, FileRecipe):
        columns = len(recipe.options.columns) or 20
        return Path(recipe.file).stat().st_size / (2 * columns), 4 * columns
    if not isinstance(recipe, Recipe):
        return 1000, 80
    levels = sum(len(column.levels) or recipe.discretise or 1 for column in recipe.columns)
    return catalogue()[job.origin].rows, levels + recipe.numbered_columns
