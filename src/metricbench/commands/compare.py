"""Running a study behind a progress bar, with Snakemake's own output in a log."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from metricbench._utils import parquet
from metricbench.commands.describe import print_overview, printable, terminal
from metricbench.commands.outlook import outlook_of
from metricbench.data.description import Description
from metricbench.data.prepare_file import prepare_file, read_sheet
from metricbench.data.reading.sheet import Sheet
from metricbench.data.schema import FileRecipe
from metricbench.data.table_file import load_table, save_table
from metricbench.errors import InputError
from metricbench.runner.command import snakemake_command
from metricbench.runner.failures import failure_lines, gave_nothing, log_of
from metricbench.runner.hooks import summary_text
from metricbench.runner.lifeline import LIFELINE
from metricbench.runner.locks import lock_advice
from metricbench.study.baselines import config_with_baselines
from metricbench.study.plan import Plan, make_plan
from metricbench.study.preflight import check_methods


def read_keys(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} is not a study; `metricbench init` writes one")
    return values


def run_study(
    config_file: Path, cores: int | None, sheets: dict[str, Sheet], notes: list[str]
) -> None:
    """`sheets` are the files that have been read already, by the name of their data set.

    `notes` are printed with the estimate of its time.
    """
    config = config_with_baselines(read_keys(config_file))
    plan, folder = make_plan(config), Path("results", config.name)
    check_methods(plan)
    for about in _prepare_files(plan, folder, sheets):
        assert about.target
        if "order" in config.scorer.needs and about.target.kind != "ordinal":
            raise InputError(
                f"the score {config.score} needs ordered classes, and those of "
                f"{about.target.name!r} have no known order"
            )
        print_overview(about)
    cores, outlook = outlook_of(plan, folder, cores)
    terminal().print("\n".join(map(printable, [*notes, *outlook])))
    # Or a config.yaml in the directory would fill in the keys that this study leaves out.
    alone = ["--replace-workflow-config", "--configfile", str(config_file.absolute())]
    command = snakemake_command(["--cores", str(cores), *alone])
    if advice := lock_advice(str(folder), command):
        raise InputError(advice)
    log = folder / "logs" / "snakemake.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    succeeded = _run_with_progress(command, plan, folder, log)
    failed = gave_nothing(plan, folder) if (folder / "report.html").exists() else []
    if not succeeded and not failed:
        raise InputError(_why_it_stopped(plan, folder, log))
    _print_outcome(plan, folder)
    if failed:
        raise InputError(f"no job of {', '.join(failed)} gave a result")


def _why_it_stopped(plan: Plan, folder: Path, log: Path) -> str:
    logs = {name: log_of(name, folder) for name in plan.jobs}
    crashed = [
        name
        for name in plan.jobs
        if logs[name].exists() and not (folder / "jobs" / f"{name}.parquet").exists()
    ]
    if not crashed:
        printed = log.read_text(encoding="utf-8", errors="replace")
        causes = re.findall(r"(?m)^\s*Error(?: in the config)?: (.*)", printed)
        return causes[0] if causes else f"the study did not finish; {log} says why"
    methods = ", ".join(dict.fromkeys(plan.jobs[name].method for name in crashed))
    last = (
        logs[crashed[0]].read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
    )
    message = (
        f"{len(crashed)} job(s) of {methods} stopped: {printable(last.removeprefix('Error: '))}\n"
        f"The first one's log: {logs[crashed[0]]}"
    )
    if (partial := folder / "partial-report.html").exists():
        message += f"\nThe other results: {partial}"
    return message


def _prepare_files(plan: Plan, folder: Path, sheets: dict[str, Sheet]) -> list[Description]:
    """Write the tables of the user's files where Snakemake finds them, so that it reads none."""
    described, sheets = {}, dict(sheets)
    for name, planned in plan.tables.items():
        if isinstance(recipe := planned.recipe, FileRecipe):
            path = folder / "data" / f"{name}.parquet"
            if not path.exists():
                if planned.origin not in sheets:
                    sheets[planned.origin] = read_sheet(Path(recipe.file), recipe.options)
                save_table(prepare_file(recipe, sheets[planned.origin]), path)
            described[planned.origin] = load_table(path).description
    return [about for about in described.values() if about]


def _run_with_progress(command: list[str], plan: Plan, folder: Path, log: Path) -> bool:
    files = [folder / "jobs" / f"{name}.parquet" for name in plan.jobs]
    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    # Leaving the block below closes Snakemake's input, which ends it, and waits for that.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            env=os.environ | {LIFELINE: "1"},
        ) as snakemake,
        Progress(*columns, console=terminal(stderr=True), speed_estimate_period=600) as progress,
    ):
        task = progress.add_task(
            "Tuning and testing", total=len(files), completed=sum(map(Path.exists, files))
        )
        while True:
            try:
                snakemake.wait(0.5)
            except subprocess.TimeoutExpired:
                pass
            except KeyboardInterrupt:  # Snakemake needs a moment to unlock
                assert snakemake.stdin
                snakemake.stdin.close()
                snakemake.wait()
                raise
            done = sum(map(Path.exists, files))
            last = (
                {"description": "Fitting to all rows, and reporting"} if done == len(files) else {}
            )
            progress.update(task, completed=done, **last)  # type: ignore[arg-type]
            if snakemake.returncode is not None:
                return snakemake.returncode == 0


def _print_outcome(plan: Plan, folder: Path) -> None:
    lines = [*summary_text(folder).splitlines(), *failure_lines(plan, folder), ""]
    lines += [*(folder / "verdict.txt").read_text(encoding="utf-8").splitlines(), ""]
    for path in sorted(folder.glob("models/*.parquet"), reverse=True):
        header = parquet.read(path, "model", [])[1]
        role = "the best of the distances" if "distance" in header else "the winner"
        lines.append(f"Model, {role} ({header['method']}): {path}")
    terminal().print("\n".join(map(printable, ["", *lines, f"Report: {folder / 'report.html'}"])))
