"""From a user's file to a typed table."""

from dataclasses import replace
from pathlib import Path

from metricbench._utils.files import sha256_of
from metricbench.data.discretise import discretised
from metricbench.data.inference.understand import understand
from metricbench.data.reading.formats import read_file
from metricbench.data.schema import FileOptions, FileRecipe
from metricbench.data.table import Table
from metricbench.data.table_file import save_table
from metricbench.errors import InputError


def read_table(path: Path, options: FileOptions) -> Table:
    return understand(read_file(path, options, options.named_columns), options)


def prepare_file(recipe: FileRecipe) -> Table:
    path = Path(recipe.file)
    table = read_table(path, recipe.options)
    if sha256_of(path) != recipe.sha256:
        raise InputError(f"{path} changed while the study was running; run it again")
    features = discretised(table.features, recipe.discretise, recipe.ambiguity)
    return replace(table, features=features, sha256=recipe.sha256)


def main(name: str, recipe: str, output: str) -> None:
    save_table(prepare_file(FileRecipe.model_validate_json(recipe)), Path(output))
