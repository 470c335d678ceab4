# LevelMetric with one part taken out at a time. The data sets, splits and protocol are the baseline's.
name: ablation
baselines: leaderboard
encodings: [bin]
control: none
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
