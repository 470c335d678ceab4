"""Wrong labels and slipped answers.

The draws depend on the data set and the seed alone, and a higher share alters the same cells as a
lower one, and more. So methods and variants are paired.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Bools, Floats, Ints
from metricbench.data.table import Table
from metricbench.study.planning.spec import Job
from metricbench.tuning.splits import seed_from

NUMERIC_SLIP = 0.5  # in standard deviations


def with_noise(table: Table, test: Ints, job: Job) -> Table:
    """Give the table with labels and answers changed at random.

    `label_noise` and `slips` spare the test rows, and `ambiguity` does not.
    """
    seed = seed_from(job.origin, job.seed, "noise")
    seen = ~np.isin(np.arange(len(table.target)), test)
    if job.label_noise:
        random = np.random.RandomState(seed_from(seed, "labels"))
        chosen = seen & (random.random_sample(len(seen)) < job.label_noise)
        table = replace(table, target=_wrong(table.target, chosen, seen, random))
    if job.ambiguity:
        table = _with_slips(table, job.ambiguity, seen, seed_from(seed, "ambiguity"))
    if job.slips:
        table = _with_slips(table, np.where(seen, job.slips, 0.0), seen, seed_from(seed, "slips"))
    return table


def _with_slips(table: Table, chance: float | Floats, seen: Bools, seed: int) -> Table:
    """Let each answer slip with `chance`, which is one for all the rows, or one for each."""
    random, columns = np.random.RandomState(seed), {}
    for name, values in table.features.items():
        chosen = (random.random_sample(len(seen)) < chance) & values.notna().to_numpy()
        columns[name] = _slipped(values, chosen, seen, random)
    return replace(table, features=pd.DataFrame(columns))


def _wrong(
    values: pd.Series, chosen: Bools, seen: Bools, random: np.random.RandomState
) -> pd.Series:
    """Give the chosen rows another level; or for a number, that of a random row that is `seen`."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _another_level(values, chosen, random)
    return values.mask(chosen, random.choice(values[seen], len(values)))


def _slipped(
    values: pd.Series, chosen: Bools, seen: Bools, random: np.random.RandomState
) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype) and not values.cat.ordered:
        return _another_level(values, chosen, random)
    steps = chosen * random.choice([-1, 1], len(values))
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return values + steps * NUMERIC_SLIP * np.nan_to_num(values[seen].std(ddof=0))
    codes, last = values.cat.codes.to_numpy(np.intp), len(values.cat.categories) - 1
    off_the_scale = (codes + steps < 0) | (codes + steps > last)
    moved = np.clip(codes + np.where(off_the_scale, -steps, steps), 0, last)
    return _with_codes(values, np.where(chosen, moved, codes))


def _another_level(values: pd.Series, chosen: Bools, random: np.random.RandomState) -> pd.Series:
    codes, n_levels = values.cat.codes.to_numpy(np.intp), max(len(values.cat.categories), 1)
    others = (codes + random.randint(1, max(n_levels, 2), len(codes))) % n_levels
    return _with_codes(values, np.where(chosen, others, codes))


def _with_codes(values: pd.Series, codes: Ints) -> pd.Series:
    levels = pd.Categorical.from_codes(codes, dtype=values.dtype)
    return pd.Series(levels, values.index, name=values.name)
