"""Jobs forked from a process that has the libraries loaded.

Importing scikit-learn and numba takes about two seconds, which is longer than most jobs. In a
local run each job's script hands its arguments to a server, which forks a process for it. Every
job still has a process of its own, and without a server the script does the work itself.
"""

ADDRESS = "METRICBENCH_WARM_SOCKET"
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
