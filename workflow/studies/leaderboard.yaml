# LevelMetric against its rivals, by accuracy. It was developed on the first nine sets, and on other seeds.
name: leaderboard
datasets: [car, nursery, hayes_roth, lymphography, lev, swd, era, cmc, german,
  esl, balance, breast, post_operative, flare, cleveland, dermatology, mammographic]
encodings: [tuned]
methods:
  - level_metric
  - {name: mladv, encodings: [int, bin]}
  - lmnn_nearest
  - ord_lmnn
  - arml
  - nca
  - mvdm
  - euclidean
  - logistic_regression
  - random_forest
seeds: [100, 101, 102, 103, 104, 105, 106, 107, 108, 109]
trials: 30
ties: share
score: accuracy
neighbors: [1, 3, 5, 9, 15, 25, 41]
measures: [robustness]
variants: []
