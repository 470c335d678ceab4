rule prepare:
    """Write a typed table: of a user's file, or of a catalogue set, downloading it if need be."""
    output:
        f"{STUDY}/data/{{table}}.parquet",
    log:
        f"{STUDY}/logs/data/{{table}}.log",
    localrule: True  # compute nodes may have no network
    conda:
        "../../envs/environment.yaml"
    params:
        step=lambda wildcards: PLAN.tables[wildcards.table].step,
        name=lambda wildcards: PLAN.tables[wildcards.table].origin,
        recipe=lambda wildcards: PLAN.tables[wildcards.table].recipe.model_dump_json(),
    message:
        "prepare {params.name}"
    shell:
        "printf %s {params.recipe:q} | "
        + step_command("{params.step}")
        + " {params.name:q} - {output:q} > {log:q} 2>&1"
