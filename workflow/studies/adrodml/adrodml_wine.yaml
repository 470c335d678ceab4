# The ADroDML paper's figure 5, under both labellings, tuned as adrodml_mnist.yaml is.
name: adrodml_wine
datasets:
  - wine_quality_binary
  - wine_quality
encodings: [int]
methods:
  - majority
  - {name: raw_features, estimator: "sklearn.preprocessing:MinMaxScaler", settings: {clip: true}}
  - {name: normal_dml, settings: {layer_sizes: [8, 4], max_iter: 4000}}
  - {name: dml_cons, settings: {layer_sizes: [8, 4], max_iter: 4000}}
  - {name: adrodml, settings: {layer_sizes: [8, 4], max_iter: 4000}}
control: adrodml
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
trials: 12
ties: share
score: accuracy
neighbors: [3]
measures: [curves, bound]
variants: []
