"""The typed table that every study starts from, and its file."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from metricbench import storage
from metricbench.data.schema import Column
from metricbench.errors import InputError


@dataclass(frozen=True)
class Table:
    """An ordered Categorical is ordinal, an unordered one is nominal, and floats are numeric."""

    features: pd.DataFrame
    target: pd.Series


def typed(values: pd.Series, column: Column) -> pd.Series:
    """`values` with the dtype that stands for `column`'s kind."""
    if column.kind == "numeric":
        return values.astype(float)
    strays = values[values.notna() & ~values.isin(column.levels)]
    if len(strays):
        raise InputError(f"column {column.name!r} has the undeclared level {strays.iloc[0]!r}")
    return values.astype("category").cat.set_categories(column.levels, column.kind == "ordinal")


def save_table(table: Table, path: Path) -> None:
    frame = pd.concat([table.features, table.target], axis=1)
    columns = [_described(frame[name]).model_dump() for name in frame]
    storage.write(path, "table", pa.Table.from_pandas(frame, preserve_index=False), columns=columns)


def load_table(path: Path) -> Table:
    stored, about = storage.read(path, "table")
    frame = stored.to_pandas(use_threads=False)
    # Parquet does not promise to keep the order of levels, or those that no row has.
    for column in about["columns"]:
        if column["kind"] != "numeric":
            frame[column["name"]] = typed(frame[column["name"]], Column(**column))
    return Table(frame.iloc[:, :-1], frame.iloc[:, -1])


def _described(values: pd.Series) -> Column:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return Column(name=values.name, kind="numeric")
    levels = tuple(values.cat.categories)
    return Column(
        name=values.name, kind="ordinal" if values.cat.ordered else "nominal", levels=levels
    )
