"""MLadv: its estimator, its two adversaries, and its paper's bound."""

from metricbench.learners.mladv.estimator import MLadv, search_space

__all__ = ["MLadv", "search_space"]
