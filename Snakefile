# metricbench: data sets x encodings x methods x seeds, then tables, plots and a report.

import re
import shlex
import sys
from pathlib import Path

from snakemake.utils import min_version

from metricbench.runner.failures import has_outdated_scores, outdated_jobs
from metricbench.runner.hooks import (
    finish,
    force,
    lift_rate_limit,
    plan_or_exit,
    remove,
    report_code,
    warn_of_a_lock,
)
from metricbench.runner.lifeline import end_with_parent
from metricbench.runner.locks import mark_as_running
from metricbench.runner.resources import Needs
from metricbench.study.manifest import manifest_name, write_alone, write_manifest
from metricbench.runner.fork_server import THREAD_LIMITS
from metricbench.runner.fork_server.server import start_server

min_version("9.27")

HOME = Path(str(workflow.current_basedir))


# A study that joins stored results takes its defaults from them, and from no other config.
if "baselines" not in config or not workflow.overwrite_configfiles:

    configfile: "config.yaml" if Path("config.yaml").exists() else str(HOME / "config.yaml")


PLAN = plan_or_exit(config, check_estimators=workflow.is_main_process)
STUDY = f"results/{PLAN.config.name}"
JOBS = [f"{STUDY}/jobs/{name}.parquet" for name in PLAN.jobs]
MODELS = [f"{STUDY}/models/{name}.parquet" for name in PLAN.models]
MANIFEST = f"{STUDY}/plan/{manifest_name(PLAN)}.json"
REPORT_CODE = f"{STUDY}/plan/{report_code()}.report-code"
NEEDS = Needs(PLAN, Path(STUDY))
OUTDATED = set()
if workflow.is_main_process:
    warn_of_a_lock(STUDY)
    OUTDATED = outdated_jobs(PLAN, Path(STUDY))


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/hooks.smk"


# Snakemake does not miss a file that only an existing output depends on, so all are named.
rule all:
    default_target: True
    input:
        rules.report.output,
        rules.collect.output,
        [MANIFEST, REPORT_CODE, *MODELS, *JOBS],
