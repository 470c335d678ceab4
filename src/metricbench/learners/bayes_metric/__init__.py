"""BayesMetric: a Gaussian-process classifier whose kernel comes from one learned distance."""

from metricbench.learners.bayes_metric.estimator import BayesMetric

__all__ = ["BayesMetric"]
