"""BayesMetric: a Gaussian-process classifier whose kernel comes from one learned distance."""

from typing import Any


def __getattr__(name: str) -> Any:
    """Imported when it is asked for, so that a saved model predicts without scikit-learn."""
    if name != "BayesMetric":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from metricbench.learners.bayes_metric.estimator import BayesMetric

    return BayesMetric
