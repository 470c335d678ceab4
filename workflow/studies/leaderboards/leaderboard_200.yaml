# The leaderboard of classifiers: 200 training rows, or half the set, with tuning by folds inside them.
# CatBoost needs `pip install catboost`.
name: leaderboard_200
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
  - bayes_metric
  - level_metric
  - mladv
  # To save time, ADroDML and ARML get fewer steps than by default, and higher rates for that.
  - name: adrodml
    settings: {max_iter: 300}
    search: {learning_rate: {low: 3e-4, high: 3e-2, log: true}}
  - name: arml
    settings: {max_iter: 200}
    search: {learning_rate: [0.0003, 0.001, 0.003, 0.01, 0.03]}
  - lmnn_early
  - nca
  - modern_nca
  - rfm
  - rfm_distance
  - gower
  # The baselines get their whole grid in both encodings, so that no draw can weaken them.
  - {name: logistic_regression, trials: 22}
  - {name: ordinal_logistic, trials: 22}
  - rbf_svm
  - {name: random_forest, encodings: [int]}
  - catboost
  - logistic_catboost
control: bayes_metric
seeds: [300, 301, 302, 303, 304]
trials: 16
ties: share
score: log_loss
neighbors: [3]
measures: [certified]
variants: []
