"""Arguments: the study's manifest, and its folder."""

import sys

from metricbench.warm.client import run

run("metricbench.report.build:partial", sys.argv[1:])
