"""Pictures of MLadv's training: the rows in two dimensions, and the triplets that act on them."""

import numpy as np
from sklearn.base import clone

from metricbench.arrays import Floats
from metricbench.learners.attacks import Attacks
from metricbench.learners.mladv import MLadv
from metricbench.levels import find_levels
from metricbench.measures import Measures
from metricbench.moves import Moves
from metricbench.neighbors.triplets import nearest_impostors, nearest_targets, triplet_rows
from metricbench.study.search import Rows

UPDATES = (0, 10, 200)
MOST_ROWS = 100


def snapshots(mladv: MLadv, train: Rows, test: Rows) -> Measures:
    """Measures named snapshot/<updates or "end">/<quantity>, whose steps are training rows."""
    X, shown = train.X, slice(MOST_ROWS)
    anchor, target, impostor = triplet_rows(
        nearest_targets(X, train.codes, mladv.n_targets)[shown],
        nearest_impostors(X, train.codes, mladv.n_impostors)[shown],
    )
    stages = {
        str(n): clone(mladv).set_params(max_iter=n, tol=0).fit(X, train.codes) for n in UPDATES
    }
    for stage, fitted in (stages | {"end": mladv}).items():
        near, far = X[anchor] - X[target], X[anchor] - X[impostor]
        g = (near - far) @ fitted.metric_
        gap = -np.sum(g * (near + far), axis=1)
        if mladv.adversary == "columns":
            reach = 2 * np.sort(np.abs(g))[:, ::-1][:, : mladv.epsilon].sum(axis=1)
        else:
            moves = Moves(find_levels(X, mladv.layout, only_int=False), mladv.radius)
            attacks = Attacks(moves, X, mladv.epsilon, anchor, impostor, target)
            reach = 2 * attacks.gains(X @ fitted.metric_ @ moves.encoded.T)
        support = gap <= mladv.margin
        x, y = classical_mds(fitted.transform(X[shown])).T
        quantities = {
            "x": x,
            "y": y,
            "class": train.codes[shown],
            "support": np.bincount(anchor, support, len(x)),
            "vulnerable": np.bincount(anchor, ~support & (gap <= reach), len(x)),
        }
        for name, values in quantities.items():
            yield from ((f"snapshot/{stage}/{name}", row, v) for row, v in enumerate(values))


def classical_mds(points: Floats) -> Floats:
    """For Euclidean distances it is the first two principal components, here with fixed signs."""
    padded = np.pad(points - points.mean(axis=0), ((0, 0), (0, 1)))
    vectors, values, _ = np.linalg.svd(padded, full_matrices=False)
    return vectors[:, :2] * values[:2] * np.where(vectors[0, :2] < 0, -1, 1)
