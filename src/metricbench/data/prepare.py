"""From a recipe to a typed table."""

from pathlib import Path

import pandas as pd

from metricbench.data.cache import fetch
from metricbench.data.discretise import discretise
from metricbench.data.schema import Recipe
from metricbench.data.table import Table, save_table, typed


def prepare(name: str, recipe: Recipe) -> Table:
    text = pd.read_csv(
        fetch(name, recipe.source),
        names=[column.name for column in (*recipe.columns, recipe.target)],
        skiprows=recipe.source.skip_lines,
        nrows=recipe.source.rows,
        skipinitialspace=True,
        dtype=str,
        keep_default_na=False,  # "None" and "NA" can be answers
    )
    text = text[~text[recipe.target.name].isin(recipe.drop_classes)].reset_index(drop=True)
    features = {}
    for column in recipe.columns:
        values = typed(text[column.name], column)
        if column.kind == "numeric" and recipe.discretise:
            values = discretise(values, recipe.discretise, recipe.ambiguity)
        features[column.name] = values
    return Table(pd.DataFrame(features), typed(text[recipe.target.name], recipe.target))


def main(name: str, recipe: str, output: str) -> None:
    save_table(prepare(name, Recipe.model_validate_json(recipe)), Path(output))
