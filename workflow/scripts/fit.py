"""Arguments: the job as JSON, its typed table, and the result file to write."""

import sys

from metricbench.warm.client import run

run("metricbench.study.job:main", sys.argv[1:])
