"""The `metricbench` command. Each part imports what it needs, so that `run` starts at once."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from metricbench.commands.pipeline import snakemake_command
from metricbench.errors import InputError, exit_on_input_error
from metricbench.files import write_text
from metricbench.strict import validated
from metricbench.study.registry import OWN_DATA

app = typer.Typer(
    help="A benchmark of metric learning.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _reading(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="If the file is misread", show_default=False)


File = Annotated[Path, typer.Argument(help="CSV, TSV, Excel, Parquet, ARFF, KEEL, SPSS or Stata.")]
Target = Annotated[
    str, typer.Option(help="The column to predict; its position if there is no header.")
]
Group = Annotated[
    str | None, typer.Option(help="A column, such as a household, whose rows stay together.")
]
Score = Annotated[
    str | None,
    typer.Option(
        help="To tune for: accuracy, balanced_accuracy, macro_f1, mae or quadratic_kappa."
    ),
]
Sheet = Annotated[str | None, _reading("The workbook's sheet.")]
Separator = Annotated[str | None, _reading("Between cells: one character, or tab.")]
Decimal = Annotated[str | None, _reading("The decimal mark: . or ,")]
Charset = Annotated[str | None, _reading("Such as cp1250.")]
Header = Annotated[bool | None, _reading("Whether a row names the columns.")]
READING = ("sheet", "separator", "decimal", "charset", "header")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the study in ./config.yaml, or the default one, writing under ./results.

    Takes any Snakemake option, such as --cores 4, --configfile FILE or --dry-run.
    """
    os.execv(sys.executable, snakemake_command(context.args))


@app.command()
def describe(
    context: typer.Context,
    file: File,
    target: Target,
    group: Group = None,
    as_json: Annotated[bool, typer.Option("--json", help="For a program to read.")] = False,
    sheet: Sheet = None,
    separator: Separator = None,
    decimal: Decimal = None,
    charset: Charset = None,
    header: Header = None,
) -> None:
    """Show how a file is understood: each column's kind and levels, and why."""
    from metricbench.commands import describe

    about = describe.understood(_entry(context))
    if as_json:
        print(describe.as_json(about))
    else:
        describe.print_decisions(about)


@app.command()
def init(
    context: typer.Context,
    file: File,
    target: Target,
    group: Group = None,
    score: Score = None,
    output: Annotated[Path, typer.Option(help="Where to write the study.")] = Path("config.yaml"),
    sheet: Sheet = None,
    separator: Separator = None,
    decimal: Decimal = None,
    charset: Charset = None,
    header: Header = None,
) -> None:
    """Write a study of a file, with every decision in it to correct."""
    if output.exists():
        raise InputError(f"{output} exists already; name another file with --output")
    write_text(output, _study(context))
    print(f"Wrote {output}. Correct it, then run: metricbench compare {output}")


@app.command()
def compare(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A data file, or a study that init wrote.")],
    target: Annotated[str | None, typer.Option(help="The column to predict.")] = None,
    group: Group = None,
    score: Score = None,
    cores: Annotated[int | None, typer.Option(min=1, help="By default, all.")] = None,
    sheet: Sheet = None,
    separator: Separator = None,
    decimal: Decimal = None,
    charset: Charset = None,
    header: Header = None,
) -> None:
    """Compare distances on a file. Writes a report, and the best as a model."""
    from metricbench.commands.compare import run_study
    from metricbench.commands.describe import study_name

    if file.suffix.lower() in (".yaml", ".yml"):
        if given := [
            key for key in ("target", "group", "score", *READING) if context.params[key] is not None
        ]:
            raise InputError(f"set {given[0]} in {file}, not on the command line")
    elif target is None:
        raise InputError("name the column to predict with --target")
    else:
        text, file = _study(context), Path("results", study_name(file), "study.yaml")
        write_text(
            file, f"# Each `compare` of the data file writes this anew; edit a copy.\n{text}"
        )
    run_study(file, str(cores or "all"))


@app.command()
def predict(
    context: typer.Context,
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
    sheet: Sheet = None,
    separator: Separator = None,
    decimal: Decimal = None,
    charset: Charset = None,
    header: Header = None,
) -> None:
    """Give each row's label and probabilities as CSV. Columns are matched by name.

    The column `certified` says how many answers can change without changing the label.
    """
    from metricbench.commands.predict import predictions
    from metricbench.data.schema import ReadOptions

    if output and output.resolve() in (file.resolve(), model.resolve()):
        raise InputError(f"--output would overwrite {output}, which is an input")
    options = validated(ReadOptions, _given(context, *READING))
    text, notes = predictions(model, file, options, certify_up_to)
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
    if output:
        write_text(
            output, text if text.isascii() else f"\ufeff{text}"
        )  # or Excel guesses another charset
    else:
        print(text, end="")


def _given(context: typer.Context, *keys: str) -> dict[str, Any]:
    return {key: context.params[key] for key in keys if context.params[key] is not None}


def _entry(context: typer.Context) -> Any:
    from metricbench.commands.describe import study_name
    from metricbench.study.config import DatasetEntry

    file = Path(context.params["file"])
    given = _given(context, "target", "group", *READING)
    return validated(DatasetEntry, {"name": study_name(file), "file": str(file), **given})


def _study(context: typer.Context) -> str:
    from metricbench.commands.describe import as_config, understood
    from metricbench.study.config import Config

    entry = _entry(context)
    study = {
        "methods": OWN_DATA["methods"],
        "score": context.params["score"] or "accuracy",
        "seeds": list(range(OWN_DATA["n_splits"])),
        "trials": OWN_DATA["trials"],
    }
    validated(Config, study | {"name": entry.name, "datasets": [entry], "encodings": ["tuned"]})
    return as_config(entry, understood(entry), study)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    exit_on_input_error(app)
