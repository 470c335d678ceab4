"""Spotting a column that gives the target away, such as one filled in after the outcome."""

import numpy as np
import pandas as pd

AFFECTS_RESULTS = False  # it leads to a warning, and no more

MOST_ERRORS = 0.05  # as a share of those that guessing the largest class makes


def gives_away(values: pd.Series, target: pd.Series) -> bool:
    """Whether the other rows with a row's answer, or the nearest number, tell its class."""
    codes = target.cat.codes.to_numpy(int)
    guessing = len(codes) - np.bincount(codes).max()
    answers = pd.factorize(values, use_na_sentinel=False)[0]
    counts = np.zeros((answers.max() + 1, codes.max() + 1))
    np.add.at(counts, (answers, codes), 1)
    # An answer that one row alone has proves nothing.
    errors = len(codes) - counts.max(axis=1)[counts.sum(axis=1) > 1].sum()
    if not isinstance(values.dtype, pd.CategoricalDtype):
        # Shuffled, so that a file sorted by class does not order equal numbers.
        shuffle = np.random.RandomState(0).permutation(len(codes))
        in_order = codes[shuffle][np.argsort(values.to_numpy()[shuffle], kind="stable")]
        errors = min(errors, (np.count_nonzero(np.diff(in_order)) - codes.max()) / 2)
    return bool(guessing >= 5 and errors <= MOST_ERRORS * guessing)
