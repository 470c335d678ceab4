"""Argument: the study's folder."""

import sys

from metricbench.warm.client import run

run("metricbench.report.build:main", sys.argv[1:])
