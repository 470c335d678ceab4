"""Typing the target: its classes and their order, for a file's column and for Python's labels."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Bools
from metricbench.data.inference.cells import Cells
from metricbench.data.inference.scales import natural_order
from metricbench.data.inference.stated import checked_values, sorted_numbers
from metricbench.data.limits import check_limit
from metricbench.data.reading.sheet import as_cell
from metricbench.data.schema import Column
from metricbench.errors import InputError

MOST_NUMBERED_CLASSES = 30


@dataclass(frozen=True)
class Target:
    classes: pd.Series
    """A Categorical of class names, for the labelled rows alone."""
    labelled: Bools
    """Which of the given rows those are."""
    labels: list[Any]
    """Each class as the user has it, which in Python need not be text."""


def target_of_column(cells: Cells, column: Column, stated: bool) -> Target:
    """Two classes have an order only if the user has `stated` it."""
    if column.kind == "ignored":
        raise InputError(f"the target {column.name!r} cannot be ignored")
    if column.kind == "numeric":
        levels = sorted_numbers(column.name, cells, set(column.missing))
        whole = all(float(level).is_integer() for level in levels)
        if len(levels) > min(MOST_NUMBERED_CLASSES if whole else 10, len(cells) / 3):
            raise InputError(
                f"the target {column.name!r} is continuous, with {len(levels)} different numbers; "
                "metricbench predicts classes, so group them into a few first"
            )
        column = column.model_copy(update={"kind": "ordinal", "levels": levels})
    values = checked_values(cells, column)
    present = values.dropna().unique().tolist()
    if len(present) == 0:
        raise InputError(f"the target {column.name!r} has no value in any row")
    if len(present) == 1:
        raise InputError(f"the target {column.name!r} has only one class, {present[0]!r}")
    if len(present) == values.count() > 3:
        raise InputError(f"the target {column.name!r} differs in every row; is it an id?")
    check_limit("classes", len(present), "the target", column.name)
    ordered = values.cat.ordered and (stated or len(present) > 2)
    labelled = values.notna().to_numpy()
    return _target(column.name, values[labelled].tolist(), labelled, list(column.levels), ordered)


def target_of_labels(y: Any) -> Target:
    """Labels are kept as they are. Those of a Series may be missing or blank."""
    # Imported here, since scikit-learn takes longer to load than most files take to read.
    from sklearn.utils import check_array, column_or_1d

    from metricbench._utils.checks import learnable_codes

    y = pd.Series(y) if isinstance(y, pd.Categorical) else y
    order, labelled = None, None
    if isinstance(y, pd.Series):
        if isinstance(y.dtype, pd.CategoricalDtype):
            if isinstance(y.cat.categories, pd.IntervalIndex):  # from pandas.cut
                y = y.cat.rename_categories(str)
            order = y.cat.categories.tolist() if y.cat.ordered else []
        labelled = np.array([as_cell(label) != "" for label in y], bool)
        y = y[labelled].tolist()
    y = column_or_1d(y, warn=True)
    learnable_codes(check_array(y, ensure_2d=False, dtype=None, input_name="y"))
    distinct = list(np.unique(y))
    if not order and y.dtype.kind in "iuf":
        order = distinct
    elif order is None and len(distinct) > 2 and isinstance(distinct[0], str):
        order = natural_order(distinct)
    labelled = np.ones(len(y), bool) if labelled is None else labelled
    return _target("y", y, labelled, order or distinct, ordered=bool(order))


def labels_of_names(names: list[str]) -> list[Any]:
    """A file's classes as Python would have them: whole numbers, if they all are."""
    whole = all(re.fullmatch(r"-?\d{1,15}", name) for name in names)
    return list(map(int, names)) if whole else names


def _target(name: str, values: Any, labelled: Bools, order: list[Any], ordered: bool) -> Target:
    """Classes that no row has are left out."""
    present = set(values)
    labels = [label for label in order if label in present]
    codes = pd.Index(labels).get_indexer(values)
    classes = pd.Categorical.from_codes(codes, list(map(str, labels)), ordered)
    return Target(pd.Series(classes, name=name), labelled, labels)
