"""Configs and real workflow runs for the tests."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from metricbench.study.config import parse_config
from metricbench.study.plan import make_plan

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SNAKEMAKE = [BIN / "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2"]
SMALL = {
    "name": "small",
    "datasets": ["hayes_roth"],
    "encodings": ["int"],
    "methods": ["euclidean", "lmnn"],
    "seeds": [0, 1],
    "trials": 2,
}


def plan_of(**changes):
    return make_plan(parse_config(SMALL | changes))


def write_config(folder, **changes):
    (folder / "config.yaml").write_text(yaml.safe_dump(SMALL | changes, sort_keys=False))


def run(folder, *options, command=SNAKEMAKE, succeeds=True, env=None):
    """What the run printed."""
    done = subprocess.run(
        [*command, *options], cwd=folder, env=env, text=True, timeout=600,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    )  # fmt: skip
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def fits(printed):
    """The jobs that a run fitted, without their digests."""
    return sorted(re.findall(r"Job \d+: fit (\S+)-[0-9a-f]{16}", printed))


def scores(folder, name="small"):
    """Without the timings, which never repeat."""
    table = pd.read_parquet(folder / "results" / name / "scores.parquet")
    labels = ["dataset", "variant", "method", "encoding", "seed"]
    return table.drop(columns=["seconds", "search_seconds"]).sort_values(labels, ignore_index=True)
