"""What the server does before it forks, so that no job pays for imports or for loading kernels."""

import inspect
import json
import tempfile
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from metricbench.data.table import Table, load_table, save_table
from metricbench.imports import load
from metricbench.study.job import run_job
from metricbench.study.spec import Job

FIT = "metricbench.study.job:main"
_rehearsed: set[str] = set()


def rehearse(entry: str, arguments: list[str]) -> None:
    """Import the entry point. For a built-in method's first job, run one trial on a toy table."""
    load(entry)
    if entry != FIT:
        return
    job = Job(**json.loads(arguments[0]))
    # A user's code could start threads or draw a seed on import, so it stays out of this process.
    if not job.estimator.startswith("metricbench.") or job.method in _rehearsed:
        return
    _rehearsed.add(job.method)
    # Nor may anything look for a GPU here: CUDA does not survive a fork.
    if "device" not in inspect.signature(load(job.estimator)).parameters:
        toy = replace(job, split={"train": 0.5}, features=None, trials=1, measures=[])
        with warnings.catch_warnings(action="ignore"):
            run_job(toy, _toy_table())


@cache
def _toy_table() -> Table:
    answers = np.random.RandomState(0).choice(list("abc"), (40, 3))
    frame = pd.DataFrame(answers, columns=list("xyz")).astype(
        pd.CategoricalDtype(list("abc"), True)
    )
    with tempfile.TemporaryDirectory() as folder:
        save_table(Table(frame[["x", "y"]], frame["z"]), Path(folder, "toy.parquet"))
        return load_table(Path(folder, "toy.parquet"))
