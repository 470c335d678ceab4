"""LevelMetric: its estimator, the columns that it learns on, and its objective."""

from metricbench.learners.level_metric.estimator import LevelMetric, search_space

__all__ = ["LevelMetric", "search_space"]
