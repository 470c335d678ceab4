"""`describe` beside that of version 0.1.0, each as a process of its own."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from release import released_tree

ROOT = Path(__file__).parents[1]
DESCRIBE = """
import resource, sys
from metricbench.cli import main
try:
    main()
finally:
    used = resource.getrusage(resource.RUSAGE_SELF)
    print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""


def described(source, file):
    """CPU seconds, with start-up, and gigabytes at the peak."""
    paths = [str(source), *filter(None, [os.environ.get("PYTHONPATH")])]
    command = [sys.executable, "-c", DESCRIBE, "describe", file, "--target", "y", "--json"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    seconds, kilobytes = map(float, run.stderr.split()[-2:])
    return seconds, kilobytes * 1024 / 1e9


def floats(folder, n_rows, n_columns):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(n_rows, n_columns))).add_prefix("x")
    path = Path(folder, f"{n_rows}x{n_columns}.csv")
    frame.assign(y=random.choice(["a", "b"], n_rows)).to_csv(path, index=False)
    return path


def speed():
    with released_tree() as folder:
        for source in (Path(folder, "src"), ROOT / "src"):  # so that both are compiled
            described(source, floats(folder, 20, 2))
        file = floats(folder, 8000, 100)
        before, now = (described(root / "src", file)[0] for root in (Path(folder), ROOT))
    print(f"8,000 x 100 floats: {before:.1f} s at 0.1.0, {now:.1f} s now, {before / now:.1f} times")


def growth():
    print("| Rows x columns | CPU seconds | Microseconds per further cell |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        start_up = described(ROOT / "src", floats(folder, 20, 2))[0]
        for rows, columns in [(8000, 100), (32_000, 100), (8000, 400)]:
            seconds = described(ROOT / "src", floats(folder, rows, columns))[0]
            per_cell = 1e6 * (seconds - start_up) / (rows * columns)
            print(f"| {rows:,} x {columns} | {seconds:.1f} | {per_cell:.1f} |")


def far_cell():
    with tempfile.TemporaryDirectory() as folder:
        for place in (None, "XFD5000", "A1048576"):
            book = openpyxl.Workbook()
            for row in [["x", "y"], *([row % 7, "ab"[row % 2]] for row in range(120))]:
                book.active.append(row)
            if place:
                book.active[place] = "stray"
            book.save(file := Path(folder, "book.xlsx"))
            seconds, gigabytes = described(ROOT / "src", file)
            print(f"Stray cell at {place}: {seconds:.1f} s, {gigabytes:.2f} GB")
