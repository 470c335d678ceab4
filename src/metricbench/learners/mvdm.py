"""The value difference metric: two levels are near if they predict the classes alike."""

from typing import ClassVar

import numpy as np
from scipy.spatial.distance import cdist

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import Limits, OneOf, Range
from metricbench.features.layout import Layout
from metricbench.features.levels import find_levels
from metricbench.learners.formula import FormulaLearner
from metricbench.learners.space import Stage


class MVDM(FormulaLearner):
    """The sum over features of (sum over classes of |P(class | a) - P(class | b)|^q)^s.

    A level that no training row has gets the classes' overall shares. A numeric feature adds
    (|a - b| / (4 standard deviations))^(q s), and so does an ordinal one with `ordinal="numeric"`.

    Parameters
    ----------
    q : float in [1, 2], default=1
        The power of each class's difference.
    s : float in [1, 2], default=1
        The power of each feature's sum.
    ordinal : {"nominal", "numeric"}, default="nominal"
        What an ordinal feature is treated as.
    layout : tuple of Feature, default=None
        A `LevelEncoder("int").layout_`. By default it is that which the training rows bring from
        `LevelEncoder`; without one, whole numbers that span at most 30 levels are ordinal.

    References
    ----------
    Cost and Salzberg 1993 (q = 1), and Wilson and Martinez 1997 for numeric features.
    """

    _limits: ClassVar[Limits] = {
        "q": Range(1, 2),
        "s": Range(1, 2),
        "ordinal": OneOf("nominal", "numeric"),
    }

    def __init__(
        self, q: float = 1, s: float = 1, ordinal: str = "nominal", layout: Layout | None = None
    ) -> None:
        self.q = q
        self.s = s
        self.ordinal = ordinal
        self.layout = layout

    def _fit(self, X: Floats, codes: Ints) -> None:
        self._levels = find_levels(X, self._known_layout())
        self._tables, self._scales = [], []
        overall = np.bincount(codes) / len(codes)
        for feature in self._levels.layout:
            if (self.ordinal if feature.kind == "ordinal" else feature.kind) == "nominal":
                counts = np.zeros((len(feature.levels) + 1, len(overall)))
                np.add.at(counts, (self._levels.positions(X, feature), codes), 1)
                counts[counts.sum(axis=1) == 0] = overall
                shares = counts / counts.sum(axis=1, keepdims=True)
                table = cdist(shares, shares, "minkowski", p=self.q) ** (self.q * self.s)
                self._tables.append((feature, table))
            elif np.ptp(X[:, feature.start]) > 0:
                self._scales.append((feature.start, 4 * X[:, feature.start].std()))

    def _pairwise(self, queries: Floats, rows: Floats) -> Floats:
        total, positions = np.zeros((len(queries), len(rows))), self._levels.positions
        for feature, table in self._tables:
            total += table[:, positions(rows, feature)][positions(queries, feature)]
        for column, scale in self._scales:
            total += (np.abs(queries[:, column, None] - rows[:, column]) / scale) ** (
                self.q * self.s
            )
        return total


def search_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"q": [1, 2], "s": [1, 2], "ordinal": ["nominal", "numeric"]})]
