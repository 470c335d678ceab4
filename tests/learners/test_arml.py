import numpy as np
import pytest
import torch
from made_up import central_differences, numbers, random_metric

from metricbench.learners.arml import ARML, mean_radius, ranked_neighbours


def test_the_radius_is_the_distance_to_the_bisector():
    """Under diag(1, 4), the points as far from (0, 0) as from (2, 1) are those of x + 2y = 2."""
    G, same, other = np.diag([1.0, 2]), np.array([[0.0, 0]]), np.array([[2.0, 1]])
    assert mean_radius(G, np.array([[-1.0, 0]]), same, other)[0] == pytest.approx(3 / 5**0.5)
    assert mean_radius(G, np.array([[3.0, 0]]), same, other)[0] == pytest.approx(-1 / 5**0.5)


def test_the_gradient_also_where_the_neighbours_coincide():
    rows, same, other = numbers(n=30)[0].reshape(3, 10, 4)
    other[0], other[1] = same[0], same[1] + 1e-5
    G = random_metric(0, 4) + np.eye(4, k=1)
    expected = central_differences(lambda G: mean_radius(G, rows, same, other)[0], G)
    np.testing.assert_allclose(mean_radius(G, rows, same, other)[1], expected, atol=1e-7)


def test_neighbours_by_rank_against_sorting():
    X, y = numbers(n=300)
    ranks = np.random.default_rng(0).integers(0, 10, (2, 299))
    found = ranked_neighbours(X, y, np.arange(1, 300), ranks)
    for row in range(1, 300):
        order = np.argsort(np.sum((X - X[row]) ** 2, axis=1))[1:]
        assert found[0, row - 1] == order[y[order] == y[row]][ranks[0, row - 1]]
        assert found[1, row - 1] == order[y[order] != y[row]][ranks[1, row - 1]]


def test_its_steps_are_those_of_torch():
    X, y = numbers()
    rows, G = torch.tensor(X), torch.eye(4, dtype=torch.float64, requires_grad=True)
    adam, alike = torch.optim.Adam([G], 0.01), torch.tensor(y[:, None] == y)
    for _ in range(25):
        squared = ((rows[:, None] - rows) @ G.T).square().sum(dim=2)
        near, same = squared.masked_fill(~alike | torch.eye(40, dtype=bool), np.inf).min(dim=1)
        far, other = squared.masked_fill(alike, np.inf).min(dim=1)
        adam.zero_grad()
        ((near - far) / (2 * ((rows[same] - rows[other]) @ G.T @ G).norm(dim=1))).mean().backward()
        adam.step()
    fitted = ARML(learning_rate=0.01, n_neighbors=1, max_iter=25).fit(X, y)
    np.testing.assert_allclose(fitted.metric_, (G.T @ G).detach(), atol=1e-9)
