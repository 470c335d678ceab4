from metricbench.learners.bayes_metric.estimator import BayesMetric as BayesMetric
