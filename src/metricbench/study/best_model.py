"""The last step of a study of a user's file: its best distance, fitted to all the rows."""

import json
from pathlib import Path

from metricbench._utils import parquet
from metricbench.data.table_file import load_table
from metricbench.errors import InputError
from metricbench.models.model import fit_model
from metricbench.models.model_file import save_model
from metricbench.study.spec import Job
from metricbench.study.standings import best_first, by_split
from metricbench.tuning.defaults import FOLDS
from metricbench.tuning.scores import SCORES
from metricbench.tuning.splits import seed_from


def main(manifest: str, scores_file: str, table: str, dataset: str, output: str) -> None:
    planned = json.loads(Path(manifest).read_text(encoding="utf-8"))
    jobs = {
        (job["method"], job["encoding"]): Job(**job)
        for job in planned["jobs"]
        if job["dataset"] == dataset
    }
    score = planned["study"]["config"]["score"]
    scores = parquet.read(Path(scores_file), "scores")[0].to_pandas()
    own = by_split(scores[scores["dataset"] == dataset], score)
    for cell in best_first(own, SCORES[score].sign):
        if (job := jobs[cell]).method in planned["storable"]:
            folds = job.split.get("folds", FOLDS)
            model = fit_model(job.method, job, load_table(Path(table)), folds, seed_from(dataset))
            save_model(model, Path(output), study_encoding=job.encoding)
            return
    raise InputError(f"no distance could be fitted to {dataset!r}; {scores_file} gives the reasons")
