rule manifest:
    """List the study's jobs. The file's name changes with them, which renews the tables."""
    output:
        MANIFEST,
    log:
        f"{STUDY}/logs/manifest.log",
    priority: 1  # a partial report needs it
    localrule: True
    message:
        "list the jobs"
    run:
        write_manifest(PLAN, Path(output[0]))


rule report_code:
    """An empty file, whose name changes with the report's code and so renews the report."""
    output:
        REPORT_CODE,
    log:
        f"{STUDY}/logs/report_code.log",
    localrule: True
    message:
        "note the report's code"
    run:
        write_alone(Path(output[0]), "")


rule collect:
    input:
        JOBS,
        [table_file(name) for name in PLAN.tables],
        manifest=manifest_to_collect,
    output:
        expand(f"{STUDY}/{{table}}.parquet", table=["scores", "measures", "trials"]),
    log:
        f"{STUDY}/logs/collect.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    params:
        folder=study_folder,
    message:
        "collect the results"
    shell:
        step_command("collect") + " {input.manifest:q} {params.folder:q} > {log:q} 2>&1"


rule report:
    input:
        rules.collect.output,
        REPORT_CODE,
        models=MODELS,
    output:
        report(f"{STUDY}/report.html", category="Report"),
        [report(f"{STUDY}/table.{kind}", category="Tables") for kind in ("csv", "md", "tex")],
        f"{STUDY}/verdict.txt",
        report(directory(f"{STUDY}/plots"), patterns=["{name}.png"], category="Plots"),
    log:
        f"{STUDY}/logs/report.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 4
    params:
        folder=study_folder,
    message:
        "write the tables, plots and report"
    shell:
        forking_command("report") + " {params.folder:q} {threads} > {log:q} 2>&1"
