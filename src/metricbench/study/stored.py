"""A finished study's results as DataFrames, whichever release wrote them."""

import json
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from metricbench._utils import parquet
from metricbench.data.table_file import load_table
from metricbench.errors import InputError
from metricbench.study.collect import unnested
from metricbench.study.results import LISTS, SCALARS
from metricbench.study.spec import LABELS, name_of
from metricbench.tuning.prediction import Prediction


class Results:
    """What `load_results` gives. Each table is read when it is first used."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        scores, self._about = parquet.read(folder / "scores.parquet", "scores")
        self.scores = _with_columns(scores, SCALARS).to_pandas()

    @cached_property
    def trials(self) -> pd.DataFrame:
        return self._long_table("trials")

    @cached_property
    def measures(self) -> pd.DataFrame:
        return self._long_table("measures")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        if not self._jobs:
            raise InputError(f"{self._folder} has no plan/ and jobs/, which hold the predictions")
        return self._predictions_of(self._jobs)

    @cached_property
    def _jobs(self) -> list[dict[str, Any]]:
        """From the manifest, since jobs/ also keeps the results of earlier configs."""
        manifest = next(self._folder.glob("plan/*.json"), None)
        if manifest is None or not (self._folder / "jobs").is_dir():
            return []
        return json.loads(manifest.read_text(encoding="utf-8"))["jobs"]

    def _predictions_of(self, jobs: list[dict[str, Any]]) -> pd.DataFrame:
        tables = []
        for job in jobs:
            path = self._folder / "jobs" / f"{name_of(job)}.parquet"
            stored = parquet.read(path, "job", [*LABELS, "predictions"])[0]
            tables.append(_with_columns(unnested(stored, "predictions"), LISTS["predictions"]))
        return pa.concat_tables(tables, promote_options="permissive").to_pandas()

    def _pooled(self, **labels: str) -> tuple[Prediction, int] | None:
        """These jobs' test rows as one prediction, and how many distinct rows they are.

        None if their probabilities were not stored, or the table has been removed for privacy.
        """
        jobs = [job for job in self._jobs if labels.items() <= job.items()]
        rows = self._predictions_of(jobs) if jobs else pd.DataFrame()
        if rows.empty or rows["probabilities"].isna().any():
            return None
        if not (path := self._folder / "data" / f"{jobs[0]['table']}.parquet").exists():
            return None
        table = load_table(path)
        names, tested = pd.Index(table.class_names), rows["row"].to_numpy()
        shares = np.stack(rows["probabilities"])[:, np.argsort(np.argsort(table.class_names))]
        weights = None if table.weights is None else table.weights[tested]
        truth, predicted = (names.get_indexer(rows[column]) for column in ("truth", "predicted"))
        return Prediction(truth, predicted, len(names), shares, weights), len(np.unique(tested))

    def _long_table(self, name: str) -> pd.DataFrame:
        stored = parquet.read(self._folder / f"{name}.parquet", name)[0]
        return _with_columns(stored, LISTS[name]).to_pandas()


def load_results(folder: str | PathLike[str]) -> Results:
    """Read a finished study. It needs the study's folder, and none of the code that it ran.

    Parameters
    ----------
    folder : str or path-like
        Such as "results/default".

    Returns
    -------
    results : object
        Has the DataFrames `scores`, `trials`, `measures` and `predictions`, whose columns
        docs/formats.md lists. A column that an earlier release did not write is empty.
    """
    return Results(Path(folder))


def _with_columns(table: pa.Table, kinds: dict[str, pa.DataType]) -> pa.Table:
    """Later formats have only added columns, so this is their whole migration."""
    for name, kind in kinds.items():
        if name not in table.column_names:
            table = table.append_column(name, pa.nulls(len(table), kind))
    return table
