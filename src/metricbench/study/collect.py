"""From the planned result files to a study's three tables: scores, measures and trials."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from metricbench._utils import parquet
from metricbench.errors import InputError
from metricbench.study.results import SCALARS, SCHEMA, read_result
from metricbench.study.spec import LABELS, Job

LONG_TABLES = ("measures", "trials")
BATCH = 200  # one-row tables take far more memory than their values, until they are combined


def main(manifest: str, folder: str) -> None:
    tables, about = collect(Path(manifest), Path(folder))
    for name in LONG_TABLES:
        parquet.write(Path(folder, f"{name}.parquet"), name, tables[name])
    parquet.write(Path(folder, "scores.parquet"), "scores", tables["scores"], **about)


def collect(
    manifest: Path, folder: Path, partial: bool = False
) -> tuple[dict[str, pa.Table], dict[str, Any]]:
    """The tables, and what describes them. If `partial`, an unread result is "missing"."""
    planned = json.loads(manifest.read_text(encoding="utf-8"))
    jobs, columns = [Job(**spec) for spec in planned["jobs"]], [*SCALARS, *LONG_TABLES]
    batches = []
    versions: dict[str, list[str]] = {}
    for start in range(0, len(jobs), BATCH):
        rows = []
        for job in jobs[start : start + BATCH]:
            path = folder / "jobs" / f"{job.name}.parquet"
            try:
                row, used = read_result(path, job, columns)
            except InputError as error:
                if not partial:
                    raise
                reason = str(error) if path.exists() else _why_missing(job, folder)
                missing = job.labels | {"status": "missing", "reason": reason}
                row, used = pa.Table.from_pylist([missing], SCHEMA).select(columns), {}
            rows.append(row.replace_schema_metadata().cast(pa.schema(map(SCHEMA.field, columns))))
            for library, version in used.items():
                versions[library] = sorted({version, *versions.get(library, [])})
        batches.append(pa.concat_tables(rows).combine_chunks())
    tables = {
        name: pa.concat_tables(unnested(batch, name) for batch in batches) for name in LONG_TABLES
    }
    tables["scores"] = pa.concat_tables(batches).select(list(SCALARS))
    table_of = {job.dataset: folder / "data" / f"{job.table}.parquet" for job in jobs}
    for dataset in planned["study"]["datasets"]:
        if (table := table_of.get(dataset["name"])) and (table.exists() or not partial):
            header = parquet.read(table, "table", [])[1]
            dataset |= {"class_names": header["columns"][-1]["levels"], "table": header["about"]}
    return tables, {"study": planned["study"], "versions": versions}


def _why_missing(job: Job, folder: Path) -> str:
    logs = (
        folder / "logs" / "jobs" / f"{job.name}.log",
        folder / "logs" / "data" / f"{job.table}.log",
    )
    prepared = (folder / "data" / f"{job.table}.parquet").exists()
    return f"No result; see {logs[0] if prepared else logs[1]}"


def unnested(results: pa.Table, name: str) -> pa.Table:
    """One row per entry of the nested column, led by its job's labels."""
    table = results.select(LABELS).take(pc.list_parent_indices(results[name]))
    entries = pc.list_flatten(results[name])
    for field, values in zip(entries.type, entries.flatten(), strict=True):
        table = table.append_column(field.name, values)
    return table
