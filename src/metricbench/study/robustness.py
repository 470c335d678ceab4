"""How a job's winner stands up to changed answers: the worst changes, and random ones."""

import numpy as np

from metricbench.arrays import Floats
from metricbench.measures import Measures
from metricbench.moves import Moves
from metricbench.study.model import Model
from metricbench.study.search import Rows

MOST_ROWS = 500
MOST_CHANGES = 3
SLIPS_PER_ROW = 4


def robustness(model: Model, test: Rows, moves: Moves, k: int, ties: str, seed: int) -> Measures:
    """On the first test rows, which are in random order. With no categorical answer, nothing."""
    X, codes = test.X[:MOST_ROWS], test.codes[:MOST_ROWS]
    if not (most := min(MOST_CHANGES, moves.n_questions)):
        return
    right = model.predict(X, [k], ties)[0] == codes
    radii = model.certify(X[right], moves, k, ties, most)
    for radius in range(most + 1):
        yield "certified_accuracy", radius, np.sum(radii >= radius) / len(X)
    yield "slip_accuracy", 0, right.mean()
    repeated, codes = np.repeat(X, SLIPS_PER_ROW, axis=0), np.repeat(codes, SLIPS_PER_ROW)
    for count, slipped in enumerate(with_slips(repeated, moves, most, seed), start=1):
        yield "slip_accuracy", count, np.mean(model.predict(slipped, [k], ties)[0] == codes)


def with_slips(X: Floats, moves: Moves, most: int, seed: int) -> list[Floats]:
    """X after 1 to `most` moves, each in another question. They are the same in both encodings."""
    random, slots = np.random.RandomState(seed), moves.slots(X)
    chosen = np.empty((len(X), most), np.intp)
    for row, own in enumerate(slots):
        targets = moves.targets(own)
        first = np.searchsorted(targets, moves.first)
        questions = random.permutation(moves.n_questions)[:most]
        chosen[row] = targets[random.randint(first[questions], first[questions + 1])]
    rows = np.arange(len(X))
    return [moves.moved(X, slots, rows, chosen[:, : count + 1]) for count in range(most)]
