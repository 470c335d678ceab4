"""Arguments: the data set's name, its recipe as JSON, and the table to write."""

import sys

from metricbench.warm.client import run

run("metricbench.data.prepare:main", sys.argv[1:])
