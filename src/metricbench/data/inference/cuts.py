"""Cutting a numeric outcome into ordered classes."""

from decimal import ROUND_CEILING, Context, Decimal
from itertools import pairwise

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench.data.reading.sheet import as_text


def thresholds_of(numbers: Floats, cut: int | tuple[float, ...]) -> tuple[float, ...]:
    """Those that `cut` lists, or those that make `cut` classes as equal in size as ties allow."""
    if not isinstance(cut, int):
        return cut
    distinct, counts = np.unique(numbers, return_counts=True)
    rows_below = np.cumsum(counts)[:-1]
    if len(distinct) < 2:
        return ()
    wanted = np.arange(1, cut) * len(numbers) / cut
    gaps = sorted({int(np.abs(rows_below - rows).argmin()) for rows in wanted})
    return tuple(_round_number(float(distinct[gap]), float(distinct[gap + 1])) for gap in gaps)


def _round_number(low: float, high: float) -> float:
    """The number of fewest digits from `low` to just under `high`, for a readable class name."""
    for digits in range(1, 16):
        number = float(Context(digits, ROUND_CEILING).plus(Decimal(repr(low))))
        if number < high:
            return number
    return low


def class_names(thresholds: tuple[float, ...]) -> list[str]:
    edges = list(map(as_text, thresholds))
    between = [f"over {low} to {high}" for low, high in pairwise(edges)]
    return [f"up to {edges[0]}", *between, f"over {edges[-1]}"]


def class_codes(numbers: Floats, thresholds: tuple[float, ...]) -> Ints:
    """A number on a threshold is in the class below it, as in `pandas.cut`. NaN gets -1."""
    return np.where(np.isnan(numbers), -1, np.searchsorted(thresholds, numbers))
