"""MLadv's two losses and their gradient, kept up to date as the metric moves.

The gradient is the symmetric part of X'S, where a pair or an attack adds O(P) numbers to two rows
of S. Between two updates most weights and attacks stay the same, so S is corrected, not rebuilt.
"""

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.compiled import kernel
from metricbench.neighbors.triplets import Triplets

LANES = 64  # how many attacks are chosen side by side, in SIMD registers
SMALLEST_NORMAL = 2**52  # as bits; a processor may be set to read smaller floats as 0


class Adversary:
    """Sorts triplets into regions under a metric, attacking those that clear the margin.

    The attack on (i, j, l) moves x_i by delta = sign(g) on the `epsilon` largest entries of |g|,
    where g = M (x_l - x_j). It closes the gap d(i,l) - d(i,j) by its gain, 2 delta'g. Both
    depend on the triplet's side (l, j) alone. `weights` are those of the two losses.
    """

    def __init__(
        self,
        X: Floats,
        triplets: Triplets,
        margin: float,
        epsilon: int,
        weights: tuple[float, float],
    ) -> None:
        self.X, self.triplets, self.margin = X, triplets, float(margin)
        self.weights = (float(weights[0]), float(weights[1]))
        n_sides, epsilon = len(triplets.sides), min(epsilon, X.shape[1])
        # Each side's delta, as the columns that it moves and their signs.
        self.columns = np.tile(np.arange(epsilon, dtype=np.uint32), (n_sides, 1))
        self.signs = np.zeros((n_sides, epsilon), np.int8)
        self.gap, self.gains = np.empty(len(triplets.count)), np.zeros(n_sides)
        self.n_triplets, self.n_support, self.n_vulnerable = triplets.count.sum(), 0.0, 0.0
        self._S, self._Z = np.zeros_like(X), np.empty_like(X)
        self._pair_weights, self._attack_weights = np.zeros(len(triplets.pairs)), np.zeros(n_sides)

    def gradient_at(self, M: Floats) -> Floats:
        """Move to the metric M, and give the gradient there with the attacks held fixed."""
        X, t, S = self.X, self.triplets, self._S
        attacks = (t.sides.rows, self.columns, self.signs)
        Z = np.dot(X, M, out=self._Z)
        distances = t.pairs.distances(X, Z)
        exposed = _gaps(distances, t.near, t.far, t.side, self.margin, self.gap, len(self.gains))
        if self.signs.size:
            outdated = _check_attacks(exposed, Z, *attacks, self.gains)
            _withdraw_attacks(outdated, *attacks, self._attack_weights, S)
            _choose_attacks(outdated, Z, *attacks, self.gains)
        pair_weights, attack_weights, self.n_support, self.n_vulnerable = _weigh(
            self.gap, self.gains, self.margin, *self.weights,
            t.near, t.far, t.side, t.count, len(distances),
        )  # fmt: skip
        t.pairs.accumulate(X, pair_weights - self._pair_weights, S)
        _accumulate_attacks(*attacks, attack_weights - self._attack_weights, S)
        self._pair_weights, self._attack_weights = pair_weights, attack_weights
        product = np.dot(X.T, S)
        return (product + product.T) / 2


@kernel
def _gaps(
    distances: Floats, near: Ints, far: Ints, side: Ints, margin: float, gap: Floats, n_sides: int
) -> Ints:
    """Fill `gap` with d(i,l) - d(i,j), and list the sides of triplets that clear the margin."""
    cleared = np.zeros(n_sides, np.uint8)
    for t in range(len(gap)):
        difference = distances[far[t]] - distances[near[t]]
        gap[t] = difference
        cleared[side[t]] |= difference > margin
    exposed, count = np.empty(n_sides, np.uint32), np.uintp(0)
    for s in range(n_sides):
        exposed[count] = s
        count += cleared[s]
    return exposed[:count]


@kernel
def _check_attacks(
    exposed: Ints, Z: Floats, sides: Ints, columns: Ints, signs: Ints, gains: Floats
) -> Ints:
    """The gain of each exposed side's last attack, and the sides where it may not be the best."""
    epsilon = columns.shape[1]
    outdated, count = np.empty(len(exposed), np.uint32), np.uintp(0)
    for s in exposed:
        impostor, target = sides[s, 0], sides[s, 1]
        total, weakest = 0.0, np.inf
        for k in range(epsilon):
            gain = signs[s, k] * (Z[impostor, columns[s, k]] - Z[target, columns[s, k]])
            total += gain
            weakest = gain if gain < weakest else weakest
        as_strong = 0
        for p in range(Z.shape[1]):
            as_strong += abs(Z[impostor, p] - Z[target, p]) >= weakest
        gains[s] = 2 * total
        outdated[count] = s
        count += np.uintp((as_strong > epsilon) | (weakest <= 0))
    return outdated[:count]


@kernel
def _choose_attacks(
    chosen: Ints, Z: Floats, sides: Ints, columns: Ints, signs: Ints, gains: Floats
) -> None:
    """The best attack on each of the `chosen` sides, and its gain.

    The last bits of |g| are overwritten with its column, so that the largest keys say where they
    came from, and among equal entries the later column wins, as in the authors' program.
    """
    width, epsilon = Z.shape[1], columns.shape[1]
    tag = 255
    while tag < width:
        tag = 2 * tag + 1
    keys, top = np.zeros((width, LANES)), np.empty((epsilon, LANES))
    key_bits, top_bits = keys.view(np.int64), top.view(np.int64)
    for start in range(0, len(chosen), LANES):
        batch = chosen[start : start + LANES]
        for lane in range(len(batch)):
            impostor, target = sides[batch[lane], 0], sides[batch[lane], 1]
            for p in range(width):
                keys[p, lane] = abs(Z[impostor, p] - Z[target, p])
        for p in range(width):
            for lane in range(LANES):
                key_bits[p, lane] = max(key_bits[p, lane], SMALLEST_NORMAL) & ~tag | p
        _keep_largest(keys, top)
        for lane in range(len(batch)):
            s, total = batch[lane], 0.0
            for k in range(epsilon):
                column = np.uint32(top_bits[k, lane] & tag)
                g = Z[sides[s, 0], column] - Z[sides[s, 1], column]
                columns[s, k], signs[s, k] = column, np.int8(g > 0) - np.int8(g < 0)
                total += abs(g)
            gains[s] = 2 * total


@kernel
def _keep_largest(keys: Floats, top: Floats) -> None:
    """Each lane's largest keys, by insertion without branches. This overwrites `keys`."""
    top[:] = -1.0
    for k in range(len(top)):
        for p in range(k, len(keys)):
            for lane in range(LANES):
                current, key = top[k, lane], keys[p, lane]
                top[k, lane] = key if key > current else current
                keys[p, lane] = key if key < current else current


@kernel
def _weigh(
    gap: Floats,
    gains: Floats,
    margin: float,
    support_weight: float,
    vulnerable_weight: float,
    near: Ints,
    far: Ints,
    side: Ints,
    count: Floats,
    n_pairs: int,
) -> tuple[Floats, Floats, float, float]:
    """The weight in the loss of each pair and each attack, and the sizes of the two regions."""
    pair_weights, attack_weights = np.zeros(n_pairs), np.zeros(len(gains))
    n_support = n_vulnerable = 0.0
    for t in range(len(gap)):
        within = gap[t] <= margin
        support = count[t] * within
        vulnerable = (count[t] - support) * (gap[t] <= gains[side[t]])
        weight = support_weight * support + vulnerable_weight * vulnerable
        pair_weights[near[t]] += weight
        pair_weights[far[t]] -= weight
        attack_weights[side[t]] += vulnerable_weight * vulnerable
        n_support += support
        n_vulnerable += vulnerable
    return pair_weights, attack_weights, n_support, n_vulnerable


@kernel
def _accumulate_attacks(
    sides: Ints, columns: Ints, signs: Ints, weights: Floats, S: Floats
) -> None:
    """Add weight * 2 (x_l - x_j) delta' to the gradient, for each side."""
    for s in range(len(weights)):
        if weights[s] != 0:
            for k in range(columns.shape[1]):
                amount = 2 * weights[s] * signs[s, k]
                S[sides[s, 0], columns[s, k]] += amount
                S[sides[s, 1], columns[s, k]] -= amount


@kernel
def _withdraw_attacks(
    chosen: Ints, sides: Ints, columns: Ints, signs: Ints, weights: Floats, S: Floats
) -> None:
    """Take the `chosen` sides' attacks out of the gradient, and set their weights to 0."""
    for s in chosen:
        for k in range(columns.shape[1]):
            amount = 2 * weights[s] * signs[s, k]
            S[sides[s, 0], columns[s, k]] -= amount
            S[sides[s, 1], columns[s, k]] += amount
        weights[s] = 0.0
