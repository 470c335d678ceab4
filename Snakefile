"""metricbench: data sets x encodings x methods x seeds, then tables, plots and a report."""

import shlex
import sys
from pathlib import Path

from metricbench.study.launch import plan_or_exit, print_summary
from metricbench.study.manifest import manifest_name, write_manifest
from metricbench.warm.server import start_server

HOME = Path(workflow.basedir)


configfile: "config.yaml" if Path("config.yaml").exists() else str(HOME / "config.yaml")


PLAN = plan_or_exit(config, check_estimators=workflow.is_main_process)
STUDY = f"results/{PLAN.config.name}"
JOBS = [f"{STUDY}/jobs/{name}.parquet" for name in PLAN.jobs]
MANIFEST = f"{STUDY}/plan/{manifest_name(PLAN)}.json"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/report.smk"


rule all:
    input:
        rules.report.output,
        rules.collect.output,
        # Snakemake does not miss a file that only an existing output depends on.
        MANIFEST,
        JOBS,
    default_target: True


onstart:
    if workflow.local_exec:
        start_server()
        # With its default limit on the rate of jobs, Snakemake 9.27 adds a self-renewing timer for
        # each job that ends, until its scheduler takes a whole core. No option lifts the limit.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    print_summary(STUDY, MANIFEST)
