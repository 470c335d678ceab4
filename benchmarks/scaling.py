"""kNN against scikit-learn's, and how time and memory grow with the rows."""

import time
import timeit
from functools import partial

import numpy as np
from cases import timed
from release import _numbers, released_tree
from sklearn.neighbors import KNeighborsClassifier
from studies import ROOT

from metricbench import MetricClassifier, MLadv, NeighborsClassifier

# These run in the release too, and use what its copy of this file has.
LARGE_TABLE = """
import resource, sys, zlib
from scaling import Clocked, NeighborsClassifier, _classify, survey, timed

def measure(n):
    X, y = survey(n)
    mladv = Clocked(margin=3, epsilon=3, max_iter=1).fit(X, y)
    rows, queries = mladv.transform(X), mladv.transform(survey(n, seed=1)[0])
    predict, labels = timed(_classify, NeighborsClassifier(), rows, y, queries)
    return mladv.setup, predict, zlib.crc32(labels), mladv.loss_curve_[0]

measure(5000)  # which loads the kernels
print(*measure(int(sys.argv[1])), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9)
"""
UPDATES = """
from scaling import Clocked, survey

def update(n):
    return Clocked(margin=3, epsilon=3, tol=0, max_iter=101).fit(*survey(n)).update

print(*map(min, zip(*((update(2000), update(20_000)) for _ in range(3)))))
"""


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
    print("| One update | 2,000 rows | 20,000 rows | Ratio |\n|---|---|---|---|")
    with released_tree() as released:
        for name, tree in (("0.1.0", released), ("Now", ROOT)):
            small, large = 1e3 * _numbers(tree, UPDATES)
            print(f"| {name} | {small:.2f} ms | {large:.1f} ms | {large / small:.1f} |")


def large_table(n=100_000):
    """Finding triplets takes in all of a fit before its first update."""
    with released_tree() as released:
        before, now = (_numbers(tree, LARGE_TABLE, n) for tree in (released, ROOT))
    print(f"| {n:,} rows | 0.1.0 | Now | Ratio |\n|---|---|---|---|")
    for place, task in enumerate(["Finding triplets", "Predicting as many"]):
        ratio = before[place] / now[place]
        print(f"| {task} | {before[place]:.1f} s | {now[place]:.1f} s | {ratio:.1f} |")
    print(f"| Peak memory | {before[4]:.2f} GB | {now[4]:.2f} GB | |")
    same = before[2] == now[2] and np.isclose(before[3], now[3], rtol=1e-9, atol=0)
    print(f"\nThe predictions and the first objective are {'the same' if same else 'DIFFERENT'}.")


def cores():
    """Wall time, unlike the others."""
    (X, y), (small, labels) = survey(20_000), survey(1000)
    tasks = {
        "`MLadv`, 100 updates on 20,000 rows": lambda n_jobs: (
            MLadv(margin=3, epsilon=3, tol=0, max_iter=100, n_jobs=n_jobs).fit(X, y).metric_
        ),
        '`MetricClassifier("level_metric")` on 1,000 rows': lambda n_jobs: (
            MetricClassifier("level_metric", random_state=0, n_jobs=n_jobs)
            .fit(small, labels)
            .transform(small)
        ),
    }
    print("| Fit | One core | `n_jobs=2` | Ratio | The same result |\n" + "|---" * 5 + "|")
    for name, task in tasks.items():
        results = task(None), task(2)  # which also loads the kernels, and starts the processes
        one, two = (timeit.timeit(partial(task, n_jobs), number=1) for n_jobs in (None, 2))
        same = "yes" if np.array_equal(*results) else "NO"
        print(f"| {name} | {one:.1f} s | {two:.1f} s | {one / two:.1f} | {same} |")
