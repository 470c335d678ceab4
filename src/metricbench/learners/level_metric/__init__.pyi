from metricbench.learners.level_metric.estimator import LevelMetric as LevelMetric
