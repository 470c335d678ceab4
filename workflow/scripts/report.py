"""Arguments: the study's folder, then any models."""

import sys

from metricbench.warm.client import run

run("metricbench.report.build:main", sys.argv[1:])
