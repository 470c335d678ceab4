rule fit:
    """Tune one method on one split, and score the winner on its test rows."""
    input:
        table_of,
    output:
        STUDY + "/jobs/{job}.parquet",
    log:
        STUDY + "/logs/jobs/{job}.log",
    conda:
        "../../envs/environment.yaml"
    threads: 1
    params:
        job=lambda wildcards: PLAN.jobs[wildcards.job].to_json(),
    message:
        "fit {wildcards.job}"
    shell:
        script_command("fit") + " {params.job:q} {input:q} {output:q} > {log:q} 2>&1"
