"""The training rows most like a case: who they are, and where their answers differ."""

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Ints
from metricbench.errors import InputError
from metricbench.models.explain import question_shares
from metricbench.models.model import Model

ROWS_SHOWN = 10  # of a vote in which every training row has a say


def similar_rows(model: Model, features: pd.DataFrame, count: int | None) -> pd.DataFrame:
    """The `count` nearest to each row, or by default those that vote on it.

    `row` and `neighbor` are positions in `features` and in the model's table.
    """
    if model.predictor.distance is None:
        raise InputError(f"{model.method} does not classify by neighbours")
    n_rows = len(model.table.target)
    if count and count > n_rows:
        raise InputError(f"{count} neighbours were asked for, and the model has only {n_rows} rows")
    if count is None and model.vote.n_neighbors is None:
        count = min(ROWS_SHOWN, n_rows)
    found = model.predictor.voters(model.encoded(features), model.vote, count)
    neighbors, distances, votes = (np.concatenate(part) for part in zip(*found, strict=True))
    rows = np.repeat(np.arange(len(found)), [len(voters.rows) for voters in found])
    return pd.DataFrame(
        {
            "row": rows,
            "neighbor": neighbors,
            "distance": distances,
            "vote": votes,
            "differences": _differences(model, features, rows, neighbors),
        }
    )


def _differences(model: Model, features: pd.DataFrame, rows: Ints, neighbors: Ints) -> list[str]:
    """As "pain: low → high", from the case to its neighbour. What matters most is first."""
    shares = question_shares(model)
    found: list[list[str]] = [[] for _ in rows]
    for name in sorted(shares, key=lambda name: -shares[name]):
        own, theirs = _texts(features[name])[rows], _texts(model.table.features[name])[neighbors]
        for pair in np.flatnonzero(own != theirs):
            found[pair].append(f"{name}: {own[pair]} → {theirs[pair]}")
    return ["; ".join(differences) for differences in found]


def _texts(values: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(values)
    texts = [answer if isinstance(answer, str) else f"{answer:.10g}" for answer in distinct]
    return np.array([*texts, "missing"], object)[codes]
