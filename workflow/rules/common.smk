def script_command(name):
    """Rules use `shell`, since `script` starts slower and runs again whenever its file is touched."""
    command = shlex.join([sys.executable, str(HOME / "workflow" / "scripts" / f"{name}.py")])
    return command.replace("{", "{{").replace("}", "}}")


def table_of(wildcards):
    # The job's name covers the table's content, so a table made again changes nothing.
    return ancient(f"{STUDY}/data/{PLAN.jobs[wildcards.job].table}.parquet")


if workflow.local_exec:
    # With its default limit on the rate of jobs, Snakemake 9.27 adds a self-renewing timer for each
    # job that ends, until the scheduler takes a whole core. No option lifts the limit.
    workflow.scheduling_settings.max_jobs_per_timespan = None
