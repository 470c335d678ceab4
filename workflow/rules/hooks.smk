onstart:
    mark_as_running(STUDY)
    if any(job.rule.name == "collect" for job in workflow.dag.needrun_jobs()):
        # If this run fails, an older summary must not pass for its own.
        remove([*rules.report.output, *rules.collect.output, f"{STUDY}/models"])
    if workflow.local_exec:
        start_server()
        # With its default limit on the rate of jobs, Snakemake 9.27 adds a self-renewing timer for
        # each job that ends, until its scheduler takes a whole core. No option lifts the limit.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    print_summary(STUDY, MANIFEST)


onerror:
    if Path(MANIFEST).exists() and any(Path(job).exists() for job in JOBS):
        shell(step_command("partial_report") + " {MANIFEST:q} {STUDY:q} || true")
