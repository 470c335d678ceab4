import tracemalloc
from collections import Counter

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import answers, numbers, seeds

from metricbench import LMNN, MLadv, NeighborsClassifier
from metricbench.neighbors.triplets import (
    nearest_impostors,
    nearest_targets,
    nearest_triplets,
    triplet_rows,
)


def found_triplets(X, y, n_targets=3, n_impostors=10):
    rows = triplet_rows(nearest_targets(X, y, n_targets), nearest_impostors(X, y, n_impostors))
    return sorted(zip(*rows, strict=True))


@given(seeds, st.integers(6, 40), st.integers(1, 4), st.integers(1, 12))
def test_triplets_equal_the_plain_ones_on_tied_data(seed, n, n_targets, n_impostors):
    X, y = answers(seed, n, width=3, levels=3)
    y[0] = 3
    expected = sorted(map(tuple, plain.triplets(X, y, n_targets, n_impostors)))
    assert found_triplets(X, y, n_targets, n_impostors) == expected


def test_triplets_over_several_blocks():
    X, y = answers(n=900, classes=2)
    assert found_triplets(X, y) == sorted(map(tuple, plain.triplets(X, y)))


@pytest.mark.parametrize("data", [answers, numbers])
def test_triplets_from_shortlists(data):
    X, y = data(n=4200, width=6, classes=2)
    assert found_triplets(X, y) == sorted(map(tuple, plain.triplets(X, y)))


def test_a_lone_row_is_an_impostor_and_nobody_is_their_own_target():
    assert found_triplets(np.zeros((3, 1)), np.array([0, 0, 1])) == [(0, 1, 2), (1, 0, 2)]


@given(seeds)
def test_merging_keeps_the_count_of_each_kind_of_triplet(seed):
    X, y = answers(seed, width=3, levels=3)

    def step(a, b):
        return max(tuple(X[a] - X[b]), tuple(X[b] - X[a]))

    t, found = nearest_triplets(X, y, 3, 10), Counter()
    for near, far, side, count in zip(t.near, t.far, t.side, t.count, strict=True):
        found[step(*t.pairs.rows[near]), step(*t.pairs.rows[far]), step(*t.sides.rows[side])] += (
            count
        )
    assert found == Counter(
        (step(i, j), step(i, k), step(k, j)) for i, j, k in plain.triplets(X, y)
    )
    assert len(found) == len(t.count)


@pytest.mark.parametrize("learner", [MLadv(max_iter=1), LMNN(max_iter=1)], ids=repr)
def test_nothing_holds_a_matrix_of_all_pairs(learner):
    X, y = numbers(n=8000, classes=2)
    tracemalloc.start()
    NeighborsClassifier().fit(learner.fit_transform(X, y), y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 8  # the pairs between two classes alone take twice this
