"""The last step of a study of a user's file: its best distance, fitted to all the rows."""

import json
from pathlib import Path

from metricbench import storage
from metricbench.data.table import load_table
from metricbench.errors import InputError
from metricbench.models.files import save_model
from metricbench.models.predictor import fit_predictor
from metricbench.study.score_names import SCORES
from metricbench.study.spec import Job
from metricbench.study.splits import seed_from

USUAL_FOLDS = 3


def main(manifest: str, scores_file: str, table: str, dataset: str, output: str) -> None:
    planned = json.loads(Path(manifest).read_text(encoding="utf-8"))
    jobs = {
        (job["method"], job["encoding"]): Job(**job)
        for job in planned["jobs"]
        if job["dataset"] == dataset
    }
    score = planned["study"]["config"]["score"]
    scores = storage.read(Path(scores_file), "scores")[0].to_pandas()
    cells = scores[scores["dataset"] == dataset].groupby(["method", "encoding"], sort=False)[score]
    # As in the report, a method that failed on some splits ranks below any that never did.
    ranking = (
        (SCORES[score].sign * cells.mean().dropna())
        .to_frame()
        .assign(failed=cells.size() > cells.count())
    )
    for cell in ranking.sort_values(
        ["failed", score], ascending=[True, False], kind="stable"
    ).index:
        if (job := jobs[cell]).storable:
            folds = job.split.get("folds", USUAL_FOLDS)
            predictor = fit_predictor(
                job.method, job, load_table(Path(table)), folds, seed_from(dataset)
            )
            save_model(predictor, Path(output), study_encoding=job.encoding)
            return
    raise InputError(f"no distance could be fitted to {dataset!r}; {scores_file} gives the reasons")
