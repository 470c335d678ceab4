# LevelMetric with one part taken out at a time, on the leaderboard's splits and at its budget.
name: ablation
datasets: [car, nursery, hayes_roth, lymphography, lev, swd, era, cmc, german,
  esl, balance, breast, post_operative, flare, cleveland, dermatology, mammographic]
encodings: [bin]
methods:
  - {name: no_adversary, base: level_metric, settings: {adversary_weight: 0}}
  - {name: no_blocks, base: level_metric, settings: {sparsity: 0}}
  - {name: no_ramps, base: level_metric, settings: {flexibility: 0}}
  - {name: no_neighbors, base: level_metric, settings: {neighbor_weight: 0}}
  # The adversary attacks the softmax, and so goes with it.
  - {name: no_softmax, base: level_metric, settings: {neighbor_weight: 1, adversary_weight: 0}}
  - {name: no_scores, base: level_metric, settings: {n_scores: 0}}
  - name: mladv_levels
    base: mladv
    settings: {adversary: levels}
    datasets: [car, nursery, hayes_roth, lymphography, lev, swd]
seeds: [100, 101, 102, 103, 104, 105, 106, 107, 108, 109]
trials: 30
ties: share
score: accuracy
neighbors: [1, 3, 5, 9, 15, 25, 41]
measures: [robustness]
variants: []
