"""The rivals that classify by themselves: the logistic regressions, the SVM and the average."""

import numpy as np
import pandas as pd
import pytest
from made_up import answers, numbers
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from metricbench.data.encoder import Encoder
from metricbench.learners.calibration import Calibrator
from metricbench.learners.external import averaged, whitened_logistic
from metricbench.learners.external.svm import CalibratedSVM
from metricbench.learners.folds import held_out_masks
from metricbench.learners.ordinal_logistic import OrdinalLogisticRegression
from metricbench.learners.rfm.estimators import RFMClassifier


@pytest.mark.parametrize("C", [0.03, 3])
def test_ordinal_regression_finds_the_optimum_of_a_plain_likelihood(C):
    X, y = answers(n=80, width=3, classes=4)

    def shares(point):
        below = expit(np.sort(point[3:]) - (X @ point[:3])[:, None])
        return np.diff(below, prepend=0, append=1)

    def loss(point):
        return point[:3] @ point[:3] / (2 * C) - np.log(shares(point)[np.arange(80), y]).sum()

    expected = shares(minimize(loss, [0, 0, 0, -1, 0, 1], tol=1e-9).x)
    found = OrdinalLogisticRegression(C).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize(("classes", "ordered"), [(2, True), (3, False)])
def test_with_two_classes_or_no_order_it_is_logistic_regression(classes, ordered):
    X, y = answers(classes=classes)
    expected = LogisticRegression(C=0.5, tol=1e-10, max_iter=5000).fit(X, y).predict_proba(X)
    found = OrdinalLogisticRegression(0.5, ordered).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize(("classes", "sign"), [(2, -1), (4, 1)])
def test_the_svms_margins_are_those_of_scikit_learn_on_standardised_rows(classes, sign):
    (X, y), new, units = numbers(n=60, classes=classes), numbers(1)[0], [1, 100, 0.1, 5]
    theirs = SVC(C=3, gamma=0.5 / 4, decision_function_shape="ovo").fit(X / X.std(axis=0), y)
    expected = sign * theirs.decision_function(new / X.std(axis=0)).reshape(len(new), -1)
    found = CalibratedSVM(3, 0.5, 0).fit(X * units, y).decision_function(new * units)
    np.testing.assert_allclose(found, expected, atol=5e-3)


def test_an_svm_that_has_learned_noise_by_heart_does_not_trust_it():
    X, y = np.random.default_rng(0).normal(size=(200, 10)), np.arange(200) % 2
    fitted = CalibratedSVM(30, 3, 0).fit(X, y)
    assert np.array_equal(fitted.decision_function(X)[:, 0] < 0, y)
    assert np.abs(fitted.predict_proba(X[::-1] * -1) - 0.5).mean() < 0.08


def test_the_calibrator_recovers_the_probabilities_that_the_classes_were_drawn_from():
    random = np.random.default_rng(0)
    support, scores = random.normal(5, 10, (5000, 3)), random.normal(-2, 0.1, (5000, 2))
    truth = softmax(support / 8 + np.outer(scores[:, 0] + 2, [6, 0, -6]) + [1, 0, 0], axis=1)
    codes = random.multinomial(1, truth).argmax(axis=1)
    found = Calibrator.fitted(support, scores, codes, np.ones(5000)).probabilities(support, scores)
    assert np.abs(found - truth).mean() < 0.015


def test_folds_hold_out_each_row_once_and_each_class_evenly():
    codes = np.repeat([0, 1, 2], [20, 9, 1])
    masks = np.array(held_out_masks(codes, np.arange(30), 4, np.random.default_rng(0)))
    assert (masks.sum(axis=0) == 1).all()
    assert np.ptp(masks @ np.eye(3)[codes], axis=0).max() <= 1


def test_folds_hold_out_whole_groups_and_spread_those_with_the_rare_class():
    units = np.repeat(np.arange(12), np.arange(12) % 3 + 2)
    codes = np.isin(np.arange(len(units)), np.searchsorted(units, [1, 5, 6, 10]) + 1).astype(int)
    masks = held_out_masks(codes, units, 4, np.random.default_rng(0))
    assert (np.sum(masks, axis=0) == 1).all()
    for mask in masks:
        assert (set(units[mask]) & set(units[~mask]), codes[mask].sum()) == (set(), 1)


@pytest.mark.parametrize("classifier", [CalibratedSVM(C=10), RFMClassifier()], ids=repr)
def test_calibration_does_not_learn_from_a_persons_other_rows(classifier):
    random, people = np.random.default_rng(0), np.arange(200) // 4
    X, y = random.normal(size=(50, 8))[people], people % 2
    classifier.set_params(random_state=0).fit(X, y, np.full(200, 1 / 4), people)
    assert -np.log(classifier.predict_proba(random.normal(size=(300, 8)))).mean() < 0.75


def test_a_weight_in_ordinal_regression_is_a_repeat():
    X, y = answers(n=60, width=3, classes=4)
    times = np.arange(60) % 4
    weighted = OrdinalLogisticRegression().fit(X, y, times)
    repeated = OrdinalLogisticRegression().fit(X.repeat(times, axis=0), y.repeat(times))
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-3)


@pytest.mark.parametrize(("n", "width", "classes"), [(90, 4, 2), (90, 4, 4), (20, 30, 3)])
@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_whitened_solver_finds_scikit_learns_optimum(n, width, classes, C, weighted):
    X, y = answers(n=n, width=width, classes=classes)
    weights = np.arange(n) % 4 / 2 if weighted else None
    theirs = LogisticRegression(C=C, solver="newton-cg", tol=1e-10).fit(X, y, weights)
    ours = whitened_logistic.LogisticRegression(C=C, solver="whitened", tol=1e-8, max_iter=1000)
    ours.fit(X, y, weights)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-3)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-4)


def test_the_whitened_solver_leaves_other_settings_to_scikit_learn():
    X, y = answers(classes=3)
    ours = whitened_logistic.LogisticRegression(solver="whitened", fit_intercept=False).fit(X, y)
    theirs = LogisticRegression(solver="newton-cg", fit_intercept=False).fit(X, y)
    np.testing.assert_array_equal(ours.predict_proba(X), theirs.predict_proba(X))


def test_the_average_is_of_the_best_logistic_regression_and_the_trees(monkeypatch):
    """Only the middle level predicts the class, so its rank cannot and `bin` columns must win."""
    monkeypatch.setattr(averaged, "CatBoost", lambda random_state: Halves())
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"pain": pd.Categorical(rng.integers(0, 3, 300), ordered=True)})
    y = (frame["pain"] == 1).to_numpy() ^ (rng.random(300) < 0.1)
    ranks, runs = (Encoder.fitted(frame.items(), name, False) for name in ("int", "bin"))
    X, steps = ranks.encode(frame.items()), runs.encode(frame.items())
    fitted = averaged.LogisticAndCatBoost(ranks.layout, 0).fit(X, y)
    logistic = LogisticRegression(C=fitted.logistic_.C, tol=1e-8).fit(steps, y)
    expected = (logistic.predict_proba(steps) + 0.5) / 2
    np.testing.assert_allclose(fitted.predict_proba(X), expected, atol=1e-3)
    assert fitted.logistic_.C >= 1


class Halves:
    """Stands in for CatBoost, which is an optional package."""

    def fit(self, *arguments):
        return self

    def predict_proba(self, X):
        return np.full((len(X), 2), 0.5)
