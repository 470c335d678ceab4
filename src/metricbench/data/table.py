"""The typed table that every study starts from, and its file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from metricbench import storage
from metricbench.arrays import Ints
from metricbench.data.schema import Column
from metricbench.errors import InputError


@dataclass(frozen=True)
class Table:
    """An ordered Categorical is ordinal, an unordered one is nominal, and floats are numeric."""

    features: pd.DataFrame
    target: pd.Series
    groups: Ints | None = None
    """Rows with one number here stay on one side of every split."""
    about: dict[str, Any] = field(default_factory=dict)
    """For a user's file: how it was understood."""


def typed(values: pd.Series, column: Column) -> pd.Series:
    """`values` with the dtype that stands for `column`'s kind."""
    if column.kind == "numeric":
        return values.astype(float)
    strays = values[values.notna() & ~values.isin(column.levels)]
    if len(strays):
        raise InputError(f"column {column.name!r} has the undeclared level {strays.iloc[0]!r}")
    return values.astype("category").cat.set_categories(column.levels, column.kind == "ordinal")


def save_table(table: Table, path: Path, kind: str = "table", **more: Any) -> None:
    """Columns are stored by position, so that no name of a user's can clash with another."""
    columns = [values for _, values in table.features.items()] + [table.target]
    arrays = {str(place): pa.array(values) for place, values in enumerate(columns)}
    if table.groups is not None:
        arrays["group"] = pa.array(table.groups)
    described = [_described(values).model_dump(exclude={"missing"}) for values in columns]
    storage.write(path, kind, pa.table(arrays), columns=described, about=table.about, **more)


def load_table(path: Path) -> Table:
    return stored_table(*storage.read(path, "table"))


def stored_table(stored: pa.Table, header: dict[str, Any]) -> Table:
    columns = {}
    for place, column in enumerate(header["columns"]):
        if column["kind"] == "numeric":
            columns[place] = stored[place].to_numpy()
        else:  # Parquet does not promise to keep the order of levels, or those that no row has
            columns[place] = typed(stored[place].to_pandas(), Column(**column))
    frame = pd.DataFrame(columns).set_axis([column["name"] for column in header["columns"]], axis=1)
    groups = stored["group"].to_numpy() if "group" in stored.column_names else None
    return Table(frame.iloc[:, :-1], frame.iloc[:, -1], groups, header["about"])


def _described(values: pd.Series) -> Column:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return Column(name=values.name, kind="numeric")
    levels = tuple(values.cat.categories)
    return Column(
        name=values.name, kind="ordinal" if values.cat.ordered else "nominal", levels=levels
    )
