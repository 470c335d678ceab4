"""A sound bound on how many answers can change before a soft vote does.

It needs an additive distance. By Jensen's inequality, the log of the winning class's votes changes
by at least the mean change in its rows' exponents, weighted by their votes. Against that mean, each
other row's exponent is a sum over the query's answers, so its worst case under r moves is exact.
Adding those worst cases up bounds each rival class's votes as a multiple of the winner's.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp

from metricbench._utils.arrays import Floats, Ints
from metricbench.certificates.changes import after_each_move, worst_gains
from metricbench.features.moves import Moves
from metricbench.neighbors.votes import Electorate, Soft

SLACK = 1e-6  # for rounding


@dataclass(frozen=True)
class SoftBound:
    compare: Callable[[Floats], Floats]
    electorate: Electorate
    vote: Soft
    moves: Moves

    def __call__(self, row: Floats, answers: Ints, winner: int, most: int) -> int:
        """For a row whose class survives any one move."""
        rows, vote = self.electorate, self.vote
        found = after_each_move(self.compare, len(rows.codes), self.moves, row, answers)
        if found is None:
            return 1
        table, first = found
        exponents, own = vote.exponents(table[0], rows), rows.codes == winner
        if not np.isfinite(exponents[own]).any():
            return 1
        changes = (table[0] - table[1:]) / (vote.temperature * rows.unit)
        winners_change = changes[:, own] @ np.exp(log_softmax(exponents[own]))
        worst = worst_gains(changes - winners_change[:, None], first, most)
        at_most = np.exp(np.minimum(exponents - logsumexp(exponents[own]) + worst, 50))
        ratios = rows.by_class(at_most * ~own) * (1 + SLACK)
        # The winner's share of the votes must lead a rival's by what that gains from the prior.
        needed = vote.shrinkage / (1 - vote.shrinkage) * (rows.prior - rows.prior[winner])
        everyone = 1 + np.where(needed > 0, ratios.sum(axis=1, keepdims=True), ratios)
        stands = np.all(1 - ratios > needed * everyone, axis=1)
        return max(int(np.cumprod(stands).sum()), 1)
