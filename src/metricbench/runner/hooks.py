"""What the Snakefile needs: a plan or one line on why there is none, and the closing words."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from metricbench._utils.files import sha256_of
from metricbench._utils.imports import module_of
from metricbench.data.schema import FileRecipe
from metricbench.errors import InputError
from metricbench.runner.locks import lock_advice
from metricbench.runner.steps import STEPS
from metricbench.study.config import parse_config
from metricbench.study.digests import source_digest
from metricbench.study.plan import Plan, make_plan
from metricbench.study.preflight import check_methods
from metricbench.study.recipes import PlannedTable
from metricbench.study.spec import digest

TEMPLATES = Path(__file__).parents[1] / "report" / "templates"


def plan_or_exit(config: Mapping[str, Any], check_estimators: bool) -> Plan:
    try:
        plan = make_plan(parse_config(config))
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


def prepare_step(table: PlannedTable) -> str:
    return "prepare_file" if isinstance(table.recipe, FileRecipe) else "prepare_set"


def warn_of_a_lock(folder: str) -> None:
    if advice := lock_advice(folder, sys.orig_argv):
        print(advice, file=sys.stderr, flush=True)


def remove(paths: Iterable[str]) -> None:
    for path in map(Path, paths):
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


def print_summary(folder: str, manifest: str) -> None:
    """Print the table and the report's path, unless the run asked only for other files."""
    planned, table, report = Path(manifest), Path(folder, "table.md"), Path(folder, "report.html")
    if planned.exists() and report.exists() and planned.stat().st_mtime <= report.stat().st_mtime:
        encoding = sys.stdout.encoding or "ascii"
        text = f"\n{table.read_text(encoding='utf-8')}\nReport: {report.absolute()}"
        print(text.encode(encoding, "replace").decode(encoding), flush=True)
