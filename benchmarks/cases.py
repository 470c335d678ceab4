"""The training sets and the timer that the benchmarks share."""

import time

import numpy as np

from metricbench import LevelEncoder
from metricbench.data.catalogue.entries import catalogue
from metricbench.data.catalogue.prepare import prepare
from metricbench.data.schema import Split
from metricbench.tuning.splits import split_rows


def split(name, encoding, seed=0, n_train=None):
    """(X, y) for the training, validation and test rows of a catalogue set."""
    entry = catalogue()[name]
    table = prepare(name, entry.recipe)
    codes = table.target.cat.codes.to_numpy(np.intp)
    parts = split_rows(codes, Split(train=n_train) if n_train else entry.split, name, seed)
    encoder = LevelEncoder(encoding).fit(table.features.iloc[parts[0]])
    return [(encoder.transform(table.features.iloc[rows]), codes[rows]) for rows in parts]


def timed(function, *arguments, repeats=1, **settings):
    """The median CPU seconds of a call, and what it returned."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = function(*arguments, **settings)
        seconds.append(time.process_time() - start)
    return float(np.median(seconds)), result
