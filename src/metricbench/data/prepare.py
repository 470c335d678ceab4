"""From a recipe to a typed table."""

from pathlib import Path

import numpy as np
import pandas as pd

from metricbench.data.discretise import discretise
from metricbench.data.schema import Recipe
from metricbench.data.sources import read_source
from metricbench.data.table import Table, save_table, typed


def prepare(name: str, recipe: Recipe) -> Table:
    cells = read_source(name, recipe.source)
    merged = {old: new for new, olds in recipe.merge_classes.items() for old in olds}
    labels = cells.iloc[:, -1].replace(merged).rename(recipe.target.name)
    kept = ~labels.isin(recipe.drop_classes).to_numpy()
    if recipe.sample:
        kept &= _drawn(labels, recipe.sample)
    cells, labels = (part[kept].reset_index(drop=True) for part in (cells, labels))
    features = {}
    for place, column in enumerate(recipe.all_columns):
        values = typed(cells[place].rename(column.name), column)
        if column.kind == "numeric" and recipe.discretise:
            values = discretise(values, recipe.discretise, recipe.ambiguity)
        features[column.name] = values
    return Table(pd.DataFrame(features), typed(labels, recipe.target))


def _drawn(labels: pd.Series, counts: dict[str, int]) -> np.ndarray:
    """The same draw of that many rows of each class, for every study and seed."""
    order, chosen = np.random.RandomState(0).permutation(len(labels)), np.zeros(len(labels), bool)
    for label, count in counts.items():
        chosen[order[labels.to_numpy()[order] == label][:count]] = True
    return chosen


def main(name: str, recipe: str, output: str) -> None:
    save_table(prepare(name, Recipe.model_validate_json(recipe)), Path(output))
