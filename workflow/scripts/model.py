"""Arguments: the manifest, the scores, the table, its data set's name, and the output."""

import sys

from metricbench.warm.client import run

run("metricbench.models.best:main", sys.argv[1:])
