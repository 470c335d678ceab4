rule prepare:
    """Download a data set if the cache lacks it, and write its typed table."""
    output:
        STUDY + "/data/{table}.parquet",
    log:
        STUDY + "/logs/data/{table}.log",
    localrule: True  # compute nodes may have no network
    conda:
        "../../envs/environment.yaml"
    params:
        name=lambda wildcards: PLAN.tables[wildcards.table][0],
        recipe=lambda wildcards: PLAN.tables[wildcards.table][1].model_dump_json(),
    message:
        "prepare {params.name}"
    shell:
        script_command("prepare") + " {params.name:q} {params.recipe:q} {output:q} > {log:q} 2>&1"
