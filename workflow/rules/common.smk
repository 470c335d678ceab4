DEEP_METHODS = {re.escape(job.method) for job in PLAN.jobs.values() if sizes.is_deep(job)}
DEEP_JOBS = f"[^/]+/({'|'.join(sorted(DEEP_METHODS))})/[^/]+"


def script_command(name):
    """Rules use `shell`, since `script` starts slower and runs again whenever its file is touched."""
    command = shlex.join([sys.executable, "-P", str(HOME / "workflow" / "scripts" / f"{name}.py")])
    return command.replace("{", "{{").replace("}", "}}")


def table_file(name):
    # Its name covers its content, so a table that is made again changes nothing.
    return ancient(f"{STUDY}/data/{name}.parquet")


def study_folder(wildcards, output):
    return str(Path(output[0]).parent)


def from_size(estimate):
    return lambda wildcards, attempt: estimate(PLAN, PLAN.jobs[wildcards.job], attempt)
