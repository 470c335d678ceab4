"""What the Snakefile needs: a plan or one line on why there is none, and the closing words."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from metricbench._utils.files import sha256_of
from metricbench._utils.imports import module_of
from metricbench.errors import InputError
from metricbench.runner.failures import failure_lines, gave_nothing
from metricbench.runner.locks import lock_advice
from metricbench.runner.steps import STEPS
from metricbench.study.baselines import config_with_baselines
from metricbench.study.digests import source_digest
from metricbench.study.plan import Plan, make_plan
from metricbench.study.preflight import check_methods
from metricbench.study.spec import digest

TEMPLATES = Path(__file__).parents[1] / "report" / "templates"
DEFAULT_RATE_LIMIT = (100, 1)
WIDEST = 200


def plan_or_exit(config: Mapping[str, Any], check_estimators: bool) -> Plan:
    try:
        plan = make_plan(config_with_baselines(config))
        if check_estimators:
            check_methods(plan)
    except InputError as error:
        # Snakemake would print any other exception with a traceback.
        sys.exit(f"Error in the config: {error}")
    return plan


def report_code() -> str:
    """Changes with the report's code and templates."""
    templates = sorted(map(sha256_of, TEMPLATES.iterdir()))
    return digest([source_digest([module_of(STEPS["report"])], everything=True), templates])


def warn_of_a_lock(folder: str) -> None:
    if advice := lock_advice(folder, sys.orig_argv):
        print(advice, file=sys.stderr, flush=True)


def remove(paths: Iterable[str | Path]) -> None:
    for path in map(Path, paths):
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


def lift_rate_limit(workflow: Any) -> None:
    """Unless the user has set one.

    With its default limit, Snakemake 9.27 adds a self-renewing timer for each job that ends, until
    its scheduler takes a whole core. No option lifts the limit.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == DEFAULT_RATE_LIMIT:
        workflow.scheduler.job_rate_limiter = None


def force(workflow: Any, file: str) -> None:
    """As `--forcerun` would. An input function can call this, since the DAG exists by then."""
    workflow.dag.forcefiles.add(file)


def finish(plan: Plan, folder: str, manifest: str) -> None:
    """Print the table, the failures and the report's path, unless the run asked for other files."""
    planned, report = Path(manifest), Path(folder, "report.html")
    if not (
        planned.exists() and report.exists() and planned.stat().st_mtime <= report.stat().st_mtime
    ):
        return
    lines = ["", summary_text(Path(folder)), *failure_lines(plan, Path(folder))]
    encoding, text = (
        sys.stdout.encoding or "ascii",
        "\n".join([*lines, f"Report: {report.absolute()}"]),
    )
    print(text.encode(encoding, "replace").decode(encoding), flush=True)
    if methods := gave_nothing(plan, Path(folder)):
        sys.exit(f"Error: no job of {', '.join(methods)} gave a result")


def summary_text(folder: Path) -> str:
    """The ranking stands for a table that is too wide for a terminal."""
    table, ranking = (folder / "table.md").read_text(encoding="utf-8"), folder / "ranking.md"
    if (
        ranking.exists()
        and max(len(line) for line in table.splitlines() if line[:1] == "|") > WIDEST
    ):
        return ranking.read_text(encoding="utf-8")
    return table
