"""kNN against scikit-learn's, and how time and memory grow with the rows."""

import resource
import time
from multiprocessing import get_context

import numpy as np
from cases import timed
from sklearn.neighbors import KNeighborsClassifier

from metricbench import MLadv, NeighborsClassifier


def survey(n, seed=0):
    """Ten five-level answers in the bin encoding, so P = 50, and two noisy classes."""
    rng = np.random.default_rng(seed)
    levels = rng.integers(0, 5, (n, 10))
    X = (levels[:, :, None] >= np.arange(5)).reshape(n, 50).astype(float)
    return X, (levels[:, :4].sum(axis=1) + rng.normal(0, 1.5, n) > 8).astype(int)


def neighbors():
    print("| 9,000 queries, 190 rows, 50 columns | scikit-learn, brute force | Ours | Ratio |")
    print("|---|---|---|---|")
    (X, y), queries = survey(190), survey(9000, seed=1)[0]
    maps = {"Many ties": np.eye(50), "No ties": np.random.default_rng(0).normal(size=(50, 50))}
    for name, L in maps.items():
        models = KNeighborsClassifier(3, algorithm="brute"), NeighborsClassifier(3, "share")
        theirs, ours = (
            timed(_classify, model, X @ L, y, queries @ L, repeats=21)[0] for model in models
        )
        print(f"| {name} | {1e3 * theirs:.1f} ms | {1e3 * ours:.1f} ms | {theirs / ours:.1f} |")


def _classify(model, X, y, queries):
    return model.fit(X, y).predict(queries)


class Clocked(MLadv):
    """Notes the time at each message of progress."""

    def _report(self, message):
        self.__dict__.setdefault("times", {})[message.partition(",")[0]] = time.process_time()

    @property
    def setup(self):
        return self.times["update 0"] - next(iter(self.times.values()))

    @property
    def update(self):
        """The mean of the first 100, after which fits of different sizes settle at other rates."""
        return (self.times["update 100"] - self.times["update 0"]) / 100


def growth():
    print("| Rows | Finding triplets | One update | Ratio | Per triplet |")
    print("|---|---|---|---|---|")
    first = None
    for n in (2000, 20_000):
        fits = [Clocked(margin=3, epsilon=3, tol=0, max_iter=101).fit(*survey(n)) for _ in range(5)]
        setup, update = np.median([(fit.setup, fit.update) for fit in fits], axis=0)
        first = first or update
        print(
            f"| {n:,} | {setup:.2f} s | {1e3 * update:.2f} ms | {update / first:.1f} | "
            f"{1e9 * update / (30 * n):.0f} ns |"
        )


def memory():
    with get_context("spawn").Pool(1) as pool:
        print(pool.apply(_fit_and_predict, [100_000]))


def _fit_and_predict(n):
    X, y = survey(n)
    fit, mladv = timed(Clocked(margin=3, epsilon=3).fit, X, y)
    rows, queries = mladv.transform(X), mladv.transform(survey(n, seed=1)[0])
    predict, _ = timed(_classify, NeighborsClassifier(), rows, y, queries)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return (
        f"{n:,} rows: {fit:.0f} s to fit, of which {mladv.setup:.0f} s find triplets, in "
        f"{mladv.n_iter_} updates at first {1e9 * mladv.update / (30 * n):.0f} ns per triplet; "
        f"{predict:.0f} s to predict as many; {peak:.2f} GB at the process's peak."
    )
