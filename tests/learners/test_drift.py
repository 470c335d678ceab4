import numpy as np
import plain
import pytest
from made_up import answers, central_differences, random_metric, symmetric
from scipy.optimize import minimize

from metricbench import DRIFT
from metricbench.learners.drift import DisturbedLoss, _disturb
from metricbench.neighbors.triplets import nearest_triplets

X, y = answers(n=40, width=3)
M = random_metric(0, 3)


def at(matrix, kappa, variance):
    loss = DisturbedLoss(X, nearest_triplets(X, y, 3, 10), 0.1, kappa, variance)
    return loss.at_projection(matrix)[1:]


def ridge_and_hinges(margin):
    i, j, k = plain.triplets(X, y).T
    near, far = (np.sum((X[i] - X[other]) @ M * (X[i] - X[other]), axis=1) for other in (j, k))
    return 0.05 * np.sum(M**2) + np.maximum(margin + near - far, 0).mean()


def one_triplet(shortfall, spectrum, kappa):
    first, second = np.array([[0], [1]], np.uint32)
    return _disturb(np.array([shortfall - 1, 0]), first, second, np.ones(1), spectrum, 1 / kappa)


def test_without_a_disturbance_it_is_a_hinge_loss():
    assert at(M, 0.1, 1e-10)[0] == pytest.approx(ridge_and_hinges(1))


def test_a_disturbance_held_to_its_prior_lowers_every_margin_alike():
    assert at(M, 1e8, 0.1)[0] == pytest.approx(ridge_and_hinges(1 - 0.1 * np.trace(M)), rel=1e-5)


def test_one_triplet_by_hand():
    _, weights, widening = one_triplet(1.0, np.array([0.25]), kappa=0.1)
    assert weights[0] == pytest.approx(1.5)
    assert 0.25 * widening[0] / weights[0] == pytest.approx(1)  # Sigma


@pytest.mark.parametrize(("shortfall", "kappa"), [(0.05, 0.1), (0.8, 0.1), (3, 0.1), (3, 1.0)])
def test_one_triplet_is_the_minimum_over_covariances(shortfall, kappa):
    metric, variance = random_metric(1, 2), 0.1

    def covariance(point):
        root = np.array([[point[0], 0], [point[1], point[2]]])
        return root @ root.T

    def cost(point):  # the last entry is the hinge's slack
        ratio = covariance(point) / variance
        return kappa * (np.trace(ratio) - 2 - np.log(np.linalg.det(ratio))) / 2 + point[3]

    def hinge(point):
        return [point[3], point[3] - shortfall + np.trace(metric @ covariance(point))]

    best = minimize(cost, [0.3, 0, 0.3, 3], constraints={"type": "ineq", "fun": hinge}, tol=1e-12)
    total = one_triplet(float(shortfall), variance * np.linalg.eigvalsh(metric), kappa)[0]
    assert kappa * total == pytest.approx(best.fun, abs=1e-6)


@pytest.mark.parametrize(("kappa", "variance"), [(0.01, 0.1), (0.1, 0.1), (1, 0.01)])
def test_the_gradient_matches_differences(kappa, variance):
    expected = central_differences(lambda N: at(symmetric(N), kappa, variance)[0], M)
    np.testing.assert_allclose(at(M, kappa, variance)[1], expected, atol=1e-5)


def test_a_fit_descends_to_what_a_general_optimiser_finds():
    fitted = DRIFT(ridge=0.1, kappa=0.1, variance=0.1).fit(X, y)
    assert np.all(np.diff(fitted.loss_curve_) <= 0)
    best = minimize(
        lambda L: at(L.reshape(3, 3).T @ L.reshape(3, 3), 0.1, 0.1)[0], np.eye(3).ravel()
    )
    assert at(fitted.metric_, 0.1, 0.1)[0] == pytest.approx(best.fun, rel=1e-4)
