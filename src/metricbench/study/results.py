"""The result file of one job: one row, with its longer parts as nested lists."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from metricbench._utils import parquet
from metricbench.errors import InputError
from metricbench.study.spec import Job
from metricbench.tuning.scores import SCORES

TEXT, WHOLE, REAL = pa.string(), pa.int64(), pa.float64()
FIRST_SCORES = ("accuracy", "balanced_accuracy", "macro_f1", "mae", "quadratic_kappa")
VOTE = {"vote": TEXT, "temperature": REAL, "shrinkage": REAL}
SCALARS = {
    "dataset": TEXT,
    "encoding": TEXT,
    "method": TEXT,
    "seed": WHOLE,
    "variant": TEXT,
    "status": TEXT,
    "reason": TEXT,
    **dict.fromkeys(FIRST_SCORES, REAL),
    "validation_score": REAL,
    "settings": TEXT,
    "chosen_encoding": TEXT,
    "neighbors": WHOLE,
    "n_train": WHOLE,
    "n_validation": WHOLE,
    "n_test": WHOLE,
    "n_trials": WHOLE,
    "n_failed_trials": WHOLE,
    "search_seconds": REAL,
    "seconds": REAL,
    **VOTE,
    "fitted_with_weights": pa.bool_(),
    # A later score goes last, so that no released column moves.
    **{name: REAL for name in SCORES if name not in FIRST_SCORES},
}
LISTS = {
    "trials": {
        "stage": WHOLE,
        "chosen_encoding": TEXT,
        "settings": TEXT,
        "neighbors": WHOLE,
        "score": REAL,
        "seconds": REAL,
        "reason": TEXT,
        **VOTE,
    },
    "measures": {"measure": TEXT, "step": WHOLE, "value": REAL},
    "predictions": {
        "row": WHOLE,
        "truth": TEXT,
        "predicted": TEXT,
        "probabilities": pa.list_(REAL),
    },
    "arrays": {"name": TEXT, "shape": pa.list_(WHOLE), "values": pa.list_(REAL)},
}
SCHEMA = pa.schema(SCALARS | {name: pa.list_(pa.struct(kinds)) for name, kinds in LISTS.items()})


def write_result(path: Path, job: Job, result: dict[str, Any], versions: dict[str, str]) -> None:
    row: dict[str, Any] = {name: [] for name in LISTS} | job.labels | result
    parquet.write(
        path, "job", pa.Table.from_pylist([row], SCHEMA), job=vars(job), versions=versions
    )


def read_result(path: Path, job: Job, columns: list[str]) -> tuple[pa.Table, dict[str, str]]:
    """Some columns of `job`'s result, and the versions of the libraries that made it."""
    table, about = parquet.read(path, "job", columns)
    for key, planned in vars(job).items():
        if about["job"].get(key) != planned:
            raise InputError(
                f"{path} was made with {key} {about['job'].get(key)!r}, but the study asks for "
                f"{planned!r}; delete it and run again"
            )
    return table, about["versions"]
