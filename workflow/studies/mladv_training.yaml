# The MLadv paper's figure 3 and its convergence curves, and the regions' shares over training.
name: mladv_training
datasets:
  - {name: magic, discretise: 5, split: {train_per_class: 10, validation: 9000, test: 9000}}
  - hayes_roth
  - lymphography
encodings: [bin]
methods: [mladv]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
trials: 100
ties: first
score: accuracy
neighbors: [3]
measures: [curves, snapshots]
variants: []
