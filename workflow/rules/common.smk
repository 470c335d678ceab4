def script_command(name):
    """Rules use `shell`, since `script` starts slower and runs again whenever its file is touched."""
    command = shlex.join([sys.executable, str(HOME / "workflow" / "scripts" / f"{name}.py")])
    return command.replace("{", "{{").replace("}", "}}")


def table_of(wildcards):
    # The job's name covers the table's content, so a table made again changes nothing.
    return ancient(f"{STUDY}/data/{PLAN.jobs[wildcards.job].table}.parquet")
