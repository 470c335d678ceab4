"""LevelMetric: its estimator, the columns that it learns on, and its objective."""

from typing import Any


def __getattr__(name: str) -> Any:
    """Imported when it is asked for, so that a saved model predicts without scikit-learn."""
    if name != "LevelMetric":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from metricbench.learners.level_metric.estimator import LevelMetric

    return LevelMetric
