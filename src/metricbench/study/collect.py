"""From the planned result files to a study's three tables: scores, measures and trials."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from metricbench import storage
from metricbench.study.results import SCORES, read_result
from metricbench.study.spec import LABELS, Job

LONG_TABLES = ("measures", "trials")


def main(manifest: str, folder: str) -> None:
    planned = json.loads(Path(manifest).read_text(encoding="utf-8"))
    rows, versions = [], {}
    for job in (Job(**spec) for spec in planned["jobs"]):
        path = Path(folder, "jobs", f"{job.name}.parquet")
        row, used = read_result(path, job, [*SCORES, *LONG_TABLES])
        rows.append(row.replace_schema_metadata())
        for library, version in used.items():
            versions[library] = sorted({version, *versions.get(library, [])})
    results = pa.concat_tables(rows).combine_chunks()
    for name in LONG_TABLES:
        storage.write(Path(folder, f"{name}.parquet"), name, _unnested(results, name))
    scores = results.select(list(SCORES))
    about = {"study": planned["study"], "versions": versions}
    storage.write(Path(folder, "scores.parquet"), "scores", scores, **about)


def _unnested(results: pa.Table, name: str) -> pa.Table:
    """One row per entry of the nested column, led by its job's labels."""
    table = results.select(LABELS).take(pc.list_parent_indices(results[name]))
    entries = pc.list_flatten(results[name])
    for field, values in zip(entries.type, entries.flatten(), strict=True):
        table = table.append_column(field.name, values)
    return table
