# The leaderboard of distances: 200 training rows, or half the set, with tuning by folds inside them.
# Every distance classifies by the same vote of its k nearest neighbours.
name: distances
datasets:
  - {name: car, split: &usual {train: 200, folds: 3}}
  - {name: nursery, split: *usual}
  - {name: hayes_roth, split: {train: 66, folds: 3}}
  - {name: lymphography, split: {train: 71, folds: 3}}
  - {name: lev, split: *usual}
  - {name: swd, split: *usual}
  - {name: era, split: *usual}
  - {name: cmc, split: *usual}
  - {name: german, split: *usual}
  - {name: esl, split: *usual}
  - {name: balance, split: *usual}
  - {name: breast, split: {train: 138, folds: 3}}
  - {name: post_operative, split: {train: 43, folds: 3}}
  - {name: flare, split: *usual}
  - {name: cleveland, split: {train: 148, folds: 3}}
  - {name: dermatology, split: {train: 179, folds: 3}}
  - {name: mammographic, split: *usual}
  - {name: fair_redbook, split: *usual}
  - {name: ces11, split: *usual}
  - {name: vote92, split: *usual}
  - {name: wvs_usa, split: *usual}
  - {name: kakadu, split: *usual}
  - {name: jobs2, split: *usual}
  - {name: uk_smoking, split: *usual}
  - {name: aus_health, split: *usual}
  - {name: wisconsin, split: *usual}
  - {name: icu, split: {train: 100, folds: 3}}
  - {name: strep_tb, split: {train: 53, folds: 3}}
  - {name: indo_rct, split: *usual}
  - {name: std_reinfection, split: *usual}
  - {name: arrests, split: *usual}
  - {name: zoo, split: {train: 50, folds: 3}}
  # The test sets.
  - {name: fair_pt, split: *usual}
  - {name: chile, split: *usual}
  - {name: anes12_abortion, split: *usual}
  - {name: cces16, split: *usual}
  - {name: natural_park, split: {train: 156, folds: 3}}
  - {name: gsoep_school, split: *usual}
  - {name: meps_insurance, split: *usual}
  - {name: guatemala_immun, split: *usual}
  - {name: hepatitis, split: {train: 77, folds: 3}}
  - {name: birthwt, split: {train: 94, folds: 3}}
  - {name: licorice, split: {train: 116, folds: 3}}
  - {name: nhefs_death, split: *usual}
  - {name: house_votes, split: {train: 116, folds: 3}}
  - {name: math_level, split: *usual}
  - {name: splice, split: *usual}
encodings: [tuned]
methods:
  - {name: bayes_metric, vote: top_k}
  - level_metric
  - mladv
  - lmnn
  - lmnn_early
  - ord_lmnn
  - drift
  - aml
  # training_length.yaml shows that more steps do not help ADroDML or ARML.
  - {name: normal_dml, settings: &steps {max_iter: 1000}}
  - {name: dml_cons, settings: *steps}
  - {name: adrodml, settings: *steps}
  - arml
  - nca
  - itml
  - lfda
  - mvdm
  - rfm_distance
  - modern_nca
  - euclidean
  - gower
  - metric_embedding
control: bayes_metric
seeds: [500, 501, 502]
trials: 16
ties: share
score: accuracy
neighbors: [1, 3, 5, 9, 15, 25, 41]
measures: [retrieval, certified]
variants: []
