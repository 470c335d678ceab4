# BayesMetric and logistic regression at other sizes, on the development surveys that are large enough.
name: bayes_metric_sizes
datasets:
  - fair_redbook
  - ces11
  - vote92
  - wvs_usa
  - kakadu
  - jobs2
  - uk_smoking
  - aus_health
  - wisconsin
  - icu
  - strep_tb
  - indo_rct
  - std_reinfection
  - arrests
  - zoo
encodings: [tuned]
methods: [bayes_metric, logistic_regression]
seeds: [200, 201, 202]
trials: 22
ties: share
score: log_loss
neighbors: [3]
measures: []
variants:
  - {name: 50, split: {train: 50, folds: 4}}
  - name: 800
    split: {train: 800, folds: 4}
    datasets: [fair_redbook, ces11, wvs_usa, kakadu, uk_smoking, aus_health, arrests]
  - name: 5000
    split: {train: 5000, folds: 4}
    datasets: [fair_redbook, aus_health, arrests]
