"""Every rule's script. Its arguments are a step of `metricbench.runner.steps`, then that step's.

An argument of "-" is read from standard input.
"""

import sys

from metricbench.runner.fork_server.client import run

step, *arguments = sys.argv[1:]
run(step, [sys.stdin.read() if argument == "-" else argument for argument in arguments])
