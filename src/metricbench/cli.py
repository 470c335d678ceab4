"""The `metricbench` command. Each part imports what it needs, so that `run` starts at once."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from metricbench._utils.config_model import validated
from metricbench._utils.files import write_text
from metricbench.commands.options import READING, UNDERSTANDING, with_options
from metricbench.errors import InputError
from metricbench.runner.command import snakemake_command
from metricbench.runner.steps import exit_on_input_error
from metricbench.tuning.scores import SCORES

app = typer.Typer(
    help="A benchmark of metric learning.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


File = Annotated[Path, typer.Argument(help="CSV, TSV, Excel, Parquet, ARFF, KEEL, SPSS or Stata.")]
Target = Annotated[
    str, typer.Option(help="The column to predict; its position if there is no header.")
]
Score = Annotated[
    str | None,
    typer.Option(help=f"To tune for and rank by: {', '.join(SCORES)}."),
]


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the study in ./config.yaml, or the default one, writing under ./results.

    Takes any Snakemake option, such as --cores 4, --configfile FILE or --dry-run.
    """
    os.execv(sys.executable, snakemake_command(context.args))


@app.command()
@with_options(UNDERSTANDING | READING)
def describe(
    options: dict[str, Any],
    file: File,
    target: Annotated[str | None, typer.Option(help="The column to predict, if any.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="For a program to read.")] = False,
) -> None:
    """Show how a file is understood: each column's kind and levels, and why."""
    from metricbench.commands import describe
    from metricbench.data.schema import FileOptions

    about = describe.understood(file, validated(FileOptions, options | {"target": target}))
    if as_json:
        print(describe.as_json(about))
    else:
        describe.print_decisions(about)


@app.command()
@with_options(UNDERSTANDING | READING)
def init(
    options: dict[str, Any],
    file: File,
    target: Target,
    score: Score = None,
    output: Annotated[Path, typer.Option(help="Where to write the study.")] = Path("config.yaml"),
) -> None:
    """Write a study of a file, with every decision in it to correct."""
    from metricbench.commands.describe import entry_of
    from metricbench.commands.init import study_text

    if output.exists():
        raise InputError(f"{output} exists already; name another file with --output")
    write_text(output, study_text(entry_of(file, target, options), score))
    print(f"Wrote {output}. Correct it, then run: metricbench compare {output}")


@app.command()
@with_options(UNDERSTANDING | READING)
def compare(
    options: dict[str, Any],
    file: Annotated[Path, typer.Argument(help="A data file, or a study that init wrote.")],
    target: Annotated[str | None, typer.Option(help="The column to predict.")] = None,
    score: Score = None,
    cores: Annotated[int | None, typer.Option(min=1, help="By default, all.")] = None,
) -> None:
    """Compare distances on a file. Writes a report, and the best as a model."""
    from metricbench.commands.compare import run_study
    from metricbench.commands.describe import entry_of
    from metricbench.commands.init import study_text

    if file.suffix.lower() in (".yaml", ".yml"):
        for key, value in ({"target": target, "score": score} | options).items():
            if value is not None:
                raise InputError(f"set {key} in {file}, not on the command line")
    elif target is None:
        raise InputError("name the column to predict with --target")
    else:
        entry = entry_of(file, target, options)
        text, file = study_text(entry, score), Path("results", entry.name, "study.yaml")
        write_text(
            file, f"# Each `compare` of the data file writes this anew; edit a copy.\n{text}"
        )
    run_study(file, str(cores or "all"))


@app.command()
@with_options(READING)
def predict(
    options: dict[str, Any],
    model: Annotated[Path, typer.Argument(help="A model that compare saved.")],
    file: File,
    output: Annotated[
        Path | None, typer.Option(help="A CSV file to write, in place of printing.")
    ] = None,
    certify_up_to: Annotated[
        int | None,
        typer.Option(
            min=0, help="Certify at most this many changes, which is quicker; 0 for none."
        ),
    ] = None,
) -> None:
    """Give each row's label and probabilities as CSV. Columns are matched by name.

    The column `certified` says how many answers can change without changing the label.
    """
    from metricbench.commands.predict import predictions
    from metricbench.data.schema import ReadOptions

    if output and output.resolve() in (file.resolve(), model.resolve()):
        raise InputError(f"--output would overwrite {output}, which is an input")
    text, notes = predictions(model, file, validated(ReadOptions, options), certify_up_to)
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
    if output:
        # Without a byte order mark, Excel guesses another charset.
        write_text(output, text if text.isascii() else f"\ufeff{text}")
    else:
        print(text, end="")


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="A study's folder, such as results/default.")],
) -> None:
    """Make a study's tables, plots and page again, from its stored results alone."""
    from metricbench.report import page

    page.main(str(folder), *map(str, sorted(folder.glob("models/*.parquet"))))
    print(f"Report: {folder / 'report.html'}")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    exit_on_input_error(app)
