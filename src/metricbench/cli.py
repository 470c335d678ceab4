"""The `metricbench` command."""

import os
import sys
from pathlib import Path

import typer

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """A benchmark of metric learning."""


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the study in ./config.yaml, or the default one, writing under ./results.

    Takes any Snakemake option, such as --cores 4, --configfile FILE or --dry-run.
    """
    pipeline = _pipeline_folder()
    # The user's options come last, and so win.
    command = [sys.executable, "-P", "-m", "snakemake", "--cores", "all"]
    command += ["--snakefile", str(pipeline / "Snakefile")]
    if not any(option.startswith("--workflow-profile") for option in context.args):
        command += [f"--workflow-profile={pipeline / 'profiles' / 'default'}"]
    os.execv(sys.executable, [*command, *context.args])


def _pipeline_folder() -> Path:
    """Inside the package when installed from a wheel; otherwise the checkout."""
    package = Path(__file__).parent
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parents[1]
