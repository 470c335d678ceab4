# The ADroDML paper's figures 4 and 6. Of the 1,200 training rows, 200 are held out for tuning, and
# the winner is fitted again on all. raw_features is kNN on the networks' own inputs.
name: adrodml_mnist
datasets:
  - mnist_8v9
encodings: [int]
methods:
  - majority
  - {name: raw_features, estimator: "sklearn.preprocessing:MinMaxScaler", settings: {clip: true}}
  - normal_dml
  - dml_cons
  - adrodml
control: adrodml
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
trials: 12
ties: share
score: accuracy
neighbors: [3]
measures: [curves, bound]
variants: []
