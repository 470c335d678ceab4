# LevelMetric as MetricClassifier tunes it, on the splits of bayes_metric.yaml.
name: bayes_metric_level
datasets:
  - {name: car, split: {train: 200, folds: 3}}
  - {name: nursery, split: {train: 200, folds: 3}}
  - {name: hayes_roth, split: {train: 66, folds: 3}}
  - {name: lymphography, split: {train: 71, folds: 3}}
  - {name: lev, split: {train: 200, folds: 3}}
  - {name: swd, split: {train: 200, folds: 3}}
  - {name: era, split: {train: 200, folds: 3}}
  - {name: cmc, split: {train: 200, folds: 3}}
  - {name: german, split: {train: 200, folds: 3}}
  - {name: esl, split: {train: 200, folds: 3}}
  - {name: balance, split: {train: 200, folds: 3}}
  - {name: breast, split: {train: 138, folds: 3}}
  - {name: post_operative, split: {train: 43, folds: 3}}
  - {name: flare, split: {train: 200, folds: 3}}
  - {name: cleveland, split: {train: 148, folds: 3}}
  - {name: dermatology, split: {train: 179, folds: 3}}
  - {name: mammographic, split: {train: 200, folds: 3}}
encodings: [tuned]
methods: [level_metric]
seeds: [200, 201, 202, 203, 204]
trials: 16
ties: share
score: accuracy
neighbors: [1, 3, 5, 9, 15, 25]
measures: []
variants: []
