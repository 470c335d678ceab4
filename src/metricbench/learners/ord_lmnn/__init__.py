"""Ord-LMNN: its estimator, its expected distance, and its objective."""

from metricbench.learners.ord_lmnn.estimator import OrdLMNN, search_space

__all__ = ["OrdLMNN", "search_space"]
