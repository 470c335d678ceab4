import numpy as np
import pytest
from made_up import answers, central_differences, numbers, random_metric, symmetric
from scipy.linalg import fractional_matrix_power as power
from scipy.optimize import minimize

from metricbench import AML
from metricbench.learners.aml import adversarial_loss, objective
from metricbench.learners.gmml import GMML, geodesic, pair_scatters, random_pairs

A, B = random_metric(0, 3), random_metric(1, 3)


@pytest.mark.parametrize(
    ("y", "released", "expected"),
    [(1, True, 72 / 361), (-1, True, 18 / 121), (1, False, 72 / 49), (-1, False, 9 / 50)],
)
def test_h_by_hand(y, released, expected):
    assert adversarial_loss(np.array([2.0]), y, 3.0, released)[0][0] == pytest.approx(expected)


@pytest.mark.parametrize(("alpha", "beta"), [(0.0, 1.0), (5.0, 1e-7), (5.0, 1e9)])
def test_in_its_limits_the_optimum_is_gmml(alpha, beta):
    M = geodesic(A, B, 0.5)
    np.testing.assert_allclose(M @ A @ M, B)
    np.testing.assert_allclose(objective(M, A, B, alpha, beta, False)[1], 0, atol=1e-6)


@pytest.mark.parametrize("y", [1, -1])
def test_the_derived_h_is_the_loss_of_the_most_confusing_pair(y):
    beta, M, pair = 1.7, A, np.random.default_rng(0).normal(size=(2, 3))

    def confusion(flat):
        moved, step = flat.reshape(2, 3) - pair, flat[:3] - flat[3:]
        return step @ power(M, -y) @ step + beta * np.sum(moved @ M * moved)

    best = minimize(confusion, pair.ravel(), tol=1e-10).x
    step, real = best[:3] - best[3:], pair[0] - pair[1]
    closed_form = np.linalg.solve(2 * power(M, -y) + beta * M, beta * M @ real)
    np.testing.assert_allclose(step, closed_form, atol=1e-5)
    e, U = np.linalg.eigh(M)
    h = adversarial_loss(e, y, beta, False)[0]
    assert step @ power(M, y) @ step == pytest.approx(h @ (real @ U) ** 2, rel=1e-4)


@pytest.mark.parametrize("released", [True, False])
@pytest.mark.parametrize("M", [np.eye(3), random_metric(2, 3)], ids=["identity", "random"])
def test_the_gradient_matches_differences(M, released):
    expected = central_differences(
        lambda N: objective(symmetric(N), A, B, 2.0, 1.5, released)[0], M
    )
    np.testing.assert_allclose(objective(M, A, B, 2.0, 1.5, released)[1], expected, atol=1e-5)


def test_it_returns_the_lower_of_its_descent_and_gmml():
    X, y = answers()
    gmml = GMML(random_state=0).fit(X, y).metric_
    np.testing.assert_allclose(AML(alpha=1e-3, random_state=0).fit(X, y).metric_, gmml)
    descended = AML(alpha=1e3, random_state=0).fit(X, y)
    assert np.all(np.diff(descended.loss_curve_) <= 0)
    problem = (*pair_scatters(X, y, 0), 1e3, 1.0, True)
    assert objective(descended.metric_, *problem)[0] < objective(gmml, *problem)[0]


@pytest.mark.parametrize("t", [0, 0.3, 1])
def test_the_geodesic_equals_its_formula(t):
    root = power(A, 0.5)
    expected = np.linalg.inv(root) @ power(root @ B @ root, t) @ np.linalg.inv(root)
    np.testing.assert_allclose(geodesic(A, B, t), expected)


def test_a_small_set_uses_every_pair_once():
    X, y = numbers(n=12)
    steps = (X[:, None] - X).reshape(144, 4)
    similar = (y[:, None] == y).ravel()
    for scatter, chosen in zip(pair_scatters(X, y, 0), (similar, ~similar), strict=True):
        np.testing.assert_allclose(
            scatter, steps[chosen].T @ steps[chosen] / 144 + 1e-6 * np.eye(4)
        )


def test_a_large_set_draws_distinct_pairs():
    first, second = random_pairs(np.arange(100_000) % 3, 1000, 0)
    assert len(set(zip(first, second, strict=True))) == 6000
