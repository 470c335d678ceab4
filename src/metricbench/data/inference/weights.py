"""Survey weights: how many people each row stands for."""

import re
from collections.abc import Callable

import numpy as np

from metricbench._utils.arrays import Floats
from metricbench.data.inference.kinds import plain_name
from metricbench.errors import InputError

WEIGHT_NAME = re.compile(
    r"(.* )?(wgt|wght|ipw|iptw|pweight|gewichtung|pondération|ponderaci[oó]n|ponderador)( .*)?"
    r"|(.* )?(survey|sampl(e|ing)|design|final|post ?strat\w*|rak(ed|ing)|person|household|case|"
    r"population|analysis) ?(weights?|wt)( .*)?"
    r"|wtss\w*|wt(int|mec)\w+|\w*(wgt|wght)\d*|(per|hh|fin)wt|(an|d|psp|common)weight"
)
BARE_NAME = re.compile(r"(weights?|wt|peso|poids|gewicht) ?\d*")


def looks_like_weights(name: str, numbers: Floats) -> bool:
    """A plain "weight" may be a body's, so it counts only if scaled, as survey weights are."""
    name = plain_name(name)
    if BARE_NAME.fullmatch(name):
        return bool(np.nanmin(numbers) >= 0 and 0.8 < np.nanmean(numbers) < 1.25)
    return bool(WEIGHT_NAME.fullmatch(name))


def checked_weights(weights: Floats, what: str, cell_at: Callable[[int], str]) -> Floats:
    """`cell_at` says where a row is and what it holds, for the message."""
    if len(wrong := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise InputError(f"{what} must be a number, 0 or more, but {cell_at(int(wrong[0]))}")
    if not weights.any():
        raise InputError(f"{what} is zero in every row, so no row would count")
    return weights
