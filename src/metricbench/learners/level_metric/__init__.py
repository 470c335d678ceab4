"""LevelMetric: its estimator, the columns that it learns on, and its objective."""

from typing import Any


def __getattr__(name: str) -> Any:
    """Imported when it is asked for, so that a saved model predicts without scikit-learn."""
    if name not in ("LevelMetric", "search_space"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from metricbench.learners.level_metric import estimator

    return getattr(estimator, name)
