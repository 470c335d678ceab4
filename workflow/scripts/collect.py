"""Arguments: the study's manifest, and its folder."""

import sys

from metricbench.warm.client import run

run("metricbench.study.collect:main", sys.argv[1:])
