# Made-up data. Version 0.1.0 wrote results/clinic/ from this study; never write it again.
name: clinic
datasets:
  - {name: survey, file: survey.csv, target: risk}
  - {name: leaves, file: leaves.csv, target: species, split: {train: 0.5}}
encodings: [tuned]
methods:
  - euclidean
  - level_metric
  - {name: logistic_regression, datasets: [survey]}
  - {name: broken, estimator: "sklearn.svm:SVC", settings: {kernel: precomputed}, datasets: [survey]}
seeds: [0, 1, 2]
trials: 4
neighbors: [1, 3, 5]
measures: [details, robustness, curves]
