onstart:
    mark_as_running(STUDY)
    if any(job.rule.name == "collect" for job in workflow.dag.needrun_jobs()):
        # If this run fails, an older summary must not pass for its own.
        remove([*rules.report.output, *rules.collect.output, f"{STUDY}/models"])
        remove([*Path(STUDY).glob("ranking.*"), *Path(STUDY).glob("by-*")])
    if workflow.local_exec:
        start_server()
        lift_rate_limit(workflow)
    end_with_parent()


onsuccess:
    finish(PLAN, STUDY, MANIFEST)


onerror:
    if Path(MANIFEST).exists() and any(Path(job).exists() for job in JOBS):
        shell(step_command("partial_report") + " {MANIFEST:q} {STUDY:q} || true")
