from itertools import combinations

import numpy as np
import pytest
from made_up import numbers
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from metricbench._utils.metric_learn_package import metric_learn_package
from metricbench.learners import lfda
from metricbench.learners.gmml import random_pairs
from metricbench.learners.itml import ITML
from metricbench.learners.lfda import LFDA, local_scatters

X, y = numbers(n=60)


@pytest.mark.parametrize("gamma", [0.1, 10.0])
def test_itml_agrees_with_metric_learn_on_the_same_pairs(gamma):
    first, second = random_pairs(y, 40, 0)
    first, second = first[first != second], second[first != second]
    bounds = np.percentile(np.sum((X[first] - X[second]) ** 2, axis=1), [5, 95])
    pairs, labels = np.stack([X[first], X[second]], axis=1), np.where(y[first] == y[second], 1, -1)
    peer = metric_learn_package().ITML(gamma=gamma).fit(pairs, labels, bounds=bounds)
    found = ITML(gamma, random_state=0).fit(X, y).metric_
    np.testing.assert_allclose(found, peer.get_mahalanobis_matrix(), rtol=1e-7, atol=1e-10)


def test_the_local_scatters_are_the_papers_sums_over_pairs():
    squares = np.sum((X[:, None] - X) ** 2, axis=2)
    reach = [np.sqrt(np.sort(squares[row, y == y[row]])[7]) for row in range(60)]
    between, within = np.zeros((2, 4, 4))
    for a, b in combinations(range(60), 2):
        outer, size = np.outer(X[a] - X[b], X[a] - X[b]), np.sum(y == y[a])
        if y[a] == y[b]:
            affinity = np.exp(-squares[a, b] / (reach[a] * reach[b]))
            within += affinity / size * outer
            between += affinity * (1 / 60 - 1 / size) * outer
        else:
            between += outer / 60
    np.testing.assert_allclose(local_scatters(X, y, 7), [between, within])


def test_lfda_with_every_affinity_at_1_finds_fishers_direction(monkeypatch):
    monkeypatch.setattr(lfda, "_affinity", lambda rows, _: np.ones((len(rows), len(rows))))
    found = LFDA(ridge=1e-12, reduced=True).fit(X, y == 0).transform(X)
    fishers = LinearDiscriminantAnalysis().fit_transform(X, y == 0)
    assert abs(np.corrcoef(found[:, 0], fishers[:, 0])[0, 1]) == pytest.approx(1)
    np.testing.assert_allclose(found[:, 1:], 0, atol=1e-6)


def test_lfda_takes_one_hot_columns_and_copies_in_any_order():
    random = np.random.default_rng(0)
    answers = random.integers(0, 3, (90, 2))
    rows, labels, order = (
        np.eye(3)[answers].reshape(90, 6),
        answers[:, 0] > 0,
        random.permutation(90),
    )
    M = LFDA().fit(rows, labels).metric_
    np.testing.assert_allclose(LFDA().fit(rows[order], labels[order]).metric_, M, atol=1e-10)
    assert np.trace(M[:3, :3]) > np.trace(M[3:, 3:])
