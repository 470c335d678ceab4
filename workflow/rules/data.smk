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
        module=lambda wildcards: PLAN.tables[wildcards.table].module,
        name=lambda wildcards: PLAN.tables[wildcards.table].origin,
        recipe=lambda wildcards: PLAN.tables[wildcards.table].recipe.model_dump_json(),
    message:
        "prepare {params.name}"
    shell:
        "printf %s {params.recipe:q} | "
        + script_command("prepare")
        + " {params.module:q} {params.name:q} {output:q} > {log:q} 2>&1"
