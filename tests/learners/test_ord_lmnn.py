import numpy as np
import plain
import pytest
from made_up import answers, central_differences, random_metric, survey

from metricbench import LMNN, LevelEncoder, OrdLMNN
from metricbench.errors import InputError
from metricbench.features.levels import find_levels
from metricbench.learners.ord_lmnn.distance import Intervals
from metricbench.learners.ord_lmnn.loss import ExpectedLoss
from metricbench.neighbors.triplets import nearest_impostors, nearest_targets


def with_solution(X, y, widths, M):
    fitted = OrdLMNN(max_iter=1).fit(X, y)
    fitted.widths_ = np.array(widths)
    fitted._set_metric(M)
    return fitted


def make_loss(X, y, push, layout=None):
    neighbours = nearest_targets(X, y, 3), nearest_impostors(X, y, 10)
    return ExpectedLoss(Intervals(X, find_levels(X, layout)), *neighbours, push)


def test_the_expected_distance_by_hand():
    fitted = with_solution([[1], [1], [2], [2]], [0, 0, 1, 1], [[0.25, 0.75]], np.eye(1))
    assert fitted.dissimilarity([[1]], [[2]])[0, 0] == pytest.approx(29 / 96)


def test_the_expected_distance_is_a_monte_carlo_mean():
    X, y = answers(width=3)
    rng, M = np.random.default_rng(0), random_metric(0, 3)
    widths = rng.dirichlet(np.ones(4), 3)
    edges = np.pad(widths.cumsum(axis=1), ((0, 0), (1, 0)))

    def draw(row):
        level = row.astype(int)
        return rng.uniform(edges[range(3), level - 1], edges[range(3), level], (200_000, 3))

    found = with_solution(X, y, widths, M).dissimilarity(X[:1], X[:4])[0]
    for row, distance in zip(X[:4], found, strict=True):
        steps = draw(X[0]) - draw(row)
        assert distance == pytest.approx(np.sum(steps @ M * steps, axis=1).mean(), rel=0.01)


def test_with_equal_widths_it_is_lmnn_plus_a_trace():
    X, y = answers()
    loss, N = make_loss(X, y, push=1.0), random_metric(0, 4)
    point = loss.start()
    point[:16] = np.linalg.cholesky(N).T.ravel()
    lmnn = 2 * plain.lmnn_objective(X, y, N, 0.5, 3, 10) / (3 * len(X))
    assert loss(point, 0.0)[0] == pytest.approx(lmnn + np.trace(N) / 6)


def test_the_gradient_on_mixed_columns_matches_differences():
    frame, y = survey(n=40)
    frame["pain"] = frame["pain"].cat.add_categories("unused")
    encoder = LevelEncoder().fit(frame)
    loss = make_loss(encoder.transform(frame), y, 1.6, encoder.layout_)
    point = loss.start() + np.random.default_rng(0).normal(0, 0.2, len(loss.start()))
    expected = central_differences(lambda moved: loss(moved, 0.3)[0], point)
    np.testing.assert_allclose(loss(point, 0.3)[1], expected, atol=1e-5)


def test_a_fit_lowers_the_objective_and_keeps_its_constraints():
    X, y = answers(n=90)
    fitted = OrdLMNN().fit(X, y)
    # A narrower hinge can raise each of a pair's 10 triplets by half of the change in width.
    rises = np.diff(fitted.loss_curve_)
    assert np.sum(rises > 0) <= 4
    assert rises[rises > 0].sum() <= 10 * 0.3 / 2
    assert np.all(fitted.widths_ >= 0)
    np.testing.assert_allclose(fitted.widths_.sum(axis=1), 1)
    i, j, k = plain.triplets(X, y).T
    D = fitted.dissimilarity(X, X)
    objective = (D[i, j].sum() / 10 + np.maximum(1 + D[i, j] - D[i, k], 0).sum()) / (3 * len(X))
    assert fitted.loss_curve_[-1] == pytest.approx(objective)
    loss = make_loss(X, y, 1.0)
    equal_widths = loss.start()
    equal_widths[:16] = LMNN(n_impostors=10).fit(X, y).components_.ravel()
    assert objective < loss(equal_widths, 0.0)[0]


def test_it_narrows_the_levels_beside_a_class_boundary():
    X, _ = answers(n=200, width=2, levels=6)
    widths = OrdLMNN().fit(X, X[:, 0] > 1).widths_[0]
    midpoints = widths.cumsum() - widths / 2
    assert np.diff(midpoints).argmax() == 0


def test_the_bin_encoding_is_refused():
    frame, y = survey()
    encoder = LevelEncoder("bin").fit(frame)
    with pytest.raises(InputError, match="int encoding"):
        OrdLMNN(layout=encoder.layout_).fit(encoder.transform(frame), y)
