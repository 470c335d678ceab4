"""The soft vote, and weighted votes, against their formulas."""

import numpy as np
import pytest
from hypothesis import given
from made_up import answers, numbers, seeds
from scipy.spatial.distance import cdist

from metricbench.neighbors.distance import GivenFunction, Identity, LinearMap
from metricbench.neighbors.knn import Neighbors
from metricbench.neighbors.votes import SOFT_VOTES, Soft, TopK


def plain_soft_vote(distances, own_distances, y, temperature, shrinkage, weights):
    votes = weights * np.exp(-distances / own_distances.mean() / temperature)
    shares = np.array([votes[:, y == c].sum(axis=1) for c in range(3)]).T / votes.sum(1)[:, None]
    prior = np.array([weights[y == c].sum() + 1 for c in range(3)]) / (weights.sum() + 3)
    return (1 - shrinkage) * shares + shrinkage * prior


@given(seeds)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("metric", ["sqeuclidean", "cityblock"])
def test_the_soft_vote_is_its_formula(metric, weighted, seed):
    (X, y), queries = answers(seed, n=20), answers(seed // 2, n=5)[0]
    weights = np.random.default_rng(seed).integers(0, 3, 20) + 0.0 if weighted else None
    distance = (
        Identity() if metric == "sqeuclidean" else GivenFunction(lambda *a: cdist(*a, metric))
    )
    votes = [Soft(0.1, 0.01), Soft(0.1, 0.3), Soft(0.5, 0.3), Soft(0.25, 0.1), Soft(0.125, 0.1)]
    found = Neighbors(distance, X, y, weights).classify(queries, votes)
    for vote, (labels, shares) in zip(votes, found, strict=True):
        distances = cdist(queries, X, metric), cdist(X, X, metric)
        every = np.ones(20) if weights is None else weights
        np.testing.assert_allclose(
            shares, plain_soft_vote(*distances, y, **vars(vote), weights=every)
        )
        np.testing.assert_array_equal(labels, shares.argmax(axis=1))


@given(seeds)
@pytest.mark.parametrize("weighted", [False, True])
def test_votes_counted_together_equal_each_alone(weighted, seed):
    (X, y), queries = answers(seed, n=70, levels=3), answers(seed // 2, n=9)[0]
    queries[0] = 40  # so far that most soft votes underflow
    weights = np.random.default_rng(seed).integers(0, 3, 70) + 0.0 if weighted else None
    top = [TopK(k, ties) for k in (3, 1, 25, 8) for ties in ("share", "first")]
    neighbors, votes = Neighbors(Identity(), X, y, weights), top + SOFT_VOTES[::5]
    for vote, together in zip(votes, neighbors.classify(queries, votes), strict=True):
        (alone,) = neighbors.classify(queries, [vote])
        np.testing.assert_allclose(together.probabilities, alone.probabilities, rtol=1e-11)
        assert vote not in top or list(together.labels) == list(alone.labels)


def test_no_soft_vote_is_certain_or_depends_on_the_distances_scale():
    (X, y), queries = numbers(), np.vstack([numbers(seed=1)[0], np.full(4, 1e6)])
    small, large = (
        np.array([one.probabilities for one in neighbors.classify(queries, SOFT_VOTES)])
        for neighbors in (Neighbors(LinearMap(size * np.eye(4)), X, y) for size in (1e-9, 1e9))
    )
    np.testing.assert_allclose(small, large, atol=1e-9)
    assert 0 < small.min() < 0.002 and 0.99 < small.max() < 1


def test_when_all_rows_are_alike_the_soft_vote_is_about_the_prior():
    neighbors = Neighbors(Identity(), np.ones((4, 2)), [0, 0, 0, 1])
    ((_, shares),) = neighbors.classify(np.zeros((1, 2)), [Soft(0.1, 0.3)])
    np.testing.assert_allclose(shares[0], 0.7 * np.array([3, 1]) / 4 + 0.3 * np.array([4, 2]) / 6)


def test_weights_count_among_the_k_nearest():
    X, y = np.array([[0.0], [1], [2], [2], [9]]), [0, 0, 1, 0, 1]
    neighbors = Neighbors(Identity(), X, y, np.array([1, 0.5, 7, 1, 100]))
    # The two rows at 2 share the third vote.
    ((labels, shares),) = neighbors.classify(np.zeros((1, 1)), [TopK(3, "share")])
    np.testing.assert_allclose(shares, [[2 / 5.5, 3.5 / 5.5]])
    assert list(labels) == [1]


def test_more_neighbours_than_vote_can_be_listed():
    neighbors = Neighbors(Identity(), np.array([[3.0], [0], [9], [1]]), [0, 0, 1, 1])
    (voters,) = neighbors.voters(np.zeros((1, 1)), TopK(1, "share"), count=3)
    assert [part.tolist() for part in voters] == [[1, 3, 0], [0, 1, 3], [1, 0, 0]]
