"""Today's code beside version 0.1.0's, each in a process of its own, taking turns."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import yaml
from pipeline import LARGE, SEEDS
from studies import BIN, ROOT, SMALL

RELEASE = "e70b76b"
# Each script uses only public names, and prints CPU seconds.
SURVEY = """
import resource, sys, time, warnings
import numpy as np, pandas as pd
from metricbench import LevelEncoder, MetricClassifier, MLadv
warnings.simplefilter("ignore")

def survey(n, n_classes):
    rng = np.random.default_rng(0)
    ranks, wards = rng.integers(0, 5, (n, 16)), rng.integers(0, 4, (n, 3))
    columns = [pd.Categorical(column, ordered=True) for column in ranks.T]
    columns += [*map(pd.Categorical, wards.T), rng.uniform(18, 90, n)]
    risk = ranks[:, :4].sum(axis=1) + 2 * (wards[:, 0] == 1) + rng.normal(0, 1.5, n)
    frame = pd.DataFrame(dict(enumerate(columns))).add_prefix("q")
    return frame, pd.qcut(risk, n_classes, labels=False)

def least_seconds(repeats, function, *arguments):
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        function(*arguments)
        seconds.append(time.process_time() - start)
    return min(seconds)
"""
DEFAULT_FIT = f"""{SURVEY}
rows, n_classes, repeats = map(int, sys.argv[1:])
MetricClassifier(random_state=0).fit(*survey(40, n_classes))
seconds = least_seconds(repeats, MetricClassifier(random_state=0).fit, *survey(rows, n_classes))
print(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9)
"""
MLADV_FITS = f"""{SURVEY}
from mladv import CASES, SETTINGS, split
print(*(least_seconds(15, MLadv(**SETTINGS).fit, *split(*case)[0]) for case in CASES))
"""


@contextmanager
def released_tree():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def environment(tree):
    folders = (str(tree / name) for name in ("src", "benchmarks", "tests"))
    return os.environ | {"PYTHONPATH": os.pathsep.join(folders)}


def _numbers(tree, script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return np.array(subprocess.check_output(command, env=environment(tree)).split(), float)


def default_fit():
    print("| Classes, on 200 x 20 | 0.1.0 | Now | Ratio |\n|---|---|---|---|")
    with released_tree() as released:
        for n_classes in (2, 3, 6):
            before, now = (_numbers(t, DEFAULT_FIT, 200, n_classes, 3)[0] for t in (released, ROOT))
            print(f"| {n_classes} | {before:.2f} s | {now:.2f} s | {before / now:.1f} |")
    print("\n| Classes | 2,000 rows | 20,000 rows | Ratio | Peak memory |\n" + "|---" * 5 + "|")
    for n_classes in (2, 3):
        (small, _), (large, peak) = (
            _numbers(ROOT, DEFAULT_FIT, n, n_classes, 1) for n in (2000, 20_000)
        )
        print(
            f"| {n_classes} | {small:.1f} s | {large:.1f} s | {large / small:.1f} | {peak:.2f} GB |"
        )


def mladv_fits():
    """The four cases of mladv.speed."""
    with released_tree() as released:
        turns = [[_numbers(tree, MLADV_FITS) for tree in (released, ROOT)] for _ in range(3)]
    before, now = np.min(turns, axis=0)
    print("Time now over that of 0.1.0:", ", ".join(f"{ratio:.2f}" for ratio in now / before))


def planning():
    """A dry run of 10,000 jobs."""
    with released_tree() as released, tempfile.TemporaryDirectory() as folder:
        config = SMALL | LARGE | {"seeds": list(range(SEEDS))}
        Path(folder, "config.yaml").write_text(yaml.safe_dump(config))

        def seconds(tree):
            command = [BIN / "snakemake", "--snakefile", tree / "Snakefile", "--cores", "2", "-n"]
            start = sum(os.times()[2:4])
            subprocess.run(
                command, cwd=folder, env=environment(tree), capture_output=True, check=True
            )
            return sum(os.times()[2:4]) - start

        before, now = np.min([[seconds(released), seconds(ROOT)] for _ in range(3)], axis=0)
    print(f"Planning: {before:.1f} s at 0.1.0, {now:.1f} s now, a ratio of {now / before:.2f}")
