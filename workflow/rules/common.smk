GPU_METHODS = [re.escape(name) for name, method in PLAN.methods.items() if method.gpu]
GPU_JOBS = f"[^/]+/({'|'.join(GPU_METHODS)})/[^/]+"


def step_command(step):
    """Rules use `shell`, since `script` starts slower and runs again whenever its file is touched."""
    command = shlex.join([sys.executable, "-P", str(HOME / "workflow" / "scripts" / "step.py")])
    return command.replace("{", "{{").replace("}", "}}") + f" {step}"


def forking_command(step):
    """For a step that spends its threads on processes, each of which has one."""
    return "".join(f"{name}=1 " for name in THREAD_LIMITS) + step_command(step)


def table_file(name):
    # Its name covers its content, so a table that is made again changes nothing.
    return ancient(f"{STUDY}/data/{name}.parquet")


def table_of_job(wildcards):
    if wildcards.job in OUTDATED:
        force(workflow, f"{STUDY}/jobs/{wildcards.job}.parquet")
    return table_file(PLAN.jobs[wildcards.job].table)


def study_folder(wildcards, output):
    return str(Path(output[0]).parent)


def manifest_to_collect(wildcards):
    # Without its own records, Snakemake would keep scores that an earlier manifest led to.
    is_new = not Path(MANIFEST).exists()
    if workflow.is_main_process and (is_new or has_outdated_scores(PLAN, Path(STUDY))):
        force(workflow, f"{STUDY}/scores.parquet")
    return MANIFEST
