"""Arguments: the folder of committed results, and the docs folder."""

import sys

from metricbench.documents.build import main

main(*sys.argv[1:])
