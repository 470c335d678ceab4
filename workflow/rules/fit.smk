ruleorder: fit_deep > fit


rule fit:
    """Tune one method on one split, and score the winner on its test rows."""
    input:
        table_of_job,
    output:
        f"{STUDY}/jobs/{{job}}.parquet",
    log:
        f"{STUDY}/logs/jobs/{{job}}.log",
    group:
        lambda wildcards: "short" if NEEDS.is_short(wildcards.job) else None
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: NEEDS.megabytes(wildcards.job, attempt),
        runtime=lambda wildcards, attempt: NEEDS.minutes(wildcards.job, attempt),
    params:
        job=lambda wildcards: PLAN.jobs[wildcards.job].to_json(),
    message:
        "fit {wildcards.job}"
    shell:
        step_command("fit") + " {params.job:q} {input:q} {output:q} > {log:q} 2>&1"


# A rule of their own, so that a profile can give these jobs a GPU.
use rule fit as fit_deep with:
    wildcard_constraints:
        job=GPU_JOBS,


rule model:
    """Fit the best distance to all the rows of a user's file."""
    input:
        manifest=MANIFEST,
        scores=f"{STUDY}/scores.parquet",
        table=lambda wildcards: table_file(PLAN.models[wildcards.dataset]),
    output:
        f"{STUDY}/models/{{dataset}}.parquet",
    log:
        f"{STUDY}/logs/models/{{dataset}}.log",
    conda:
        "../../envs/environment.yaml"
    threads: lambda wildcards: 5 if workflow.local_exec else 1
    resources:
        mem_mb=lambda wildcards, attempt: 4000 * 2 ** (attempt - 1),
        runtime=lambda wildcards, attempt: 60 * 3 ** (attempt - 1),
    message:
        "save a model of {wildcards.dataset}"
    shell:
        forking_command("model")
        + " {input:q} {wildcards.dataset:q} {output:q} {threads} > {log:q} 2>&1"
