# Distances when 0, 10 and 30% of the answers slip, in training and test rows alike. The sets are
# those of distances.yaml whose features are all categorical, except Splice, where MLadv is slow.
name: ambiguity
datasets:
  - {name: car, split: &usual {train: 200, folds: 3}}
  - {name: nursery, split: *usual}
  - {name: hayes_roth, split: {train: 66, folds: 3}}
  - {name: lymphography, split: {train: 71, folds: 3}}
  - {name: lev, split: *usual}
  - {name: swd, split: *usual}
  - {name: era, split: *usual}
  - {name: esl, split: *usual}
  - {name: balance, split: *usual}
  - {name: breast, split: {train: 138, folds: 3}}
  - {name: post_operative, split: {train: 43, folds: 3}}
  - {name: flare, split: *usual}
  - {name: fair_redbook, split: *usual}
  - {name: ces11, split: *usual}
  - {name: wisconsin, split: *usual}
  - {name: strep_tb, split: {train: 53, folds: 3}}
  - {name: zoo, split: {train: 50, folds: 3}}
  # The test sets.
  - {name: fair_pt, split: *usual}
  - {name: anes12_abortion, split: *usual}
  - {name: natural_park, split: {train: 156, folds: 3}}
  - {name: house_votes, split: {train: 116, folds: 3}}
encodings: [tuned]
methods:
  - mladv
  - {name: mladv_plain, title: "MLadv, no adversary", base: mladv, settings: {epsilon: 0}}
  - lmnn
  - lmnn_early
  - ord_lmnn
  - drift
  - aml
  - euclidean
  - {name: normal_dml, settings: &steps {max_iter: 500}}
  - {name: dml_cons, settings: *steps}
  - {name: adrodml, settings: *steps}
  - {name: bayes_metric, vote: top_k}
  - level_metric
  - rfm_distance
control: mladv
seeds: [510, 511]
trials: 16
ties: share
score: accuracy
neighbors: [1, 3, 5, 9, 15, 25, 41]
measures: [certified]
variants:
  - {name: 0, ambiguity: 0.0}
  - {name: 10, ambiguity: 0.1}
  - {name: 30, ambiguity: 0.3}
