"""Arguments: the manifest, the scores, the typed table, its data set's name, and the model to write."""

import sys

from metricbench.warm.client import run

run("metricbench.models.best:main", sys.argv[1:])
