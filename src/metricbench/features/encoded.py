"""Encoded rows that carry their layout and their gaps, for the next step of a Pipeline to read."""

from typing import Any

import numpy as np

from metricbench._utils.arrays import Bools
from metricbench.features.layout import Layout

LAYOUT, GAPS = "_metricbench_layout", "_metricbench_gaps"


class EncodedRows(np.ndarray):
    """An array in every other way. Picking rows keeps the layout; arithmetic drops it."""

    def __getitem__(self, key: Any) -> Any:
        picked = np.asarray(self)[key]
        layout, gaps = layout_of(self), gaps_of(self)
        if layout and not isinstance(key, tuple) and np.shape(picked)[1:] == self.shape[1:]:
            return with_layout(picked, layout, None if gaps is None else gaps[key])
        return picked

    def __setitem__(self, key: Any, value: Any) -> None:
        np.asarray(self)[key] = value
        if (gaps := gaps_of(self)) is not None:
            gaps[key] = False  # the answer is the user's now

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __reduce__(self) -> Any:
        return with_layout, (np.asarray(self), layout_of(self), gaps_of(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.__reduce__()

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def with_layout(rows: Any, layout: Layout | None, gaps: Bools | None = None) -> Any:
    """`rows` is an array, or the DataFrame that scikit-learn's `set_output` made of one."""
    rows = rows.view(EncodedRows) if isinstance(rows, np.ndarray) else rows
    for name, value in ((LAYOUT, layout), (GAPS, gaps)):
        object.__setattr__(rows, name, value)  # pandas would take it for a new column
    return rows


def layout_of(rows: Any) -> Layout | None:
    layout = getattr(rows, LAYOUT, None)
    return layout if layout and layout[-1].stop == rows.shape[-1] else None


def gaps_of(rows: Any) -> Bools | None:
    """Where an ordinal or numeric answer was missing, and has been filled in."""
    gaps = getattr(rows, GAPS, None)
    return gaps if gaps is not None and gaps.shape == rows.shape else None
