"""Large-margin losses and their gradients in M, with the hinge's kink rounded over a `width`.

The rounded hinge of a slack s is 0 below 0, s^2 / (2 width) up to `width`, and s - width / 2
beyond. A width of 0 gives the hinge itself.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from metricbench.arrays import Floats, Ints
from metricbench.compiled import kernel
from metricbench.learners.lbfgs import Descent
from metricbench.neighbors.distances import blocks
from metricbench.neighbors.pairs import Pairs
from metricbench.neighbors.triplets import ABSENT, Triplets

# L-BFGS stalls on the hinge's kink, where categorical data put many triplets. So the kink is
# rounded over each of these widths in turn, the margin being 1.
WIDTHS = (0.3, 0.03, 0.003, 0.0003)


def minimise_hinges(
    loss: Callable[..., tuple[float, Floats]],
    start: Floats,
    max_iter: int,
    tol: float,
    report: Callable[[str], None],
) -> tuple[Floats, Floats]:
    """The point that minimises loss(point, width 0), and the objective before and after each step.

    Wider hinges are only a way there, so they are minimised less exactly.
    """
    descent, curve = Descent(start), []
    for width in WIDTHS:
        descent.aim(partial(loss, width=width))
        while len(curve) < max_iter:
            if len(curve) % 10 == 0:
                report(f"step {len(curve)}, objective {descent.value:.6g}")
            curve.append(descent.value)
            if descent.step() <= tol * width / WIDTHS[-1] * max(descent.value, 1):
                break
    return descent.point, np.array([*curve, loss(descent.point, 0.0)[0]])


class NearestImpostors:
    """(1 - mu) * the distances to targets + mu * the hinges of a fixed set of triplets."""

    def __init__(self, X: Floats, triplets: Triplets, mu: float) -> None:
        self.X, self.triplets, self.mu = X, triplets, float(mu)

    def __call__(self, M: Floats, width: float) -> tuple[float, Floats]:
        t = self.triplets
        distances = t.pairs.distances(self.X, self.X @ M)
        weights = (1 - self.mu) * t.target_count
        pulled = float(weights @ distances)
        pushed = push_triplets(distances, t.near, t.far, t.count, self.mu, width, weights)
        return pulled + pushed, t.pairs.gradient(self.X, weights)


class AllImpostors:
    """The same loss with every row of another class as an impostor, a block of rows at a time."""

    def __init__(self, X: Floats, codes: Ints, targets: Ints, mu: float) -> None:
        order = np.argsort(codes, kind="stable")
        self.X, self.mu = X[order], float(mu)
        self.bounds = np.concatenate([[0], np.cumsum(np.bincount(codes))])
        self.present = targets[order] != ABSENT
        rows = [np.nonzero(self.present)[0], np.argsort(order)[targets[order][self.present]]]
        self.pairs = Pairs(np.column_stack(rows).astype(np.uint32))

    def __call__(self, M: Floats, width: float) -> tuple[float, Floats]:
        X = self.X
        Z = X @ M
        norms = np.einsum("ij,ij->i", X, Z)
        to_targets = self.pairs.distances(X, Z)
        radii = np.full(self.present.shape, -np.inf)  # how near an impostor has to be, to count
        radii[self.present] = 1 + to_targets
        radii = np.ascontiguousarray(radii.T)
        target_slopes, slope_sums = np.zeros(radii.shape), np.zeros(len(X))
        pushed, cross = 0.0, np.zeros(M.shape)
        for start, stop in zip(self.bounds[:-2], self.bounds[1:-1], strict=True):
            for part in blocks(stop - start, len(X) - stop):
                first, last = start + part.start, start + part.stop
                block = Z[first:last] @ X[stop:].T
                pushed += _push_block(
                    block, first, stop, norms, radii, width, target_slopes, slope_sums
                )
                cross += X[first:last].T @ (block @ X[stop:])
        pull = self.pairs.gradient(X, 1 - self.mu + self.mu * target_slopes.T[self.present])
        push = (X.T * slope_sums) @ X - cross - cross.T
        return (1 - self.mu) * to_targets.sum() + self.mu * pushed, pull - self.mu * push


@kernel
def _hinge(slack: float, width: float, steepness: float) -> tuple[float, float]:
    """The rounded hinge and its slope, where `steepness` is 1 / width."""
    positive = slack if slack > 0 else 0.0
    slope = positive * steepness
    slope = slope if slope < 1 else 1.0
    return slope * (positive - 0.5 * width * slope), slope


@kernel
def push_triplets(
    distances: Floats,
    near: Ints,
    far: Ints,
    count: Floats,
    push: float,
    width: float,
    weights: Floats,
) -> float:
    """`push` * the triplets' hinges. Adds its derivative in each distance to `weights`."""
    total, steepness = 0.0, 1 / max(width, 1e-200)
    for t in range(len(count)):
        loss, slope = _hinge(1 + distances[near[t]] - distances[far[t]], width, steepness)
        total += count[t] * loss
        weights[near[t]] += push * count[t] * slope
        weights[far[t]] -= push * count[t] * slope
    return push * total


@kernel
def _push_block(
    block: Floats,
    first_row: int,
    first_column: int,
    norms: Floats,
    radii: Floats,
    width: float,
    target_slopes: Floats,
    slope_sums: Floats,
) -> float:
    """The hinges between two sets of rows, each acting as the other's impostors.

    `block` comes in as the products x_a' M x_b, and leaves as each pair's summed slopes. Those
    are also added up by target in `target_slopes`, and by row in `slope_sums`.
    """
    total, steepness = 0.0, 1 / max(width, 1e-200)
    distances, column_norms = np.empty(block.shape[1]), norms[first_column:]
    column_sums = slope_sums[first_column:]
    for row in range(len(block)):
        a, slopes = first_row + row, block[row]
        for b in range(len(slopes)):
            distances[b] = norms[a] + column_norms[b] - 2 * slopes[b]
        slopes[:] = 0.0
        for k in range(len(radii)):
            radius, column_radii = radii[k, a], radii[k, first_column:]
            own, theirs = 0.0, target_slopes[k, first_column:]
            for b in range(len(slopes)):
                loss, slope = _hinge(radius - distances[b], width, steepness)
                their_loss, their_slope = _hinge(column_radii[b] - distances[b], width, steepness)
                total += loss + their_loss
                own += slope
                theirs[b] += their_slope
                slopes[b] += slope + their_slope
            target_slopes[k, a] += own
        row_sum = 0.0
        for b in range(len(slopes)):
            row_sum += slopes[b]
            column_sums[b] += slopes[b]
        slope_sums[a] += row_sum
    return total
