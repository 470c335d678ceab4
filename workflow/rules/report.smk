rule manifest:
    """List the study's jobs. The file's name changes with them, which renews the tables."""
    output:
        MANIFEST,
    log:
        f"{STUDY}/logs/manifest.log",
    localrule: True
    message:
        "list the jobs"
    run:
        write_manifest(PLAN, Path(output[0]))


rule collect:
    input:
        manifest=MANIFEST,
        jobs=JOBS,
    output:
        expand(f"{STUDY}/{{table}}.parquet", table=["scores", "measures", "trials"]),
    log:
        f"{STUDY}/logs/collect.log",
    conda:
        "../../envs/environment.yaml"
    params:
        folder=lambda wildcards, output: str(Path(output[0]).parent),
    message:
        "collect the results"
    shell:
        script_command("collect") + " {input.manifest:q} {params.folder:q} > {log:q} 2>&1"


rule report:
    input:
        rules.collect.output,
    output:
        f"{STUDY}/report.html",
        multiext(f"{STUDY}/table", ".csv", ".md", ".tex"),
        directory(f"{STUDY}/plots"),
    log:
        f"{STUDY}/logs/report.log",
    conda:
        "../../envs/environment.yaml"
    params:
        folder=lambda wildcards, output: str(Path(output[0]).parent),
    message:
        "write the tables, plots and report"
    shell:
        script_command("report") + " {params.folder:q} > {log:q} 2>&1"
