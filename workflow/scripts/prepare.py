"""Arguments: the module to use, the data set's name, and the table to write. Input: the recipe."""

import sys

from metricbench.warm.client import run

module, name, output = sys.argv[1:]
run(f"{module}:main", [name, sys.stdin.read(), output])
