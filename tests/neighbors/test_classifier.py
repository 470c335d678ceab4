import threading
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import answers, numbers, seeds
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from metricbench import MLadv, NeighborsClassifier
from metricbench.errors import InputError
from metricbench.neighbors.shortlist import shortlists_pay


def plain_shared(distances, y, k):
    """Exact votes, and the winner, by the documented rule."""
    last, classes = np.sort(distances)[k - 1], range(y.max() + 1)
    share = Fraction(int(k - np.sum(distances < last)), int(np.sum(distances == last)))

    def standing(c):
        counts = [int(np.sum(y[distances == d] == c)) for d in np.unique(distances) if d <= last]
        return sum(counts[:-1]) + share * counts[-1], counts, np.sum(y == c), -c

    return [float(standing(c)[0]) for c in classes], max(classes, key=standing)


def plain_first(distances, y, k):
    nearest = y[np.argsort(distances, kind="stable")[:k]]
    votes = np.bincount(nearest, minlength=y.max() + 1)
    return votes, next(c for c in nearest if votes[c] == votes.max())


@given(seeds, st.integers(1, 8), st.sampled_from(["share", "first"]), st.booleans())
def test_votes_equal_a_plain_count_on_tied_data(seed, k, ties, manhattan):
    (X, y), queries = answers(seed, n=25, levels=3), answers(seed + 1, n=20, levels=3)[0]
    dissimilarity = (lambda a, b: cdist(a, b, "cityblock")) if manhattan else None
    model = NeighborsClassifier(k, ties, dissimilarity).fit(X, y)
    distances = cdist(queries, X, "cityblock" if manhattan else "sqeuclidean")
    rule = plain_shared if ties == "share" else plain_first
    votes, winners = zip(*(rule(row, y, k) for row in distances), strict=True)
    np.testing.assert_allclose(model.predict_proba(queries) * k, votes)
    assert list(model.predict(queries)) == list(winners)
    assert list(model.predict_proba(queries).argmax(axis=1)) == list(winners)


@given(seeds, st.integers(1, 6), st.sampled_from([0.1, 1e-8, 1e8]))
def test_shared_votes_ignore_order_scale_shift_and_noise(seed, k, scale):
    rng = np.random.default_rng(seed)
    (X, y), queries = answers(seed, n=40, levels=3), answers(seed + 1, levels=3)[0]
    rows, columns = rng.permutation(40), rng.permutation(4)

    def changed(values):
        return (values[:, columns] + 1000 + rng.normal(0, 1e-12, values.shape)) * scale

    expected = NeighborsClassifier(k).fit(X, y).predict(queries)
    found = NeighborsClassifier(k).fit(changed(X[rows]), y[rows]).predict(changed(queries))
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("ties", ["share", "first"])
def test_without_ties_it_is_scikit_learns_over_several_blocks(ties):
    (X, y), queries = numbers(n=900), numbers(1, n=300)[0]
    expected = KNeighborsClassifier(5).fit(X, y).predict_proba(queries)
    np.testing.assert_allclose(
        NeighborsClassifier(5, ties).fit(X, y).predict_proba(queries), expected
    )


LARGE_TABLES = {
    "ties": lambda rng, n: rng.integers(0, 3, (n, 20)),
    "few distinct rows": lambda rng, n: rng.integers(0, 2, (n, 2)),
    "all alike": lambda rng, n: np.ones((n, 1)),
    "finer than single precision": lambda rng, n: (
        rng.integers(0, 9, (n, 3)) + 1e-7 * rng.integers(0, 9, (n, 3))
    ),
    "far clusters": lambda rng, n: rng.normal(size=(n, 5)) + 1e5 * rng.integers(0, 3, (n, 1)),
    "huge": lambda rng, n: 1e100 * rng.normal(size=(n, 40)),
    "tiny": lambda rng, n: 1e-100 * rng.normal(size=(n, 3)),
    "outliers": lambda rng, n: (
        rng.normal(size=(n, 4)) * np.where(rng.random((n, 1)) < 0.01, 1e30, 1)
    ),
}


@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize("table", LARGE_TABLES)
def test_many_queries_at_once_get_what_a_few_at_a_time_do(table, ties):
    """Only many are worth shortlists."""
    rng = np.random.default_rng(0)
    X, queries = np.split(LARGE_TABLES[table](rng, 2800), [2100])
    assert shortlists_pay(700, X.shape, 5) and not shortlists_pay(350, X.shape, 5)
    model = NeighborsClassifier(5, ties).fit(X, rng.integers(0, 3, len(X)))
    expected = np.vstack([model.predict_proba(half) for half in np.split(queries, 2)])
    np.testing.assert_array_equal(model.predict_proba(queries), expected)


@pytest.mark.parametrize("n_rows", [500, 2500])
def test_threads_change_nothing(n_rows):
    (X, y), queries = answers(n=n_rows, width=8), answers(1, n=900, width=8)[0]
    alone, shared = (NeighborsClassifier(n_jobs=n).fit(X, y) for n in (None, 3))
    np.testing.assert_array_equal(shared.predict_proba(queries), alone.predict_proba(queries))
    for one, other in zip(shared.voters(queries), alone.voters(queries), strict=True):
        np.testing.assert_array_equal(one.rows, other.rows)


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_threads_are_used_only_when_asked_for(n_jobs):
    used = set()

    def dissimilarity(queries, rows):
        used.add(threading.get_ident())
        return cdist(queries, rows)

    X, y = answers(n=600)
    NeighborsClassifier(dissimilarity=dissimilarity, n_jobs=n_jobs).fit(X, y).predict(X)
    assert (used == {threading.get_ident()}) == (n_jobs is None)


@pytest.mark.parametrize("n_jobs", [0, 1.5, True, "all"])
@pytest.mark.parametrize("estimator", [NeighborsClassifier, MLadv])
def test_a_bad_number_of_threads_is_refused(estimator, n_jobs):
    with pytest.raises(InputError, match="n_jobs"):
        estimator(n_jobs=n_jobs).fit(*answers())


def test_an_outlier_does_not_blur_the_other_distances():
    X = np.r_[np.arange(20) * 1e-3, 1e9][:, None]
    y = np.arange(21) % 2
    assert list(NeighborsClassifier(1).fit(X, y).predict(X + 1e-4)) == list(y)


@pytest.mark.parametrize("value", [-1, np.nan])
def test_a_bad_dissimilarity_is_refused(value):
    model = NeighborsClassifier(dissimilarity=lambda a, b: np.full((len(a), len(b)), value))
    with pytest.raises(InputError, match="dissimilarity"):
        model.fit(*answers()).predict(answers()[0])


def test_too_few_rows_and_a_wrong_rule_are_named():
    with pytest.raises(InputError, match="too few rows"):
        NeighborsClassifier(3).fit([[0], [1]], [0, 1])
    with pytest.raises(InputError, match="did you mean 'share'"):
        NeighborsClassifier(ties="shared").fit(*answers())
