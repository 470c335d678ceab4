# BayesMetric with one part taken out at a time. The data sets, splits and protocol are the baseline's.
name: bayes_metric_ablation
baselines: bayes_metric
control: none
methods:
  - {name: no_bump, base: bayes_metric, settings: {local: false}}
  - {name: no_steps, base: bayes_metric, settings: {steps: false}}
  - {name: no_factors, base: bayes_metric, settings: {factors: false}}
  - {name: no_bend, base: bayes_metric, settings: {bend: false}}
  - {name: no_directions, base: bayes_metric, settings: {directions: false}}
  - {name: no_relevance, base: bayes_metric, settings: {relevance_sd: 0}}
  - {name: no_calibration, base: bayes_metric, settings: {calibrate: false}}
  - {name: no_order, base: bayes_metric, settings: {ordered_classes: false}}
  - {name: soft_vote, base: bayes_metric, vote: soft}
seeds: [200, 201, 202]
